# %% [markdown]
# # Corollary 24: learning ReLU kernels at every input suffers the curse of dimension
#
# **The statement** (arXiv:2305.05642v1). Take the kernel of the activation $\max(0, t)^\alpha$ on
# the sphere in $d$ dimensions, and let $\beta = (2\alpha + 1)/(2(d - 1))$. The *minimax error* is
# the uniform error of the best estimator on its worst target in the unit ball of the RKHS. With a
# constant $C$ that is polynomial in $1/d$, it is at least
#
# 1. $C n^{-\beta}$, given exact values at any $n$ points;
# 2. $\min(1, \varsigma)\,C n^{-\beta}$ in expectation, given random points and noise $\varsigma$.
#
# The proof uses Corollary 21: the error is at least the *floor* $\Lambda(n)$, the square root of
# the sum of all eigenvalues but the $n$ largest. For these kernels the sum obeys a power law
# (eq. 36).

# %% tags=["parameters"]
power = 1  # the exponent α: 1, 2 or 3
dim = 10  # from 2 to 1000
n = 100  # samples, from 1 to 300
seed = 0
source = None  # a results folder
changes = {}  # settings to recompute with, such as {"activations": ["relu2"], "dims": [10]}

# %% [markdown]
# ## A small case: the target that no method can learn
#
# `uniform_complexity` finds the function of the unit ball that vanishes at all the samples and is
# largest somewhere else. The data cannot tell it from its negative, so every method misses one of
# the two by its height. We draw it along a great circle through its peak.
# Values are divided by $\sqrt{\kappa}$, the worst error of predicting 0.

# %% alt="The worst function along a great circle: its peak rises above the dashed floor"
import matplotlib.pyplot as plt
import numpy as np

import rfdual

assert power in (1, 2, 3), "power must be 1, 2 or 3"
assert 2 <= dim <= 1000, "dim must be from 2 to 1000"
assert 1 <= n <= 300, "n must be from 1 to 300"

rng = np.random.default_rng(seed)
spectrum = rfdual.Spectrum(["relu", "relu2", "relu3"][power - 1], dim)
points, unit = rfdual.sample_sphere(n, dim, rng), np.sqrt(spectrum.trace)
found = rfdual.uniform_complexity(spectrum, points, seed=rng)
worst, peak = found.worst_function, found.worst_point

side = rng.normal(size=dim)
side -= (side @ peak) * peak
angles = np.linspace(-np.pi / 2, np.pi / 2, 361)
circle = np.outer(np.cos(angles), peak) + np.outer(np.sin(angles), side / np.linalg.norm(side))
elsewhere = worst(rfdual.sample_sphere(1000, dim, rng)) / unit
print(f"largest value at a sample: {abs(worst(points)).max() / unit:.1g}")
print(f"root mean square at random inputs: {np.sqrt(np.mean(elsewhere**2)):.3g}")
print(f"height of the peak: {worst([peak])[0] / unit:.3g}, floor: {found.floor / unit:.3g}")

figure, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
ax.plot(np.degrees(angles), worst(circle) / unit, label="worst function")
ax.axhline(found.floor / unit, color="black", linestyle="--", label="floor")
ax.set(xlabel="degrees from the peak", ylabel=r"value / $\sqrt{\kappa}$")
figure.legend(loc="outside upper right", ncols=2)
plt.show()

# %% [markdown]
# The peak rises above the floor. In high dimension almost no input lies near the peak, so the
# function is small on average, and a random test set does not reveal its height:

# %% alt="Histogram of the function at random inputs: most values are near 0, far from its peak"
figure, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
ax.hist(elsewhere, 30)
ax.axvline(worst([peak])[0] / unit, color="black", label="height of the peak")
ax.set(xlabel=r"value / $\sqrt{\kappa}$", ylabel="number of random inputs")
figure.legend(loc="outside upper right")
plt.show()

# %% [markdown]
# ## The study

# %%
from rfdual.report.outcome import load_outcome

outcome = load_outcome("corollary_24", source, changes)
outcome.figure()

# %% [markdown]
# A trained network has the same trouble. Its error in $L^2$ falls, while the largest error found
# stalls at the height of a spike in the target, which a random test set does not see:

# %%
outcome.rows("networks", ["l2_error", "test_maximum", "uniform_error", "spike"], dim=30)

# %% [markdown]
# **What this cannot show.** Only on the circle do we show that the error really falls at the
# bound's rate. In high dimension, any sample that fits in a computer is enough to learn only
# polynomials of low degree. There the power law rests on the exact eigenvalues and on the proof.

# %%
outcome.checks()
