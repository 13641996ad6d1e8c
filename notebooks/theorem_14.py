# %% [markdown]
# # Theorem 14: a misfit in estimation is a penalty in approximation
#
# Theorem 12 concerns functions that are zero at the observed inputs. Theorem 14 of
# arXiv:2305.05642v1 lets them have a norm of up to $\varepsilon$ in $L^r(\nu)$, where $\nu$ is any
# probability measure on the inputs and $1 < r \le \infty$. The approximation side then gains a
# penalty on the coefficients $c$ of the fit $g_c = \int c(x) \varphi(x, \cdot) \, d\nu(x)$:
#
# $$\begin{aligned}
# &\sup_{\Vert f \Vert_{\mathcal{F}_{p,\pi}} \le 1,\ \Vert f \Vert_{r,\nu} \le \varepsilon}
# \Vert f \Vert_{q,\rho} \\
# &= \sup_{\Vert g \Vert_{\tilde{\mathcal{F}}_{q',\rho}} \le 1} \inf_c
# \big( \Vert g - g_c \Vert_{p',\pi} + \varepsilon \Vert c \Vert_{r',\nu} \big).
# \end{aligned}$$
#
# Here $\mathcal{F}_{p,\pi}$ holds the functions $\int a(v) \varphi(\cdot, v) \, d\pi(v)$, with the
# least $\Vert a \Vert_{p,\pi}$ as their norm. The conjugate space $\tilde{\mathcal{F}}_{q',\rho}$
# exchanges the roles of inputs and weights, and a prime marks the conjugate exponent,
# $1/p + 1/p' = 1$. Parts 2 and 3 cover the Barron ball and the uniform norm, as in Theorem 12.

# %% tags=["parameters"]
cells = 90  # inputs, and as many weights, on the circle, from 2 to 360
n = 8  # observed inputs, from 1 to cells
r = 2  # the norm of the misfit: above 1, up to float("inf")
epsilons = [0, 0.01, 0.03, 0.06, 0.1, 0.15, 0.2, 0.25]  # increasing, from 0 up
seed = 0
source = None  # a results folder
changes = {}  # settings to recompute with, such as {"rs": [1.2, 4], "repetitions": 2}

# %% [markdown]
# ## Both sides on the circle
#
# We take ReLU neurons on a grid of the circle, $p = 2$ and the uniform norm. For the right side we
# add up the error and the penalty ourselves, from the fit that the library found.

# %%
import matplotlib.pyplot as plt
import numpy as np

import rfdual
from rfdual.norms import conjugate, weighted_norm

assert 2 <= cells <= 360, "cells must be from 2 to 360"
assert 1 <= n <= cells, "n must be from 1 to cells"
assert r > 1, "r must be above 1"
assert epsilons and sorted(epsilons) == list(epsilons), "epsilons must be an increasing list"

angles = np.linspace(0, 360, cells, endpoint=False)
circle = np.column_stack([np.cos(np.radians(angles)), np.sin(np.radians(angles))])
observed = np.random.default_rng(seed).choice(cells, n, replace=False)
model = rfdual.FiniteModel(np.maximum(circle @ circle.T, 0)).observe(observed)

worst, errors, penalties = [], [], []
for eps in epsilons:
    left = rfdual.i_complexity(model, 2, np.inf, r, eps).witness
    right = rfdual.approximation_error(model, 2, np.inf, r, eps).witness
    residual = (right.target - model.nu * right.fit) @ model.phi
    worst.append(model.phi @ (model.pi * left.coefficients))
    errors.append(np.sqrt(model.pi @ residual**2))
    penalties.append(eps * weighted_norm(right.fit, conjugate(r), model.nu))
heights = np.abs(worst).max(axis=1)
print(f"largest gap between the sides: {np.abs(heights - errors - penalties).max():.1e}")

# %% alt="The worst functions without and with a misfit; the second is larger and leaves zero"
figure, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
for index in sorted({0, len(epsilons) // 2}):
    ax.plot(angles, worst[index], label=f"ε = {epsilons[index]}")
    ax.plot(angles[observed], worst[index][observed], "k.")
ax.set(xlabel="input x, in degrees", ylabel="worst function f(x)")
figure.legend(loc="outside upper center", ncols=2, frameon=False)
plt.show()

# %% alt="At every misfit, the estimation error equals the approximation error plus the penalty"
figure, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
ax.stackplot(epsilons, errors, penalties, labels=["approximation error", "penalty"], alpha=0.5)
ax.plot(epsilons, heights, "ko", label="estimation")
ax.set(xlabel="allowed misfit ε", ylabel="value of each side")
figure.legend(loc="outside upper center", ncols=2, frameon=False)
plt.show()

# %% [markdown]
# In the first plot, a misfit lets the worst function be nonzero at the observed inputs (dots), so
# it can be larger. In the second, a larger $\varepsilon$ makes coefficients more costly, so the
# best fit shrinks and its error grows. Once the best fit is 0, the observations no longer help and
# the curve is flat.
#
# ## The study
#
# The study computes the two sides separately on a large model of ReLU neurons. On small random
# models, it tests every part, both with $\nu$ on the samples and with $\nu = \rho$. As a control,
# it also measures the penalty with $r$ in place of $r'$, and the two sides must then differ.

# %%
outcome = rfdual.load_outcome("theorem_14", source, changes)
outcome.figure()

# %%
outcome.rows("network", ["estimation", "approximation", "control"], space=["F_1.3", "F_4"])

# %% [markdown]
# After the theorem, the paper writes out the right side for $n$ samples. That formula lacks a
# factor $1/n$, and has the exponent $p$ in place of $r'$. The theorem itself is right, so these are
# slips. A model with one feature shows each of them: in the table, only the form "theorem" equals
# the estimation side in both examples.

# %%
outcome.rows("examples", ["estimation", "approximation"], eps=0.5)

# %% [markdown]
# ## What this cannot show
#
# On a finite model every norm is finite, so the theorem's condition that the ball is bounded in
# $L^r(\nu)$ always holds and is not tested. On the large model, we use only exponents for which the
# search is exhaustive. The Barron ball and the other values of $q$ are tested only on small models.

# %%
outcome.checks()
