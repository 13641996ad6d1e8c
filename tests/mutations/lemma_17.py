from mutation_kit import Mutant

SUPREMA = "rfdual.claims.lemma_17.rademacher:lq_suprema"
CONSTANT = "rfdual.norms:gaussian_norm"

MUTANTS = [
    Mutant("suprema_low", SUPREMA, lambda real, *args: 0.85 * real(*args)),
    Mutant("suprema_high", SUPREMA, lambda real, *args: 1.15 * real(*args)),
    Mutant("suprema_ignore_q", SUPREMA, lambda real, phi, signs, q: real(phi, signs, 2)),
    Mutant("constant_low", CONSTANT, lambda real, q: 0.85 * real(q)),
    Mutant("constant_high", CONSTANT, lambda real, q: 1.15 * real(q)),
    Mutant(
        "ascent_does_not_search",
        "rfdual.estimators.neuron_search:ascend_neurons",
        lambda real, *args: real(*args, steps=0),
    ),
]
