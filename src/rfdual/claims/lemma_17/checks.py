"""The table and the checks of Lemma 17. Every complexity is scaled by sqrt(n)."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from rfdual.claims.common.comparisons import (
    FALSE_ALARM,
    Ends,
    at_least,
    at_most,
    computation,
    control,
    equal,
    ours,
    statement,
)
from rfdual.claims.common.sharpness import by_ratio
from rfdual.claims.common.tables import Results, summarise, tidy
from rfdual.claims.lemma_17.experiments import NET_MAX_DIM
from rfdual.norms import gaussian_norm
from rfdual.protocol.check import Check, Sharpness

ROUNDING = 1e-12
COUNTED = r" Only cases where the bound is below the trivial bound $\sqrt{n}$ count."


def _interval(rows: pd.DataFrame, lower: str, upper: str) -> Ends:
    """The bounds, widened by the error of averaging over random signs."""
    z = -ndtri(FALSE_ALARM)
    return Ends(rows[lower] - z * rows[f"{lower}_error"], rows[upper] + z * rows[f"{upper}_error"])


def _with_bounds(results: Results) -> dict[str, pd.DataFrame]:
    lq, barron, spike = results["lq"], results["barron"], results["spike"]
    return {
        "lq": lq.assign(bound=lq["q"].map(gaussian_norm)),
        "barron": barron.assign(bound=2.0),
        "spike": spike.assign(
            bound=spike["q"].map(gaussian_norm) * spike["lq_norm"],
            printed=np.sqrt(spike["q"]) * spike["l2_norm"],
        ),
    }


def tabulate(results: Results) -> pd.DataFrame:
    rows = _with_bounds(results)
    return tidy(
        lq=summarise(rows["lq"], ["family", "n", "q"], ["scaled", "bound"]),
        spike=summarise(rows["spike"], ["q", "inputs"], ["scaled", "bound", "printed"]),
        barron=summarise(rows["barron"], ["shape", "dim", "n"], ["lower", "upper", "bound"]),
        fan=summarise(results["fan"], ["n"], ["lower", "upper"]),
    )


def _nontrivial(rows: pd.DataFrame) -> pd.DataFrame:
    """Even if no signs cancel, the scaled complexity is at most sqrt(n)."""
    return rows[rows["bound"] < np.sqrt(rows["n"])]


def _family_checks(lq: pd.DataFrame) -> list[Check]:
    measured, signs = _interval(lq, "scaled", "scaled"), lq.query("family == 'signs' and q == 2")
    text = r"$\sqrt{n}\,\mathrm{Rad} \le G_q M_q$ on every family of features." + COUNTED
    corrected = at_most("lq_bound", text, measured, lq["bound"], rtol=ROUNDING)
    text = r"$\sqrt{n}\,\mathrm{Rad} \le M_q$, with no factor that grows with $q$."
    rival = at_most("lq_bound_without_q", text, measured, 1.0, rtol=ROUNDING)
    text = r"Features with random values $\pm 1$ reach 95% of $G_q M_q$ at $q = 2$."
    sharp = at_least("lq_bound_is_sharp", text, _interval(signs, "scaled", "scaled"), 0.95)
    advice = "Raise `evaluations`, or add a larger value to `sizes`."
    return [
        statement("Part 1, corrected", corrected, advice=advice),
        computation("A bound that ignores q fails", control(rival), advice=advice),
        ours("Our constant in part 1 is sharp", sharp, advice=advice),
    ]


def _spike_checks(spike: pd.DataFrame) -> list[Check]:
    measured = spike["scaled"]
    text = r"$\sqrt{n}\,\mathrm{Rad} \le \sqrt{q} R$ for one narrow feature of $L^2$ norm $R$."
    printed = at_most("printed_lq_bound", text, measured, spike["printed"], expected="violated")
    text = r"A feature that is zero on all but one of $N$ inputs has complexity $N^{1/2 - 1/q} R$."
    power = spike["inputs"] ** (1 / 2 - 1 / spike["q"]) * spike["l2_norm"]
    growth = equal("spike_outgrows_any_constant", text, measured, power, rtol=ROUNDING)
    text = "The same narrow feature obeys the corrected bound $G_q M_q$."
    corrected = at_most("lq_bound_on_spike", text, measured, spike["bound"], rtol=ROUNDING)
    return [
        statement("Part 1 as printed", printed, advice="Add a larger value to `spike_supports`."),
        ours("Part 1 as printed fails with every constant", growth),
        statement("The corrected part 1 covers the counterexample", corrected),
    ]


def _barron_checks(barron: pd.DataFrame, fan: pd.DataFrame) -> list[Check]:
    netted = barron[barron["dim"] <= NET_MAX_DIM]
    text = r"For $d \le 3$, the proved upper bound on $\sqrt{n}\,\mathrm{Rad}$ is at most $2LR^2$."
    proved = at_most("barron_bound", text + COUNTED, _interval(netted, "lower", "upper"), 2.0)
    text = r"In every dimension, the lower bound that a search finds is at most $2LR^2$."
    searched = at_most("barron_search", text + COUNTED, _interval(barron, "lower", "lower"), 2.0)
    text = r"$\sqrt{n}\,\mathrm{Rad} \le LR^2$ for $|t|$ and three weights on the circle."
    measured = Ends(fan["lower"], fan["upper"])
    printed = at_most("printed_barron_bound", text, measured, 1.0, expected="violated")
    advice = "Raise `draws`. Include a value above 4 in `sizes`, and 2 or 3 in `dims`."
    return [
        statement("Part 2 in two and three dimensions", proved, advice=advice),
        statement("A search finds no counterexample to part 2", searched, advice=advice),
        statement("Part 2 with the constant 1", printed),
    ]


def check(results: Results) -> list[Check]:
    rows = _with_bounds(results)
    return [
        *_family_checks(_nontrivial(rows["lq"])),
        *_spike_checks(rows["spike"]),
        *_barron_checks(_nontrivial(rows["barron"]), results["fan"]),
    ]


def sharpness(results: Results) -> list[Sharpness]:
    means = results["lq"].groupby(["family", "n", "q"], as_index=False)["scaled"].mean()
    means = means.assign(bound=np.sqrt(means["q"]), share=np.sqrt(means["q"] / means["n"]))
    relu = means.query("family == 'relu' and n == n.max()")
    basis = r"the complexity against part 1's $\sqrt{q} M_q$, not the figure's smaller $G_q M_q$"
    return [
        by_ratio(means["scaled"], means["bound"], basis, share_of_trivial=means["share"]),
        by_ratio(
            relu["scaled"], relu["bound"], basis, case="neural", share_of_trivial=relu["share"]
        ),
    ]
