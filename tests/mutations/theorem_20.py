from floor_mutants import both_ways, scaled_ends
from mutation_kit import Mutant

HERE = "rfdual.claims.theorem_20"
FLOOR, RIDGE = f"{HERE}.spectral_floor:spectral_floor", f"{HERE}.noisy_minimax:ridge_weights"

MUTANTS = [
    *both_ways("floor", FLOOR, scaled_ends),
    Mutant("floor one eigenvalue late", FLOOR, lambda real, model, n: real(model, n + 1)),
    Mutant("first design", f"{HERE}.designs:best_design", lambda real, model, n: list(range(n))),
    *both_ways("complexity", "rfdual.finite.estimation:i_complexity", scaled_ends),
    *both_ways("Bayes risk", f"{HERE}.noisy_minimax:two_point_risks", factors=(0.75, 1.25)),
    Mutant("ridge returns 0", RIDGE, lambda real, *args: 0 * real(*args)),
    Mutant("ridge with the wrong penalty", RIDGE, lambda real, m, d, noise: real(m, d, noise**0.5)),
    *both_ways("error on the Hilbert ball", f"{HERE}.designs:hilbert_ball_error", factors=[0.85]),
    *both_ways("error on the Barron ball", f"{HERE}.designs:barron_ball_error", factors=[0.75]),
]
