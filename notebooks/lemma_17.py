# %% [markdown]
# # Lemma 17: Rademacher complexities of the conjugate balls
#
# Theorem 18 of arXiv:2305.05642v1 rests on one assumption: at any weights $v_1, \dots, v_n$, a
# ball of functions *of the weight* has Rademacher complexity at most $R_q/\sqrt{n}$. Lemma 17 gives
# $R_q$ in two cases. We read it as follows.
#
# 1. For $2 \le q < \infty$, if every feature has $L^q$ norm at most $M_q$, then
#    $R_q \le G_q M_q$. Here $G_q \le \sqrt{q}$ is the $L^q$ norm of a standard normal variable.
# 2. For $q = \infty$, if the features are $\sigma(x \cdot v)$ with $\sigma$ $L$-Lipschitz,
#    $\sigma(0) = 0$, and $x$ and $v$ of length at most $R$, then $R_\infty \le 2LR^2$.
#
# The printed lemma has the features' $L^2$ norm in part 1, and our copy shows no factor 2 in part
# 2.
#
# ## The experiment
#
# For given signs $s_i$, the supremum over the ball is a norm of
# $x \mapsto \frac1n \sum_i s_i \phi(x, v_i)$. In part 1 that is an $L^q$ norm over finitely many
# inputs, which is exact. In part 2 it is a supremum over the unit ball of inputs: ascent gives a
# lower end, and for $d \le 3$ a grid and the Lipschitz constant give an upper end. We average over
# all signs when $n$ is small. Otherwise we draw them, and the checks allow for the sampling error.

# %% tags=["parameters"]
source = "../results"  # a results folder
changes = {}  # settings to recompute with, such as {"exponents": [2, 12], "dims": [2, 100]}

# %%
from rfdual.report.outcome import load_outcome

outcome = load_outcome("lemma_17", source, changes)
outcome.figure()

# %% [markdown]
# ## Reading the figure
#
# Everything is multiplied by $\sqrt{n}$, so a level curve means the rate $1/\sqrt{n}$. In (a),
# features of random signs come close to $G_q$, as the central limit theorem predicts. In (c),
# random weights stay well below the bound in every dimension. Neither shows what the printed form
# lacks, so (b) and (d) use designed examples.
#
# In (b), one feature of unit $L^2$ norm lives on one of $N$ inputs. Its complexity is its $L^q$
# norm $N^{1/2 - 1/q}$, which passes every constant.

# %%
outcome.rows("spike", ["scaled", "printed", "bound"])

# %% [markdown]
# In (d), $\sigma(t) = |t|$ and three unit weights fan out in the plane. All sign patterns are
# summed, and even the lower end passes 1 over a range of angles.

# %%
outcome.rows("fan", ["lower", "upper"])

# %% [markdown]
# ## The checks
#
# The lemma speaks of all weights, and we try finitely many. For $d > 3$, part 2 is tested on a
# lower end alone, which could refute it but cannot confirm it. The best constant in part 2 lies
# between the peak of (d) and 2; the experiment does not find it.

# %%
outcome.checks()
