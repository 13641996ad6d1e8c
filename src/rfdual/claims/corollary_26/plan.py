"""The settings, jobs and corrections of Corollary 26."""

from itertools import product
from typing import Annotated, Any, Literal, get_args

from pydantic import Field

from rfdual.claims.common.design_jobs import bracket_job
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

Smooth = Literal["sigmoid", "softplus", "arctan", "gelu", "silu"]


class Corollary26Settings(Settings):
    activations: Grid[Smooth] = Field(description="Activations in the sampled experiment")
    dims: Grid[Dim] = Field(description="Ambient dimensions d of the sampled experiment")
    sizes: Grid[Size] = Field(description="Numbers of sample points n; the largest is drawn")
    repetitions: Repetitions = Field(description="Designs drawn for each case")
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
        description="Relative uniform errors in the headline picture; 0.01 is always added"
    )


def jobs(settings: Corollary26Settings) -> Jobs:
    names = sorted({*settings.activations, *settings.exact_activations})
    dims = sorted({2, 1000, *settings.dims, *settings.exact_dims})
    accuracies, delta = sorted({0.01, *settings.accuracies}), settings.delta

    def sweep(stage: Stage, function: str, seconds_each: float, **params: Any) -> list[Job]:
        params = {"names": names, "dims": dims} | params
        return [Job(stage, function, params, seconds=seconds_each * len(names) * len(dims))]

    orders = {"names": sorted(get_args(Smooth)), "max_order": settings.max_order}
    curves = {"names": settings.activations[:1], "dims": sorted({*settings.dims, 1000})}
    sizes = [10**power for power in range(2, settings.decades + 1)]
    cases = product(settings.activations, settings.dims, settings.sizes)
    return {
        "derivatives": [
            Job("spectrum", ".claims.corollary_26.tractability:derivative_peaks", orders)
        ],
        "curves": [
            Job("spectrum", "tail_decay:tail_curves", curves | {"decades": 4, "points": 61})
        ],
        "constants": sweep("spectrum", "tail_decay:smooth_constants", 0.02),
        "guarantees": sweep(
            "complexity",
            ".claims.corollary_26.tractability:guarantees",
            0.02,
            sizes=sizes,
            noise=settings.noise,
            delta=delta,
        ),
        "samples": sweep(
            "complexity",
            ".claims.corollary_26.tractability:samples_needed",
            0.02 * len(accuracies),
            names=["relu", *names],
            accuracies=accuracies,
            delta=delta,
        ),
        "designs": [bracket_job(*case, settings.repetitions) for case in cases],
    }


CLAIM = Claim(
    id="corollary_26",
    title="Smooth activations escape the curse of dimension",
    statement=r"If $|\sigma^{(k)}| \le A\,k!$, then $\mathrm{tail}(m) \le 3A^2/m$ in every "
    r"dimension, and least squares on the ball has uniform error $O(n^{-1/8})$.",
    caption="(a) The largest k-th derivative over k factorial: markers are attained, and the "
    "shading reaches a proved upper end. (b) m times the exact tail, which peaks near m = d/2. "
    "(c) That peak against d, over the square of A. "
    "(d) With the root of the tail, the product grows with d. (e) The "
    "minimax uniform error from a fixed number of random points, as a bracket over the whole "
    "sphere, relative to that of the zero estimator. (f) The guaranteed error of least squares on "
    "the ball, in the worst dimension up to 1000, against the explicit form of eq. 38.",
    settings=Corollary26Settings,
    jobs=jobs,
    corrections=(
        Correction(
            where="Assumption 25",
            printed=r"$B_k \le \Gamma(k-1)$.",
            corrected=r"$B_k \le A\,k!$ for a constant $A$.",
            evidence=r"The paper lists arctan as an example, but its derivative of odd order $k$ "
            r"has size $(k-1)!$ at 0. That is $k - 1$ times the printed bound, so no constant "
            "mends it. The weaker assumption is enough for eq. 37.",
            check="printed_assumption",
        ),
        Correction(
            where="Eq. 37",
            printed=r"$\Lambda(m) \lesssim 1/m$.",
            corrected=r"$\Lambda(m)^2 \le 3A^2/m$: the law is that of the plain tail.",
            evidence=r"With the root of eq. 6, $m\,\Lambda(m)$ grows without bound in $d$, and "
            "the corollary needs a constant that is free of $d$.",
            check="tail_law_with_root",
        ),
    ),
    extra_figures=("headline",),
)
