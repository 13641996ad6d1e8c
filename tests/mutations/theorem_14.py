from duality_mutants import SHARED, SIDES
from mutation_kit import Mutant

MUTANTS = [
    *SIDES,
    *SHARED,
    Mutant(
        "penalty_always_in_l_2",
        "rfdual.finite.approximation:_program",
        lambda real, sensors, p, r, eps: real(sensors, p, 2.0, eps),
    ),
    Mutant(
        "misfit_halved_on_both_sides",
        "rfdual.finite.problem:Problem.__init__",
        lambda real, problem, model, p, q, r, eps: real(problem, model, p, q, r, eps / 2),
    ),
]
