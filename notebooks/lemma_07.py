# %% [markdown]
# # Lemmas 7 and 35: every RKHS is a random feature space
#
# Let a kernel have eigenvalues $\lambda_j$ and orthonormal eigenfunctions $e_j$ in $L^2(\rho)$, and
# a finite trace $S$. Lemma 7 of arXiv:2305.05642v1 draws the index $j$ with probability
# $\pi(j) = \lambda_j/S$ and takes $\phi(x, j) = \sqrt{S}\,e_j(x)$ as the feature. Then
#
# $$k(x, x') = E_{j \sim \pi}\,\phi(x, j)\,\phi(x', j).$$
#
# Lemma 35 adds that the space $F_{2,\pi}$ of these features is the RKHS, and that their dual kernel
# has the eigenvalues $\lambda_j$ again. Through it, bounds for random features hold for any kernel.
#
# We read both with one more assumption: $\rho$ has full support. The eigenfunctions know nothing of
# inputs that $\rho$ does not reach.
#
# ## The experiment
#
# We take three kernels on random points with unequal weights: a Laplace kernel, a kernel of ReLU
# neurons, and a quadratic kernel of low rank. From each we build the features, and compare
#
# - the rebuilt kernel with the given one, entry by entry;
# - the least norm of a density that represents $\sum_i c_i k(x_i, \cdot)$ with $\sqrt{c^T K c}$;
# - the dual kernel's spectrum with the kernel's, which a different eigensolver computes.
#
# We then take the weight off some inputs. On the sphere, where the sum is infinite, we cut it at a
# degree and compare with the kernel.

# %% tags=["parameters"]
source = "../results"  # a results folder
changes = {}  # settings to recompute with, such as {"dims": [5], "sizes": [100]}

# %%
from rfdual.report.outcome import load_outcome

outcome = load_outcome("lemma_07", source, changes)
outcome.figure()

# %% [markdown]
# ## Reading the figure
#
# In (a) the markers should lie on the lines. In (b) the error falls to rounding at full support.
# The kernel of low rank comes back sooner, as a few inputs already determine it. The smallest
# counterexample is the identity on two points with all the weight on one:

# %%
outcome.rows("two_points", ["error"])

# %% [markdown]
# In (c) the error is largest on the diagonal, where it is the weight of the features left out.
#
# ## The checks
#
# The counterexample concerns the construction, not the existence of features: another measure
# supplies them. On finitely many inputs the lemmas are linear algebra, so the convergence of the
# series is tested on the sphere alone. There the kernel has an independent closed form only for
# the powers of ReLU.

# %%
outcome.checks()
