"""The table and the checks of Lemmas 7 and 35. Kernels and spectra are relative to their size."""

import pandas as pd

from rfdual.claims.common.comparisons import Ends, at_most, equal, statement
from rfdual.claims.common.sharpness import by_ratio
from rfdual.claims.common.tables import Results, summarise, tidy
from rfdual.protocol.check import Check, Sharpness

ROUNDING = 1e-9
CASE = ["family", "dim", "n"]


def _parts(results: Results) -> list[pd.DataFrame]:
    rows = results["finite"]
    return [rows[rows["part"] == part] for part in ("index", "norm", "completion")]


def tabulate(results: Results) -> pd.DataFrame:
    index, norm, completion = _parts(results)
    index = index.assign(primal=index["primal"].clip(lower=0))  # rounding can make 0 negative
    errors, spectra = ["error", "completed_error", "spectrum_error"], ["primal", "dual"]
    return tidy(
        rebuilt=summarise(index, [*CASE, "rank"], ["error"]),
        spectrum=summarise(index, [*CASE, "rank"], spectra, shares=spectra),
        norm=summarise(norm.assign(ratio=norm["upper"] / norm["rkhs"]), CASE, ["ratio"]),
        completion=summarise(completion, CASE, errors, shares=errors),
        sphere=summarise(results["sphere"], ["kernel", "dim", "degree"], ["error", "left_out"]),
    )


def check(results: Results) -> list[Check]:
    index, norm, completion = _parts(results)
    sphere, whole = results["sphere"], index[index["rank"] == index["n"]]
    rebuilt = at_most(
        "kernel_is_rebuilt",
        "If every input has a positive probability, the features reproduce the kernel matrix.",
        whole["error"],
        ROUNDING,
    )
    norms = equal(
        "norms_agree",
        r"A function's RKHS norm is the least $L^2(\pi)$ norm of coefficients that give it.",
        Ends(norm["lower"], norm["upper"]),
        norm["rkhs"],
        rtol=1e-6,
    )
    spectra = equal(
        "spectra_agree",
        "The dual kernel has the eigenvalues of the kernel.",
        index["dual"],
        index["primal"],
        rtol=ROUNDING,
        atol=1e-12,
    )
    series = equal(
        "series_converges",
        "On the sphere, if we keep the features up to a degree, the largest error in the kernel is "
        "the sum of the eigenvalues left out.",
        sphere["error"],
        sphere["left_out"],
        rtol=ROUNDING,
        atol=1e-11 + 2 * sphere["kernel_error"],
    )
    point_mass = at_most(
        "any_measure",
        "The proof's features give the identity kernel on two points if one has probability 0.",
        completion.loc[completion["family"] == "two_points", "error"],
        ROUNDING,
        expected="violated",
    )
    completed = at_most(
        "features_exist",
        "Our added features restore the kernel and keep its eigenvalues. We test the identity on "
        "two points and a Laplace kernel, each with probability 0 on half of its inputs.",
        completion[["completed_error", "spectrum_error"]].max(axis=1),
        ROUNDING,
    )
    return [
        statement("The features reproduce the kernel", rebuilt),
        statement("Lemma 35: the same norm", norms),
        statement("Lemma 35: the same eigenvalues", spectra),
        statement("The features reproduce kernels on the sphere", series),
        statement("The proof's features, if an input has probability 0", point_mass),
        statement("Added features cover inputs of probability 0", completed),
    ]


def sharpness(results: Results) -> list[Sharpness]:
    errors = results["finite"].query("rank == n")["error"]
    return [
        by_ratio(
            1.0, 1 + errors.max(), "the rebuilt kernels against the true ones, at the worst entry"
        )
    ]
