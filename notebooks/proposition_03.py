# %% [markdown]
# # Proposition 3: the I-complexity is the noiseless minimax error
#
# Fix $n$ points, a unit ball of functions and a norm for the error. The I-complexity $I(\epsilon)$
# of arXiv:2305.05642v1 is the largest norm of a function in the ball whose root mean square on the
# points is at most $\epsilon$: the most that can hide between the observations. The paper draws two
# conclusions from it.
#
# - **Proposition 3.** From exact values, the best estimator's worst error lies between $I(0)$ and
#   $2I(0)$.
# - **Eq. 9.** An estimate in the ball with misfit $\epsilon$ errs by at most $2I(\epsilon/2)$.
#
# We test both, and ask whether each factor 2 is needed.
#
# ## The experiment
#
# *Hilbert balls.* On the sphere we take the worst point that a search finds, and random probes. The
# I-complexity there comes from the power function. Apart from it, we run the minimum-norm
# interpolant on an orthonormal basis of all that the ball shows on points and probes. Its errors
# form a matrix whose longest row is its worst target, and we fit that target once more.
#
# *Banach balls.* For a polytope, one observation and an $L^1$ error, $I$ is a maximum over
# vertices. No estimator beats the Chebyshev radius of the functions that agree with the data, and
# the best linear estimator gives an upper end. Both are linear programs.
#
# *Inexact fits.* A cone program looks for the worst pair of target and estimate at a given misfit,
# without the formula for $I$.

# %% tags=["parameters"]
source = "../results"  # a results folder
changes = {}  # settings to recompute with, such as {"activations": ["step"], "dims": [5]}

# %%
from rfdual.report.outcome import load_outcome

outcome = load_outcome("proposition_03", source, changes)
outcome.figure()

# %% [markdown]
# ## Reading the figure
#
# In (a) the markers should lie on the dashed lines: in a Hilbert space the ratio is exactly 1. A
# random direction of the same span errs far less, so typical targets could not test the statement.

# %%
outcome.rows("hilbert", ["worst_target", "upper", "random_target"])

# %% [markdown]
# In (b) the ball is the hull of $\pm(1, e_j - 1/N)$, and the first coordinate is observed. Seeing 1
# leaves a whole simplex, whose radius is almost its diameter; seeing 0 leaves its halved
# differences. The ratio $2(1 - 1/N)$ shows that no factor below 2 will do. Panel (c) disturbs the
# simplex at random, and the ratio falls towards 1.

# %%
outcome.rows("simplex", ["lower", "upper", "exact"])

# %% [markdown]
# In (d) the worst pair is some $h$ and $-h$, and it attains eq. 9. An actual estimator stays below.
#
# ## The checks
#
# The equality in (a) is for the largest error over the probes. On the whole sphere we can say only
# that the same error stays below the proved upper end. The polytopes have a single observation, and
# a few balls cannot stand for all Banach spaces.
#
# Both checks on Hilbert balls have a relative tolerance only, and the measured error enters with
# its rounding. For a smooth kernel in low dimension $I$ soon falls below what doubles resolve, and
# they are then undecided.

# %%
outcome.checks()
