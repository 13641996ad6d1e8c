import numpy as np
from fit_mutants import CIRCLE, CIRCLE_BALL, TAIL, half_radius, scaled
from mutation_kit import Mutant

from rfdual.expansions.harmonics import multiplicity

SPECTRA = "rfdual.claims.theorem_22.experiments.on_spectra:"


def ball_by_rescaling(real, fit, y):
    ridge = fit.ridge(y, 1e-6)
    return ridge / max(fit.norm(ridge), 1)


def ranked_by_degree(real, spectrum, m):
    degrees = [k for k in range(1, 7) if multiplicity(spectrum.dim + 1, k) == m]
    return spectrum.mass_beyond(*degrees) if degrees else real(spectrum, m)


def misread_sums(real, **params):
    """The printed fit keeps the constant, and the printed count skips the empty levels."""
    return real(**params).eval("residual_printed = residual\ncount_printed = count - 1")


def half_of_the_sphere(real, *args):
    points = real(*args)
    points[:, 0] = np.abs(points[:, 0])
    return points


MUTANTS = [
    Mutant("ball_of_half_the_radius", CIRCLE_BALL, half_radius, ("uniform_error", "equation_35")),
    Mutant(
        "labels_without_noise",
        CIRCLE + "moments",
        lambda real, sample, target, sign=1: real(sample, target, 0),
        turns="circle_is_noisy",
    ),
    Mutant(
        "half_of_the_sphere",
        "rfdual.sphere.sampling:sample_sphere",
        half_of_the_sphere,
        turns="lemma_38",
    ),
    Mutant(
        "penalty_not_over_n",
        "rfdual.estimators.kernel_fit:KernelFit.ridge",
        lambda real, fit, y, penalty: real(fit, y, len(y) * penalty),
        turns=("ball_error", "fits_are_optimal"),
    ),
    Mutant(
        "ball_by_rescaling",
        "rfdual.estimators.kernel_fit:KernelFit.ball",
        ball_by_rescaling,
        turns="fits_are_optimal",
    ),
    Mutant(
        "training_bound_not_rooted",
        "rfdual.experiments.fits.bounds:training_error_bound",
        lambda real, *args: real(*args) ** 2,
        turns="training_error",
    ),
    Mutant(
        "pointwise_bound_halved",
        "rfdual.experiments.fits.bounds:sup_norm_bound",
        scaled(0.5),
        turns="lemma_38",
    ),
    Mutant("tail_low", TAIL, scaled(0.8), turns=("lemma_37", "lemma_37_ranked")),
    Mutant("tail_ranked_by_degree", TAIL, ranked_by_degree, turns="lemma_37_step"),
    Mutant(
        "measure_of_the_next_dimension",
        SPECTRA + "sphere_quadrature",
        lambda real, dim: real(dim + 1),
        turns=("lemma_36_residual", "lemma_36_norm"),
    ),
    Mutant(
        "printed_sums_misread",
        SPECTRA + "relu_projections",
        misread_sums,
        turns=("lemma_36_residual_printed", "lemma_36_norm_printed"),
    ),
]
