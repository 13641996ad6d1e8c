from mutation_kit import Mutant

from rfdual.bracket import Bracket

HERE = "rfdual.claims.theorem_18."
ATOMS = HERE + "atoms:AtomDraw.worst_error"
SPAN = HERE + "worst_approximation:FeatureSpan.worst_error"


def scaled(factor):
    def wrong(real, *args):
        found = real(*args)
        return Bracket(factor * found.lower, factor * found.upper)

    return wrong


MUTANTS = [
    Mutant("atoms_low", ATOMS, lambda real, *args: 0.8 * real(*args)),
    Mutant("atoms_high", ATOMS, lambda real, *args: 1.2 * real(*args)),
    Mutant("atoms_ignore_p", ATOMS, lambda real, draw, p, *args: real(draw, min(p, 1.5), *args)),
    Mutant(
        "bound_ignores_p",
        HERE + "bounds:approximation_bound",
        lambda real, m, p, delta: real(m, 2, delta),
    ),
    Mutant("sphere_low", SPAN, scaled(0.8)),
    Mutant("sphere_high", SPAN, scaled(1.2)),
    Mutant(
        "witness_does_not_search",
        HERE + "zonal_witness:_power_iteration",
        lambda real, form, mass, start, p: start / (mass @ start**p) ** (1 / p),
    ),
]
