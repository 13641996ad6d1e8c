"""A numerical replication of the duality framework of arXiv:2305.05642v1.

The names here are the public API. Each loads on first use, so that planning a run imports no
numerical library.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # also how a cache key finds the code behind `from rfdual import ...`
    from rfdual.bracket import Bracket as Bracket
    from rfdual.complexity.at_queries import pointwise_complexity as pointwise_complexity
    from rfdual.complexity.pointwise.greedy import greedy_points as greedy_points
    from rfdual.complexity.sphere.l2 import l2_complexity as l2_complexity
    from rfdual.complexity.sphere.population import population_complexity as population_complexity
    from rfdual.complexity.sphere.uniform import uniform_complexity as uniform_complexity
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
    from rfdual.sphere.activations import Activation as Activation
    from rfdual.sphere.kernels import SphereKernel as SphereKernel
    from rfdual.sphere.sampling import sample_sphere as sample_sphere
    from rfdual.sphere.spectrum import Spectrum as Spectrum

__version__ = "0.1.0"

_MODULES = {
    "Bracket": "bracket",
    "pointwise_complexity": "complexity.at_queries",
    "greedy_points": "complexity.pointwise.greedy",
    "l2_complexity": "complexity.sphere.l2",
    "population_complexity": "complexity.sphere.population",
    "uniform_complexity": "complexity.sphere.uniform",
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
    "Activation": "sphere.activations",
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
