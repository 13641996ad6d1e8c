# %% [markdown]
# # Proposition 4: the I-complexity bounds the minimax risk under noise
#
# Draw $n$ inputs from $\rho$ and observe a function of the unit ball there, with Gaussian noise of
# standard deviation $\varsigma$. A function whose $L^2(\rho)$ norm is below $\varsigma/\sqrt{n}$
# cannot be told reliably from its negative. Proposition 4 of arXiv:2305.05642v1 concludes that the
# worst-case expected error of every estimator is at least
#
# $$c \, I_\rho(\varsigma/\sqrt{n}).$$
#
# Our copy shows no constant, and the paper's proof gives $c = 1/6$. The exact distance between two
# Gaussians gives $c = \max_t 2t\Phi(-t)$, about twice that, and this is the constant that we test.
#
# ## The experiment
#
# *An exact case.* For the constant functions $|\theta| \le 1$, only the mean of the observations
# matters, and $I = \min(1, \varsigma/\sqrt{n})$. A linear program proposes a prior and an
# estimator. The prior's Bayes risk and the estimator's worst risk then bracket the minimax risk.
#
# *A kernel estimator.* On the sphere we take ridge regression with penalty $\varsigma^2/n$, and its
# error at one point. That error has the same I-complexity as the uniform one and is no larger, so
# it is the harder test. The mean over the noise has a closed form; only the designs are sampled.
# A hard target, fixed before the design, gives a lower end of the worst-case risk. The worst target
# for each design gives an upper end.

# %% tags=["parameters"]
source = "../results"  # a results folder
changes = {}  # settings to recompute with, such as {"dims": [5], "noises": [0.03, 1]}

# %%
from rfdual.report.outcome import load_outcome

outcome = load_outcome("proposition_04", source, changes)
outcome.figure()

# %% [markdown]
# ## Reading the figure
#
# In (a) the minimax risk runs between $c\,I$ and $I$. Panel (b) divides by $I$. The dip of the
# black curve, where $\varsigma = \sqrt{n}$, is a ceiling for any valid constant, and the dashed
# line is the one that we can prove.

# %%
outcome.rows("constants", ["risk_lower", "risk_upper", "upper", "bound"])

# %% [markdown]
# In (c) and (d), each solid curve must stay above the dashed curve of its colour. Where they run
# in parallel, the I-complexity follows this estimator's rate. At low noise and few points they
# part: the bound tends to 0 with the noise, while the gaps between the points remain.
#
# ## The checks
#
# Only the constant functions test the minimax risk itself. One estimator's risk could refute a
# lower bound but cannot confirm it; what it adds is how little room the bound leaves.

# %%
outcome.checks()
