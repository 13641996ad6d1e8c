from duality_mutants import ESTIMATORS, scaled
from mutation_kit import Mutant

POINTWISE = "rfdual.complexity.worst_case:pointwise_complexity"
CLAIM = "rfdual.claims.proposition_03"


def off_by(factor):
    def ends(real, *args):
        return [factor * end for end in real(*args)]

    def value(real, *args):
        return factor * real(*args)

    return [
        Mutant(f"pointwise_complexity_times_{factor}", POINTWISE, ends),
        Mutant(
            f"polytope_complexity_times_{factor}", f"{CLAIM}.minimax:polytope_complexity", value
        ),
        Mutant(f"worst_pair_times_{factor}", f"{CLAIM}.optimal_recovery:worst_pair_gap", value),
        scaled(f"{CLAIM}.minimax:polytope_minimax", factor),
    ]


MUTANTS = [
    *ESTIMATORS,
    *off_by(0.85),
    *off_by(1.15),
    Mutant(
        "misfit_not_halved",
        POINTWISE,
        lambda real, kernel, points, queries, eps=0.0: real(kernel, points, queries, 2 * eps),
    ),
]
