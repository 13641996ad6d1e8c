# %% [markdown]
# # Remark 23: under noise, the best rate at a point is faster than Theorem 22's
#
# **The remark** (arXiv:2305.05642v1). Theorem 22 might be tightened by a finer analysis of the
# noise, and might extend to inputs and weights that are not uniform.
#
# Let the eigenvalues fall like $\lambda_j \sim j^{-(1+2\beta)}$. Theorem 22 bounds the error of
# least squares on the unit ball by $n^{-\beta/(4\beta+2)}$. This estimator's error at a point in
# fact falls like $n^{-\beta/(2\beta+2)}$, and that of ridge regression like
# $n^{-\beta/(2\beta+1)}$, which no method beats. The remark states no result, so these are ours,
# and we claim no priority for them.

# %% tags=["parameters"]
noise = 0.3  # the noise's standard deviation, from 0.01 to 1
degree = 600  # harmonics on the circle, at least 3 (n / noise²)^(1/4) for the largest n
decades = 8  # n runs up to 10 to this power, from 6 to 12
seed = 0
source = None  # a results folder
changes = {}  # settings to recompute with, such as {"activations": ["step"], "kernels": []}

# %% [markdown]
# ## A small case: the sequence model for ReLU on the circle
#
# The two rates differ only at huge $n$, so this notebook draws no samples. It uses the *sequence
# model*, in which each Fourier coefficient is observed once, with noise $\varsigma/\sqrt{n}$. Both
# estimators multiply coefficient $j$ by $\lambda_j/(\lambda_j + \mu)$. Ridge regression takes
# $\mu = \varsigma^2/n$. Least squares on the ball ("ball") takes the $\mu$ that gives the fit norm
# 1. This $\mu$ is much larger, because the noise that is fitted adds to the norm.

# %% alt="Error against sample size: ridge falls as fast as the I-complexity, the ball slower"
import matplotlib.pyplot as plt
import numpy as np

import rfdual

assert 0.01 <= noise <= 1, "noise must be from 0.01 to 1"
assert 6 <= decades <= 12, "decades must be from 6 to 12"
assert degree >= 3 * (10**decades / noise**2) ** 0.25, (
    "degree must be at least 3 (n / noise²)^(1/4)"
)

spectrum, rng = rfdual.Spectrum("relu", 2), np.random.default_rng(seed)
by_degree = spectrum.eigenvalues(degree)
waves = by_degree[1:][by_degree[1:] > 0]
eigenvalues = np.concatenate([by_degree[:1], waves, waves])  # the constant, cosines, sines
at_pole = np.concatenate([[1], np.full(len(waves), np.sqrt(2)), np.zeros(len(waves))])


def ball_ridge(seen):
    """Bisect for the penalty at which each row's fit has norm 1."""
    low, high = np.full((2, len(seen), 1), [[[-60.0]], [[5.0]]])
    for _ in range(12):
        middle = (low + high) / 2
        squares = eigenvalues * (seen / (eigenvalues + np.exp(middle))) ** 2
        outside = squares.sum(axis=1, keepdims=True) > 1
        low, high = np.where(outside, middle, low), np.where(outside, high, middle)
    return np.exp(high)


def worst_errors(n):
    """Mean errors of the ball and of ridge regression at the peak of the worst of four bumps."""
    variance, errors = noise**2 / n, []
    for damping in variance * 10.0 ** np.arange(4):
        truth = at_pole * eigenvalues / (eigenvalues + damping)
        truth /= np.sqrt(truth**2 @ (1 / eigenvalues))
        seen = truth + np.sqrt(variance) * rng.normal(size=(24, len(truth)))
        fits = [seen * eigenvalues / (eigenvalues + mu) for mu in (ball_ridge(seen), variance)]
        errors.append([np.abs((fit - truth) @ at_pole).mean() for fit in fits])
    return np.max(errors, axis=0)


sizes = 10.0 ** np.arange(decades - 4, decades + 1)
curves = dict(zip(["ball", "ridge"], np.transpose([worst_errors(n) for n in sizes]), strict=True))
curves["I-complexity"] = [
    rfdual.population_complexity(spectrum, noise / n**0.5).upper for n in sizes
]

beta = 3 / 2  # ReLU on the circle
print(f"predicted slopes: ball {-beta / (2 * beta + 2):.3f}, ridge {-beta / (2 * beta + 1):.3f}")
figure, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
for name, errors in curves.items():
    slope = np.polyfit(np.log(sizes), np.log(errors), 1)[0]
    ax.loglog(sizes, errors, "o-", label=f"{name}, slope {slope:.2f}")
ax.set(xlabel="sample size $n$", ylabel="error at the peak")
ax.legend(fontsize=9)
plt.show()

# %% [markdown]
# The error of ridge regression falls as fast as the I-complexity $I_\rho(\varsigma/\sqrt{n})$. By
# Proposition 4, no method's error is below a fixed fraction of it. The ball's falls more slowly.
#
# ## The study
#
# The study does not use the sequence model. It draws actual samples of these sizes on the circle.

# %%
from rfdual.report.outcome import load_outcome

outcome = load_outcome("remark_23", source, changes)
outcome.figure()

# %%
outcome.rows("rates", ["slope", "predicted"])

# %% [markdown]
# The remark also asks about uneven densities. Let the inputs' density be at least $a$, and the
# weights' at most $B$. Then the I-complexity at $\varepsilon$ (`lower`) is at most $\sqrt{B}$ times
# that of uniform densities at $\varepsilon/\sqrt{aB}$ (`density_bound`).

# %%
outcome.rows("densities", ["even", "lower", "density_bound"])

# %% [markdown]
# **What this cannot show.** The rates are measured on the circle, with at most 65,536 distinct
# inputs, and for the error at one point. The ball's rate is measured on a family of targets and
# explained by a heuristic; it is not proved.

# %%
outcome.checks()
