"""The settings and jobs of Proposition 3."""

from typing import Annotated

from pydantic import Field

from rfdual.claims.common.jobs import kernel_job, points_job
from rfdual.protocol.claim import Claim, Jobs
from rfdual.protocol.job import Job, matrices
from rfdual.protocol.settings import (
    ActivationName,
    Dim,
    Finite,
    Grid,
    Integer,
    KernelName,
    OptionalGrid,
    Repetitions,
    Settings,
    Size,
)


class Proposition03Settings(Settings):
    activations: Grid[ActivationName] = Field(description="Activations whose RKHS is estimated")
    kernels: OptionalGrid[KernelName] = Field([], description="Further kernels on the sphere")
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
        description="Numbers N of corners of the simplex example; 16 is always added"
    )
    polytopes: Size = Field(description="Number of randomly disturbed simplices")


def _inputs(settings: Proposition03Settings, kernel: str, dim: int) -> dict[str, Job]:
    sample = points_job(dim, max(settings.sizes), settings.repetitions)
    return {"spectrum": kernel_job(kernel, dim), "sample": sample}


def _interpolation_job(settings: Proposition03Settings, kernel: str, dim: int) -> Job:
    n, probes = max(settings.sizes), settings.probes
    each = sum(0.05 + 4e-6 * m**2 + 2e-9 * (m + probes) ** 3 for m in settings.sizes)
    return Job(
        "complexity",
        ".claims.proposition_03.optimal_recovery:interpolation_errors",
        {"kernel": kernel, "sizes": settings.sizes, "probes": probes},
        _inputs(settings, kernel, dim),
        random=True,
        seconds=settings.repetitions * each,
        megabytes=matrices(8, n + probes, n + probes + dim + 2500) + 130,
    )


def _inexact_job(settings: Proposition03Settings, kernel: str) -> Job:
    n = min(settings.sizes)
    return Job(
        "fit",
        ".claims.proposition_03.optimal_recovery:inexact_fits",
        {"kernel": kernel, "n": n, "penalties": settings.penalties},
        _inputs(settings, kernel, min(settings.dims)),
        random=True,
        seconds=1 + settings.repetitions * len(settings.penalties) * (0.02 + 5e-8 * n**3),
        megabytes=100 + matrices(100, n, n),
    )


def jobs(settings: Proposition03Settings) -> Jobs:
    corners = sorted({16, *settings.corners})
    polytopes = Job(
        "complexity",
        ".claims.proposition_03.polytopes:polytope_errors",
        {"corners": corners, "count": settings.polytopes},
        random=True,
        seconds=0.05 * settings.polytopes + sum(1e-6 * size**4 for size in corners),
        megabytes=50 + matrices(60, max(corners) ** 2, max(corners)),
    )
    kernels = dict.fromkeys([*settings.activations, *settings.kernels])
    return {
        "hilbert": [_interpolation_job(settings, k, dim) for k in kernels for dim in settings.dims],
        "inexact": [_inexact_job(settings, kernel) for kernel in kernels],
        "polytopes": [polytopes],
    }


CLAIM = Claim(
    id="proposition_03",
    title="The I-complexity is the noiseless minimax error",
    statement=(
        r"From exact values at any $n$ points, the least worst-case error of an estimator over the"
        r" unit ball of a Banach space lies between $I(0)$ and $2I(0)$, in any norm. An estimate in"
        r" the ball with misfit at most $\varepsilon$ errs by at most $2I(\varepsilon/2)$ (eq. 9)."
    ),
    ours=(
        "Neither constant can be improved: every Hilbert ball attains the lower bound, and a"
        " family of simplices approaches the upper one. Eq. 9 is attained too."
    ),
    finding=(
        "The I-complexity is exactly the best worst-case error for kernels, and other balls need"
        " the paper's factor of two."
    ),
    main_check="interpolant_attains",
    caption=(
        "Estimators on their worst targets, against the I-complexity. Bars on means are 95%"
        " intervals over the designs."
    ),
    panels={
        "hilbert": "The interpolant of least norm, run on its worst target, errs by $I(0)$.",
        "typical": "A random target of the same norm errs far less, and could not test the bound.",
        "simplex": "The minimax error of the simplex example approaches $2I(0)$.",
        "polytopes": "Brackets of the minimax error stay between $I(0)$ and $2I(0)$.",
        "inexact": r"The worst pair of target and estimate attains eq. 9. Ridge regression on"
        r" $k(x, \cdot)$ stays below it.",
    },
    columns={
        "hilbert": r"Interpolation in an RKHS on the sphere; errors are in units of $\sqrt\kappa$",
        "simplex": "The ball that needs the factor 2; errors are in units of $I(0)$",
        "polytopes": "Randomly disturbed simplices, in the same units",
        "inexact": r"Eq. 9 at one point $x$; errors are in units of $\sqrt\kappa$",
        "kernel": "The kernel, or the activation that defines it",
        "dim": "Ambient dimension $d$",
        "n": "Number of observed points",
        "corners": "Number of corners of the simplex",
        "polytope": "Rank of the ball, by its lower end",
        "penalty": r"Ridge penalty, over $\kappa$",
        "worst_target": "The interpolant's largest error at the probes, for its worst target",
        "random_target": "The same for a random target of norm 1",
        "lower": r"Lower end of $I(0)$ (hilbert), $2I(\varepsilon/2)$ (inexact) or"
        " the minimax error",
        "upper": "Upper end of the same",
        "sphere_upper": "Proved upper end of $I(0)$ over the whole sphere",
        "trivial": "The bound that makes no use of the observations",
        "exact": "The minimax error in closed form",
        "misfit": r"Root mean square misfit $\varepsilon$ of ridge regression",
        "ridge": r"Its error at $x$, on the target $k(x, \cdot)/\sqrt\kappa$",
        "worst_pair": "The largest gap at $x$ between two functions of the ball with that misfit",
    },
    settings=Proposition03Settings,
    jobs=jobs,
)
