"""The settings and jobs of Theorem 22."""

from itertools import product
from typing import Annotated

from pydantic import Field

from rfdual.claims.common.design_jobs import bracket_megabytes, bracket_seconds
from rfdual.claims.common.jobs import points_job, spectrum_job
from rfdual.protocol.claim import Claim, Correction, Jobs
from rfdual.protocol.job import Job, matrices
from rfdual.protocol.settings import (
    ActivationName,
    Dim,
    Finite,
    Grid,
    Repetitions,
    Settings,
    Size,
)


class Theorem22Settings(Settings):
    activations: Grid[ActivationName] = Field(description="Activations whose kernels are fitted")
    dims: Grid[Dim] = Field(description="Ambient dimensions d of the fits")
    sizes: Grid[Annotated[Size, Field(ge=3)]] = Field(
        description="Sample sizes n; the explicit bound is tested only where it beats the trivial "
        "one, as for sigmoid at d = 30 and n = 800"
    )
    noise: Annotated[Finite, Field(ge=1e-3, le=10)] = Field(
        description="Standard deviation of the Gaussian noise"
    )
    delta: Annotated[Finite, Field(ge=1e-12, lt=0.5)] = Field(
        description="Failure probability of each of the two random links"
    )
    repetitions: Repetitions = Field(description="Data sets drawn for each case")
    relu_dims: Grid[Annotated[Dim, Field(le=30)]] = Field(
        description="Dimensions in which eq. 35 and Lemma 36 are tested, for ReLU"
    )


def _errors_job(activation: str, dim: int, n: int, settings: Theorem22Settings) -> Job:
    params = {"activation": activation, "noise": settings.noise}
    spectrum, repetitions = {"spectrum": spectrum_job(activation, dim)}, settings.repetitions
    stored = matrices(3 * repetitions, n, dim + 4)
    seconds, megabytes = repetitions * (5e-8 * n**2 + 2e-10 * n**3), matrices(7, n, n) + stored
    data = Job(
        "sample",
        "ball_regression:label_hard_targets",
        params,
        spectrum | {"sample": points_job(dim, n, repetitions)},
        random=True,
        seconds=seconds,
        megabytes=megabytes,
    )
    fits = Job(
        "fit",
        "ball_regression:fit_ball_and_ridge",
        params,
        spectrum | {"data": data},
        seconds=seconds,
        megabytes=megabytes,
    )
    return Job(
        "complexity",
        "ball_regression:measure_errors",
        params | {"delta": settings.delta},
        spectrum | {"data": data, "fits": fits},
        random=True,
        seconds=1.5 * repetitions * bracket_seconds(n),
        megabytes=bracket_megabytes(n, dim) + stored,
    )


def jobs(settings: Theorem22Settings) -> Jobs:
    kernels = list(product(settings.activations, settings.dims))
    chances = {"noise": settings.noise, "delta": settings.delta}
    return {
        "fits": [_errors_job(*kernel, n, settings) for kernel in kernels for n in settings.sizes],
        "pointwise": [
            Job(
                "complexity",
                ".claims.theorem_22.sup_norm_links:pointwise_inequality",
                {"activation": activation},
                {"spectrum": spectrum_job(activation, dim)},
            )
            for activation, dim in kernels
        ],
        "rate": [
            Job("complexity", ".claims.theorem_22.sup_norm_links:relu_rate", {"dim": dim} | chances)
            for dim in settings.relu_dims
        ],
        "projections": [
            Job(
                "approximation",
                ".claims.theorem_22.sup_norm_links:relu_projections",
                {"dim": dim, "max_degree": 8},
            )
            for dim in settings.relu_dims
        ],
    }


CLAIM = Claim(
    id="theorem_22",
    title="Uniform error of kernel least squares",
    statement=(
        r"Least squares on the unit ball of a dot-product kernel has uniform error at most "
        r"$\min_m \Lambda(m) + \sqrt{m}\,n^{-1/4}$, up to constants."
    ),
    caption=(
        "(a) The uniform error of the fit on a hard target, as a bracket, beside ridge regression, "
        "the computed bound of eq. 9, the explicit bound and the error of a bad function in the "
        "ball. (b, c, d) The three links of the proof, each against its own bound. (e) The "
        "explicit bound for ReLU at sizes beyond simulation, with the rate of eq. 35. "
        "(f) Lemma 36 with and without degree 0."
    ),
    settings=Theorem22Settings,
    jobs=jobs,
    corrections=(
        Correction(
            where="Lemma 36, eq. 64",
            printed=r"Harmonics of degrees $1$ to $k$ leave the error $\sum_{i>k} N_i t_i$.",
            corrected=r"The fit must use degrees $0$ to $k$, as the proof does.",
            evidence=r"Without the constant, the error of a ReLU neuron is larger by $t_0$.",
            check="lemma_36_residual_printed",
        ),
        Correction(
            where="Lemma 36, eq. 65",
            printed=r"The best fit has squared RKHS norm $\sum_{i=1}^k N_i$.",
            corrected=r"The sum starts at degree $0$ and counts only degrees with $t_i > 0$.",
            evidence="ReLU has no odd harmonics beyond degree 1, so they add nothing to the norm.",
            check="lemma_36_norm_printed",
        ),
        Correction(
            where="Theorem 22 and eq. 35",
            printed=r"$L(m)$ bounds $\Lambda(m)$, which eq. 6 defines as the root of the tail.",
            corrected=r"$L(m)$ bounds the plain tail $\sum_{j>m} \lambda_j$.",
            evidence="Lemmas 37 and 38 and the example after the theorem use the plain tail.",
        ),
        Correction(
            where="Theorem 22 and Lemma 38",
            printed=r"$e(n, \delta)$ holds the term $\kappa(1)^2 \log^3 n$.",
            corrected=r"The term is $\kappa(1) \log^3 n$.",
            evidence=r"Every other term scales like $\sqrt{\kappa(1)}$ when $\sigma$ and the "
            "noise are rescaled together.",
        ),
        Correction(
            where="Lemma 37",
            printed=r"The approximant has RKHS norm at most $m$.",
            corrected=r"Its norm is at most $\sqrt{m}$.",
            evidence=r"Eq. 65 gives the squared norm, and Lemma 38 uses $\sqrt{m}$.",
        ),
    ),
)
