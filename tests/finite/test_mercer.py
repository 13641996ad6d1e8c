import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rfdual.finite.mercer import kernel_eigenvalues, kernel_matrix, mercer_model
from rfdual.finite.model import FiniteModel


@given(seed=st.integers(0, 999), rank=st.integers(1, 9))
def test_features_are_orthonormal_and_rebuild_the_kernel(seed, rank):
    rng = np.random.default_rng(seed)
    factor, rho = rng.normal(size=(7, rank)), rng.dirichlet(np.full(7, 2.0))
    kernel = factor @ factor.T
    model = mercer_model(kernel, rho)
    trace = rho @ np.diag(kernel)
    np.testing.assert_allclose(kernel_matrix(model), kernel, atol=1e-10)
    dual = kernel_matrix(model.transpose())
    np.testing.assert_allclose(dual, trace * np.eye(len(dual)), atol=1e-10)
    primal = np.sort(np.linalg.eigvals(kernel * rho).real)[::-1]
    np.testing.assert_allclose(trace * model.pi, primal[: len(model.pi)], atol=1e-10)
    np.testing.assert_allclose(kernel_eigenvalues(model), primal, atol=1e-10)


def test_brownian_motion_has_its_known_spectrum():
    size = 30
    times = np.arange(1, size + 1)
    model = FiniteModel(np.sqrt(size) * (times[:, None] >= times))  # the kernel min(s, t)
    exact = 0.25 / np.sin((2 * times - 1) * np.pi / (4 * size + 2)) ** 2 / size
    np.testing.assert_allclose(kernel_eigenvalues(model), exact)


def test_off_the_support_only_the_determined_part_comes_back():
    np.testing.assert_allclose(kernel_matrix(mercer_model(np.eye(2), [1, 0])), np.diag([1, 0]))
    rebuilt = kernel_matrix(mercer_model([[2, 1], [1, 2]], [1, 0]))
    np.testing.assert_allclose(rebuilt, [[2, 1], [1, 0.5]])


@pytest.mark.parametrize("kernel", [[[1, 1], [0, 1]], [[1, 2], [2, 1]], [[0.0]], [[1, 2, 3]]])
def test_what_is_no_kernel_is_refused(kernel):
    with pytest.raises(ValueError, match="kernel must be"):
        mercer_model(kernel)
