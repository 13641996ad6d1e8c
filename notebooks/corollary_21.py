# %% [markdown]
# # Corollary 21: a kernel's eigenvalues set a floor under every method's uniform error
#
# **The statement** (arXiv:2305.05642v1). Take any kernel, and its eigenvalues under any measure on
# the inputs. The *floor* $\Lambda(n)$ is the square root of the sum of all eigenvalues but the $n$
# largest. The *minimax error* is the uniform error of the best method on its worst target in the
# unit ball of the kernel's RKHS. Up to constants, it is at least
#
# 1. $\Lambda(n)$, given exact values at any $n$ points;
# 2. $\min(1, \varsigma/\sqrt{\kappa})\,\Lambda(n)$ in expectation, given $n$ random points and
#    Gaussian noise of standard deviation $\varsigma$. Here $\kappa$ is the mean of $k(x, x)$ under
#    the distribution of those points.
#
# We test part 1 with the constant 1, and part 2 with that of Proposition 4.

# %% tags=["parameters"]
kernel_name = "ntk"  # any named activation or kernel, such as "relu" or "laplace"
n = 8  # points on the circle, from 1 to 100
seed = 0
source = None  # a results folder
changes = {}  # settings to recompute with, such as {"kernels": ["matern"], "dims": [10]}

# %% [markdown]
# ## A small case: the circle
#
# The floor needs only the kernel's eigenvalues: it is the square root of the sum of the black bars
# below, which continue to the right.

# %% alt="Bar chart of decreasing eigenvalues: the largest are grey, the remaining ones black"
import matplotlib.pyplot as plt
import numpy as np

import rfdual

assert 1 <= n <= 100, "n must be from 1 to 100"

spectrum = rfdual.Spectrum(kernel_name, 2)
kernel = rfdual.SphereKernel(spectrum)
ranks = np.arange(1, 4 * n + 1)
eigenvalues = np.array([spectrum.eigenvalue(rank) for rank in ranks])

figure, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
ax.bar(ranks, eigenvalues, color=np.where(ranks > n, "black", "lightgrey"), log=True)
ax.set(xlabel="rank", ylabel="eigenvalue")
plt.show()

# %% [markdown]
# The minimax error at an input $x$ needs only the Gram matrix. It is the largest value $f(x)$ of a
# function in the unit ball that is 0 at all the points, since the data cannot tell such an $f$ from
# $-f$. We compare random points with greedy points, each placed where the error is largest.

# %% alt="The error around the circle for random and greedy points; both peak above the floor"
angles = np.linspace(-np.pi, np.pi, 512, endpoint=False)
circle = np.column_stack([np.cos(angles), np.sin(angles)])
designs = {
    "random": rfdual.sample_sphere(n, 2, np.random.default_rng(seed)),
    "greedy": rfdual.greedy_points(kernel, circle, n),
}

figure, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
for name, points in designs.items():
    errors = rfdual.pointwise_complexity(kernel, points, circle)
    ax.plot(angles, errors.upper, label=name)
    print(f"{name} points: the error reaches {errors.lower.max():.4g}")
print(f"the floor is {spectrum.floor(n):.4g}")
ax.axhline(spectrum.floor(n), color="black", linestyle="--", label="floor")
ax.set(xlabel="angle of $x$", ylabel="minimax error at $x$")
figure.legend(loc="outside upper right", ncols=3)
plt.show()

# %% [markdown]
# The error is zero at the points and rises between them. Greedy points even out the peaks, but no
# choice of points brings all peaks under the dashed line. The reason is that $n$ observations lower
# the mean squared error by at most the sum of the $n$ largest eigenvalues.
#
# ## The study

# %%
from rfdual.report.outcome import load_outcome

outcome = load_outcome("corollary_21", source, changes)
outcome.figure()

# %% [markdown]
# If all nonzero eigenvalues are equal, the error's root mean square over the circle (`mean_error`)
# must equal the floor. So the study would also notice a computed floor that is too small:

# %%
outcome.rows("flat", ["attained", "mean_error", "floor"])

# %% [markdown]
# **What this cannot show.** The statement covers all point sets and kernels, and we try a few of
# each. The bound of part 2 falls as fast as without noise, so it is tight only for nearly equal
# eigenvalues and large noise. For a very smooth kernel in low dimension, the error can be smaller
# than the rounding error, and the check is then undecided.

# %%
outcome.checks()
