"""The memory that the l_p fit asks for covers what each of its methods then takes."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest

from rfdual import solve_lp_ball
from rfdual.estimators.lp_ball import fit_bytes

# LAPACK, HiGHS and Clarabel allocate where tracemalloc does not see, so this reads the peak RSS.
SCRIPT = """
import json, re, warnings
from pathlib import Path
import numpy as np
from rfdual import RandomFeatureRegressor, solve_lp_ball
from rfdual.estimators import lp_ball, lp_lasso, random_features

warnings.simplefilter("ignore")
asked, rng = [], np.random.default_rng(0)
for module in (lp_ball, lp_lasso, random_features):
    module.require_memory = lambda needed, what: asked.append(needed)

def resident(key):
    return 1024 * int(re.search(key + r":\\s+(\\d+)", Path("/proc/self/status").read_text())[1])

def dependent_rows(n, m, p):
    A = rng.normal(size=(n, m))
    A[-1] = A[0]
    solve_lp_ball(A, rng.normal(size=n), p, np.inf, max_iter=200 if p <= 2 else 2)

def long_lasso_path(n, m):
    A, y = rng.normal(size=(n, m)), rng.normal(size=n)
    solve_lp_ball(A, y, 1, 0.5 * np.abs(np.linalg.lstsq(A, y)[0]).sum())

def regressor(n, m):
    model = RandomFeatureRegressor(n_features=m, radius=np.inf, fit_intercept=True, random_state=0)
    model.fit(rng.normal(size=(n, 3)), rng.normal(size=n))

def share_used(work, n, m, *more):
    work(n // 4, m // 4, *more)  # loads the libraries
    asked.clear()
    Path("/proc/self/clear_refs").write_text("5")
    before = resident("VmRSS")
    work(n, m, *more)
    return (resident("VmHWM") - before) / max(asked)

print(json.dumps({
    "square": share_used(dependent_rows, 700, 900, 2),
    "wide": share_used(dependent_rows, 300, 3000, 1.5),
    "few rows": share_used(dependent_rows, 12, 20000, 1.05),
    "tall": share_used(dependent_rows, 10000, 100, 1.5),
    "lasso path": share_used(long_lasso_path, 300, 600),
    "regressor": share_used(regressor, 300, 3000),
    "linear program": share_used(dependent_rows, 200, 400, 1),
    "cone program": share_used(dependent_rows, 200, 600, 2.718),
}))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory in /proc")
def test_the_guard_is_above_the_peak_but_not_far():
    # With this threshold glibc returns freed arrays, so one case does not hide the next.
    environment = os.environ | {"OMP_NUM_THREADS": "1", "MALLOC_MMAP_THRESHOLD_": "65536"}
    shares = json.loads(subprocess.check_output([sys.executable, "-c", SCRIPT], env=environment))
    assert {case: share for case, share in shares.items() if not 0.15 < share <= 1} == {}


def test_a_short_lasso_path_is_allowed_where_the_linear_program_is_not(monkeypatch):
    rng = np.random.default_rng(0)
    A, y = rng.normal(size=(100, 300)), rng.normal(size=100)
    monkeypatch.setenv("RFDUAL_MEMORY_GB", str(2 * fit_bytes(*A.shape) / 2**30))
    assert solve_lp_ball(A, y, 1, 0.1).gap <= 1e-6
    for p in (1, 3):
        with pytest.raises(ValueError, match="GB of memory"):
            solve_lp_ball(A, y, p, np.inf)
