# %% [markdown]
# # Theorem 20: no estimator beats the spectral floor in the uniform norm
#
# Features $\varphi(x, v)$ and a probability measure $\gamma$ on the inputs give the *dual kernel*
# $\int \varphi(x, v)\,\varphi(x, v')\,d\gamma(x)$ on the weights. Drop its $n$ largest eigenvalues,
# sum the others, and take the square root. The *floor* $\tilde\Lambda(n)$ is the largest such value
# over all $\gamma$. Theorem 20 of arXiv:2305.05642v1 bounds the uniform error of the best estimator
# on its worst target in the unit ball of $\mathcal{F}_2$. Up to a constant, that error is at least
#
# 1. $\tilde\Lambda(n)$, with exact values at any $n$ inputs;
# 2. $\min(1, \varsigma/\sqrt{\kappa})\,\tilde\Lambda(n)$ on average, with random inputs and noise
#    of standard deviation $\varsigma$, where $\kappa$ is the kernel's trace.
#
# We test part 1 with the constant 1, and part 2 with our constant for Proposition 4.

# %% tags=["parameters"]
inputs = 10  # from 2 to 12
atoms = 8  # from 2 to 100
n = 2  # observations, from 1 to below the rank of the features (at most inputs and atoms)
seed = 0
source = None  # a results folder
changes = {}  # settings to recompute with, such as {"dims": [5], "sizes": [1, 2, 3]}

# %% [markdown]
# ## A small case: every design of a finite model
#
# Take a few ReLU neurons, and scale their values at each input by a different factor, so that the
# choice of $\gamma$ matters. A *design* is a set of $n$ observed inputs. The least error that any
# estimator can guarantee from a design is its I-complexity, which we compute for every design.

# %%
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np

import rfdual

assert 2 <= inputs <= 12, "inputs must be from 2 to 12"
assert 2 <= atoms <= 100, "atoms must be from 2 to 100"

rng = np.random.default_rng(seed)
cosines = rfdual.sample_sphere(inputs, 3, rng) @ rfdual.sample_sphere(atoms, 3, rng).T
phi = np.geomspace(0.1, 1, inputs)[:, None] * np.maximum(cosines + 0.5, 0)
rank = np.linalg.matrix_rank(phi)
assert 1 <= n < rank, f"n must be at least 1, and below the rank of the features, {rank}"
model = rfdual.FiniteModel(phi)
designs = [list(design) for design in combinations(range(inputs), n)]
errors = [rfdual.i_complexity(model.observe(design), 2, np.inf).lower for design in designs]

# %% [markdown]
# The floor does not depend on the design. Every $\gamma$ gives a lower bound. We raise that bound
# step by step, by moving probability to the inputs that the top $n$ eigenvectors approximate worst.
# The study finds the best $\gamma$ with a semidefinite program instead.

# %% alt="The errors of all designs, sorted; all lie above the lower bounds of two measures"
gamma, tails = np.full(inputs, 1 / inputs), []
for _ in range(200):
    eigenvalues, vectors = np.linalg.eigh(phi.T * gamma @ phi / atoms)
    tails.append(np.sqrt(eigenvalues[:-n].sum()))
    unexplained = np.sum((phi @ vectors[:, :-n]) ** 2, axis=1)
    gamma *= (unexplained / (gamma @ unexplained)) ** 0.1
    gamma /= gamma.sum()
print(f"the best design's error is {min(errors):.4g}")
print(f"the bound is {tails[0]:.4g} under the uniform measure, and rises to {max(tails):.4g}")

figure, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
ax.plot(np.sort(errors), ".", label="minimax error")
ax.axhline(max(tails), color="black", linestyle="--", label="bound, best γ found")
ax.axhline(tails[0], color="grey", linestyle=":", label="bound, uniform γ")
ax.set(xlabel="designs, best first", ylabel="uniform error", ylim=(0, None))
ax.legend(fontsize=9)
plt.show()

# %% [markdown]
# No design gets below the dashed line. The final measure gives almost no probability to the
# inputs with small features, where every function in the ball is small anyway.

# %% alt="Probability of each input under the final measure; small inputs get almost none"
figure, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
ax.bar(np.arange(1, inputs + 1), gamma)
ax.set(xlabel="inputs, from the smallest scale up", ylabel="probability under γ")
plt.show()

# %% [markdown]
# ## The study

# %%
from rfdual.report.outcome import load_outcome

outcome = load_outcome("theorem_20", source, changes)
outcome.figure()

# %% [markdown]
# In the spiked model, the inputs have orthogonal features, and $n$ of them are far larger than the
# others. There the error of the best design, `best_lower`, nearly equals the floor, `floor_upper`.

# %%
outcome.rows("spiked", ["best_lower", "floor_upper", "floor_uniform", "trivial"])

# %%
outcome.checks()
