"""The settings and jobs of Corollary 21."""

from itertools import product
from typing import Annotated

from pydantic import Field

from rfdual.claims.common.design_jobs import (
    bracket_job,
    bracket_megabytes,
    bracket_seconds,
    risk_job,
)
from rfdual.claims.common.jobs import kernel_job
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
    Repetitions,
    Settings,
    Size,
)

EXPERIMENTS = ".claims.corollary_21.experiments"
FLAT = {"rank": 101, "sizes": [2, 5, 10, 25, 50, 75, 90, 98]}
FLAT_NOISES = [0.1, 0.5, 2.0]
BROWNIAN = {"steps": 512, "sizes": [4, 16, 64]}


class Corollary21Settings(Settings):
    activations: Grid[ActivationName] = Field(description="Activations whose kernels are tested")
    kernels: OptionalGrid[KernelName] = Field([], description="Further kernels on the sphere")
    dims: Grid[Dim] = Field(description="Ambient dimensions d; greedy points use the smallest")
    sizes: Grid[Size] = Field(description="Numbers of sample points n")
    noises: Grid[Annotated[Finite, Field(ge=1e-6, le=1e6)]] = Field(
        description="Standard deviations of the noise in part 2"
    )
    repetitions: Repetitions = Field(description="Designs drawn for each case")
    box_sides: Grid[Annotated[Integer, Field(ge=1, le=22)]] = Field(
        [4, 8], description="Points along each side of the square, for the Matérn kernel"
    )


def _greedy_job(kernel: str, dim: int, n: int, repetitions: int) -> Job:
    candidates = 4 * n + 1000
    return Job(
        "complexity",
        "design_complexity:bracket_greedy_design",
        {"kernel": kernel, "n": n, "candidates": candidates, "repetitions": repetitions},
        {"spectrum": kernel_job(kernel, dim)},
        random=True,
        seconds=repetitions * (bracket_seconds(n) + 6e-10 * candidates * n**2),
        megabytes=bracket_megabytes(n, dim) + matrices(repetitions + 3, candidates, dim),
    )


def jobs(settings: Corollary21Settings) -> Jobs:
    kernels, repetitions = sorted({*settings.activations, *settings.kernels}), settings.repetitions
    cases = list(product(kernels, settings.dims, settings.sizes))
    # Random points leave large holes only in low dimension.
    lowest = [case for case in cases if case[1] == min(settings.dims)]
    flat_noisy = FLAT | {"noises": FLAT_NOISES}
    return {
        "random": [bracket_job(*case, repetitions) for case in cases],
        "greedy": [_greedy_job(*case, repetitions) for case in lowest],
        "noisy": [risk_job(*case, repetitions, settings.noises) for case in cases],
        "flat": [Job("complexity", f"{EXPERIMENTS}:flat_errors", FLAT, random=True, seconds=2)],
        "flat_noisy": [Job("complexity", f"{EXPERIMENTS}:flat_complexities", flat_noisy)],
        "brownian": [Job("complexity", f"{EXPERIMENTS}:brownian_errors", BROWNIAN)],
        "box": [
            Job(
                "complexity",
                f"{EXPERIMENTS}:box_errors",
                {"side": side},
                random=True,
                megabytes=200,
            )
            for side in settings.box_sides
        ],
    }


CLAIM = Claim(
    id="corollary_21",
    title="The spectral floor of uniform learning",
    statement=r"For any kernel, let $\Lambda(n)$ be the root of the sum of its eigenvalues after "
    r"the $n$ largest, under any input measure. On the unit ball of the RKHS, the uniform minimax "
    r"error is (1) $\gtrsim \Lambda(n)$ from exact values at any $n$ inputs, and (2) $\gtrsim "
    r"\min(1, \varsigma/\sqrt{\kappa})\,\Lambda(n)$ in the mean from $n$ inputs drawn from $\rho$ "
    r"with Gaussian noise, where $\kappa$ is the trace under $\rho$.",
    ours=r"Part 1 holds with constant 1, and part 2 with Proposition 4's $c \approx 0.34$. A flat "
    r"spectrum attains part 1, and part 2 up to the factor $c$ when "
    r"$\varsigma \ge \sqrt{\kappa}$.",
    finding="For kernels on spheres, a square and an interval, no design gets below the spectral "
    "floor, and a flat spectrum reaches it.",
    main_check="floor",
    caption="Minimax uniform errors against the spectral floor. Markers are errors attained at the "
    "worst point found, and bars are 95% intervals over the designs.",
    panels={
        "any_kernel": "Part 1. Each marker is one kernel, dimension and sample size: random points "
        "on spheres, and regular grids on the square, the interval and the circle.",
        "designs": "Greedy points close much of the gap that random points leave. The shading "
        "reaches the proved upper end.",
        "flat": "Under a flat spectrum on the circle, the error's root mean square is the floor, "
        "and with few samples so is its maximum.",
        "noisy": "Part 2, at the largest noise and dimension: the risk of ridge regression on a "
        "hard target, and the two lower bounds with our constant.",
        "flat_noisy": r"The step behind part 2, $I_\rho(\varsigma/\sqrt{n})$ over $\min(1, "
        r"\varsigma/\sqrt{\kappa})\,\Lambda(n)$, is attained for large noise and few samples.",
    },
    columns={
        "random": "uniform random points on a sphere",
        "greedy": "points on a sphere, each chosen where the error is largest",
        "flat": f"{FLAT['rank']} equal eigenvalues on the circle, and equally spaced points",
        "brownian": f"Brownian motion on {BROWNIAN['steps']} times, seen at equally spaced ones",
        "box": "a Matérn 3/2 kernel of scale 1/2 on the unit square, seen on a grid",
        "noisy": "random points on a sphere, with noisy values",
        "flat_noisy": "the flat spectrum, with noisy values",
        "kernel": "the kernel, or the activation that gives it",
        "dim": "the ambient dimension $d$",
        "n": "the number of samples",
        "noise": r"the noise's deviation $\varsigma$",
        "attained": "the minimax error at the worst point found: a lower end of the uniform one",
        "upper": "a proved upper end of the uniform minimax error",
        "floor": r"$\Lambda(n)$; on the square, under a measure on finitely many points",
        "trivial": "the error of the zero estimator",
        "over_floor": "the attained error over the floor",
        "upper_over_floor": "the upper end over the floor",
        "mean_error": "the root mean square of the minimax error over the circle",
        "exact_error": "the error in closed form",
        "interval_floor": r"$\Lambda(n)$ under the uniform measure on $[0, 1]$, in closed form",
        "hard_target": "ridge regression's mean error on one target: a lower end of its risk",
        "two_point": r"Proposition 4's bound, $c\,I_\rho(\varsigma/\sqrt{n})$",
        "bound": r"part 2's bound, $c\min(1, \varsigma/\sqrt{\kappa})\,\Lambda(n)$",
        "over_damped": "the first of those two bounds over the second",
    },
    settings=Corollary21Settings,
    jobs=jobs,
    corrections=(
        Correction(
            where="Corollary 21",
            printed=r"Both lower bounds are stated with $\Lambda(m)$.",
            corrected=r"They hold with $\Lambda(n)$, where $n$ is the number of samples.",
            evidence="The statement defines no $m$, and the proof in Appendix E.2 sums the "
            "eigenvalues from $n + 1$ on.",
            kind="slip",
        ),
    ),
)
