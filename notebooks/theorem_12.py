# %% [markdown]
# # Theorem 12: estimation equals approximation
#
# A feature $\varphi(x, v)$ can be read in two ways. As a function of the input $x$ it builds the
# space $\mathcal{F}_{p,\pi}$: the functions $f = \int a(v) \varphi(\cdot, v) \, d\pi(v)$, with the
# least $\Vert a \Vert_{p,\pi}$ as their norm. As a function of the weight $v$ it builds the
# conjugate space $\tilde{\mathcal{F}}_{q',\rho}$ in the same way, from a measure $\rho$ on the
# inputs. A prime marks the conjugate exponent, $1/p + 1/p' = 1$.
#
# Fix inputs $x_1, \dots, x_n$. Theorem 12 of arXiv:2305.05642v1 says that two questions have the
# same answer. How large can a function of the unit ball be if it is zero at all these inputs? And
# how large is the worst error when their $n$ features approximate a function of the conjugate ball?
#
# $$\begin{aligned}
# &\sup_{\Vert f \Vert_{\mathcal{F}_{p,\pi}} \le 1,\ f(x_i) = 0} \Vert f \Vert_{q,\rho} \\
# &= \sup_{\Vert g \Vert_{\tilde{\mathcal{F}}_{q',\rho}} \le 1} \inf_c
# \Big\Vert g - \sum_i c_i \varphi(x_i, \cdot) \Big\Vert_{p',\pi}.
# \end{aligned}$$
#
# This is part 1, for $1 < p \le \infty$ and $1 \le q < \infty$. Part 2 has the Barron ball on the
# left and the uniform norm on the right. Part 3 has the uniform norm on the left and the conjugate
# Barron ball on the right. The hardest targets in that ball are single neurons $\varphi(x, \cdot)$.

# %% tags=["parameters"]
cells = 120  # inputs, and as many weights, on the circle, from 2 to 360
n = 5  # observed inputs, from 1 to cells
p = 2  # the ball: from 1 to float("inf"), or "barron"
seed = 0
source = None  # a results folder
changes = {}  # settings to recompute with, such as {"ps": [1.2, 3], "repetitions": 2}

# %% [markdown]
# ## Part 3 on the circle
#
# With finitely many inputs and weights, $\varphi$ is a matrix and both sides can be computed. We
# take ReLU neurons on a grid of the circle, and observe a few points of the grid.

# %%
import matplotlib.pyplot as plt
import numpy as np

import rfdual
from rfdual.norms import conjugate, weighted_norm

assert 2 <= cells <= 360, "cells must be from 2 to 360"
assert 1 <= n <= cells, "n must be from 1 to cells"

angles = np.linspace(0, 360, cells, endpoint=False)
circle = np.column_stack([np.cos(np.radians(angles)), np.sin(np.radians(angles))])
observed = np.random.default_rng(seed).choice(cells, n, replace=False)
model = rfdual.FiniteModel(np.maximum(circle @ circle.T, 0)).observe(observed)

left = rfdual.i_complexity(model, p, q=np.inf)
right = rfdual.approximation_error(model, p, q=np.inf)
print(f"estimation     {left.lower:.9f} to {left.upper:.9f}")
print(f"approximation  {right.lower:.9f} to {right.upper:.9f}")

# %% [markdown]
# The first call maximised over functions, and the second minimised over the coefficients of a fit.
# Each returns what it found, so we can evaluate both sides by hand and plot them.

# %%
coefficients = left.witness.coefficients  # a density, or for the Barron ball a measure
worst = model.phi @ (coefficients if p == "barron" else model.pi * coefficients)
neuron = right.witness.target @ model.phi
fit = (model.nu * right.witness.fit) @ model.phi
dual = np.inf if p == "barron" else conjugate(p)
print(f"height of the worst function  {np.abs(worst).max():.9f}")
print(f"error on the hardest neuron   {weighted_norm(neuron - fit, dual):.9f}")

# %% alt="The worst function on the circle: zero at each observed input, and large in a gap"
figure, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
ax.plot(angles, worst, label="worst function")
ax.plot(angles[observed], worst[observed], "ko", label="observed inputs")
ax.set(xlabel="input x, in degrees", ylabel="f(x)")
figure.legend(loc="outside upper center", ncols=2, frameon=False)
plt.show()

# %% alt="The neuron that is hardest to approximate, and its best fit, which visibly misses it"
figure, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
ax.plot(angles, neuron, label="hardest neuron")
ax.plot(angles, fit, "--", label="best fit")
ax.set(xlabel="weight v, in degrees", ylabel="g(v)")
figure.legend(loc="outside upper center", ncols=2, frameon=False)
plt.show()

# %% [markdown]
# The worst function is largest at the input whose neuron is hardest to fit. For $p = 2$, its
# coefficient function $a$ is a multiple of the residual of that fit.
#
# ## The study
#
# The study repeats this on a large model of ReLU neurons. On small random models, it tests every
# part and the paper's three worked cases. The two sides are computed separately. As a control, it
# also measures the approximation error with $p$ in place of $p'$, and the two sides must then
# differ.

# %%
outcome = rfdual.load_outcome("theorem_12", source, changes)
outcome.figure()

# %%
outcome.rows("network", ["estimation", "approximation", "control"], space=["F_1.5", "F_4"])

# %% [markdown]
# ## What this cannot show
#
# A finite model cannot test the functional analysis that the theorem needs on infinite spaces. This
# matters for Remark 13, which conjectures that the identity fails at $p = 1$. In finite dimensions
# it always holds there. Our finding that it holds for all bounded features rests on the proof on
# this claim's report page, and the last panel shows only one continuous example.
#
# Each side is computed as a lower and an upper bound. We require equality wherever the search is
# exhaustive: at $q = \infty$, at $q = 1$ with few inputs, and at $p = q = 2$. We also require it
# wherever each side's bounds coincide. In the other cases, the two sides' intervals must overlap
# and be narrow.

# %%
outcome.checks()
