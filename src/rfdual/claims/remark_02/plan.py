"""The settings and jobs of Remark 2."""

from typing import Annotated

from pydantic import Field

from rfdual.claims.common.jobs import kernel_job
from rfdual.protocol.claim import Claim, Jobs
from rfdual.protocol.job import Job, Stage, matrices
from rfdual.protocol.settings import Finite, Grid, Integer, KernelName, Settings

PATIENT_DIM = 11  # ten measurements, lifted to the sphere
PATIENT_POOL = 221  # half of the patients; no pool is larger
ROUTES: dict[str, Stage] = {
    "bounds": "complexity",
    "witnesses": "complexity",
    "approximations": "approximation",
    "fits": "fit",
}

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
        description="Number n of training patients, drawn from the lighter 221"
    )


def jobs(settings: Remark02Settings) -> Jobs:
    shifts = [0.0, *settings.shifts]
    cap = {"dim": settings.dim, "n": settings.size, "pool": settings.pool, "shifts": shifts}
    caps = Job(
        "sample",
        ".claims.remark_02.shifts:sample_caps",
        cap | {"radius": settings.radius},
        random=True,
        megabytes=matrices(2 * len(shifts), settings.size + settings.pool, settings.dim),
    )
    patients = Job(
        "sample", ".claims.remark_02.shifts:sample_patients", {"n": settings.patients}, random=True
    )
    scenarios = {
        "caps": (caps, settings.dim, len(shifts), settings.size + settings.pool),
        "patients": (patients, PATIENT_DIM, 4, max(PATIENT_POOL, settings.patients + 74)),
    }
    return {
        f"{name}_{route}": [
            Job(
                stage,
                f".claims.remark_02.worst_errors:{route}",
                {"kernel": kernel, "epsilons": settings.epsilons},
                {"spectrum": kernel_job(kernel, dim), "sample": sample},
                random=route == "fits",
                seconds=pools * (1 + len(settings.epsilons)) * (0.02 + 4e-9 * inputs**3),
                megabytes=130 + matrices(24, inputs, inputs),
            )
            for kernel in settings.kernels
        ]
        for name, (sample, dim, pools, inputs) in scenarios.items()
        for route, stage in ROUTES.items()
    }


CLAIM = Claim(
    id="remark_02",
    title="The worst-case error under covariate shift",
    statement=(
        r"The I-complexity may measure the misfit under one distribution $\nu$ and the error in any"
        " other norm. The paper suggests that this freedom might help to analyse generalisation"
        " out of distribution, and states no result about it."
    ),
    ours=(
        r"We take $\nu$ on the training inputs, and the norm on a shifted pool of test inputs. For"
        r" an RKHS ball and noise of root mean square at most $\varepsilon$,"
        r" $I(\varepsilon)$ is then"
        " exactly the least worst-case root mean square error on the pool, and ridge regression"
        " attains it. The argument is a classical one of optimal recovery."
    ),
    finding=(
        "When the test inputs move away from the training inputs, the I-complexity gives the exact"
        " worst-case error, on a sphere and on real data."
    ),
    main_check="witness_attains",
    caption=(
        "The bound on a shifted pool, from the kernel, with its witness and with ridge regression."
        " The diabetes data are those of Efron, Hastie, Johnstone and Tibshirani (2004), as"
        " scikit-learn ships them."
    ),
    panels={
        "caps": "As the test cap turns away, the bound (solid) rises. Its witness and the worst"
        " error of ridge regression lie on it, and the error on one smooth target stays below.",
        "patients": "The same when training on lighter patients and testing on heavier ones. The"
        " target is the smoothed progress of the disease, scaled to norm 1.",
        "uniform": "The same three values in the uniform norm, with exact labels.",
    },
    columns={
        "caps": r"Training on a cap, testing on a turned one; errors in units of $\sqrt\kappa$",
        "patients": "Training on lighter diabetes patients, testing on heavier ones; same units",
        "kernel": "The kernel, or the activation that defines it",
        "dim": "Ambient dimension $d$",
        "n": "Number of training inputs",
        "q": r"The norm on the pool: 2 is the root mean square, $\infty$ the maximum",
        "eps": r"Root mean square misfit $\varepsilon$ on the training inputs",
        "shift": "The cap's turn in degrees, or the pool's excess in mean body mass index",
        "lower": r"Lower end of $I(\varepsilon)$ on the pool, from the kernel",
        "upper": "Upper end of the same",
        "witness": "Size on the pool of the worst feasible function found",
        "approximation": "Upper end of the approximation side",
        "worst_fit": "Bound on the error of ridge regression over all targets and noise",
        "typical_fit": "Its error on the smoothed labels, scaled to norm 1",
        "trivial": "The worst error with no training inputs",
    },
    settings=Remark02Settings,
    jobs=jobs,
)
