"""The settings, jobs and corrections of Corollary 26."""

from itertools import product
from typing import Annotated, Any, Literal, get_args

from pydantic import Field

from rfdual.claims.common.fit_jobs import FIT_COLUMNS, fit_errors_job
from rfdual.protocol.claim import Claim, Correction, Jobs
from rfdual.protocol.job import Job, Stage
from rfdual.protocol.settings import (
    Dim,
    Finite,
    Grid,
    Integer,
    Probability,
    Repetitions,
    Settings,
    Size,
)

Smooth = Literal["sigmoid", "softplus", "arctan", "gelu", "silu", "tanh"]
HEADLINE_ACCURACY = 0.01
LARGEST_DIM = 1000
_HERE = ".claims.corollary_26."


class Corollary26Settings(Settings):
    activations: Grid[Smooth] = Field(description="Activations in the sampled experiment")
    dims: Grid[Dim] = Field(description="Ambient dimensions d of the sampled experiment")
    sizes: Grid[Size] = Field(description="Sample sizes n of the fits")
    repetitions: Repetitions = Field(description="Designs drawn for each case")
    fit_noise: Annotated[Finite, Field(ge=1e-3, le=10)] = Field(
        0.1, description="Standard deviation of the noise in the fits and in the sequence model"
    )
    exact_activations: Grid[Smooth] = Field(
        description="Further activations whose tails, guarantees and sample sizes are computed"
    )
    exact_dims: Grid[Dim] = Field(
        description="Further dimensions for those; 2 and 1000 are always added"
    )
    max_order: Annotated[Integer, Field(ge=3, le=16)] = Field(
        description="Highest derivative tested against Assumption 25"
    )
    decades: Annotated[Integer, Field(ge=2, le=18)] = Field(
        description="The guarantee of eq. 38 is computed up to n = 10 to this power"
    )
    noise: Annotated[Finite, Field(ge=0, le=1e6)] = Field(
        description="Standard deviation of the noise in that guarantee"
    )
    delta: Probability = Field(
        description="Probability with which one link of a guarantee may fail"
    )
    accuracies: Grid[Annotated[Finite, Field(ge=1e-3, le=0.5)]] = Field(
        description="Relative uniform errors at which sample sizes are tabulated; 0.01, the "
        "headline's, is always added"
    )


def jobs(settings: Corollary26Settings) -> Jobs:
    names = sorted({*settings.activations, *settings.exact_activations})
    dims = sorted({2, LARGEST_DIM, *settings.dims, *settings.exact_dims})
    accuracies, delta = sorted({HEADLINE_ACCURACY, *settings.accuracies}), settings.delta

    def job(stage: Stage, function: str, seconds: float, **params: Any) -> Job:
        return Job(stage, _HERE + function, params, seconds=seconds)

    every, sweep = 0.02 * len(names) * len(dims), {"names": names, "dims": dims}
    orders = {"names": sorted(get_args(Smooth)), "max_order": settings.max_order}
    curves = {"names": settings.activations[:1], "dims": sorted({*settings.dims, LARGEST_DIM})}
    guarantee = {"sizes": [10**power for power in range(2, settings.decades + 1)], "delta": delta}
    needed = {"dims": dims, "accuracies": accuracies, "delta": delta}
    limit = {"names": names, "dim": LARGEST_DIM, "accuracy": HEADLINE_ACCURACY}
    cases = product(settings.activations, settings.dims, settings.sizes)
    return {
        "fits": [fit_errors_job(*case, settings.fit_noise, settings.repetitions) for case in cases],
        "model": [_model_job(name, settings.fit_noise) for name in settings.activations],
        "derivatives": [job("spectrum", "tractability:derivative_peaks", 0.1, **orders)],
        "curves": [
            Job("spectrum", "tail_decay:tail_curves", curves | {"decades": 4, "points": 61})
        ],
        "constants": [job("spectrum", "tail_law:smooth_constants", every, **sweep)],
        "guarantees": [
            job(
                "complexity",
                "tractability:guarantees",
                every,
                noise=settings.noise,
                **sweep,
                **guarantee,
            )
        ],
        "samples": [
            job(
                "complexity",
                "weight_norms:samples_needed",
                0.03 * len(dims),
                name=name,
                scaled=scaled,
                **needed,
            )
            for name, scaled in [("relu", False), *product(names, (False, True))]
        ],
        "limits": [job("spectrum", "weight_norms:gaussian_limit", 0.05, **limit)],
    }


def _model_job(name: str, noise: float) -> Job:
    """The worst d grows like (n/ς²)^(1/3), and stays inside this grid of dimensions."""
    dims = [round(LARGEST_DIM / 2 ** (step / 2)) for step in range(17)]
    sizes = [max(round(noise**2 * 10 ** (step / 2)), 1) for step in range(8, 17)]
    params = {"name": name, "dims": dims[::-1], "sizes": sorted(set(sizes)), "noise": noise}
    return Job("complexity", _HERE + "tractability:model_errors", params, random=True)


