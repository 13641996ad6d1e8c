from dataclasses import replace

from mutation_kit import Mutant

FIT = "rfdual.estimators.lp_ball:solve_lp_ball"
BOUNDS = "rfdual.claims.theorem_19.bounds:"


def shrunk(factor):
    def wrong(real, *args, **kwargs):
        fit = real(*args, **kwargs)
        return replace(fit, coef=factor * fit.coef)

    return wrong


def ridge_whatever_p(real, A, y, p, radius):
    return real(A, y, 2, radius)


def without_roots(real, n, m, *args):
    return real(n**2, m**2, *args)


MUTANTS = [
    Mutant("fit_returns_zero", FIT, shrunk(0.0)),
    Mutant("fit_shrunk_by_a_fifth", FIT, shrunk(0.8)),
    Mutant("fit_ignores_p", FIT, ridge_whatever_p),
    Mutant(
        "ridge_learns_badly",
        "rfdual.claims.theorem_19.against_ridge:ridge_path",
        lambda real, *args: 0.8 * real(*args),
    ),
    Mutant("bound_without_roots", BOUNDS + "learning_bound", without_roots),
    Mutant("radius_halved", BOUNDS + "theorem_radius", lambda real, p: real(p) / 2),
    Mutant("complexity_low", BOUNDS + "complexity_bound", lambda real, *args: 0.8 * real(*args)),
    Mutant("complexity_high", BOUNDS + "complexity_bound", lambda real, *args: 1.2 * real(*args)),
]
