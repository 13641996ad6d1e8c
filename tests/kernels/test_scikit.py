"""Only scikit-learn's own classes are read by their formulas."""

import subprocess
import sys

import numpy as np
import pytest
from sklearn.gaussian_process import kernels as sk

from rfdual import Box, Spectrum, as_kernel, uniform_complexity

X, Y = np.random.default_rng(0).normal(size=(2, 4, 1))


@pytest.mark.parametrize(
    ("parent", "arguments"),
    [
        (sk.RBF, ()),
        (sk.Matern, ()),
        (sk.RationalQuadratic, ()),
        (sk.ConstantKernel, (2.0,)),
        (sk.Sum, (sk.RBF(), sk.Matern())),
        (sk.Product, (sk.RBF(), sk.Matern())),
        (sk.Exponentiation, (sk.RBF(), 2)),
    ],
)
def test_a_subclass_is_not_read_as_its_parent_even_under_the_same_name(parent, arguments):
    def cubed(self, X, Y=None):
        return parent.__call__(self, X, Y) ** 3

    subclass = type(parent.__name__, (parent,), {"__call__": cubed, "__module__": sk.__name__})
    own = subclass(*arguments)
    kernel = as_kernel(own, 1)
    assert np.array_equal(kernel(X, Y), own(X, Y)) and not kernel.has_precise_values
    assert as_kernel(own + sk.RBF(), 1)(X, Y) == pytest.approx(own(X, Y) + sk.RBF()(X, Y))
    with pytest.raises(ValueError, match="no known spectrum"):
        Spectrum(own, 3)
    with pytest.raises(ValueError, match="a box needs"):
        uniform_complexity(own, X, over=Box(0, 1))


def test_a_class_in_place_of_a_kernel_is_refused():
    with pytest.raises(ValueError, match=r"is a class: pass RBF\(\.\.\.\)"):
        as_kernel(sk.RBF, 1)


def test_other_kernels_do_not_import_scikit_learn():
    program = """
import sys, rfdual
for kernel in ("relu", "matern", lambda X, Y: X @ Y.T):
    rfdual.as_kernel(kernel, 2)
assert "sklearn" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
