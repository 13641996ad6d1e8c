from duality_mutants import SHARED, SIDES, WRONG_ERROR_NORM, scaled

MUTANTS = [
    *SIDES,
    *SHARED,
    WRONG_ERROR_NORM,
    *(scaled("rfdual.complexity.worst_case:l2_complexity", factor) for factor in (0.85, 1.15)),
]
