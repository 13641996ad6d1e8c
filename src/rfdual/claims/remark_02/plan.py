"""The settings and jobs of Remark 2."""

from typing import Annotated

from pydantic import Field

from rfdual.claims.common.jobs import kernel_job
from rfdual.protocol.claim import Claim, Jobs
from rfdual.protocol.job import Job, matrices
from rfdual.protocol.settings import Finite, Grid, Integer, KernelName, Settings

PATIENT_DIM = 11  # ten measurements, lifted to the sphere
PATIENT_POOL = 221  # half of the patients; no pool is larger

Points = Annotated[Integer, Field(ge=2, le=2000)]


class Remark02Settings(Settings):
    kernels: Grid[KernelName] = Field(description="Kernels on the sphere, or activations")
    epsilons: Grid[Annotated[Finite, Field(ge=0, le=1)]] = Field(
        description="Root mean square misfits on the training inputs, over the root of the trace"
    )
    dim: Annotated[Integer, Field(ge=2, le=100)] = Field(
        description="Ambient dimension of the caps"
    )
    radius: Annotated[Finite, Field(ge=5, le=90)] = Field(description="Of a cap, in degrees")
    shifts: Grid[Annotated[Finite, Field(gt=0, le=180)]] = Field(
        description="Degrees by which the test cap is turned; 0 always runs"
    )
    size: Points = Field(description="Number n of training inputs on the cap")
    pool: Points = Field(description="Number of test inputs on the cap")
    patients: Annotated[Integer, Field(ge=2, le=200)] = Field(
        description="Training patients, drawn from the 221 with the lowest body mass index"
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
    scenarios = {
        "caps": (caps, settings.dim, len(shifts), settings.size + settings.pool),
        "patients": (patients, PATIENT_DIM, 4, max(PATIENT_POOL, settings.patients + 74)),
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
