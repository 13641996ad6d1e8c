"""The settings and jobs of Proposition 3."""

from typing import Annotated

from pydantic import Field

from rfdual.claims.common.jobs import points_job, spectrum_job
from rfdual.protocol.claim import Claim, Jobs
from rfdual.protocol.job import Job, matrices
from rfdual.protocol.settings import (
    ActivationName,
    Dim,
    Finite,
    Grid,
    Integer,
    Repetitions,
    Settings,
    Size,
)


class Proposition03Settings(Settings):
    activations: Grid[ActivationName] = Field(description="Activations whose RKHS is estimated")
    dims: Grid[Dim] = Field(description="Ambient dimensions")
    sizes: Grid[Size] = Field(description="Numbers n of points; the designs are nested")
    probes: Annotated[Integer, Field(ge=2)] = Field(
        description="Points at which the error is measured, the worst point found among them"
    )
    repetitions: Repetitions = Field(description="Independent designs")
    penalties: Grid[Annotated[Finite, Field(ge=1e-5, le=1e3)]] = Field(
        description="Ridge penalties, over the trace, that set the misfits in eq. 9; it is tested "
        "at the smallest dimension and size"
    )
    corners: Grid[Annotated[Integer, Field(ge=2, le=64)]] = Field(
        description="Numbers N of corners of the simplex example; 32 is always added"
    )
    polytopes: Size = Field(description="Number of randomly disturbed simplices")


def _inputs(settings: Proposition03Settings, activation: str, dim: int) -> dict[str, Job]:
    sample = points_job(dim, max(settings.sizes), settings.repetitions)
    return {"spectrum": spectrum_job(activation, dim), "sample": sample}


def _interpolation_job(settings: Proposition03Settings, activation: str, dim: int) -> Job:
    inputs, probes = _inputs(settings, activation, dim), settings.probes
    n, repetitions = max(settings.sizes), settings.repetitions
    stored = matrices(2 * repetitions * len(settings.sizes), probes, dim)
    complexity = Job(
        "complexity",
        ".claims.proposition_03.optimal_recovery:probe_complexities",
        {"activation": activation, "sizes": settings.sizes, "probes": probes},
        inputs,
        random=True,
        seconds=repetitions * sum(0.05 + 4e-6 * m**2 + 1e-9 * m**3 for m in settings.sizes),
        megabytes=matrices(8, n, n + 2500) + stored + 130,
    )
    return Job(
        "fit",
        ".claims.proposition_03.optimal_recovery:interpolation_errors",
        {"activation": activation},
        inputs | {"complexity": complexity},
        random=True,
        seconds=repetitions * sum(0.01 + 1.5e-9 * (m + probes) ** 3 for m in settings.sizes),
        megabytes=matrices(8, n + probes, n + probes) + stored,
    )


def _inexact_job(settings: Proposition03Settings, activation: str) -> Job:
    n = min(settings.sizes)
    return Job(
        "fit",
        ".claims.proposition_03.optimal_recovery:inexact_fits",
        {"activation": activation, "n": n, "penalties": settings.penalties},
        _inputs(settings, activation, min(settings.dims)),
        random=True,
        seconds=1 + settings.repetitions * len(settings.penalties) * (0.02 + 5e-8 * n**3),
        megabytes=100 + matrices(100, n, n),
    )


def jobs(settings: Proposition03Settings) -> Jobs:
    corners = sorted({32, *settings.corners})
    polytopes = Job(
        "complexity",
        ".claims.proposition_03.polytopes:polytope_errors",
        {"corners": corners, "count": settings.polytopes},
        random=True,
        seconds=0.05 * settings.polytopes + sum(1e-6 * size**4 for size in corners),
        megabytes=50 + matrices(60, max(corners) ** 2, max(corners)),
    )
    pairs = [(activation, dim) for activation in settings.activations for dim in settings.dims]
    return {
        "hilbert": [_interpolation_job(settings, *pair) for pair in pairs],
        "inexact": [_inexact_job(settings, activation) for activation in settings.activations],
        "polytopes": [polytopes],
    }


CLAIM = Claim(
    id="proposition_03",
    title="The I-complexity is the noiseless minimax error",
    statement=r"From exact values at any $n$ points, the least worst-case error over a unit ball "
    r"lies between $I$ and $2I$; an estimate in the ball with misfit $\epsilon$ errs by at most "
    r"$2I(\epsilon/2)$.",
    caption="(a) In an RKHS, the minimum-norm interpolant's error on its worst target (markers) "
    "lies on the I-complexity (dashed); random targets err far less. (b) The simplex example "
    "approaches the factor 2. (c) Brackets of the minimax error of disturbed simplices stay "
    "between I and 2I. (d) The worst pair of target and estimate attains the bound of eq. 9, and "
    "ridge regression stays below it. Bars are 95% intervals over the designs.",
    settings=Proposition03Settings,
    jobs=jobs,
)
