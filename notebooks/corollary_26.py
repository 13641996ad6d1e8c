# %% [markdown]
# # Corollary 26: smooth activations escape the curse of dimension
#
# Let $B_k$ be the largest size of the $k$-th derivative of $\sigma$, and $\mathrm{tail}(m)$ the sum
# of the kernel's eigenvalues after the $m$ largest. We read the last result of arXiv:2305.05642v1
# as a chain of three statements, and give each an explicit constant.
#
# - **Assumption 25.** $B_k \le A\,k!$ for $k \ge 1$. Sigmoid, softplus, arctan, GELU and SiLU have
#   it.
# - **Eq. 37.** Then $\mathrm{tail}(m) \le 3A^2/m$, in every dimension.
# - **Eq. 38.** Then least squares on the unit ball of the RKHS has a uniform error of order
#   $n^{-1/8}$. Our form does without the paper's factor $d^{1/4}$.
#
# The printed assumption is $B_k \le \Gamma(k - 1)$, and the printed eq. 37 has the root of the
# tail.
#
# ## The experiment
#
# Each $B_k$ is bracketed between a value on a grid and a proved bound. At a fixed $d$ the tail
# beats every power of $m$, so one dimension says nothing about $1/m$. We find the exact maximum of
# $m\,\mathrm{tail}(m)$ over $m$, and follow it up to $d = 1000$.
#
# For eq. 38 we take the worst case, not a chosen target. The estimator's error has RKHS norm at
# most 2 and, with high probability, a known $L^2$ norm. The largest uniform norm that these two
# allow is a population complexity, which needs no samples and so reaches any $n$. Beside it, we
# bracket the noiseless minimax error of sampled points over the whole sphere, at one $n$ and
# growing $d$.

# %% tags=["parameters"]
source = "../results"  # a results folder
changes = {}  # settings to recompute with, such as {"activations": ["softplus"], "noise": 1.0}

# %%
from rfdual.report.outcome import load_outcome

outcome = load_outcome("corollary_26", source, changes)
outcome.figure()

# %% [markdown]
# ## Reading the figure
#
# In (a), arctan crosses the printed bound and leaves it behind. In (b), each dimension has a hump
# halfway through each level of the spectrum. The hump of the linear level keeps its height as $d$
# grows, so $1/m$ is the envelope over $d$, and (c) shows that height settling. With the root, the
# product in (d) grows without bound.

# %%
outcome.rows("laws", ["law", "limit"])

# %% [markdown]
# Panel (e) shows the worst-case error at a fixed $n$ relative to $\sqrt{\kappa}$, the error of
# predicting 0. On the unit sphere $x \cdot v$ is of order $1/\sqrt{d}$, so a smooth activation is
# nearly affine in high dimension, and $n < d$ points leave its linear level unlearnt. That level is
# almost all of GELU's kernel, so its error then equals the trivial one, and is small in absolute
# terms only because $\kappa$ is. The sigmoid's stays low because the constant carries most of its
# $\kappa$. The corollary bounds the absolute error, and so promises less than it may seem to.
#
# In (f), the explicit bound beats the trivial one only at large $n$. The computed guarantee follows
# its slope while the worst dimension is below 1000, and then falls faster.

# %%
outcome.rows("designs", ["lower", "upper", "bound", "trivial"])

# %% [markdown]
# ## Samples needed
#
# The headline picture removes the effect of scale by asking for an error relative to
# $\sqrt{\kappa}$, that of predicting 0. For ReLU it shows the least $n$ with $\Lambda(n)$ below
# that error, which no method can undercut. For the smooth activations it shows an $n$ that is
# proved to suffice. Those curves can dip: as $d$ grows, a whole level's share of $\kappa$ drops
# below the error allowed, and that level need no longer be learnt. Sigmoid and softplus are
# flattered, because the constant function carries most of their $\kappa$. The table holds
# $\log_{10} n$.

# %%
outcome.rows("samples", ["log10_necessary", "log10_sufficient"])

# %% [markdown]
# ## The checks
#
# The checks of (e) and (f) count only cases whose bound is below the trivial one, since the others
# cannot fail. With no such case, a check is undecided.
#
# Eq. 38 is tested on a computed guarantee, which rests on the probabilistic links of Theorem 22;
# that claim tests them on fitted estimators. Nothing here shows that an estimator is as slow as
# $n^{-1/8}$. Finitely many orders and dimensions are tried, and the methods page proves the rest.

# %%
outcome.checks()
