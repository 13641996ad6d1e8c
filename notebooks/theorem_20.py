# %% [markdown]
# # Theorem 20: spectral lower bounds on uniform estimation
#
# Each measure $\gamma$ on the inputs gives a dual kernel
# $\tilde k_\gamma(v, v') = E_{x \sim \gamma}\,\phi(x, v)\,\phi(x, v')$ on the weights. Sum its
# eigenvalues after the $n$ largest, take the root, and let $\tilde\Lambda(n)$ be the supremum over
# $\gamma$. Theorem 20 of arXiv:2305.05642v1 bounds the uniform minimax error of the $F_2$ ball from
# below by it. With the constants that we can prove, that error is at least
#
# 1. $\tilde\Lambda(n)$, from exact values at any $n$ inputs;
# 2. $c \min(1, \varsigma/\sqrt{s})\,\tilde\Lambda(n)$, from $n$ random inputs with noise
#    $\varsigma$. Here $s$ is the kernel's trace and $c = \max_t 2t\Phi(-t)$.
#
# The proof uses two lemmas. By Lemma 33, no $n$ functions approximate every neuron better than the
# like supremum over $\pi$. By Lemma 34, the top $n$ eigenfunctions approximate the $F_2$ ball to
# $\sqrt{\mu_n}$.
#
# ## The experiment
#
# On the sphere the uniform $\gamma$ is best by symmetry, and the supremum goes untested. We
# therefore use finite models of ReLU neurons with unequal weights and inputs of unequal amplitude.
# There $\tilde\Lambda(n)$ is a semidefinite program, and we recompute both of its ends.
#
# For part 1 we try *every* set of $n$ inputs, since the best design is the hardest case for a lower
# bound. For part 2 we bracket the minimax risk itself: from below by the Bayes risk of a prior on
# two functions, and from above by ridge regression.

# %% tags=["parameters"]
source = "../results"  # a results folder
changes = {}  # settings to recompute with, such as {"dims": [5], "sizes": [2, 7]}

# %%
from rfdual.report.outcome import load_outcome

outcome = load_outcome("theorem_20", source, changes)
outcome.figure()

# %% [markdown]
# ## Reading the figure
#
# In (a) the best design must stay above the dashed line. The gap down to the dash-dotted lines is
# what the supremum over $\gamma$ gains.

# %%
outcome.rows("exact", ["best_lower", "floor_upper", "floor_uniform"])

# %% [markdown]
# In (b) the whole shaded bracket must stay above the dashed line. The panel shows the smallest $n$;
# the bound loosens as $n$ grows, because a finite model's tail runs out while the noise remains.
#
# In (c) the eigenfunctions under the hardest $\pi$ can touch the bound, so Lemma 33 has no constant
# to spare. In (d) the error is exactly $\sqrt{\mu_{n+1}}$, one index better than Lemma 34 states.
#
# ## The checks
#
# The models are small, so that designs can be enumerated; Corollary 21 carries the bound to the
# sphere. Lemma 33 speaks of all bases, and we try three strong ones. The ends of the noisy risk are
# means over random designs, and the check allows for their sampling error.

# %%
outcome.checks()
