# %% [markdown]
# # Corollary 21: the spectral floor of uniform learning
#
# **The statement** (arXiv:2305.05642v1). Take the unit ball of an RKHS, and let $\Lambda(n)$ be the
# root of the sum of the kernel's eigenvalues after the $n$ largest.
#
# 1. Whatever $n$ points are observed without noise, every estimator has a uniform error of at least
#    $\Lambda(n)$ on some function of the ball.
# 2. With random points and Gaussian noise of size $\varsigma$, the expected error is at least a
#    constant times $\min(1, \varsigma/\sqrt{\kappa})\,\Lambda(n)$, where $\kappa$ is the trace.
#
# **How we read it.** The paper prints $\Lambda(m)$, and leaves the constants open. We test
# $\Lambda(n)$ with the constant 1 in part 1, and with the two-point constant
# $\max_t 2t\,\Phi(-t)$ in part 2. The eigenvalues are those under the uniform measure, which gives
# the largest tail on the sphere.
#
# **The experiment.** In a Hilbert space the noiseless minimax error equals the largest value of the
# power function. We bracket it over the whole sphere. The lower end is the value at the worst point
# that a search finds, computed from the Gram matrix with no use of the floor; the upper end is
# proved. Random points leave holes, so we also choose points greedily, to come nearer to the floor.
#
# For part 2 we check the step from the population complexity to the floor. We also compute the risk
# of ridge regression on one fixed bump of norm 1, at its peak, which is a lower end of its
# worst-case uniform risk.

# %% tags=["parameters"]
source = "../results"  # a results folder
changes = {}  # settings to recompute with, such as {"activations": ["gelu"], "dims": [10]}

# %%
from rfdual.report.outcome import load_outcome

outcome = load_outcome("corollary_21", source, changes)
outcome.figure()

# %% [markdown]
# In (a) and (b) the true minimax error lies in the shaded band, and the corollary puts that band
# above the dashed floor. Panel (c) shows how much of the gap a better design removes. In (d) the
# corollary lies below the bound of Proposition 4, from which it is derived.

# %%
outcome.rows("greedy", ["attained", "upper", "floor"])

# %%
outcome.rows("noisy", ["risk", "two_point", "bound"])

# %% [markdown]
# **The slack in part 2.** The noises lie on both sides of $\sqrt{\kappa}$, so both branches of the
# minimum are tested. The bound keeps the noiseless rate, whereas noise slows the true one. So it
# comes closest in high dimension, at small $n$ and with noise near $\sqrt{\kappa}$, and falls far
# short in low dimension. The margins below give the least room; a slip in the constant that is
# smaller than that would pass.
#
# **What this cannot show.** The statement covers all designs, kernels and estimators, and we try a
# few of each. For a very smooth kernel in low dimension the error can fall below what the
# arithmetic resolves; the check is then undecided.

# %%
outcome.checks()
