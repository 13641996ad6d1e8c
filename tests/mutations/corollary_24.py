from floor_mutants import FLOORS, IDLE_RIDGE, IDLE_SEARCH, POPULATIONS, both_ways
from mutation_kit import Mutant

EXPONENT = "rfdual.claims.corollary_24.constants:tail_exponent"

MUTANTS = [
    *FLOORS,
    *both_ways("tail", "rfdual.sphere.spectrum:Spectrum.tail"),
    Mutant("exponent over d", EXPONENT, lambda real, power, dim: real(power, dim + 1)),
    IDLE_SEARCH,
    IDLE_RIDGE,
    *POPULATIONS,
]
