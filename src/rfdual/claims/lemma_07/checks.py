"""The table and the checks of Lemmas 7 and 35. Kernels and spectra are relative to their size."""

import pandas as pd

from rfdual.claims.common.comparisons import Ends, at_most, equal
from rfdual.claims.common.sharpness import by_ratio
from rfdual.claims.common.tables import Results, summarise, tidy
from rfdual.protocol.check import Check, Sharpness

ROUNDING = 1e-9
CASE = ["family", "dim", "n"]


def _parts(results: Results) -> list[pd.DataFrame]:
    rows = results["finite"]
    return [rows[rows["part"] == part] for part in ("spectrum", "norm", "support", "completion")]


def tabulate(results: Results) -> pd.DataFrame:
    spectrum, norm, support, completion = _parts(results)
    norm = norm.assign(ratio=norm["upper"] / norm["rkhs"])
    return tidy(
        spectrum=summarise(spectrum, [*CASE, "rank"], ["primal", "dual"]),
        norm=summarise(norm, CASE, ["ratio"]),
        support=summarise(support, [*CASE, "share"], ["error"]),
        completion=summarise(completion, CASE, ["error", "completed_error", "spectrum_error"]),
        sphere=summarise(results["sphere"], ["kernel", "dim", "degree"], ["error", "left_out"]),
    )


def check(results: Results) -> list[Check]:
    spectrum, norm, support, completion = _parts(results)
    sphere = results["sphere"]
    return [
        at_most(
            "kernel_is_rebuilt",
            "Under a measure of full support, the features give back every entry of the kernel.",
            support.loc[support["share"] == 1, "error"],
            ROUNDING,
        ),
        equal(
            "norms_agree",
            r"Lemma 35: the least $L^2(\pi)$ norm of a function's density is its RKHS norm.",
            Ends(norm["lower"], norm["upper"]),
            norm["rkhs"],
            rtol=1e-6,
        ),
        equal(
            "spectra_agree",
            "Lemma 35: the dual kernel has the eigenvalues of the kernel.",
            spectrum["dual"],
            spectrum["primal"],
            rtol=ROUNDING,
            atol=1e-12,
        ),
        equal(
            "series_converges",
            "On the sphere, the features up to a degree miss the kernel by the weight of the rest.",
            sphere["error"],
            sphere["left_out"],
            rtol=ROUNDING,
            atol=1e-11 + 2 * sphere["kernel_error"],
        ),
        at_most(
            "any_measure",
            "The proof's features give back the identity kernel on two points under a point mass.",
            completion.loc[completion["family"] == "two_points", "error"],
            ROUNDING,
            expected="violated",
        ),
        at_most(
            "features_exist",
            "Without full support, further atoms give back the kernel and keep the spectrum: in "
            "that example, and for a Laplace kernel with half of its inputs in the support.",
            completion[["completed_error", "spectrum_error"]].max(axis=1),
            ROUNDING,
        ),
    ]


def sharpness(results: Results) -> Sharpness:
    support = _parts(results)[2]
    worst = support.loc[support["share"] == 1, "error"].max()
    return by_ratio(1.0, 1 + worst, "an identity, at the worst entry of every kernel")
