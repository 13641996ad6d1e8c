"""Every wrong function in this folder turns its claim's verdict. Run with ``make test-mutants``."""

from pathlib import Path

import pytest
from mutation_kit import mutants_of, verdicts

from rfdual.claims.registry import CLAIM_IDS

CASES = [
    pytest.param(claim, mutant, id=f"{claim}-{mutant.name}", marks=pytest.mark.xdist_group(claim))
    for claim in CLAIM_IDS
    if (Path(__file__).parent / f"{claim}.py").exists()
    for mutant in mutants_of(claim)
]


@pytest.mark.parametrize("claim", CLAIM_IDS)
def test_a_claim_has_three_mutants_or_more(claim):
    assert len(mutants_of(claim)) >= 3


@pytest.mark.parametrize(("claim", "mutant"), CASES)
def test_a_mutant_turns_the_verdict(claim, mutant):
    true, mutated = verdicts(claim, mutant)
    assert true in ("holds", "holds_corrected")
    assert mutated in ("fails", "undecided")
