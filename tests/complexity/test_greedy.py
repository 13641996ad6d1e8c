import numpy as np
import pytest
from complexity_oracles import sphere_kernel, uniform_points
from sklearn.gaussian_process.kernels import RBF, Matern

from rfdual.complexity.at_queries import pointwise_complexity
from rfdual.complexity.pointwise.greedy import greedy_points

CANDIDATES = uniform_points(200, 3)


@pytest.mark.parametrize("kernel", [sphere_kernel("relu", 3), Matern(0.7)])
def test_each_choice_has_the_largest_power_function(kernel):
    points = uniform_points(5, 3, seed=1)
    for choice in greedy_points(kernel, CANDIDATES, 10, points):
        power = pointwise_complexity(kernel, points, CANDIDATES).upper
        assert np.array_equal(choice, CANDIDATES[np.argmax(power)])
        points = np.vstack([points, choice])


def test_it_goes_on_after_a_smooth_kernel_has_used_up_the_precision():
    chosen = greedy_points(RBF(10.0), CANDIDATES, 200)
    assert len(np.unique(chosen, axis=0)) == 200


@pytest.mark.parametrize("count", [-1, 201, 2.5])
def test_a_bad_count_is_refused(count):
    with pytest.raises(ValueError, match="count"):
        greedy_points(RBF(), CANDIDATES, count)
