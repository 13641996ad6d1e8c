# %% [markdown]
# # Lemmas 7 and 35: every RKHS is a random feature space
#
# **The statement** (arXiv:2305.05642v1). A kernel of finite trace $\kappa$ can be written as
# $k(x, y) = \int \varphi(x, v)\,\varphi(y, v)\,d\pi(v)$, with features $\varphi$ and a probability
# measure $\pi$ (Lemma 7). The space $\mathcal{F}_2$ that these features build is then the RKHS, and
# their *dual kernel* $\int \varphi(x, v)\,\varphi(x, v')\,d\rho(x)$ has the same eigenvalues as $k$
# (Lemma 35).
#
# The proof takes the eigenfunctions $e_j$ and eigenvalues $\lambda_j$ under the input measure
# $\rho$, and draws the feature $\sqrt{\kappa}\,e_j$ with the probability $\lambda_j/\kappa$.

# %% tags=["parameters"]
inputs = 60  # points of the unit interval, from 2 to 500
scale = 0.3  # length scale of the Laplace kernel, from 0.001 to 100
seed = 0
source = None  # a results folder
changes = {}  # settings to recompute with, such as {"kernels": ["matern"], "dims": [5]}

# %% [markdown]
# ## A small case
#
# The Laplace kernel is defined by a formula, and not by features. We build its features as the
# proof does: once under the uniform measure on an interval, and once under a measure that leaves
# out the right half of the interval.

# %%
import matplotlib.pyplot as plt
import numpy as np

import rfdual

assert 2 <= inputs <= 500, "inputs must be from 2 to 500"
assert 0.001 <= scale <= 100, "scale must be from 0.001 to 100"

x = np.linspace(0, 1, inputs)
gram = np.exp(-np.abs(x[:, None] - x) / scale)


def mercer_features(support):
    """The proof's model, under the uniform measure on the first ``support`` inputs."""
    eigenvalues, vectors = np.linalg.eigh(gram[:support, :support] / support)
    functions = gram[:, :support] @ vectors / (eigenvalues * np.sqrt(support))
    rho, trace = (np.arange(inputs) < support) / support, eigenvalues.sum()
    return rfdual.FiniteModel(np.sqrt(trace) * functions, rho, eigenvalues / trace)


models = {"all inputs": mercer_features(inputs), "left half": mercer_features(inputs // 2)}
full = models["all inputs"]
f = gram @ np.random.default_rng(seed).normal(size=inputs)
print(f"a random function has the RKHS norm {np.sqrt(f @ np.linalg.solve(gram, f)):.6f}")
print(f"and, among the features, the norm {rfdual.function_norm(full, f, 2).upper:.6f}")

# %% alt="Four features on the unit interval: waves that cross zero more and more often"
_, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
ax.plot(x, full.phi[:, ::-1][:, :4])
ax.set(xlabel="$x$", ylabel="feature", title="The four most probable features")
plt.show()

# %% alt="Features from the whole interval match the kernel; those from its left half miss the peak"
section = 3 * inputs // 4
_, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
ax.plot(x, gram[section], color="lightgrey", linewidth=5, label="true kernel")
for name, model in models.items():
    ax.plot(x, model.phi * model.pi @ model.phi[section], label=name)
ax.set(xlabel="$x$", ylabel=f"$k(x, {x[section]:.2f})$", title="The rebuilt kernel")
ax.legend()
plt.show()

# %% [markdown]
# When the measure covers all inputs, the features reproduce the kernel. When it covers only the
# left half, they miss a part of the kernel on the right. This is a gap in the proof, but the lemmas
# are true: added features that are zero on the left half supply the missing part.
#
# ## The study

# %%
outcome = rfdual.load_outcome("lemma_07", source, changes)
outcome.figure()

# %%
outcome.rows("completion", ["error", "completed_error", "spectrum_error"])

# %% [markdown]
# ## What this cannot show
#
# On a finite set, the lemmas are plain linear algebra. On the sphere the kernel is an infinite
# series, of which we sum only finitely many terms.

# %%
outcome.checks()
