from claim_kit import assert_sound


def test_the_claim_holds_once_corrected():
    assert_sound("lemma_17", "holds_corrected")
