"""Quantities that rounding on another processor moves by more than a solver's tolerance.

``rfdual compare`` allows each this relative difference. The checks on them must still agree.
"""

LOOSER: dict[str, dict[str, float]] = {
    # A local search for neurons takes another path, and the count grows steeply as its error falls.
    "lemma_09": {"network": 0.1, "network_noiseless": 0.1, "neurons": 0.3, "features_needed": 0.9},
    # At the hardest measure eigenvalues tie, so its leading eigenfunctions are not unique.
    "theorem_20": {"hardest_eigenfunctions": 0.05},
}
