"""The settings, jobs and corrections of Corollary 24."""

from itertools import product
from typing import Annotated, Literal

from pydantic import Field

from rfdual.claims.common.design_jobs import bracket_job, risk_job
from rfdual.protocol.claim import Claim, Correction, Jobs
from rfdual.protocol.job import Job
from rfdual.protocol.settings import Dim, Finite, Grid, Integer, Repetitions, Settings, Size

Power = Literal["step", "relu", "relu2", "relu3"]


class Corollary24Settings(Settings):
    activations: Grid[Power] = Field(description="Powers of ReLU in the sampled experiments")
    dims: Grid[Dim] = Field(description="Ambient dimensions d of the sampled experiments")
    sizes: Grid[Size] = Field(description="Numbers of sample points n")
    noises: Grid[Annotated[Finite, Field(ge=1e-6, le=1e6)]] = Field(
        description="Standard deviations of the noise in part 2"
    )
    repetitions: Repetitions = Field(description="Designs drawn for each case")
    exact_activations: Grid[Power] = Field(
        description="Further powers of ReLU whose exact tails are tested against eq. 36"
    )
    exact_dims: Grid[Dim] = Field(description="Further dimensions in which the tails are tested")
    curve_dims: Grid[Dim] = Field(description="Dimensions in which a tail is drawn against m")
    decades: Annotated[Integer, Field(ge=1, le=200)] = Field(
        description="Tails are drawn up to m = 10 to this power"
    )


def jobs(settings: Corollary24Settings) -> Jobs:
    cases = list(product(settings.activations, settings.dims, settings.sizes))
    names = sorted({*settings.activations, *settings.exact_activations})
    dims = sorted({*settings.dims, *settings.exact_dims, *settings.curve_dims})
    curves = {"names": settings.activations[:1], "dims": settings.curve_dims}
    curves_grid = {"decades": settings.decades, "points": 41}
    return {
        "constants": [
            Job(
                "spectrum",
                "tail_decay:power_constants",
                {"names": names, "dims": dims},
                seconds=0.05 * len(names) * len(dims),
            )
        ],
        "curves": [Job("spectrum", "tail_decay:tail_curves", curves | curves_grid)],
        "noiseless": [bracket_job(*case, settings.repetitions) for case in cases],
        "noisy": [risk_job(*case, settings.repetitions, settings.noises) for case in cases],
    }


CLAIM = Claim(
    id="corollary_24",
    title="ReLU kernels suffer the curse of dimension",
    statement=r"For $\max(0, t)^\alpha$, no estimator has a worst-case uniform error below "
    r"$\sqrt{C}\, n^{-(2\alpha+1)/(2(d-1))}$, with $C$ polynomial in $1/d$.",
    caption="(a) Exact spectral tails against the power law of eq. 36, far beyond any simulation. "
    "(b) The best constant in that law, found over all m up to degree 4096, against a power of "
    "1/d. (c) Part 1: the minimax uniform error from random points, as a bracket over the whole "
    "sphere; markers are attained, and the shading reaches the proved upper end. (d) Part 2: the "
    "risk of ridge regression on a hard target, under the largest noise. Errors are relative to "
    "that of the zero estimator, and bars are 95% intervals over designs.",
    settings=Corollary24Settings,
    jobs=jobs,
    corrections=(
        Correction(
            where="Eq. 36",
            printed=r"$\Lambda(m) \ge C m^{-(2\alpha+1)/(d-1)}$.",
            corrected=r"$\Lambda(m)^2 \ge C m^{-(2\alpha+1)/(d-1)}$: the law is that of the plain "
            r"tail, and Corollary 24 carries $\sqrt{C}$.",
            evidence=r"Eq. 6 defines $\Lambda$ with a root. Read so, eq. 36 is true, but gives "
            "only the square of the corollary's rate. The plain tail attains the exponent.",
            check="exponent_is_attained",
        ),
        Correction(
            where="Corollary 24, part 2",
            printed=r"The exponent of $n$ is $-(2d+1)/(2(d-1))$.",
            corrected=r"It is $-(2\alpha+1)/(2(d-1))$, as in part 1.",
            evidence="Both parts come from eq. 36, and the printed exponent would show no curse "
            "of dimension.",
        ),
    ),
)
