"""The table and the checks of Corollary 24."""

import numpy as np
import pandas as pd

from rfdual.claims.common.comparisons import (
    Ends,
    at_least,
    at_most,
    computation,
    control,
    equal,
    ours,
    rate,
    statement,
)
from rfdual.claims.common.quoted import Quoted, at_largest
from rfdual.claims.common.sharpness import by_exponents, by_ratio
from rfdual.claims.common.tables import Results, summarise, tidy
from rfdual.claims.corollary_24.plan import count_limit
from rfdual.experiments.fits.bounds import damping, two_point_constant
from rfdual.protocol.check import Check, Sharpness

KERNEL = ["kernel", "dim"]
SLOPE_TOLERANCE = 0.1  # on the circle, the next power of ReLU moves the exponent by 1


def _with_bounds(results: Results) -> dict[str, pd.DataFrame]:
    """Add the power law to each table. Its constant comes from the spectrum, not the errors."""
    constants = results["constants"].assign(best=lambda rows: rows[["least", "limit"]].min(axis=1))

    def with_law(rows: pd.DataFrame, count: str) -> pd.DataFrame:
        rows = rows.merge(constants[[*KERNEL, "best", "exponent"]], on=KERNEL)
        return rows.assign(law=rows["best"] * rows[count].astype(float) ** -rows["exponent"])

    curves = results["curves"].rename(columns={"activation": "kernel"})
    tables = {"constants": constants, "curves": with_law(curves, "m")}
    for group in ("noiseless", "circle"):
        tables[group] = with_law(results[group], "n").assign(bound=lambda rows: rows["law"] ** 0.5)
    for group in ("noisy", "circle_noisy"):
        rows, c = with_law(results[group], "n"), two_point_constant()
        tables[group] = rows.assign(
            bound=c * damping(rows["noise"], rows["trivial"] ** 2) * np.sqrt(rows["law"]),
            two_point=c * rows["population_lower"],
            two_point_upper=c * rows["population_upper"],
        )
    return tables


def _relative(rows: pd.DataFrame, by: list[str], quantities: list[str], unit: str) -> pd.DataFrame:
    """Divide by the column ``unit``, since unscaled errors fall with d only because κ does."""
    rows = rows.assign(**{q: rows[q] / rows[unit] for q in quantities})
    return summarise(rows, by, quantities, shares=["attained", "upper"])


def tabulate(results: Results) -> pd.DataFrame:
    tables, case = _with_bounds(results), [*KERNEL, "n"]
    bracket, bounds = ["attained", "upper", "l2_upper", "bound"], ["two_point", "bound"]
    counts, networks = ["necessary", "sufficient", "affine_error"], results["networks"]
    fits = ["l2_error", "uniform_error", "test_maximum", "kernel_l2", "zero_l2", "spike"]
    return tidy(
        constants=summarise(tables["constants"], KERNEL, ["best", "limit", "proved"]),
        curves=_relative(tables["curves"], [*KERNEL, "m"], ["tail", "law"], "trace"),
        noiseless=_relative(tables["noiseless"], case, bracket, "trivial"),
        circle=_relative(tables["circle"], case, bracket, "trivial"),
        noisy=_relative(tables["noisy"], [*case, "noise"], bounds, "trivial"),
        circle_noisy=_relative(tables["circle_noisy"], case, bounds, "trivial"),
        counts=summarise(results["counts"], ["dim", "p"], counts),
        networks=summarise(networks, ["dim", "n"], [*fits, "nearest"]),
        great_circle=summarise(networks, ["dim", "n", "angle"], ["target", "network"]),
    )


def _errors(tables: Results) -> pd.DataFrame:
    return pd.concat([tables["noiseless"], tables["circle"]], ignore_index=True)


def _law(constants: pd.DataFrame) -> list[Check]:
    return [
        statement(
            "The tail obeys the power law of eq. 36",
            at_least(
                "tail_law",
                r"Eq. 36: the least value of $m^{2\beta}\,\mathrm{tail}(m)$ is at least the "
                r"constant that we prove, which is of order $d^{-2\alpha-1/2}$.",
                constants["least"],
                constants["proved"],
            ),
        ),
        ours(
            "The tail approaches that power law, with a known constant",
            equal(
                "exponent_is_attained",
                r"At $m = 10^{12(d-1)}$, the product $m^{2\beta}\,\mathrm{tail}(m)$ equals the "
                "formula that we derive for its limit.",
                constants["far"],
                constants["limit"],
                rtol=1e-8,
            ),
        ),
    ]


def _part_1(tables: Results) -> list[Check]:
    errors, by_power = _errors(tables), tables["circle"].sort_values("n").groupby("kernel")
    first, last = by_power.first(), by_power.last()
    span = np.log(last["n"] / first["n"])
    steepest, flattest = last["attained"] / first["upper"], last["upper"] / first["attained"]
    return [
        statement(
            "Part 1: the error from exact values is above the bound",
            at_least(
                "noiseless",
                "Part 1, with the best constant of eq. 36: the minimax error from random points, "
                "and from equally spaced ones on the circle, is at least the bound.",
                Ends(errors["attained"], errors["upper"]),
                errors["bound"],
            ),
        ),
        computation(
            "The average error does fall below the bound",
            control(
                at_least(
                    "noiseless_in_l2",
                    "From the same points, the minimax error in $L^2$ is at least the bound.",
                    errors["l2_upper"],
                    errors["bound"],
                )
            ),
        ),
        ours(
            "On the circle the stated exponent is the true one",
            rate(
                "rate_is_attained",
                r"On the circle the minimax error falls like $n^{-\beta}$. The interval for its "
                "exponent comes from proved bounds on the error at the smallest and largest $n$, "
                f"and must be within {SLOPE_TOLERANCE} of the stated exponent.",
                Ends(np.log(steepest) / span, np.log(flattest) / span),
                "=",
                -last["exponent"] / 2,
                atol=SLOPE_TOLERANCE,
            ),
        ),
    ]


