from dataclasses import replace

import numpy as np
from mutation_kit import Mutant

from rfdual.finite.model import FiniteModel

FLOOR = "rfdual.sphere.spectrum:Spectrum.floor"


def ignoring_pi(real, model, *args):
    return real(FiniteModel(model.phi), *args)


def shrunk_path(real, *args):
    return [replace(fit, coef=0.7 * fit.coef) for fit in real(*args)]


MUTANTS = [
    Mutant("norm_ignores_pi", "rfdual.finite.function_norms:function_norm", ignoring_pi),
    Mutant(
        "best_kernel_is_uniform",
        "rfdual.claims.lemma_09.barron_norms:_best_kernel",
        lambda real, phi, values: np.full(phi.shape[1], 1 / phi.shape[1]),
    ),
    Mutant("floor_low", FLOOR, lambda real, *args: 0.85 * real(*args)),
    Mutant("floor_high", FLOOR, lambda real, *args: 1.15 * real(*args)),
    Mutant("random_features_learn_badly", "rfdual.estimators.lp_ball:solve_lp_path", shrunk_path),
    Mutant(
        "network_takes_no_step",
        "rfdual.estimators.conditional_gradient:fit_barron_ball",
        lambda real, *args, **options: real(*args, **options | {"max_steps": 0}),
    ),
]
