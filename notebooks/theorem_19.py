# %% [markdown]
# # Theorem 19: random features learn beyond the kernel regime
#
# Draw $m$ features $\varphi(\cdot, v_j)$ bounded by $M$. Observe a target at $n$ inputs, with
# Gaussian noise of deviation $\varsigma$. The target lies in the unit ball of $\mathcal{F}_p$: it
# is an average of features, with a density of norm at most 1 in $L^p$. Fit
# $\frac1m \sum_j c_j \varphi(\cdot, v_j)$ by least squares under $\Vert c\Vert_p \le C m^{1/p}$.
# Theorem 19 of arXiv:2305.05642v1 bounds the squared $L^2$ error, up to logarithms and a constant,
# by
#
# $$\frac{M \varsigma}{\sqrt n} + \frac{M^2}{n} + M^2 m^{-2/p'} ,$$
#
# where $1/p + 1/p' = 1$ and we take $1 < p \le 2$. The dimension does not appear. At $p = 2$ the
# fit is ridge regression, a kernel method. Smaller $p$ admits densities with tall, narrow peaks.

# %% tags=["parameters"]
dim = 5
n = 100  # samples
m = 4000  # features
p = 1.2
concentration = 100  # the density is proportional to (1 + v·e) to this power
seed = 0
source = None  # a results folder
changes = {}  # settings to recompute with, such as {"gain_dims": [8]}

# %% [markdown]
# ## A narrow target, by hand
#
# The target averages ReLU neurons whose weights crowd about the first axis $e$. We draw those
# weights from the density: $(1 + v \cdot e)/2$ has a beta law. The learner gets other features,
# uniform on the sphere, and no noise. With so many of them it can fit the data exactly, and of all
# exact fits it takes the one of least norm.

# %%
import matplotlib.pyplot as plt
import numpy as np

import rfdual

rng = np.random.default_rng(seed)
cosines = 2 * rng.beta(concentration + (dim - 1) / 2, (dim - 1) / 2, size=(2000, 1)) - 1
cap = np.hstack([cosines, np.sqrt(1 - cosines**2) * rfdual.sample_sphere(2000, dim - 1, rng)])
X, test, weights = (rfdual.sample_sphere(count, dim, rng) for count in (n, 1000, m))


def neurons(points, directions):
    return np.maximum(points @ directions.T, 0) / len(directions)


y, truth = (neurons(points, cap).sum(axis=1) for points in (X, test))
A, A_test = neurons(X, weights), neurons(test, weights)
fits = {power: rfdual.solve_lp_ball(A, y, power, radius=np.inf) for power in (p, 2)}
for power, fit in fits.items():
    error = np.mean((A_test @ fit.coef - truth) ** 2) / np.mean(truth**2)
    print(f"p = {power}: relative squared error {error:.1e}, duality gap {fit.gap:.0e}")

# %% [markdown]
# Both fit the same data. Their coefficients show how they differ: the $\ell_2$ norm spreads weight
# over the whole sphere, and a smaller $p$ gathers it near the target's directions. A ReLU neuron
# and its opposite differ by a linear function only, so weight gathers at $-e$ too.

# %%
figure, axes = plt.subplots(1, 2, figsize=(5.5, 2.6), layout="constrained")
angles = np.degrees(np.arccos(weights[:, 0]))
for ax, (power, fit) in zip(axes, fits.items(), strict=False):
    ax.plot(angles, fit.coef, ".", markersize=2)
    ax.set(title=f"p = {power}", xlabel="angle from e (degrees)", ylabel="coefficient")
plt.show()

# %% [markdown]
# ## The study
#
# A bound with an unknown constant cannot fail. So the study tests the three rates, on features of
# values $\pm 1$ that attain them, and a form of the bound with every constant spelt out. It also
# repeats the comparison above against the *best* ridge penalty, chosen on the test points.

# %%
from rfdual.report.outcome import load_outcome

outcome = load_outcome("theorem_19", source, changes)
outcome.figure()

# %% [markdown]
# The measured slopes should match the theorem's rates.

# %%
outcome.rows("hard_slopes", ["slope", "rate"])

# %% [markdown]
# On the narrow cap, a ratio below 1 favours the $\ell_p$ fit.

# %%
outcome.rows("gains", ["over_best_ridge", "interpolates"], concentration=100)

# %% [markdown]
# The learning curves on the sphere use targets that, for $p < 2$, lie outside the kernel's space
# altogether: a positive `growth` means an infinite RKHS norm.

# %%
outcome.rows("targets", ["density_norm", "growth", "square_norm"])

# %% [markdown]
# ## What this cannot show
#
# The rates are worst cases within one family of features, and logarithms are too slow to measure.
# The explicit bound is far from tight: it can catch an estimator that does not learn, and on the
# sphere not even that. For $p < 2$ it falls like $n^{-1/2}$ without noise, so there the rate $1/n$
# rests on the hard case alone. The gain over ridge regression is our observation, and no part of
# the theorem.

# %%
outcome.checks()