_COLUMNS = FIT_COLUMNS | {
    "activation": r"The activation $\sigma$",
    "model": "The Gaussian sequence model, in the worst dimension for each $n$",
    "ball": "Mean error at the pole of least squares on the ball, on its worst target",
    "rates": "The rate of that error",
    "slope": r"Slope of the logarithm against $\log n$",
    "slope_low": "Lower end of its 95% interval",
    "slope_high": "Upper end of its 95% interval",
    "derivatives": "$B_k/k!$, the largest $k$-th derivative over $k!$",
    "order": "The order $k$",
    "lower": "An attained lower end",
    "upper": "A proved upper end",
    "curves": "The tail against the rank",
    "m": "The rank $m$",
    "product": r"$m\,\mathrm{tail}(m)$",
    "constants": "The constant of eq. 37 in each dimension",
    "peak": r"The largest $m\,\mathrm{tail}(m)$",
    "with_root": r"A value that $m\,\Lambda(m)$ attains",
    "laws": "What we prove of that constant",
    "law": "Its bound $3A^2$",
    "limit": r"Its limit $\sigma'(0)^2/4$ as $d$ grows",
    "guarantees": "The error that least squares on the ball is guaranteed, in the worst dimension",
    "bound": "Our explicit form of eq. 38, which is free of $d$",
    "samples": "Noiseless samples for a given uniform error",
    "weights": r"The norm of the weights: 1 (unit) or $\sqrt{d}$ (sqrt_d)",
    "accuracy": r"The uniform error over $\sqrt{\kappa}$",
    "log10_necessary": r"$\log_{10} n$ below which no points and no method reach it",
    "log10_sufficient": r"$\log_{10} n$ from which random points reach it, with probability "
    r"$1 - \delta$",
    "delta": r"The failure probability $\delta$",
}

CLAIM = Claim(
    id="corollary_26",
    title="Smooth activations escape the curse of dimension",
    statement=r"Let the weights be uniform on the unit sphere, and let $B_k = \sup \vert"
    r"\sigma^{(k)}\vert \lesssim k!$ (Assumption 25). From $n$ uniform points with "
    r"$\varsigma$-subgaussian noise, least squares on the unit ball then has, with probability "
    r"$1 - \delta$, a uniform error $\lesssim d^{1/4} n^{-1/8}$. The constant depends on "
    r"$\varsigma$ and $\delta$.",
    ours=r"If $B_k \le A\,k!$, then $\mathrm{tail}(m) \le 3A^2/m$ in every dimension, and the "
    r"bound holds without the factor $d^{1/4}$."
    "\n\n"
    r"The result owes much to unit weights, under which a neuron is nearly linear. With weights "
    r"of norm $\sqrt{d}$, which give its input variance 1, the samples needed grow like a power "
    "of $d$ that rises without bound as the error is tightened.",
    finding="With the paper's unit weights, smooth activations are learnt faster than promised. "
    "With weights of the usual, larger norm, they need vastly more samples.",
    main_check="ball_error",
    caption="Fits on real samples and in the sequence model, the spectral law behind the "
    "corollary, and what changes with larger weights.",
    panels={
        "error": "The worst dimension at each sample size. Markers are uniform errors on real "
        "samples, found by search, in the worst of the sampled dimensions. The solid line is the "
        "error at one point in the sequence model. Both lie far below the guarantee.",
        "multiples": r"On real samples, the ball's error over $I_\rho(\varsigma/\sqrt{n})$. The "
        "upper limit grows with $d$. Hollow markers are shown but not counted.",
        "weights": r"The samples that any method needs at the largest $d$, without noise. Solid "
        r"lines have weights of norm $\sqrt{d}$, and dashed lines unit weights.",
        "tails": r"Eq. 37 is an envelope: $m\,\mathrm{tail}(m)$ peaks near $m = d/2$, at a height "
        "that does not grow with $d$.",
        "derivatives": "The largest derivatives. Markers are attained, and the shading reaches a "
        "proved upper end.",
    },
    columns=_COLUMNS,
    settings=Corollary26Settings,
    jobs=jobs,
    corrections=(
        Correction(
            where="Assumption 25",
            printed=r"$B_k \lesssim \Gamma(k-1)$.",
            corrected=r"$B_k \lesssim \Gamma(k+1) = k!$.",
            evidence=r"$\Gamma(k-1)$ is undefined at $k = 1$. The paper lists arctan as an "
            r"example, whose derivative of odd order $k$ is $k - 1$ times as large at 0. The "
            "weaker assumption is enough for eq. 37.",
            check="printed_assumption",
            kind="slip",
        ),
        Correction(
            where="Eq. 37",
            printed=r"$\Lambda(m) \lesssim 1/m$.",
            corrected=r"$\mathrm{tail}(m) \lesssim 1/m$: here $\Lambda$ stands without its root.",
            evidence=r"With the root of eq. 6, $m\,\Lambda(m)$ grows without bound in $d$. The "
            "plain tail is also what gives the corollary's exponents.",
            check="tail_law_with_root",
            kind="slip",
        ),
    ),
    extra_figures={
        "headline": "Noiseless samples needed for a uniform error of 1% of that of predicting 0. "
        "Solid lines are lower bounds for every choice of points and every method. With unit "
        "weights, the dashed line suffices for all the smooth activations shown, and a solid one "
        "drops to about $d$ once its neurons are linear to within that error. ReLU does not "
        "depend on the norm of the weights."
    },
)
