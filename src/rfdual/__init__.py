"""A numerical replication of the duality framework of arXiv:2305.05642v1.

The names here are the public API. Each loads on first use, so that planning a run imports no
numerical library.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # also how a cache key finds the code behind `from rfdual import ...`
    from rfdual.bracket import Bracket as Bracket
    from rfdual.complexity.domains import Box as Box
    from rfdual.complexity.domains import Pool as Pool
    from rfdual.complexity.pointwise.greedy import greedy_design as greedy_design
    from rfdual.complexity.pointwise.greedy import greedy_points as greedy_points
    from rfdual.complexity.sphere.population import population_complexity as population_complexity
    from rfdual.complexity.sphere.sample_sizes import necessary_samples as necessary_samples
    from rfdual.complexity.sphere.sample_sizes import sufficient_samples as sufficient_samples
    from rfdual.complexity.sphere.sample_sizes import typical_samples as typical_samples
    from rfdual.complexity.worst_case import l2_complexity as l2_complexity
    from rfdual.complexity.worst_case import pointwise_complexity as pointwise_complexity
    from rfdual.complexity.worst_case import uniform_complexity as uniform_complexity
    from rfdual.estimators.bars.intervals import ErrorBars as ErrorBars
    from rfdual.estimators.bars.intervals import RefutedError as RefutedError
    from rfdual.estimators.bars.intervals import error_bars as error_bars
    from rfdual.estimators.base import PoorFitWarning as PoorFitWarning
    from rfdual.estimators.calibrated.regressor import CalibratedRegressor as CalibratedRegressor
    from rfdual.estimators.kernel_ball import KernelBallRegressor as KernelBallRegressor
    from rfdual.estimators.lp_ball import solve_lp_ball as solve_lp_ball
    from rfdual.estimators.lp_ball import solve_lp_path as solve_lp_path
    from rfdual.estimators.random_features import RandomFeatureRegressor as RandomFeatureRegressor
    from rfdual.estimators.two_layer import TwoLayerRegressor as TwoLayerRegressor
    from rfdual.finite.approximation import approximation_error as approximation_error
    from rfdual.finite.estimation import i_complexity as i_complexity
    from rfdual.finite.function_norms import function_norm as function_norm
    from rfdual.finite.model import FiniteModel as FiniteModel
    from rfdual.finite.recheck import recheck as recheck
    from rfdual.kernels.base import Kernel as Kernel
    from rfdual.kernels.families import named_kernel as named_kernel
    from rfdual.kernels.profiles import Eigenvalues as Eigenvalues
    from rfdual.kernels.profiles import Profile as Profile
    from rfdual.report.figures import claim_figure as claim_figure
    from rfdual.report.outcome import load_outcome as load_outcome
    from rfdual.sphere.activations import Activation as Activation
    from rfdual.sphere.activations import scaled_activation as scaled_activation
    from rfdual.sphere.convert import as_kernel as as_kernel
    from rfdual.sphere.kernels import SphereKernel as SphereKernel
    from rfdual.sphere.sampling import sample_sphere as sample_sphere
    from rfdual.sphere.spectrum import Spectrum as Spectrum

__version__ = "0.4.0"

_MODULES = {
    "Bracket": "bracket",
    "Box": "complexity.domains",
    "Pool": "complexity.domains",
    "greedy_design": "complexity.pointwise.greedy",
    "greedy_points": "complexity.pointwise.greedy",
    "population_complexity": "complexity.sphere.population",
    "necessary_samples": "complexity.sphere.sample_sizes",
    "sufficient_samples": "complexity.sphere.sample_sizes",
    "typical_samples": "complexity.sphere.sample_sizes",
    "l2_complexity": "complexity.worst_case",
    "pointwise_complexity": "complexity.worst_case",
    "uniform_complexity": "complexity.worst_case",
    "ErrorBars": "estimators.bars.intervals",
    "RefutedError": "estimators.bars.intervals",
    "error_bars": "estimators.bars.intervals",
    "PoorFitWarning": "estimators.base",
    "CalibratedRegressor": "estimators.calibrated.regressor",
    "KernelBallRegressor": "estimators.kernel_ball",
    "solve_lp_ball": "estimators.lp_ball",
    "solve_lp_path": "estimators.lp_ball",
    "RandomFeatureRegressor": "estimators.random_features",
    "TwoLayerRegressor": "estimators.two_layer",
    "approximation_error": "finite.approximation",
    "i_complexity": "finite.estimation",
    "function_norm": "finite.function_norms",
    "FiniteModel": "finite.model",
    "recheck": "finite.recheck",
    "Kernel": "kernels.base",
    "as_kernel": "sphere.convert",
    "named_kernel": "kernels.families",
    "Eigenvalues": "kernels.profiles",
    "Profile": "kernels.profiles",
    "claim_figure": "report.figures",
    "load_outcome": "report.outcome",
    "Activation": "sphere.activations",
    "scaled_activation": "sphere.activations",
    "SphereKernel": "sphere.kernels",
    "sample_sphere": "sphere.sampling",
    "Spectrum": "sphere.spectrum",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'rfdual' has no attribute {name!r}")
    return getattr(importlib.import_module(f"rfdual.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *_MODULES]
