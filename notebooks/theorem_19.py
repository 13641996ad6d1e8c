# %% [markdown]
# # Theorem 19: random features learn beyond the kernel regime
#
# Draw $m$ features bounded by $M$, and $n$ observations of a target in the unit ball of $F_p$ with
# Gaussian noise of size $\varsigma$. Fit $\frac1m \sum_j c_j \varphi(\cdot, v_j)$ by least squares
# under $\|c\|_p \le C m^{1/p}$. Theorem 19 of arXiv:2305.05642v1 bounds the squared $L^2$ error, up
# to logarithms and a constant, by
#
# $$\frac{M \varsigma}{\sqrt n} + \frac{M^2}{n} + M^2 m^{-2/p'} .$$
#
# The dimension does not appear, and for $p < 2$ the target need not lie in the RKHS.
#
# ## How we read it
#
# We take $1 < p \le 2$ and $C = 2^{1/p}$. A bound with an unknown constant cannot fail, so we test
# two things that can: a version with every constant spelt out, proved in `docs/methods/lp-fit.md`,
# and the three rates, on a family that attains them.
#
# ## The experiments
#
# **On the sphere**, the target's density is proportional to $(1 - v \cdot e)^{-\beta}$. For $p < 2$
# we choose $\beta$ so that it lies in $L^p$ but not in $L^2$, and check both that the target is in
# the ball and that its RKHS norm diverges. For $p = 2$ the target must lie in the RKHS. We vary $n$
# at the largest $m$, and $m$ at the largest $n$. Errors are exact quadratic forms, with no test
# sample. Ridge regression gets the same features and data, once in the ball that the theorem gives
# it and once with the penalty, from a grid, that makes its true error least.
#
# **The hard cases** use $N$ orthonormal features with values $\pm 1$, one case for each term: unit
# noise, no noise, and few features with a density on a few of the $N$. The other size is taken to
# its limit, $m = \infty$ or $n = \infty$. At each size, pilot draws pick the hardest of four values
# of $N$, from 1 up to $\sqrt n$, $2n$ and $4m$ respectively, and fresh draws measure its error.
# The sweep matters. At the largest $N$ the target is itself as small as the rate, which shows that
# the rate is attained, but predicting 0 would meet it too. At $N = 1$ the target has norm 1, so an
# estimator that does not learn has slope 0.
#
# **Lemmas 30 and 32** bound the model's largest correlation with noise. It is a dual norm, which we
# compute exactly for each draw.

# %% tags=["parameters"]
source = "../results"  # a results folder
changes = {}  # settings to recompute with, such as {"dims": [10], "exponents": [1.3]}

# %%
from rfdual.report.outcome import load_outcome

outcome = load_outcome("theorem_19", source, changes)
outcome.figure()

# %% [markdown]
# Panels (a) and (b) show learning curves, the explicit bound, and $M^2$, which bounds the error
# of predicting 0. Each $p$ has its own target, so compare shapes and not heights. In (c), a value
# below 1 favours the $\ell_p$ fit; the best ridge penalty uses the true target, which no estimator
# has. In (d) and (e) the lines have the theorem's slopes and pass through the last point. Panel (f)
# shows how much of each lemma's bound is used.
#
# ## The targets
#
# `growth` is the exponent with which the squared RKHS norm grows with the degree; a positive value
# means that the norm is infinite. `square_norm` is the error of predicting 0. In high dimension a
# density of norm 1 can give a very small target, and a fit may then meet the bound and still be
# worse than 0. One check therefore asks that the largest noiseless fits beat 0.

# %%
outcome.rows("targets", ["density_norm", "growth", "square_norm"])

# %% [markdown]
# ## Slopes
#
# The hard cases should match the rates. An interval too wide to tell the rates apart leaves the
# claim undecided.

# %%
outcome.rows("hard_slopes", ["slope"])

# %% [markdown]
# The slopes on the sphere, in $n$ and then in $m$, enter no check. One steeper than an upper
# rate is consistent with it and does not confirm it. A flatter one does not refute it while the
# curve is under the bound: the term of the other size may dominate.

# %%
outcome.rows("slopes_in_n", ["slope"])

# %%
outcome.rows("slopes_in_m", ["slope"])

# %% [markdown]
# ## Checks

# %%
outcome.checks()

# %% [markdown]
# ## What this cannot show
#
# The explicit bound covers every bounded feature and every target, and on the sphere it is far from
# tight, and above the error of predicting 0: passing it is no evidence of learning. That comes from
# the rates and from the comparison with 0. The rates are worst cases over four values of $N$ in one
# family, not over all features and targets. Eq. 57 and the two lemmas test steps of the proof. For
# $p < 2$ our explicit bound falls like $n^{-1/2}$ even without noise, so there the rate $1/n$ rests
# on the hard case alone. Logarithmic factors are too slow to measure, and the theorem does not say
# that the $\ell_p$ fit beats ridge regression on a given target.
