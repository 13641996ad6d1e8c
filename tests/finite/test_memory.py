"""Memory follows the size of the model, whatever its shape."""

import math
import tracemalloc

import numpy as np
import pytest

from rfdual.finite.approximation import approximation_error
from rfdual.finite.estimation import i_complexity
from rfdual.finite.function_norms import function_norm
from rfdual.finite.model import FiniteModel
from rfdual.finite.recheck import recheck

TALL = np.random.default_rng(0).normal(size=(30000, 3))
SETTINGS = [(2, 2, 2, 0), (2, 2, 2, 0.1), (2, math.inf, 2, 0.1), (1.5, 3, 4, 0.1)]


@pytest.mark.parametrize("side", [i_complexity, approximation_error])
@pytest.mark.parametrize("phi", [TALL, TALL.T], ids=["tall", "wide"])
@pytest.mark.parametrize("setting", SETTINGS, ids=str)
def test_a_thin_model_takes_little_memory(side, phi, setting):
    model = FiniteModel(phi)
    tracemalloc.start()
    found = side(model, *setting, max_programs=0)
    proved = recheck(model, found.witness, *setting)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60e6 and proved >= found.lower
    assert found.closed or setting[0] != 2


def test_oversize_work_is_refused_at_once(monkeypatch):
    monkeypatch.setenv("RFDUAL_MEMORY_GB", "0.001")
    model = FiniteModel(TALL)
    for work in (
        lambda: i_complexity(model, 2, 2),
        lambda: approximation_error(model, 2, 2),
        lambda: function_norm(model, TALL[:, 0], 2),
        lambda: FiniteModel.from_activation("relu", TALL, TALL),
    ):
        with pytest.raises(ValueError, match="GB of memory"):
            work()
