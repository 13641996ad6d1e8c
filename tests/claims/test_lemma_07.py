import numpy as np
from claim_kit import assert_sound

from rfdual.claims.lemma_07.experiments import completed_model
from rfdual.finite.mercer import kernel_eigenvalues, kernel_matrix


def test_the_verdict():
    assert_sound("lemma_07", "holds")


def test_further_atoms_give_back_the_kernel_and_add_only_zeros_to_the_spectrum():
    kernel = np.array([[2.0, 1.0], [1.0, 3.0]])
    model = completed_model(kernel, np.array([1.0, 0.0]))
    np.testing.assert_allclose(kernel_matrix(model), kernel)
    np.testing.assert_allclose(kernel_eigenvalues(model.transpose()), [2, 0], atol=1e-14)
