"""The settings, jobs and corrections of Corollary 24."""

from itertools import product
from typing import Annotated, Literal

from pydantic import Field

from rfdual.claims.common.design_jobs import bracket_job, risk_job
from rfdual.protocol.claim import Claim, Correction, Jobs
from rfdual.protocol.job import Job
from rfdual.protocol.settings import Dim, Finite, Grid, Integer, Repetitions, Settings, Size

Power = Literal["step", "relu", "relu2", "relu3"]
EXPERIMENTS = ".claims.corollary_24.experiments"
CIRCLE = {"name": "relu", "sizes": [15, 45, 135]}
CIRCLE_NOISY = {"name": "relu", "sizes": [10**power for power in range(0, 13, 2)]}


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
    names = sorted({"relu", *settings.activations, *settings.exact_activations})
    dims = sorted({2, *settings.dims, *settings.exact_dims, *settings.curve_dims})
    sweep, seconds = {"names": names, "dims": dims}, 0.05 * len(names) * len(dims)
    curves = {"names": settings.activations[:1], "dims": settings.curve_dims}
    curves_grid = {"decades": settings.decades, "points": 161}
    return {
        "constants": [Job("spectrum", f"{EXPERIMENTS}:power_constants", sweep, seconds=seconds)],
        "curves": [Job("spectrum", "tail_decay:tail_curves", curves | curves_grid)],
        "noiseless": [bracket_job(*case, settings.repetitions) for case in cases],
        "noisy": [risk_job(*case, settings.repetitions, settings.noises) for case in cases],
        "circle": [Job("complexity", f"{EXPERIMENTS}:circle_errors", CIRCLE, random=True)],
        "circle_noisy": [Job("complexity", f"{EXPERIMENTS}:circle_complexities", CIRCLE_NOISY)],
    }


CLAIM = Claim(
    id="corollary_24",
    title="ReLU kernels suffer the curse of dimension",
    statement=r"For $\sigma(t) = \max(0, t)^\alpha$ with $\alpha = 1, 2, \ldots$, let $\beta = "
    r"(2\alpha+1)/(2(d-1))$. There is a $C$, polynomial in $1/d$, such that the uniform minimax "
    r"error on the unit ball of the RKHS is (1) at least $C n^{-\beta}$ from exact values at any "
    r"$n$ inputs, and (2) at least $\min(1, \varsigma)\,C n^{-\beta}$ in the mean from random "
    r"inputs with Gaussian noise.",
    ours=r"We prove an explicit $C$ of order $d^{-\alpha-1/4}$, and part 2 with the larger factor "
    r"$\min(1, \varsigma/\sqrt{\kappa})$. On the circle, part 1 has the true exponent, whereas the "
    r"noisy error falls no faster than $n^{-\beta/(2\beta+1)}$.",
    finding="ReLU kernels do suffer the curse of dimension. On the circle the noiseless rate is "
    "exact; under noise the error falls more slowly still.",
    main_check="noiseless",
    caption="Errors and spectral tails of ReLU kernels against the corollary's power law (dashed), "
    "with its best constant. Bars are 95% intervals over the designs.",
    panels={
        "errors": "Part 1: the minimax uniform error from random points, and from equally spaced "
        "ones on the circle. Markers are attained, and the shading reaches the proved upper end.",
        "tails": "Exact spectral tails against the power law of eq. 36, far beyond any simulation.",
        "constants": "The best constant in that law, over all ranks up to degree 4096 and in the "
        "limit, against the one that we prove for every rank.",
        "noisy": "Part 2, at the largest noise: the risk of ridge regression on a hard target.",
        "noisy_rate": r"At $\varsigma = \sqrt{\kappa}$, part 2 falls behind Proposition 4, from "
        "which it is derived, by a power of $n$.",
    },
    columns={
        "constants": r"the constant in $\mathrm{tail}(m) \ge C^2 m^{-2\beta}$, which is eq. 36",
        "curves": "exact tails, over the trace",
        "noiseless": r"random points and exact values; errors are over $\sqrt{\kappa}$",
        "circle": r"equally spaced points on the circle; errors are over $\sqrt{\kappa}$",
        "noisy": r"random points and noisy values; risks are over $\sqrt{\kappa}$",
        "circle_noisy": r"lower bounds on the circle at $\varsigma = \sqrt{\kappa}$, over that",
        "kernel": "the activation that gives the kernel",
        "dim": "the ambient dimension $d$",
        "m": "the number of eigenvalues left out of the tail",
        "n": "the number of samples",
        "noise": r"the noise's deviation $\varsigma$",
        "best": r"the least value found of $m^{2\beta}\,\mathrm{tail}(m)$, or its limit",
        "far": "that product at a very large $m$",
        "limit": "its limit, in closed form",
        "proved": "the lower bound on it that we prove for every $m$",
        "tail": "the sum of the eigenvalues after the $m$ largest",
        "law": "the power law with the best constant",
        "attained": "the minimax error at the worst point found: a lower end of the uniform one",
        "upper": "a proved upper end of the uniform minimax error",
        "floor": r"$\Lambda(n)$",
        "bound": "the corollary's bound with the best constant, times $c$ under noise",
        "hard_target": "ridge regression's mean error on one target: a lower end of its risk",
        "two_point": r"Proposition 4's bound, $c\,I_\rho(\varsigma/\sqrt{n})$",
    },
    settings=Corollary24Settings,
    jobs=jobs,
    corrections=(
        Correction(
            where="Eq. 36",
            printed=r"$\Lambda(m) \ge C m^{-(2\alpha+1)/(d-1)}$.",
            corrected=r"The left side is the tail without its root, $\Lambda(m)^2$.",
            evidence=r"Eq. 6 defines $\Lambda$ with a root, and the text after Theorem 22 uses it "
            "without. With the root eq. 36 is still true, but gives only the square of the "
            "corollary's rate. The plain tail attains the exponent.",
            check="exponent_is_attained",
            kind="slip",
        ),
        Correction(
            where="Corollary 24, part 2",
            printed=r"The exponent of $n$ is $-(2d+1)/(2(d-1))$.",
            corrected=r"It is $-(2\alpha+1)/(2(d-1))$, as in part 1.",
            evidence=r"Both parts come from eq. 36, and the exponent in our copy would show no "
            r"curse of dimension. Character recognition easily reads $\alpha$ as $d$.",
            kind="transcription",
        ),
    ),
)
