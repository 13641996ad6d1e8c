"""The table and the checks of Theorem 18. Errors are in units of the features' norm."""

import numpy as np
import pandas as pd

from rfdual.claims.common.comparisons import (
    Ends,
    at_least,
    at_most,
    control,
    equal,
    overlap,
    rate,
    usually_at_most,
)
from rfdual.claims.common.sharpness import by_ratio
from rfdual.claims.common.tables import Results, log_slopes, summarise, tidy
from rfdual.claims.theorem_18.bounds import approximation_bound
from rfdual.protocol.check import Check, Sharpness

ATOM_CASE = ["p", "q", "radius"]
GENEROUS_CONSTANT = 100.0  # stands for "any constant": the ratios that it meets grow without end
SLOPE_TOLERANCE = 0.15  # relative; a log-log slope bends by about 5% under log log m
CAP_TOLERANCE = 0.375  # half the distance between the true exponent and the theorem's


def _with_bound(rows: pd.DataFrame, delta: float) -> pd.DataFrame:
    bounds = [
        approximation_bound(m, p, delta) if p <= 2 else np.nan
        for m, p in zip(rows["m"], rows["p"], strict=True)
    ]
    return rows.assign(bound=bounds)


def _atom_slopes(atoms: pd.DataFrame) -> pd.DataFrame:
    """Slopes against m/log m for p <= 2, and against m beyond."""
    size = atoms["m"] / np.where(atoms["p"] <= 2, np.log(atoms["m"]), 1.0)
    slopes = log_slopes(atoms.assign(size=size), "size", "error", [*ATOM_CASE, "repetition"])
    return slopes.assign(rate=1 / np.minimum(slopes["p"], 2) - 1)


def _cap_slopes(caps: pd.DataFrame) -> pd.DataFrame:
    ends = caps.melt(caps.columns.drop(["lower", "upper"]), var_name="end", value_name="error")
    return log_slopes(ends, "gap", "error", ["p", "end", "stated", "exponent", "repetition"])


def _interval(slopes: pd.DataFrame) -> Ends:
    return Ends(slopes["ci_low"], slopes["ci_high"])


def _needed_constants(examples: pd.DataFrame) -> pd.DataFrame:
    return examples.assign(
        printed_constant=examples["error"] / examples["printed"],
        homogeneous_constant=examples["error"] / examples["homogeneous"],
    )


