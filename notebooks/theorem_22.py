# %% [markdown]
# # Theorem 22: the uniform error of kernel least squares
#
# **The statement** (arXiv:2305.05642v1). Fit noisy values of a function in the unit ball of a
# dot-product kernel by least squares over that ball. With high probability the error at every point
# of the sphere is at most a constant times $\Lambda(m) + \sqrt{m}\,n^{-1/4}$, for the best $m$.
# Here $\Lambda(m)$ is the root of the sum of the eigenvalues after the $m$ largest.
#
# **How we read it.** A bound with an unknown constant cannot fail, so we prove one with every
# constant in place. With $\kappa$ the trace and $\varsigma$ the noise, it has three links:
#
# 1. With probability $1-\delta$ the squared error on the sample is at most
#    $\epsilon^2 = 2\varsigma\sqrt{\kappa/n}\,(1 + \sqrt{2\log(1/\delta)})$.
# 2. With probability $1-\delta$, every $f$ has $\|f\|_2^2 \le 2\|f\|_n^2 + \lambda\|f\|_H^2$, with
#    $\lambda = 10\kappa\log(n/\delta)/n$.
# 3. Every $f$ has $\|f\|_\infty \le \Lambda(m)\|f\|_H + \sqrt{m}\,\|f\|_2$.
#
# Together they give $2\Lambda(m) + \sqrt{m(2\epsilon^2 + 4\lambda)}$, with no need for the paper's
# factor $q_L(d)$.
#
# **The experiment.** At sizes that can be simulated this bound is often above the trivial one,
# so each link is also tested apart.
# Links 2 and 3 speak of all functions, and are tested on the worst one.
# The fits use a hard target: the function of norm 1 that the design hides best at a random
# point. Their uniform error is a bracket, and eq. 9 gives a second bound from the design and the
# measured error on the sample. Ridge regression with penalty $\varsigma^2/n$ runs on the same data.
#
# **Only cases that could fail are counted.** Link 1 counts where its bound is below
# $\sqrt{\kappa}$, and link 2 where $\lambda$ is below the top eigenvalue. Some function of the ball
# errs by $\sqrt{\kappa}$ plus the target's peak, and the whole bound counts where it is below that.
# This takes a spectrum with most of its trace in a few eigenvalues, such as the sigmoid's; for ReLU
# the links carry the evidence. A check with no such case is undecided, and so is the claim.
#
# Eq. 35 is a rate of the bound, which we follow on the exact ReLU spectrum. Lemma 36 is tested by
# fitting one neuron with harmonics on a grid.

# %% tags=["parameters"]
source = "../results"  # a results folder
changes = {}  # settings to recompute with, such as {"noise": 0.01, "dims": [30]}

# %%
from rfdual.report.outcome import load_outcome

outcome = load_outcome("theorem_22", source, changes)
outcome.figure()

# %% [markdown]
# In (a) the markers are errors found by search, and the shading reaches the proved upper end.
# A dashed bound in (a) or (c) says something only below the dotted line of its kernel.
# Panels (b) to (d) show where the explicit bound loses. Panel (e) shows how large $n$ must be
# before it says anything. In (f) the error is the lemma's sum only if degree 0 takes part.

# %%
outcome.rows(
    "fits", ["error_lower", "ridge_error", "computed_bound", "explicit_bound", "ball_error"]
)

# %%
outcome.rows("slopes", ["slope", "exponent"])

# %% [markdown]
# **What this cannot show.** A few repetitions cannot confirm a failure probability; they can only
# expose a bound that fails often. The slope in (e) is that of the bound, not of the estimator,
# which may converge faster. With a smooth kernel, a low dimension and little noise, the fit's
# coefficients are huge and cancel. The allowance for their rounding then lifts the upper end of the
# error above the bound of eq. 9, and that check is undecided.

# %%
outcome.checks()
