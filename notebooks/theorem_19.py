# %% [markdown]
# # Theorem 19: random features learn beyond the kernel regime
#
# Draw $m$ features $\varphi(\cdot, v_j)$ bounded by $M$. Observe a target at $n$ inputs, with
# Gaussian noise of standard deviation $\varsigma$. The target lies in the unit ball of
# $\mathcal{F}_p$: it is an average of $a(v)\,\varphi(\cdot, v)$ over the weights $v$, where the
# *density* $a$ has norm at most 1 in $L^p$. Fit $\frac1m \sum_j c_j \varphi(\cdot, v_j)$ by least
# squares under $\Vert c\Vert_p \le C m^{1/p}$. Theorem 19 of arXiv:2305.05642v1 bounds the squared
# $L^2$ error, up to logarithms and a constant, by
#
# $$\frac{M \varsigma}{\sqrt n} + \frac{M^2}{n} + M^2 m^{-2/p'} ,$$
#
# where $1/p + 1/p' = 1$ and we take $1 < p \le 2$. The dimension does not appear. At $p = 2$ the
# fit is ridge regression, a kernel method. A smaller $p$ allows densities with tall, narrow peaks.

# %% tags=["parameters"]
dim = 20  # from 4 to 40
n = 50  # samples, from 1 to 200
p = 1.2  # from 1.05 to 2
seed = 0
source = None  # a results folder
changes = {}  # settings to recompute with, such as {"parity_dims": [10, 30]}

# %% [markdown]
# ## One parity, by hand
#
# An input is a list of random signs. The features are all $N$ products of three of them, and the
# target is the first product. There is no noise, and of all exact fits we take the one of least
# $\ell_p$ norm. The features are orthonormal, so the squared error is the squared distance between
# the coefficients. Predicting 0 has the error 1.

# %%
from itertools import combinations

import numpy as np

import rfdual

assert 4 <= dim <= 40, "dim must be from 4 to 40"
assert 1 <= n <= 200, "n must be from 1 to 200"
assert 1.05 <= p <= 2, "p must be from 1.05 to 2"

signs = np.random.default_rng(seed).choice([-1.0, 1.0], size=(n, dim))
features = signs[:, list(combinations(range(dim), 3))].prod(axis=2)
truth = np.eye(1, features.shape[1])[0]
for exponent in (p, 2):
    fit = rfdual.solve_lp_ball(features, features @ truth, exponent, radius=np.inf)
    print(f"p = {exponent}: squared error {np.sum((fit.coef - truth) ** 2):.3f}")
print(f"any kernel, on average over the targets: at least {max(0, 1 - n / len(truth)):.3f}")

# %% [markdown]
# Both fits match the same labels. The $\ell_2$ norm spreads the coefficients over all the features,
# and a smaller $p$ concentrates them on the right feature.
#
# ## The study
#
# The study counts the samples that each method needs as the dimension grows. It also tests the
# rate with noise and the rate in $m$, and compares the fit with tuned ridge regression on the
# sphere.

# %%
from rfdual.report.outcome import load_outcome

outcome = load_outcome("theorem_19", source, changes)
outcome.figure()

# %% [markdown]
# No kernel method can need fewer samples than `linear_floor`, on average over the targets.

# %%
outcome.rows("separation", ["samples", "linear_floor"], setting="parities")

# %% [markdown]
# With ReLU weights drawn uniformly from the sphere, the fit does not always win. It beats ridge
# regression where `over_best_ridge` is below 1, which takes a peaked density and many features.

# %%
outcome.rows("gains", ["lp_fit", "best_ridge", "over_best_ridge"])

# %% [markdown]
# ## What this cannot show
#
# The study has a few targets, not the whole ball, and logarithms grow too slowly to be measured.
# The comparison with kernel methods is ours, and no part of the theorem.

# %%
outcome.checks()
