# %% [markdown]
# # Corollary 26: with weights of norm 1, smooth activations escape the curse of dimension
#
# **The statement** (arXiv:2305.05642v1). Let the weights be uniform on the unit sphere, and let the
# $k$-th derivative of the activation $\sigma$ be at most a constant times $k!$. Then least squares
# on the kernel's unit ball, from $n$ noisy values at uniform points in dimension $d$, has a uniform
# error of at most a constant times $d^{1/4} n^{-1/8}$.
#
# The reason is eq. 37: the sum $\mathrm{tail}(m)$ of the eigenvalues after the $m$ largest is at
# most a constant over $m$, in every dimension.

# %% tags=["parameters"]
activation = "tanh"  # any named activation, such as "gelu" or "relu"
dim = 300  # from 2 to 1000
accuracy = 0.01  # the uniform error divided by that of predicting 0, from 1e-4 to 1
seed = 0
source = None  # a results folder
changes = {}  # settings to recompute with, such as {"activations": ["tanh"]}

# %% [markdown]
# ## A small case: weights of norm 1 and of norm √d
#
# Two random unit vectors are nearly orthogonal. So with weights of norm 1, a neuron's input stays
# close to 0, where a smooth activation is nearly linear. Weights of norm $\sqrt{d}$ give the input
# variance 1, as is usual in networks.

# %% alt="A neuron at random inputs: nearly a straight line for small weights, curved for large"
from decimal import Decimal

import matplotlib.pyplot as plt
import numpy as np

import rfdual

assert 2 <= dim <= 1000, "dim must be from 2 to 1000"
assert 1e-4 <= accuracy <= 1, "accuracy must be from 1e-4 to 1"

cosines = np.sort(rfdual.sample_sphere(500, dim, np.random.default_rng(seed))[:, 0])
spectra = {}
figure, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
for label, weight_norm in (("norm 1", 1.0), ("norm √d", np.sqrt(dim))):
    neuron = rfdual.scaled_activation(activation, weight_norm)
    spectra[label] = rfdual.Spectrum(neuron, dim)
    root = np.sqrt(spectra[label].trace)
    ax.plot(cosines, neuron(cosines) / root, ".", markersize=2, label=label)
ax.set(xlabel="cosine between input and weight", ylabel="neuron / its $L^2$ norm")
ax.legend(markerscale=4)
plt.show()

# %% [markdown]
# The next plot shows the floor $\Lambda(n) = \sqrt{\mathrm{tail}(n)}$ in both cases. No method can
# guarantee a smaller uniform error from $n$ samples. The dotted line is the `accuracy` asked for.

# %% alt="The least possible error against samples: it falls much sooner for small weights"
ranks = [10**power for power in range(31)]
figure, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
for label, spectrum in spectra.items():
    root = np.sqrt(spectrum.trace)
    ax.loglog(np.array(ranks, float), [spectrum.floor(n) / root for n in ranks], label=label)
    needed = Decimal(rfdual.necessary_samples(spectrum, accuracy * root))  # may overflow a float
    print(f"weights of {label}: any method needs {needed:.2g} samples")
ax.axhline(accuracy, color="grey", linestyle=":")
ax.set(xlabel="samples $n$", ylabel=r"floor / $\sqrt{\kappa}$", ylim=(accuracy / 100, 2))
ax.legend()
plt.show()

# %% [markdown]
# Learning a linear function takes about $d$ samples. Each further polynomial degree that must be
# learnt multiplies the number of samples by nearly $d$.
#
# ## The study

# %%
from rfdual.report.outcome import load_outcome

outcome = load_outcome("corollary_26", source, changes)
outcome.figure()

# %% [markdown]
# The measured exponent of $n$ in the worst dimension, which the corollary puts at $-1/8$ or below:

# %%
outcome.rows("rates", ["slope", "slope_low", "slope_high"])

# %% [markdown]
# The base-10 logarithms of the necessary and the sufficient number of samples at $d = 1000$:

# %%
outcome.rows("samples", ["log10_necessary", "log10_sufficient"], dim=1000)

# %% [markdown]
# **What this cannot show.** The rate in the worst dimension comes from the sequence model, and
# actual samples are drawn on the circle only. The numbers of samples are for the worst function in
# the unit ball, and a given target may need far fewer.

# %%
outcome.checks()
