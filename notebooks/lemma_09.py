# %% [markdown]
# # Lemma 9: the Barron norm is the least $F_p$ norm
#
# A random feature model fixes a distribution $\pi$ of weights, and pays the $L^p(\pi)$ norm of a
# density to represent a function. A two-layer network may use any signed measure $\mu$, and pays
# its total variation. Lemma 9 of arXiv:2305.05642v1 says that the second is the first with the best
# $\pi$, whatever $p$ is:
#
# $$\|f\|_{\mathcal{B}} = \inf_\pi \|f\|_{F_{p,\pi}}, \qquad 1 \le p \le \infty.$$
#
# So a network is a kernel method that picks its kernel. The lemma holds as printed.
#
# ## The experiment
#
# **The identity.** On finite models, a linear program gives the Barron norm of a random network and
# its least measure $\mu$. Separate programs give $F_p$ norms: under $\pi = |\mu|/\|\mu\|$, along a
# path from there to the uniform distribution, and under random $\pi$. For $p = 2$, a semidefinite
# program minimises over all $\pi$ without seeing $\mu$.
#
# **What the choice buys.** The target is one ReLU neuron on the sphere, of Barron norm at most 1. A
# two-layer network and a random feature model learn it from the same noisy data. The random
# features are favoured with the radius that minimises their true error. Both errors are exact $L^2$
# distances. By Lemma 33, any $m$ fixed functions leave some neuron at least $\Lambda(m)$ from their
# span, where $\Lambda(m)^2$ sums the kernel's eigenvalues after the $m$ largest.

# %% tags=["parameters"]
source = "../results"  # a results folder
changes = {}  # settings to recompute with, such as {"dims": [5, 20], "noise": 0.2}

# %%
from rfdual.report.outcome import load_outcome

outcome = load_outcome("lemma_09", source, changes)
outcome.figure()

# %% [markdown]
# ## Reading the figure
#
# In (a) all exponents meet at the Barron norm under the target's own distribution, and nothing in
# (a) or (b) lies below it. The $F_1$ norm never moves: on finitely many weights, each of them
# charged, every measure has a density. That is special to finite models, since a single neuron has
# no density on the sphere.
#
# In (c) the floor climbs towards the trivial bound as $d$ grows, and random features stay above it.
# The network is not bound by it. Panel (d) asks how many fixed functions would bring the floor down
# to the network's error.

# %%
outcome.rows("fits", ["network", "random_features", "floor", "neurons", "features_needed"])

# %% [markdown]
# ## The checks
#
# The infimum over all $\pi$ is solved only for $p = 2$; other exponents are tested on the
# distributions tried. The network's search for a neuron is heuristic. Its error is exact for the
# network that it found, but finding a single neuron says nothing about the cost of training on
# harder targets.

# %%
outcome.checks()
