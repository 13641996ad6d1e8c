# %% [markdown]
# # Corollary 24: ReLU kernels suffer the curse of dimension
#
# Take the kernel of $\sigma(t) = \max(0, t)^\alpha$ on the unit sphere of $\mathbb{R}^d$, and write
# $\mathrm{tail}(m)$ for the sum of its eigenvalues after the $m$ largest. We read eq. 36 and
# Corollary 24 of arXiv:2305.05642v1 as follows, with $s = (2\alpha + 1)/(d - 1)$.
#
# - **Eq. 36.** $\mathrm{tail}(m) \ge C m^{-s}$, where $C$ shrinks only like a power of $1/d$.
# - **Part 1.** From any $n$ points, every estimator has a uniform error of at least
#   $\sqrt{C}\, n^{-s/2}$ on some function of the unit ball of the RKHS.
# - **Part 2.** From random points with Gaussian noise of size $\varsigma$, its expected error is at
#   least $c \min(1, \varsigma) \sqrt{C}\, n^{-s/2}$. Here $c$ is the constant of the two-point
#   method.
#
# The printed eq. 36 has the root of the tail on its left, and part 2 has $2d + 1$ for
# $2\alpha + 1$.
#
# ## The experiment
#
# No simulation can show the exponent $s$ for $d \ge 10$, since the law sets in only at astronomical
# $m$. The exact spectrum can. Along each level the least value of $m^s\,\mathrm{tail}(m)$ lies at
# an end, so we find the worst $m$ among all those up to degree 4096, and compare a far value with
# the limit in closed form. The smaller of that minimum and the limit is the constant $C$ in both
# parts.
#
# Part 1 is tested on the minimax error of sampled points, bracketed over the whole sphere. The
# lower end is the error at one point found by search; it does not use the spectrum's floor. Part 2
# is tested on the two-point bound, which covers every estimator, and on ridge regression.

# %% tags=["parameters"]
source = "../results"  # a results folder
changes = {}  # settings to recompute with, such as {"activations": ["relu2"], "sizes": [50, 100]}

# %%
from rfdual.report.outcome import load_outcome

outcome = load_outcome("corollary_24", source, changes)
outcome.figure()

# %% [markdown]
# ## Reading the figure
#
# In (a), each tail settles on its power law, later and flatter as $d$ grows. In (b), the best
# constant follows a straight line on logarithmic axes, so it is polynomial in $1/d$. The dashed
# lines are a fifth of a proved lower bound on the limit. The fifth is an observation: for the cube
# of ReLU at $d = 2$ and 3, the first tail lies below the limit's law.

# %%
outcome.rows("constants", ["best", "limit", "bound"])

# %% [markdown]
# Panels (c) and (d) divide by $\sqrt{\kappa}$, the error of predicting 0; else errors would seem to
# fall with $d$. In low dimension the corollary's bound meets the floor $\Lambda(n)$, and the
# minimax error follows them. In high dimension every affordable $n$ comes before the law
# sets in, and the true error is larger and falls faster than the bound.

# %%
outcome.rows("noiseless", ["attained", "upper", "bound"])

# %% [markdown]
# ## The checks
#
# The corollary speaks of all points and all estimators. Part 1 is exact over estimators but tries
# finitely many designs. Part 2 holds with much room: its bound keeps the noiseless rate and pays a
# factor $\varsigma$, whereas noise slows the true rate. These checks would catch a gross error in
# part 2, and no small one. The sharp tests are those of eq. 36.

# %%
outcome.checks()
