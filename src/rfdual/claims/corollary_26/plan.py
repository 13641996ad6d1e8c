"""The settings and jobs of Corollary 26."""

from itertools import product
from typing import Annotated, Any, Literal, get_args

from pydantic import Field

from rfdual.experiments.fits.jobs import Noise, circle_fits_job
from rfdual.protocol.claim import Claim, Jobs
from rfdual.protocol.job import Job
from rfdual.protocol.settings import Dim, Grid, Integer, Probability, Repetitions, Settings

Smooth = Literal["sigmoid", "softplus", "arctan", "gelu", "silu", "tanh"]
STATED_SLOPE = -1 / 8
HEADLINE_ACCURACY = 0.01
LARGEST_DIM = 1000
_CIRCLE_DECADES = 12
_HERE = ".claims.corollary_26.experiments."


class Corollary26Settings(Settings):
    activations: Grid[Smooth] = Field(
        description="Activations that are fitted, in the sequence model and on the circle"
    )
    repetitions: Repetitions = Field(description="Samples drawn at each size on the circle")
    fit_noise: Noise = Field(0.1, description="Standard deviation of the noise in the labels")
    exact_activations: Grid[Smooth] = Field(
        description="Further activations for eq. 37 and for the numbers of samples needed"
    )
    exact_dims: Grid[Dim] = Field(
        description="Dimensions d for eq. 37 and the samples needed; 2 and 1000 are always added"
    )
    max_order: Annotated[Integer, Field(ge=3, le=16)] = Field(
        description="Highest derivative tested against Assumption 25"
    )
    delta: Probability = Field(
        description="Probability with which a sufficient number of samples may fail"
    )


def _model_job(name: str, noise: float) -> Job:
    """The model depends only on n/ς², which runs from 1e6 to 1e16. The dimensions step by √2."""
    dims = sorted({round(LARGEST_DIM / 2 ** (step / 2)) for step in range(19)})
    sizes = [round(noise**2 * 10**power) for power in range(6, 17)]
    params = {"name": name, "dims": dims, "sizes": sizes, "noise": noise}
    return Job("complexity", _HERE + "errors:model_errors", params, random=True, seconds=0.6)


def _exact_job(function: str, seconds: float, **params: Any) -> Job:
    return Job(stage="complexity", function=_HERE + function, params=params, seconds=seconds)


def jobs(settings: Corollary26Settings) -> Jobs:
    fitted, noise = settings.activations, settings.fit_noise
    names = sorted({*fitted, *settings.exact_activations})
    dims = sorted({2, LARGEST_DIM, *settings.exact_dims})
    orders = {"names": sorted(get_args(Smooth)), "max_order": settings.max_order}
    counts = {"dims": dims, "accuracy": HEADLINE_ACCURACY, "delta": settings.delta}
    sweep = 0.01 * len(dims)
    return {
        "model": [_model_job(name, noise) for name in fitted],
        "relu": [_model_job("relu", noise)],
        "circle": [
            circle_fits_job(k, _CIRCLE_DECADES, noise, settings.repetitions) for k in fitted
        ],
        "derivatives": [_exact_job("derivatives:derivative_peaks", 0.1, **orders)],
        "constants": [
            _exact_job("tail_law:smooth_constants", sweep * len(names), names=names, dims=dims)
        ],
        "samples": [
            _exact_job("weight_norms:samples_needed", sweep, name=name, scaled=scaled, **counts)
            for name, scaled in [("relu", False), *product(names, (False, True))]
        ],
    }


CLAIM = Claim.from_readme(
    __file__, settings=Corollary26Settings, jobs=jobs, main_check="equation_38"
)
