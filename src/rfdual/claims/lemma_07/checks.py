"""The table and the checks of Lemmas 7 and 35. Kernels and spectra are relative to their size."""

import pandas as pd

from rfdual.claims.common.comparisons import Ends, at_most, equal
from rfdual.claims.common.tables import Results, summarise, tidy
from rfdual.protocol.check import Check

ROUNDING = 1e-9
CASE = ["family", "dim", "n"]


def _parts(results: Results) -> list[pd.DataFrame]:
    rows = results["finite"]
    return [rows[rows["part"] == part] for part in ("spectrum", "norm", "support", "two_points")]


def tabulate(results: Results) -> pd.DataFrame:
    spectrum, norm, support, two_points = _parts(results)
    norm = norm.assign(ratio=norm["upper"] / norm["rkhs"])
    return tidy(
        spectrum=summarise(spectrum, [*CASE, "rank"], ["primal", "dual"]),
        norm=summarise(norm, CASE, ["ratio"]),
        support=summarise(support, [*CASE, "share"], ["error"]),
        two_points=summarise(two_points.head(1), ["share"], ["error"]),
        sphere=summarise(results["sphere"], ["activation", "dim", "degree"], ["error", "left_out"]),
    )


def check(results: Results) -> list[Check]:
    spectrum, norm, support, two_points = _parts(results)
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
            "The features give back the identity kernel on two points under a point mass.",
            two_points["error"],
            ROUNDING,
            expected="violated",
        ),
    ]
