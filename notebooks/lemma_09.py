# %% [markdown]
# # Lemma 9: the Barron norm is the least norm over weight distributions
#
# Write a function as a weighted sum of neurons $\varphi(\cdot, v)$. Its *Barron norm* is the least
# possible sum of the absolute values of the coefficients. Now fix a distribution $\pi$ of the
# weights $v$, and write the function as an average $\int a(v)\,\varphi(\cdot, v)\,d\pi(v)$. Its
# $\mathcal{F}_{p,\pi}$ *norm* is the least possible $L^p(\pi)$ norm of $a$. Lemma 9 of
# arXiv:2305.05642v1 says that, for every $1 \le p \le \infty$,
#
# $$\Vert f\Vert_{\mathcal B} = \inf_\pi \Vert f\Vert_{\mathcal{F}_{p,\pi}} .$$
#
# Each $\mathcal{F}_{2,\pi}$ is an RKHS. In this sense, a two-layer network is a kernel method that
# chooses its kernel.

# %% tags=["parameters"]
inputs = 24  # points on the circle, from 20 to 200
atoms = 60  # available neurons, from 1 to 200
neurons = 3  # neurons in the target, from 1 to atoms
seed = 0
source = None  # a results folder
changes = {}  # settings to recompute with, such as {"atoms": 80}

# %% [markdown]
# ## Both sides on the circle, by hand
#
# A linear program finds the Barron norm of a small ReLU network, and the coefficients that give
# this norm. The best distribution $\pi$ is proportional to their absolute values. We compare it
# with the uniform distribution.

# %%
import matplotlib.pyplot as plt
import numpy as np

import rfdual

assert 20 <= inputs <= 200, "inputs must be from 20 to 200"
assert 1 <= atoms <= 200, "atoms must be from 1 to 200"
assert 1 <= neurons <= atoms, "neurons must be from 1 to atoms"

rng = np.random.default_rng(seed)
places, directions = rng.uniform(0, 2 * np.pi, inputs), 2 * np.pi * np.arange(atoms) / atoms
phi = np.maximum(np.cos(places[:, None] - directions), 0)
values = phi[:, rng.choice(atoms, neurons, replace=False)] @ rng.uniform(0.5, 1.5, neurons)

uniform = rfdual.FiniteModel(phi)
barron = rfdual.function_norm(uniform, values, "barron")
sizes = np.abs(barron.witness)
sizes[sizes < 1e-9 * sizes.max()] = 0  # the solver's zeros are not exact
own = rfdual.FiniteModel(phi, pi=sizes / sizes.sum())
print(f"Barron norm: {barron.upper:.4f}")
for p in (1, 2, np.inf):
    fixed, chosen = (rfdual.function_norm(model, values, p).upper for model in (uniform, own))
    print(f"p = {p}: {fixed:.4f} under the uniform π, {chosen:.4f} under the best π")

# %% [markdown]
# Under the uniform distribution, the coefficients of least RKHS norm are spread over many neurons,
# and the norm is larger. The coefficients that give the Barron norm use only a few neurons.

# %% alt="The Barron norm uses a few large coefficients, and the RKHS norm uses all neurons"
spread = rfdual.function_norm(uniform, values, 2).witness / atoms
figure, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
ax.vlines(np.degrees(directions), 0, barron.witness, linewidth=3, label="Barron norm")
ax.plot(np.degrees(directions), spread, ".-", color="C1", label="uniform π, p = 2")
ax.set(xlabel="angle of the weight, in degrees", ylabel="coefficient")
figure.legend(loc="outside upper center", ncols=2, frameon=False)
plt.show()

# %% [markdown]
# ## The study
#
# The study repeats this on random networks. It also finds the best $\pi$ for $p = 2$ by a
# semidefinite program that does not use the Barron norm.

# %%
outcome = rfdual.load_outcome("lemma_09", source, changes)
outcome.figure()

# %%
outcome.rows("norms", ["ratio"], kind="optimised")

# %% [markdown]
# ## What this cannot show
#
# With finitely many neurons, $\mathcal{F}_{1,\pi}$ is the Barron space itself whenever every neuron
# has a positive probability. The paper points out that the Barron space can be much larger, but
# this needs infinitely many neurons.

# %%
outcome.checks()
