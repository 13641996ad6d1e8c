# %% [markdown]
# # Theorem 18: random features approximate a whole $F_p$ ball
#
# Draw $m$ weights once. Theorem 18 of arXiv:2305.05642v1 says that, with probability $1 - \delta$,
# *every* function in the unit ball of $F_p$ is then within about $m^{-1/p'}$ of a model
# $\frac1m \sum_j c_j \phi(\cdot, v_j)$ with bounded coefficients, in any $L^q$ norm from $q = 2$ to
# $\infty$. We read it for $1 < p \le 2$, and with $M_q^{p'}\log(1/\delta)$ as its confidence term,
# where $M_q$ bounds the features' $L^q$ norms.
#
# The theorem's constant is unknown, so no measurement could contradict it. We test an explicit
# form, proved in `docs/methods/random-features.md` for $q = 2$ and free coefficients, and at
# $p = 2$ also under $\|c\|_2 \le \sqrt{2m}$:
#
# $$\text{worst error} \le M \left(\frac{10 \log(m/\delta)}{m}\right)^{1/p'}.$$
#
# ## The experiment
#
# Every number is a worst case over the ball. No target is chosen.
#
# - **Disjoint atoms.** With $N$ equally likely features of disjoint support, the worst error has a
#   closed form in every norm. For each $m$ we try many $N$, and keep the one at which the
#   $1 - \delta$ quantile of the error is largest (for $p > 2$, the median).
# - **The whole sphere.** By duality the $L^2$ error is an I-complexity of the RKHS ball at the
#   weights. At $p = 2$ that is exact. Below, one hard target gives a lower end and Hölder's
#   inequality an upper end.
# - **A discretised sphere** serves $q > 2$, through the approximation side of Theorem 14.

# %% tags=["parameters"]
source = "../results"  # a results folder
changes = {}  # settings to recompute with, such as {"dims": [5], "widths": [100, 400]}

# %%
from rfdual.report.outcome import load_outcome

outcome = load_outcome("theorem_18", source, changes)
outcome.figure()

# %% [markdown]
# ## The rate is attained, and stops at $p = 2$
#
# In (a) the measured curves run parallel to the bound. Open and filled marks coincide: the worst
# draws miss an atom, which no coefficient can repair. In (b) the ball shrinks as $p$ grows, but the
# slope does not follow $-1/p'$. The slopes below are against $m/\log m$ for $p \le 2$, and against
# $m$ beyond.

# %%
outcome.rows("atom_slopes", ["slope", "rate"])

# %% [markdown]
# At widths that can be simulated, the printed $\log^3 m$ could hide that failure. Panel (c)
# therefore evaluates two exact examples at much larger $m$, and divides their error by the printed
# right side. One has $p > 2$. The other has features of norm $M = m$ and a very small $\delta$, and
# shows why the confidence term needs the power $p'$.
#
# ## Neurons are easier than the worst features
#
# In (d) to (f) the brackets lie under the bound and fall faster, since a kernel's spectrum at a
# fixed $d$ decays. Steeper slopes are consistent with the theorem and do not confirm its rate; only
# the atoms do that. These are the slopes of the lower ends.

# %%
outcome.rows("sphere_slopes", ["slope"])

# %% [markdown]
# ## The checks
#
# The trivial bound is the worst error with no features at all: exact at $p = 2$, and an upper end
# otherwise. On the sphere the explicit bound lies above it until $10 \log(m/\delta)/m$ falls below
# the top eigenvalue's share of the kernel's trace, which for ReLU takes a few hundred features.
# Narrower models meet the bound whatever they do, so the two checks on the sphere leave them out,
# and are undecided if no width remains.
#
# In (f) the explicit bound, which for $q > 2$ is proved on atoms only, lies above or next to the
# trivial one at the default widths, and enters no check. We ask instead that the error fall from
# the trivial bound by the theorem's rate, with constant 1. That is a criterion, not a theorem. The
# panel also describes a finite model, whose error reaches 0 once the features span its inputs.

# %%
outcome.checks()
