"""The settings and jobs of Remark 23."""

import math
from itertools import product
from typing import Annotated

from pydantic import Field

from rfdual.claims.common.fit_jobs import FIT_COLUMNS, fit_errors_job
from rfdual.claims.common.jobs import kernel_job
from rfdual.protocol.claim import Claim, Jobs
from rfdual.protocol.job import Job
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

_PER_DECADE = 3


class Remark23Settings(Settings):
    activations: Grid[ActivationName] = Field(
        description="Activations whose kernels are studied; exponents need eigenvalues that fall "
        "as a power"
    )
    kernels: OptionalGrid[KernelName] = Field([], description="Further dot-product kernels")
    dims: Grid[Dim] = Field(
        description="Ambient dimensions d; above 4, the exponents set in only beyond n = 1e10"
    )
    model_dims: OptionalGrid[Dim] = Field(
        [], description="Further dimensions for the activations, in the sequence model alone"
    )
    sizes: Grid[Annotated[Size, Field(ge=3)]] = Field(description="Sizes n of the real samples")
    repetitions: Repetitions = Field(description="Designs drawn for each case")
    draws: Annotated[Integer, Field(ge=2, le=10**4)] = Field(
        description="Poles and noise vectors for each design of the largest size; smaller designs "
        "get more"
    )
    noise: Annotated[Finite, Field(ge=1e-3, le=10)] = Field(
        description="Standard deviation of the Gaussian noise"
    )
    delta: Annotated[Finite, Field(ge=1e-12, lt=0.5)] = Field(
        description="Failure probability of each random link in the bound of Theorem 22"
    )
    decades: Annotated[Integer, Field(ge=6, le=14)] = Field(
        description="The sequence model runs up to n = 10 to this power"
    )
    contrast: Annotated[Finite, Field(ge=0.5, le=0.85)] = Field(
        description="The uneven densities on the circle range over 1 plus or minus this"
    )


def jobs(settings: Remark23Settings) -> Jobs:
    cases = list(product(sorted({*settings.activations, *settings.kernels}), settings.dims))
    modelled = sorted({*cases, *product(settings.activations, settings.model_dims)})
    steps = range(2 * _PER_DECADE, settings.decades * _PER_DECADE + 1)
    sizes = sorted({*settings.sizes, *(round(10 ** (step / _PER_DECADE)) for step in steps)})

    def draws(n: int) -> int:
        return round(settings.draws * min(math.sqrt(max(settings.sizes) / n), 4))

    return {
        "fits": [
            fit_errors_job(*case, n, settings.noise, settings.repetitions, draws(n))
            for case in cases
            for n in settings.sizes
        ],
        "model": [
            Job(
                "complexity",
                ".claims.remark_23.rates:model_curves",
                {
                    "kernel": kernel,
                    "noise": settings.noise,
                    "delta": settings.delta,
                    "sizes": sizes,
                },
                {"spectrum": kernel_job(kernel, dim)},
                random=True,
                seconds=0.06 * len(sizes),
            )
            for kernel, dim in modelled
        ],
        "densities": [
            Job(
                "complexity",
                ".claims.remark_23.densities:uneven_complexity",
                {"contrast": settings.contrast},
                seconds=2,
                megabytes=120,
            )
        ],
    }


