"""The table and the checks of Lemma 17. Every complexity is scaled by sqrt(n)."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from rfdual.claims.common.comparisons import FALSE_ALARM, Ends, at_least, at_most, equal
from rfdual.claims.common.sharpness import by_ratio
from rfdual.claims.common.tables import Results, summarise, tidy
from rfdual.claims.lemma_17.rademacher import NET_MAX_DIM
from rfdual.norms import gaussian_norm
from rfdual.protocol.check import Check, Sharpness

ROUNDING = 1e-12
COUNTED = " Cases where the bound is above the trivial one are left out."


def _interval(rows: pd.DataFrame, lower: str, upper: str) -> Ends:
    """Ends widened by the error of averaging over random signs."""
    z = -ndtri(FALSE_ALARM)
    return Ends(rows[lower] - z * rows[f"{lower}_error"], rows[upper] + z * rows[f"{upper}_error"])


def _with_bounds(results: Results) -> dict[str, pd.DataFrame]:
    lq, barron, spike, fan = (results[group] for group in ("lq", "barron", "spike", "fan"))
    constants = {"bound": 2.0, "printed": 1.0}
    return {
        "lq": lq.assign(bound=lq["q"].map(gaussian_norm), trivial=np.sqrt(lq["n"])),
        "barron": barron.assign(**constants, trivial=np.sqrt(barron["n"])),
        "spike": spike.assign(
            bound=spike["q"].map(gaussian_norm) * spike["lq_norm"],
            printed=np.sqrt(spike["q"]) * spike["l2_norm"],
        ),
        "fan": fan.assign(**constants, trivial=np.sqrt(3)),
    }


def tabulate(results: Results) -> pd.DataFrame:
    rows = _with_bounds(results)
    bracketed = ["lower", "upper", "bound", "printed", "trivial"]
    return tidy(
        lq=summarise(rows["lq"], ["family", "n", "q"], ["scaled", "bound", "trivial"]),
        spike=summarise(rows["spike"], ["q", "inputs"], ["scaled", "bound", "printed"]),
        barron=summarise(rows["barron"], ["shape", "dim", "n"], bracketed),
        fan=summarise(rows["fan"], ["angle"], bracketed),
    )


def check(results: Results) -> list[Check]:
    lq, barron, spike, fan = _with_bounds(results).values()
    flat = lq[(lq["family"] == "signs") & (lq["q"] == 2)]
    lq, barron = (rows[rows["bound"] < rows["trivial"]] for rows in (lq, barron))
    netted = barron[barron["dim"] <= NET_MAX_DIM]
    return [
        at_most(
            "lq_bound",
            r"Part 1: $\sqrt{n}\,\mathrm{Rad} \le G_q M_q$ on every family." + COUNTED,
            _interval(lq, "scaled", "scaled"),
            lq["bound"],
            rtol=ROUNDING,
        ),
        at_least(
            "lq_bound_is_sharp",
            r"Features of random signs reach 95% of that bound at $q = 2$.",
            _interval(flat, "scaled", "scaled"),
            0.95 * flat["bound"],
        ),
        at_most(
            "printed_lq_bound",
            r"Part 1 with the $L^2$ norm, as printed: $\sqrt{n}\,\mathrm{Rad} \le \sqrt{q} R$.",
            spike["scaled"],
            spike["printed"],
            expected="violated",
        ),
        equal(
            "spike_outgrows_any_constant",
            r"The spike's complexity is $N^{1/2 - 1/q} R$, which no constant bounds.",
            spike["scaled"],
            spike["inputs"] ** (1 / 2 - 1 / spike["q"]) * spike["l2_norm"],
            rtol=ROUNDING,
        ),
        at_most(
            "lq_bound_on_spike",
            r"The spike obeys the bound with $M_q$.",
            spike["scaled"],
            spike["bound"],
            rtol=ROUNDING,
        ),
        at_most(
            "barron_bound",
            r"Part 2: the proved upper end of $\sqrt{n}\,\mathrm{Rad}$ is at most $2LR^2$ for "
            r"$d \le 3$." + COUNTED,
            _interval(netted, "lower", "upper"),
            netted["bound"],
        ),
        at_most(
            "barron_search",
            r"In no dimension does the lower end found by search pass $2LR^2$." + COUNTED,
            _interval(barron, "lower", "lower"),
            barron["bound"],
        ),
        at_most(
            "printed_barron_bound",
            r"Part 2 with the constant 1: $\sqrt{n}\,\mathrm{Rad} \le LR^2$.",
            Ends(fan["lower"], fan["upper"]),
            fan["printed"],
            rtol=ROUNDING,
            expected="violated",
        ),
        equal(
            "search_finds_maximum",
            "On linear features the search finds the known supremum in every dimension.",
            results["linear"]["lower"],
            results["linear"]["exact"],
            rtol=1e-3,
        ),
    ]


def sharpness(results: Results) -> Sharpness:
    means = results["lq"].groupby(["family", "n", "q"], as_index=False)["scaled"].mean()
    basis = "part 1 as corrected, with the constant 1"
    return by_ratio(means["scaled"], np.sqrt(means["q"]), basis)
