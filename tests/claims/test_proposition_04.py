import numpy as np
import pytest
from claim_kit import assert_sound

from rfdual.claims.proposition_04.experiments import population_variance
from rfdual.experiments.points import circle_points
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.spectrum import Spectrum


def test_the_verdict():
    assert_sound("proposition_04", "holds")


def test_the_population_variance_is_that_of_a_fine_regular_design():
    spectrum, n, ridge = Spectrum("relu", 2), 401, 1e-3
    eigenvalues = np.linalg.eigvalsh(SphereKernel(spectrum)(circle_points(n))) / n
    expected = np.sum(eigenvalues * ridge / (eigenvalues + ridge))
    assert population_variance(spectrum, ridge) == pytest.approx((expected, expected), rel=1e-5)