def _part_2(tables: Results) -> Check:
    noisy = pd.concat([tables["noisy"], tables["circle_noisy"]])
    return statement(
        "Part 2: with noise, every method's error is above the bound",
        at_least(
            "noisy_minimax",
            r"Part 2, with $\min(1, \varsigma/\sqrt{\kappa})$: Proposition 4's lower bound, "
            "which holds for every method, is at least the corollary's bound.",
            Ends(noisy["two_point"], noisy["two_point_upper"]),
            noisy["bound"],
        ),
    )


def _networks(rows: pd.DataFrame) -> list[Check]:
    rows = rows.dropna(subset="l2_error")
    # Two neurons have 2d parameters, so nothing is learnt until n is well above d.
    last = rows[(rows["n"] == rows["n"].max()) & (rows["n"] >= 10 * rows["dim"])]
    hidden = rows[rows["dim"] >= 10]  # in low dimension a sample may well land on the spike

    def learns(name: str, method: str, errors: pd.Series) -> Check:
        text = rf"At the largest $n$, the $L^2$ error of {method} is at most $\sqrt{{\kappa/n}}$."
        return at_most(name, text, errors, last["n"] ** -0.5)

    return [
        ours(
            "A trained network is accurate on average",
            learns("network_learns_in_l2", "the network", last["l2_error"]),
            advice="Add a size of at least ten times the dimension to `network_sizes`",
        ),
        computation(
            "A tuned kernel method misses that accuracy",
            control(learns("kernel_learns_in_l2", "tuned kernel ridge", last["kernel_l2"])),
            advice="Add a dimension of 30 or more to `network_dims`",
        ),
        ours(
            "The network's uniform error stalls",
            at_least(
                "network_misses_the_spike",
                "From $d = 10$ on and at every $n$, the search finds an input where the network "
                "errs by at least half the spike's height.",
                hidden["uniform_error"],
                hidden["spike"] / 2,
            ),
            advice="Add a dimension of 10 or more to `network_dims`",
        ),
    ]


def _counts(counts: pd.DataFrame) -> list[Check]:
    above_1, barron = counts[counts["p"] > 1], counts[counts["p"] == 1]
    in_any_dim = above_1["p"].map(count_limit)
    return [
        ours(
            "For p > 1, the features needed stay bounded as d grows",
            at_most(
                "no_curse_above_1",
                "For $p > 1$, the number of features that is proved to be enough stays below a "
                "limit that does not depend on $d$.",
                above_1["sufficient"],
                in_any_dim,
            ),
        ),
        ours(
            "The Barron ball needs more features",
            at_least(
                "barron_needs_more",
                "At the largest $d$, the Barron ball needs more features than the limit for "
                "any $p > 1$ shown.",
                barron["necessary"].iloc[-1],
                in_any_dim.max(),
            ),
        ),
    ]


def check(results: Results) -> list[Check]:
    tables = _with_bounds(results)
    return [
        *_law(tables["constants"]),
        *_part_1(tables),
        _part_2(tables),
        *_networks(results["networks"]),
        *_counts(results["counts"]),
    ]


def sharpness(results: Results) -> list[Sharpness]:
    tables = _with_bounds(results)
    errors, sampled = _errors(tables), tables["noiseless"]
    largest = sampled[sampled["n"] == sampled["n"].max()]
    before, last = (row for _, row in tables["circle_noisy"].nlargest(2, "n")[::-1].iterrows())
    slope = np.log(last["two_point"] / before["two_point"]) / np.log(last["n"] / before["n"])
    return [
        by_ratio(
            errors["bound"],
            errors["upper"],
            "a proved upper bound on the error, against the corollary's bound at its best constant",
            share_of_trivial=errors["bound"] / errors["trivial"],
        ),
        by_ratio(
            largest["bound"],
            largest["upper"],
            "the error from random points at the largest $n$, against the bound",
            case="neural",
            share_of_trivial=largest["bound"] / largest["trivial"],
        ),
        by_exponents(
            -last["exponent"] / 2,
            slope,
            "n",
            "the corollary's bound against that of Proposition 4, for ReLU on the circle",
            case="neural",
            part="with noise",
        ),
    ]


def quoted(table: pd.DataFrame) -> Quoted:
    rows = table.query("experiment == 'networks'")
    dim = min(rows["dim"], key=lambda dim: abs(dim - 30))  # as in the figure `networks`
    rows = at_largest(rows[rows["dim"] == dim], "n")
    error = rows.set_index("quantity")["mean"]
    counts = at_largest(table.query("quantity == 'necessary' and p == 1"), "dim")
    return {
        "network_dim": (dim, "Dimension for the errors below, in units of a neuron's norm"),
        "network_samples": (rows["n"].max(), "Number of samples for them"),
        "network_average_error": (error["l2_error"], "The network's root mean square error"),
        "network_worst_error": (error["uniform_error"], "Its error at the worst input found"),
        "kernel_average_error": (error["kernel_l2"], "Root mean square error of tuned ridge"),
        "spike": (error["spike"], "Height of the target's spike"),
        "curse_dim": (counts["dim"].max(), "The largest dimension of the figure `curse`"),
        "curse_samples": (counts["mean"].max(), "Samples proved necessary there, for p = 1"),
    }
