"""The settings and jobs of Remark 2."""

from typing import Annotated

from pydantic import Field

from rfdual.claims.common.jobs import kernel_job
from rfdual.protocol.claim import Claim, Jobs
from rfdual.protocol.job import Job, matrices
from rfdual.protocol.settings import Finite, Grid, Integer, KernelName, Settings

PATIENT_DIM = 11  # ten measurements, lifted to the sphere
LIGHTER_HALF = 221  # the training patients and the first pool together
HEAVIER_POOL = 74  # a third of the other half

Points = Annotated[Integer, Field(ge=2, le=2000)]


class Remark02Settings(Settings):
    kernels: Grid[KernelName] = Field(description="Kernels on the sphere, or their activations")
    epsilons: Grid[Annotated[Finite, Field(ge=0, le=1)]] = Field(
        description="Root mean squares of the noise in the labels, in units of sqrt(k(x, x))"
    )
    dim: Annotated[Integer, Field(ge=2, le=100)] = Field(
        description="Ambient dimension of the sphere on which the training and test caps lie"
    )
    radius: Annotated[Finite, Field(ge=5, le=90)] = Field(
        description="Angular radius of each cap, in degrees"
    )
    shifts: Grid[Annotated[Finite, Field(gt=0, le=180)]] = Field(
        description="Angles in degrees by which the test cap is rotated; 0 is always added"
    )
    size: Points = Field(description="Number n of inputs in the training cap")
    pool: Points = Field(description="Number of inputs in the test cap")
    patients: Annotated[Integer, Field(ge=2, le=200)] = Field(
        description="Number of training patients, drawn from the 221 patients of the diabetes data "
        "with the lowest body mass index"
    )


def jobs(settings: Remark02Settings) -> Jobs:
    shifts = [0.0, *settings.shifts]
    cap = {"dim": settings.dim, "n": settings.size, "pool": settings.pool, "shifts": shifts}
    caps = Job(
        stage="sample",
        function=".claims.remark_02.experiments.shifts:sample_caps",
        params=cap | {"radius": settings.radius},
        random=True,
        seconds=0.01,
        megabytes=matrices(2 * len(shifts), settings.size + settings.pool, settings.dim),
    )
    patients = Job(
        stage="sample",
        function=".claims.remark_02.experiments.shifts:sample_patients",
        params={"n": settings.patients},
        random=True,
    )
    most_patients = max(LIGHTER_HALF, settings.patients + HEAVIER_POOL)
    scenarios = {
        "caps": (caps, settings.dim, len(shifts), settings.size + settings.pool),
        "patients": (patients, PATIENT_DIM, 4, most_patients),
    }
    return {
        name: [
            Job(
                stage="complexity",
                function=".claims.remark_02.experiments.worst_errors:errors_on_pools",
                params={"kernel": kernel, "epsilons": settings.epsilons},
                inputs={"spectrum": kernel_job(kernel, dim), "sample": sample},
                seconds=pools * len(settings.epsilons) * (0.03 + 1.5e-9 * inputs**3),
                megabytes=130 + matrices(24, inputs, inputs),
            )
            for kernel in settings.kernels
        ]
        for name, (sample, dim, pools, inputs) in scenarios.items()
    }


CLAIM = Claim.from_readme(
    __file__, settings=Remark02Settings, jobs=jobs, main_check="fit_is_optimal"
)
