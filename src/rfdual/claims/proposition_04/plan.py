"""The settings, jobs and correction of Proposition 4."""

from typing import Annotated

from pydantic import Field

from rfdual.claims.common.jobs import points_job, spectrum_job
from rfdual.protocol.claim import Claim, Correction, Jobs
from rfdual.protocol.job import Job, matrices
from rfdual.protocol.settings import ActivationName, Dim, Finite, Grid, Integer, Settings, Size


class Proposition04Settings(Settings):
    deviations: Grid[Annotated[Finite, Field(ge=0.1, le=100)]] = Field(
        description="Values of noise / sqrt(n) for the constant functions; 1 is always added"
    )
    activations: Grid[ActivationName] = Field(description="Activations whose RKHS is estimated")
    dims: Grid[Dim] = Field(description="Ambient dimensions")
    sizes: Grid[Size] = Field(description="Numbers n of points; the designs are nested")
    noises: Grid[Annotated[Finite, Field(ge=1e-4, le=1e4)]] = Field(
        description="Standard deviations of the noise, over the root of the trace"
    )
    probes: Size = Field(description="Points over which each design's risk is averaged")
    repetitions: Annotated[Integer, Field(ge=10, le=10**9)] = Field(
        description="Independent designs; fewer than 10 give no usable confidence interval"
    )


def _sphere_jobs(settings: Proposition04Settings, activation: str, dim: int) -> tuple[Job, Job]:
    params = {"activation": activation, "sizes": settings.sizes, "noises": settings.noises}
    inputs, n = {"spectrum": spectrum_job(activation, dim)}, max(settings.sizes)
    fits = settings.probes * len(settings.noises)
    work = sum(4e-5 * fits + 1e-9 * fits * m**2 + 3e-10 * m**3 for m in settings.sizes)
    ridge = Job(
        "fit",
        "ridge_risks:risks_by_size",
        params | {"probes": settings.probes},
        inputs | {"sample": points_job(dim, n, settings.repetitions)},
        random=True,
        seconds=settings.repetitions * work,
        megabytes=matrices(8, n, n + settings.probes) + matrices(settings.repetitions, n, dim),
    )
    return Job(
        "complexity", ".claims.proposition_04.noisy_risks:noisy_complexities", params, inputs
    ), ridge


def jobs(settings: Proposition04Settings) -> Jobs:
    deviations = sorted({1.0, *settings.deviations})
    constants = Job(
        "complexity",
        ".claims.proposition_04.noisy_risks:constant_functions",
        {"deviations": deviations},
        seconds=0.2 * len(deviations),
        megabytes=80,
    )
    pairs = [_sphere_jobs(settings, a, dim) for a in settings.activations for dim in settings.dims]
    complexities, ridges = zip(*pairs, strict=True)
    return {"constants": [constants], "complexity": complexities, "ridge": ridges}


CLAIM = Claim(
    id="proposition_04",
    title="The I-complexity bounds the minimax risk under noise",
    statement=r"From $n$ random values with Gaussian noise $\varsigma$, no estimator has a "
    r"worst-case risk below $c\,I_\rho(\varsigma/\sqrt{n})$, where $c = \max_t 2t\Phi(-t)$.",
    caption="(a) The exact minimax risk of the constant functions lies between c I and I. (b) Its "
    "ratio to I, and that of ridge regression on a hard target, against c, 1/6 and 1. "
    "(c, d) The worst-case risk of ridge regression at a point, bracketed by a fixed hard target "
    "and the worst target for each design, against the bound c I. Bars are 95% intervals over "
    "the designs.",
    settings=Proposition04Settings,
    jobs=jobs,
    corrections=(
        Correction(
            where="Proposition 4",
            printed=r"The minimax risk is at least $I_\rho(\varsigma/\sqrt{n})$.",
            corrected=r"It is at least $c\,I_\rho(\varsigma/\sqrt{n})$. The paper's proof gives "
            r"$c = 1/6$, and the exact total variation gives $c = \max_t 2t\Phi(-t)$.",
            evidence=r"The constants $|\theta| \le 1$ with $n = \varsigma = 1$ have $I = 1$, so "
            r"the constant must be at most their minimax risk. Our copy of v1 may have lost the "
            r"sign for an unstated constant here.",
            check="constant_one",
        ),
    ),
)
