# %% [markdown]
# # Theorem 14: noise in estimation is a penalty in approximation
#
# Theorem 14 of arXiv:2305.05642v1 extends Theorem 12 to functions that are only small on the
# observations. For a probability measure $\nu$, $1 < r \le \infty$ and $\epsilon \ge 0$,
#
# $$\sup_{\|f\|_{\mathcal{F}_{p,\pi}} \le 1,\ \|f\|_{r,\nu} \le \epsilon} \|f\|_{q,\rho}
# = \sup_{\|g\|_{\tilde{\mathcal{F}}_{q',\rho}} \le 1} \inf_c
# \Big\|g - \int c(x) \phi(x, \cdot)\, d\nu(x)\Big\|_{p',\pi} + \epsilon \|c\|_{r',\nu}.$$
#
# This is part 1. Part 2 is for the Barron ball, and part 3 for the uniform norm. The right side is
# a sum of two norms, not of their squares, so it is not ridge regression.
#
# ## The experiment
#
# We draw finite models, from random matrices and from neurons, and sweep $\epsilon$ for several
# $r$. The measure $\nu$ is the empirical measure of a few inputs, or $\rho$ itself. The two sides
# come from separate jobs, each with its own convex programs, and each returns a bracket.

# %% tags=["parameters"]
source = "../results"  # a results folder
changes = {}  # settings to recompute with, such as {"rs": [3], "epsilons": [0, 0.1, 0.3]}

# %%
from rfdual.report.outcome import load_outcome

outcome = load_outcome("theorem_14", source, changes)
outcome.figure()

# %% [markdown]
# ## Reading the figure
#
# Lines are the estimation side, and open markers the approximation side. With $\nu = \rho$ every
# input is observed, so the curves start at zero. With an empirical $\nu$ they start at the value of
# Theorem 12. A larger $r$ makes the constraint stricter. Once a curve is level the constraint is
# idle, and the identity says nothing about $\epsilon$; the rising parts are the test. Panel (d)
# shows the widest distance between any two of the four ends, for every setting.
#
# ## The displayed empirical form
#
# For $\nu$ uniform on $x_1, \dots, x_n$, the right side is the worst case of
#
# $$\inf_c \Big\|g - \frac{1}{n} \sum_i c_i \phi(x_i, \cdot)\Big\|_{p',\pi}
# + \epsilon \Big(\frac{1}{n} \sum_i |c_i|^{r'}\Big)^{1/r'}.$$
#
# The display after the theorem has no $1/n$ before the sum, and $p$ in place of $r'$. Two examples
# with one atom and two inputs separate these. In (e), $p = r' = 2$, so only the factor matters.
# In (f), the factor is restored and the exponent alone differs. The theorem itself is not affected.

# %%
outcome.rows("examples", ["estimation", "approximation"])

# %% [markdown]
# ## The checks
#
# Equality is tested wherever the search over directions is exhaustive, whether or not the brackets
# close: at $q = \infty$, at $q = 1$ with few inputs, and at $p = q = r = 2$. Elsewhere closed
# brackets must be equal, and open ones must meet and span a factor of at most 1.5.
#
# The two checks of
# the display are counterexamples, and are expected to be violated. Finite models cannot test the
# integrability assumptions of the theorem, which they always meet.

# %%
outcome.checks()