def _bounded(results: Results) -> tuple[float, pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    delta = float(results["atoms"]["delta"].iloc[0])
    atoms, sphere, grid = (_with_bound(results[g], delta) for g in ("atoms", "sphere", "grid"))
    # With no features, the hardest number of atoms is one, and the error is that atom's norm.
    return delta, atoms.assign(trivial=1.0), sphere, grid


def tabulate(results: Results) -> pd.DataFrame:
    _, atoms, sphere, grid = _bounded(results)
    ends, case = ["lower", "upper", "bound", "trivial"], ["kernel", "dim", "p", "radius"]
    constants = ["printed_constant", "homogeneous_constant"]
    slopes = log_slopes(sphere[sphere["lower"] > 0], "m", "lower", [*case, "repetition"])
    return tidy(
        atoms=summarise(atoms, [*ATOM_CASE, "m"], ["error", "bound", "trivial"]),
        atom_slopes=summarise(_atom_slopes(atoms), ATOM_CASE, ["slope", "rate"]),
        examples=summarise(
            _needed_constants(results["examples"]), ["example", "p", "m"], constants
        ),
        caps=summarise(results["caps"], ["p", "m"], ["gap", "lower", "upper"]),
        cap_slopes=summarise(
            _cap_slopes(results["caps"]), ["p", "end"], ["slope", "exponent", "stated"]
        ),
        sphere=summarise(sphere, [*case, "m"], ends),
        sphere_slopes=summarise(slopes, case, ["slope"]),
        grid=summarise(grid, ["activation", "dim", "p", "q", "m"], ends),
    )


def _atom_checks(atoms: pd.DataFrame) -> list[Check]:
    inside = atoms[(atoms["p"] <= 2) & (atoms["bound"] < atoms["trivial"])]
    slopes = summarise(_atom_slopes(atoms), [*ATOM_CASE, "rate"], ["slope"])
    gentle = slopes[slopes["p"] <= 2]
    steep = slopes[slopes["p"] > 2]
    return [
        at_most(
            "atoms_bound",
            r"On atoms, the error's $1-\delta$ quantile is at most $(10\log(m/\delta)/m)^{1/p'}$ "
            "in every norm, with free and with bounded coefficients, wherever that is below 1.",
            inside["error"],
            inside["bound"],
        ),
        at_least(
            "atoms_attain_bound",
            r"It is at least $(\log m/(2m))^{1/p'}$: only the constant can be improved.",
            inside["error"],
            (np.log(inside["m"]) / (2 * inside["m"])) ** (1 - 1 / inside["p"]),
        ),
        rate(
            "atoms_rate",
            r"With free and with bounded coefficients, its slope against $m/\log m$ is $-1/p'$.",
            _interval(gentle),
            "=",
            gentle["rate"],
            atol=SLOPE_TOLERANCE * gentle["rate"].abs(),
        ),
        rate(
            "rate_beyond_two",
            r"For $p > 2$ the median error's slope against $m$ is $-1/2$.",
            _interval(steep),
            "=",
            steep["rate"],
            atol=SLOPE_TOLERANCE / 2,
        ),
    ]


def _cap_checks(caps: pd.DataFrame) -> list[Check]:
    slopes = summarise(_cap_slopes(caps), ["p", "end", "stated", "exponent"], ["slope"])

    def follows(name: str, power: str, column: str) -> Check:
        text = f"For ReLU at $d = 3$, both ends of the error follow the power {power} of the gap."
        return rate(name, text, _interval(slopes), "=", slopes[column], atol=CAP_TOLERANCE)

    return [
        follows("sphere_exponent", "$1/p' + 3/4$", "exponent"),
        control(follows("sphere_attains_rate", "$1/p'$", "stated")),
    ]


def _route_checks(programs: pd.DataFrame, circle: pd.DataFrame) -> list[Check]:
    return [
        overlap(
            "atoms_by_programs",
            "On five atoms, the closed form lies in the bracket of the general finite solver.",
            programs["direct"],
            Ends(programs["lower"], programs["upper"]),
            rtol=1e-6,
        ),
        equal(
            "circle_by_quadrature",
            "On the circle, the bracket at $p = 2$ agrees with a singular value on a fine grid.",
            Ends(circle["lower"], circle["upper"]),
            circle["direct"],
            rtol=0.03,
        ),
    ]


def _example_checks(examples: pd.DataFrame) -> list[Check]:
    steep, scaled = (examples[examples["example"] == name] for name in ("steep", "scaled"))
    return [
        at_most(
            "printed_beyond_two",
            r"Eq. 29 holds for $p > 2$ with some constant up to 100.",
            steep["printed_constant"],
            GENEROUS_CONSTANT,
            expected="violated",
        ),
        at_most(
            "printed_confidence_term",
            r"Eq. 29 holds with $M_q\log(1/\delta)$ and some constant up to 100.",
            scaled["printed_constant"],
            GENEROUS_CONSTANT,
            expected="violated",
        ),
        at_most(
            "corrected_confidence_term",
            r"With $M_q^{p'}\log(1/\delta)$, the same example needs only the constant 1.",
            scaled["homogeneous_constant"],
            1.0,
        ),
    ]


def _sphere_check(name: str, description: str, rows: pd.DataFrame, delta: float) -> Check:
    rows = rows[rows["bound"] < rows["trivial"]]
    # One draw of weights is one trial, however many exponents it was measured at.
    shares = rows[["lower", "upper"]].div(rows["bound"], axis=0)
    draw = [rows[key] for key in ("kernel", "dim", "m", "repetition")]
    worst = shares.groupby(draw).agg(lambda share: share.max(skipna=False))
    description += " Widths at which the bound is above the error with no features are left out."
    ends = Ends(worst["lower"], worst["upper"])
    return usually_at_most(name, description, ends, 1.0, failure_probability=delta)


def _grid_check(grid: pd.DataFrame, delta: float) -> Check:
    rows = grid[grid["m"] == grid["m"].max()]
    level = (np.log(rows["m"] / delta) / rows["m"]) ** (1 - 1 / rows["p"])
    return at_most(
        "stronger_norms",
        r"For $q > 2$ on a discretised sphere, the error at the largest width is at most "
        r"$(\log(m/\delta)/m)^{1/p'}$ times the bound for no features. The explicit bound is too "
        r"weak to test here. The theorem does not promise this constant, so a miss is undecided.",
        Ends(0.0, rows["upper"] / rows["trivial"]),
        level,
    )


def check(results: Results) -> list[Check]:
    delta, atoms, sphere, grid = _bounded(results)
    free = np.isinf(sphere["radius"])
    return [
        *_atom_checks(atoms),
        *_cap_checks(results["caps"]),
        *_example_checks(_needed_constants(results["examples"])),
        _sphere_check(
            "sphere_bound",
            r"On the whole sphere, the $L^2$ error over the explicit bound is at most 1.",
            sphere[free],
            delta,
        ),
        _sphere_check(
            "sphere_bound_constrained",
            r"So it is for $p = 2$ with $\|c\|_2 \le \sqrt{2m}$.",
            sphere[~free],
            delta,
        ),
        _grid_check(grid, delta),
        *_route_checks(results["programs"], results["circle"]),
    ]


def sharpness(results: Results) -> Sharpness:
    delta, atoms, _, _ = _bounded(results)
    rows = atoms[atoms["p"] <= 2].groupby([*ATOM_CASE, "m"], as_index=False)["error"].mean()
    stated = ((np.log(rows["m"]) ** 3 - np.log(delta)) / rows["m"]) ** (1 - 1 / rows["p"])
    basis = (
        "eq. 29 with constant 1, on disjoint atoms at the least $m$ and $p$; the gap grows "
        r"like $(\log m)^{2/p'}$"
    )
    return by_ratio(rows["error"], stated, basis)
