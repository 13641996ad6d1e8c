"""Every claim, in the paper's order."""

import importlib

from rfdual.protocol.claim import Claim

CLAIM_IDS: tuple[str, ...] = (
    "remark_02",
    "proposition_03",
    "proposition_04",
    "lemma_07",
    "lemma_09",
    "theorem_12",
    "theorem_14",
    "lemma_17",
    "theorem_18",
    "theorem_19",
    "theorem_20",
    "corollary_21",
    "theorem_22",
    "remark_23",
    "corollary_24",
    "corollary_26",
)


def get_claim(claim_id: str) -> Claim:
    """Load a claim's plan, which imports no numerical library."""
    if claim_id not in CLAIM_IDS:
        raise ValueError(f"unknown claim {claim_id!r}; allowed: {', '.join(CLAIM_IDS)}")
    claim: Claim = importlib.import_module(f"rfdual.claims.{claim_id}.plan").CLAIM
    return claim
