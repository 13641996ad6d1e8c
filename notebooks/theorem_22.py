# %% [markdown]
# # Theorem 22: kernel least squares is accurate at every point
#
# **The statement** (arXiv:2305.05642v1). Take a target in the unit ball of a dot-product kernel.
# Observe it at $n$ random points of the sphere, with noise of standard deviation $\varsigma$, and
# fit it by least squares on that ball. With high probability, the error at every point is at most a
# constant times $\sqrt{q_L(d)\,L(m)} + \sqrt{m}\,n^{-1/4}$, for the best $m$. Here $L(m)$ bounds
# the sum of all eigenvalues but the $m$ largest, and $q_L(d)$ is the largest $L(m)/L((d+1)m)$.
#
# The study gives the bound explicit constants, and tests it on up to $10^{12}$ samples on the
# circle. For small samples the bound is too large to test, so we compare their errors with the
# I-complexity $I_\rho(\varsigma/\sqrt{n})$. This is the largest value that a function in the unit
# ball can take if its $L^2$ norm is at most $\varsigma/\sqrt{n}$.

# %% tags=["parameters"]
n = 200  # points on the circle, from 1 to 1000
noise = 0.1  # the noise's standard deviation, from 0.001 to 100
seed = 0
source = None  # a results folder
changes = {}  # settings to recompute with, such as {"kernels": ["laplace"], "dims": [5]}

# %% [markdown]
# ## A small case: ReLU on the circle
#
# We fit three targets of norm 1, each made from the kernel by damping its large eigenvalues. Strong
# damping leaves a low, narrow bump that hides in the noise. Weak damping leaves a tall function, on
# which a method that shrinks its fit towards 0 would have a large error.

# %%
import warnings

import matplotlib.pyplot as plt
import numpy as np

import rfdual

assert 1 <= n <= 1000, "n must be from 1 to 1000"
assert 0.001 <= noise <= 100, "noise must be from 0.001 to 100"
# The theorem is about this fit, even where noise makes a constant fit the labels better.
warnings.filterwarnings("ignore", "the fit is .* than a constant")

spectrum, rng = rfdual.Spectrum("relu", 2), np.random.default_rng(seed)
masses, eigenvalues = spectrum.masses(200), spectrum.eigenvalues(200)
eps = noise / np.sqrt(n)


def target(ridge, angles):
    damped = 1 / (eigenvalues + ridge)
    return (
        np.cos(np.outer(angles, np.arange(201))) @ (masses * damped) / np.sqrt(masses @ damped**2)
    )


def on_circle(angles):
    return np.column_stack([np.cos(angles), np.sin(angles)])


angles, grid = rng.uniform(-np.pi, np.pi, n), np.linspace(-np.pi, np.pi, 601)
added, errors = noise * rng.normal(size=n), {}
for ridge in eps**2 * np.array([1e0, 1e2, 1e4]):
    fit = rfdual.KernelBallRegressor("relu", radius=1).fit(
        on_circle(angles), target(ridge, angles) + added
    )
    errors[ridge] = fit.predict(on_circle(grid)) - target(ridge, grid)

complexity = rfdual.population_complexity(spectrum, eps).upper
shape = min(
    spectrum.floor(m) + np.sqrt(m * noise) * (spectrum.trace / n) ** 0.25 for m in range(1, 99)
)
print(f"worst uniform error of the fits:    {np.abs([*errors.values()]).max():.3g}")
print(f"the I-complexity:                   {complexity:.3g}")
print(f"the bound, with all constants 1:    {shape:.3g}")
print(f"worst error of predicting 0:        {np.sqrt(spectrum.trace):.3g}")

# %% alt="Three targets of different heights, and below them their fits' errors, of similar size"
figure, (top, bottom) = plt.subplots(2, figsize=(4, 5), sharex=True, layout="constrained")
for ridge, error in errors.items():
    top.plot(grid, target(ridge, grid))
    bottom.plot(grid, error)
bottom.axhspan(-complexity, complexity, color="lightgrey", zorder=0)
top.set(ylabel="target")
bottom.set(xlabel="angle", ylabel="fit minus target")
plt.show()

# %% [markdown]
# The grey band reaches from minus to plus the I-complexity. The errors are of about that size,
# however tall the target is.
#
# ## The study

# %%
from rfdual.report.outcome import load_outcome

outcome = load_outcome("theorem_22", source, changes)
outcome.figure()

# %% [markdown]
# The uniform errors at the largest sample size on the circle, divided by that of predicting 0:

# %%
largest = outcome.table.query("experiment == 'circle'")["n"].max()
outcome.rows("circle", ["ball_uniform", "ridge_uniform", "explicit_bound", "affine"], n=largest)

# %% [markdown]
# The measured exponent of $n$ in the error on the circle (`slope`), and that of eq. 35:

# %%
outcome.rows("rates", ["slope", "exponent"])

# %% [markdown]
# **What this cannot show.** Large samples are drawn on the circle only. We try a few hard targets,
# and on the sphere we find the error by a search, so the true worst case can be larger. The
# threshold on the sphere is a heuristic and not a theorem: the error divided by the I-complexity
# grows slowly with $n$, as the page of Remark 23 shows. A few repetitions can expose a bound that
# fails often, but cannot confirm its failure probability.

# %%
outcome.checks()
