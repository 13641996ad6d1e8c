"""The settings, jobs and correction of Proposition 4."""

from typing import Annotated

from pydantic import Field

from rfdual.claims.common.design_jobs import ridge_seconds
from rfdual.claims.common.jobs import kernel_job, points_job
from rfdual.protocol.claim import Claim, Correction, Jobs
from rfdual.protocol.job import Job, matrices
from rfdual.protocol.settings import (
    ActivationName,
    Dim,
    Finite,
    Grid,
    Integer,
    KernelName,
    OptionalGrid,
    Settings,
    Size,
)


class Proposition04Settings(Settings):
    deviations: Grid[Annotated[Finite, Field(ge=0.1, le=100)]] = Field(
        description="Values of noise / sqrt(n) for the constant functions; 1 is always added"
    )
    activations: Grid[ActivationName] = Field(description="Activations whose RKHS is estimated")
    kernels: OptionalGrid[KernelName] = Field([], description="Further kernels on the sphere")
    dims: Grid[Dim] = Field(description="Ambient dimensions")
    sizes: Grid[Size] = Field(description="Numbers n of points; the designs are nested")
    noises: Grid[Annotated[Finite, Field(ge=1e-4, le=1e4)]] = Field(
        description="Standard deviations of the noise, over the root of the trace"
    )
    probes: Size = Field(description="Points over which each design's risk is averaged")
    repetitions: Annotated[Integer, Field(ge=10, le=10**9)] = Field(
        description="Independent designs; fewer than 10 give no usable confidence interval"
    )


def _sphere_jobs(settings: Proposition04Settings, kernel: str, dim: int) -> tuple[Job, Job]:
    params = {"kernel": kernel, "sizes": settings.sizes, "noises": settings.noises}
    inputs, n = {"spectrum": kernel_job(kernel, dim)}, max(settings.sizes)
    work = sum(ridge_seconds(m, len(settings.noises), settings.probes) for m in settings.sizes)
    complexity = Job(
        "complexity",
        ".claims.proposition_04.experiments:noisy_complexities",
        params,
        inputs,
        seconds=0.005 * len(settings.sizes) * len(settings.noises),
    )
    ridge = Job(
        "fit",
        "ridge_risks:risks_by_size",
        params | {"probes": settings.probes},
        inputs | {"sample": points_job(dim, n, settings.repetitions)},
        random=True,
        seconds=settings.repetitions * work,
        megabytes=matrices(8, n, n + settings.probes) + matrices(settings.repetitions, n, dim),
    )
    return complexity, ridge


def jobs(settings: Proposition04Settings) -> Jobs:
    deviations = sorted({1.0, *settings.deviations})
    constants = Job(
        "complexity",
        ".claims.proposition_04.experiments:constant_functions",
        {"deviations": deviations},
        seconds=0.3 * len(deviations),
        megabytes=80,
    )
    kernels = sorted({*settings.activations, *settings.kernels})
    pairs = [_sphere_jobs(settings, kernel, dim) for kernel in kernels for dim in settings.dims]
    complexities, ridges = zip(*pairs, strict=True)
    return {"constants": [constants], "complexity": complexities, "ridge": ridges}


CLAIM = Claim(
    id="proposition_04",
    title="The I-complexity bounds the minimax risk under noise",
    statement=r"Take any function ball and error norm, and $n$ inputs drawn from $\rho$ whose "
    r"values carry Gaussian noise of deviation $\varsigma$. Every estimator has a worst-case mean "
    r"error $\gtrsim I_\rho(\varsigma/\sqrt{n})$; the proof gives the constant 1/6.",
    ours=r"The constant can be raised to $c = \max_t 2t\Phi(-t) \approx 0.34$. For a kernel on the "
    r"sphere the bound has a converse at each point: ridge regression errs in the mean by at most "
    r"$\sqrt{1 + \kappa/\varsigma^2}\,I_\rho(\varsigma/\sqrt{n})$.",
    finding="The bound has the right size: the exact minimax risk of the simplest class, and the "
    "risk of ridge regression at a point, stay within a small constant factor of it.",
    main_check="minimax_bound",
    caption="Risks under Gaussian noise against the population I-complexity. Colours mean the same "
    "in every panel, and bars are 95% intervals over the designs.",
    panels={
        "ratios": r"The exact minimax risk of the constant functions, and the risk of ridge "
        r"regression on one hard target at every size and noise, over $I_\rho(\varsigma/\sqrt{n})$."
        r" The dip of the black curve limits the constant that any proof can reach.",
        "ridge": "The worst-case risk of ridge regression at a point lies in the band between a "
        "fixed hard target (markers) and the worst target for each design.",
        "variance": r"The mean posterior variance (markers), which is the worst mean squared error "
        r"of ridge regression, between two values of $V(\mu) = \sum_j \lambda_j \mu/(\lambda_j + "
        r"\mu)$.",
    },
    columns={
        "constants": "the constant functions of size at most 1",
        "complexity": "what the spectrum of a kernel on the sphere gives, with the trace as unit",
        "ridge": "ridge regression at a point, from random designs, with the trace as unit",
        "deviation": r"the noise level $\varsigma/\sqrt{n}$",
        "kernel": "the kernel, or the activation that gives it",
        "dim": "the ambient dimension $d$",
        "n": "the number of samples",
        "noise": r"the noise $\varsigma/\sqrt{\kappa}$",
        "risk_lower": "the Bayes risk of a prior: a lower end of the minimax risk",
        "risk_upper": "the worst risk of an estimator: an upper end of the minimax risk",
        "lower": r"the lower end of $I_\rho(\varsigma/\sqrt{n})$",
        "upper": r"the upper end of $I_\rho(\varsigma/\sqrt{n})$",
        "bound": r"the proposition's bound with our constant, $c\,I_\rho(\varsigma/\sqrt{n})$",
        "hard_target": "the mean absolute error on a target that is fixed before the design",
        "worst_target": "the mean absolute error on the worst target for the design",
        "variance": "the posterior variance, the least worst mean squared error of a linear rule",
        "least_variance": r"$V(\varsigma^2/n)$, a lower bound on the mean posterior variance",
        "most_variance": r"$V((\varsigma^2 + \kappa)/n)$, an upper bound on it",
    },
    settings=Proposition04Settings,
    jobs=jobs,
    corrections=(
        Correction(
            where="Proposition 4",
            printed=r"The minimax risk is $\ge I_\rho(\varsigma/\sqrt{n})$, with no constant.",
            corrected=r"It is $\gtrsim I_\rho(\varsigma/\sqrt{n})$.",
            evidence=r"The proof in Appendix A.2 ends with the factor 1/6, and our copy was made "
            r"by character recognition, which confuses the two signs. Some constant is needed: the "
            r"constant functions with $n = \varsigma = 1$ have $I_\rho = 1$ and a smaller risk.",
            check="constant_one",
            kind="transcription",
        ),
    ),
)