_COLUMNS = FIT_COLUMNS | {
    "model": "The Gaussian sequence model, with the bounds at the same sizes",
    "ball": "Mean error at the pole of least squares on the ball, on its worst target",
    "ridge": r"The same for ridge regression with penalty $\varsigma^2/n$",
    "theorem_22": "The upper bound of Theorem 22, with our constants",
    "proposition_04": r"The lower bound of Proposition 4, $0.34\,I_\rho(\varsigma/\sqrt{n})$",
    "corollary_21": r"Corollary 21's bound, $\min(1, \varsigma/\sqrt{\kappa})\,\Lambda(n)$",
    "exponents": "Powers of $1/n$ over the last four decades of each curve of the model; for "
    "Theorem 22, at the squares of those sizes",
    "curve": "The estimator or the bound",
    "measured": "The fitted power, with its 95% interval",
    "predicted": r"The power that $\beta$ predicts",
    "settled": "1 if the power counts in the checks, 0 if the range of $n$ is too early for it",
    "beta": r"The decay exponent: $\lambda_j \sim j^{-(1+2\beta)}$",
    "agreement": "Real samples against the model at the same sizes",
    "estimator": "Least squares on the ball, or ridge regression",
    "real_over_model": "The error at the pole on real samples, over that in the model",
    "densities": "ReLU on the circle, with uneven inputs and weights",
    "relative_eps": r"The misfit $\varepsilon$ over $\sqrt{\kappa}$",
    "lower": "The uniform complexity under those densities, an attained lower end",
    "density_bound": r"Our bound, $\sqrt{B}\,I_\tau(\varepsilon/\sqrt{aB})$",
    "split_bound": r"Its weaker form, $\min_m \sqrt{B}\,\Lambda(m) + \sqrt{m/a}\;\varepsilon$",
    "even": "The complexity under uniform densities",
}

CLAIM = Claim(
    id="remark_23",
    title="The true rate under noise",
    statement=(
        r"Theorem 22 might extend to input and weight measures $\rho$ and $\pi$ with positive "
        "densities, and a localised treatment of the noise might tighten its bound. The paper "
        "does not aim at optimal rates."
    ),
    ours=(
        r"Let $\lambda_j \sim j^{-(1+2\beta)}$. In the sequence model, ridge regression's error "
        r"at a point falls like $n^{-\beta/(2\beta+1)}$, the rate of Proposition 4's lower bound "
        "and the square of Theorem 22's. Least squares on the ball lies between, with a measured "
        r"power close to $\beta/(2\beta+2)$, and Corollary 21's noisy bound falls like "
        r"$n^{-\beta}$. "
        "This is our finding about v1. The abstract of the revised paper announces sharp rates "
        "and near-optimal ridge regression, so it appears to share it, and we claim no priority."
        "\n\n"
        r"If $d\rho/d\tau \ge a$ and $d\pi/d\tau \le B$, then $\Vert f\Vert_\infty \le \sqrt{B}\,"
        r"\Lambda(m)\,\Vert f\Vert_{\mathcal{H}} + \sqrt{m/a}\,\Vert f\Vert_\rho$, with the "
        r"$\Lambda$ of uniform weights. Theorem 22 then keeps its rate."
    ),
    finding="Under noise, ridge regression attains the best rate at each point. Theorem 22's and "
    "Corollary 21's bounds each miss it by a power.",
    main_check="true_rate",
    caption="Markers come from real samples. Solid lines come from the Gaussian sequence model, "
    "which is a model of large samples and is checked against the real ones where both exist.",
    panels={
        "rates": "The mean error at the pole of the worst target, between the paper's bounds. "
        "Each label gives the power of $n$ fitted over the last four decades, and its 95% "
        "interval. Theorem 22's bound settles later, and is fitted at the squares of those sizes.",
        "exponents": r"Fitted powers for every kernel, on the curves that $\beta$ predicts.",
        "agreement": "The error on real samples over that in the model. Filled markers are least "
        "squares on the ball, and hollow ones ridge regression. The draws are skewed, so "
        "the intervals of a few are rough.",
        "multiples": r"Over the whole sphere, the ball's error on real samples stays a small "
        r"multiple of $I_\rho(\varsigma/\sqrt{n})$ at these sizes. Hollow markers are not counted.",
        "densities": "ReLU on the circle with uneven inputs and weights. Our bound is attained "
        "as the misfit falls.",
    },
    columns=_COLUMNS,
    settings=Remark23Settings,
    jobs=jobs,
)
