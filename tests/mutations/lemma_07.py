from floor_mutants import both_ways, scaled_ends
from mutation_kit import Mutant

from rfdual.finite.mercer import mercer_model
from rfdual.finite.model import FiniteModel

MERCER = "rfdual.finite.mercer:mercer_model"


def without_light_atoms(real, *args):
    model = real(*args)
    return FiniteModel(model.phi * (model.pi > 1e-4), model.rho, model.pi)


MUTANTS = [
    Mutant("light atoms dropped", MERCER, without_light_atoms),
    Mutant("features a tenth too small", MERCER, lambda real, k, *rho: real(0.81 * k, *rho)),
    Mutant(
        "no further atoms",
        "rfdual.claims.lemma_07.experiments:completed_model",
        lambda real, kernel, rho: mercer_model(kernel, rho),
    ),
    *both_ways("eigenvalues", "rfdual.finite.mercer:kernel_eigenvalues"),
    *both_ways("norm", "rfdual.finite.function_norms:function_norm", scaled_ends),
    *both_ways("masses", "rfdual.sphere.spectrum:Spectrum.masses"),
]
