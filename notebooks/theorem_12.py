# %% [markdown]
# # Theorem 12: estimation equals approximation
#
# Fix inputs $x_1, \dots, x_n$. One question asks how large a function of the unit ball of
# $\mathcal{F}_{p,\pi}$ can be when it vanishes at all of them. Another asks how well the features
# $\phi(x_i, \cdot)$, as functions of the weights, approximate a conjugate ball. Theorem 12 of
# arXiv:2305.05642v1 says that the answers are the same number:
#
# $$\sup_{\|f\|_{\mathcal{F}_{p,\pi}} \le 1,\ f(x_i) = 0} \|f\|_{q,\rho}
# = \sup_{\|g\|_{\tilde{\mathcal{F}}_{q',\rho}} \le 1} \inf_c
# \Big\|g - \sum_i c_i \phi(x_i, \cdot)\Big\|_{p',\pi}.$$
#
# This is part 1, for $1 < p \le \infty$ and $1 \le q < \infty$. Part 2 puts the Barron ball on the
# left and the uniform norm on the right. Part 3 puts the uniform norm on the left and the conjugate
# Barron ball on the right.
#
# ## The experiment
#
# On a finite model, a matrix $\phi$ with weights $\rho$ and $\pi$, the theorem is exact and both
# sides can be computed. We draw random matrices and neuron features, with uneven weights. One job
# maximises over functions, another minimises over coefficients, and neither sees the other's
# solution. Each returns a bracket whose ends are computed from explicit points.
#
# The paper's three worked cases are among the settings. Case 3, the approximation of
# $\mathcal{F}_p$ by random features, is the theorem for the transposed model.

# %% tags=["parameters"]
source = "../results"  # a results folder
changes = {}  # settings to recompute with, such as {"ps": [1.2, 3], "repetitions": 1}

# %%
from rfdual.report.outcome import load_outcome

outcome = load_outcome("theorem_12", source, changes)
outcome.figure()

# %% [markdown]
# ## Reading the figure
#
# In (a), both sides are divided by the bound that ignores the observations. A point at either end
# of the diagonal would make the identity empty. Panel (b) shows what (a) is too coarse for: the
# widest distance between any two of the four ends. Points above the dashed line are open brackets,
# which the checks below treat apart.
#
# Panel (c) asks whether finite models say anything about continuous ones. ReLU features on the
# circle are put on finer and finer grids, with three observed points that stay fixed. For $p = 2$
# the limit is computed apart, from the kernel; at $q = 2$ it is itself known to $10^{-5}$ only.

# %%
outcome.rows("circle", ["estimation", "approximation", "limit"])

# %% [markdown]
# Remark 13 conjectures that the identity fails at $p = 1$. In (d), the weights are $[-1, 1]$, the
# observed features are $1$ and $v$, and the target is $v^2$. Its uniform distance from the lines is
# $1/2$. Step densities on $N$ cells belong to $\mathcal{F}_1$ of the continuous problem, and come
# within $1/N$ of that value. They do so by piling up at $-1$, $0$ and $1$, so no density attains
# it: at $p = 1$ the maximiser is lost, but the identity is not.

# %%
outcome.rows("parabola", ["estimation", "approximation", "limit"])

# %% [markdown]
# ## The checks
#
# Equality is tested wherever the search over directions is exhaustive, whether or not the brackets
# close: at $q = \infty$, at $q = 1$ with few inputs, and at $p = q = r = 2$. Elsewhere closed
# brackets must be equal, and open ones must meet and span a factor of at most 1.5.
#
# A finite model cannot test the functional
# analysis that the theorem needs on infinite spaces, and the cell width in (c) is a criterion of
# first-order convergence, not a proved bound.

# %%
outcome.checks()
