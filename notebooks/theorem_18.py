# %% [markdown]
# # Theorem 18: random features approximate a whole ball of functions
#
# A function in the unit ball of $\mathcal{F}_p$ is an average of $a(v)\,\varphi(\cdot, v)$ over the
# weights $v$, where the *density* $a$ has norm at most 1 in $L^p$. Draw $m$ features once.
# Theorem 18 of arXiv:2305.05642v1 says that, with high probability, they approximate *every* such
# function with an error of order
#
# $$M\, m^{-1/p'}$$
#
# up to logarithms, and with bounded coefficients. Here $M$ bounds the features' norms,
# $1/p + 1/p' = 1$, and we take $1 < p \le 2$.

# %% tags=["parameters"]
m = 8  # features, from 1 to size / 4
size = 240  # points on the circle, from 60 to 1000
seed = 0
source = None  # a results folder
changes = {}  # settings to recompute with, such as {"dims": [5]}

# %% [markdown]
# ## The hardest target on the circle, by hand
#
# Take ReLU neurons and $p = 2$. The residual of the best fit by the drawn features is a linear
# function of the target's density, so its largest singular value is the worst error over the ball.
# By duality, the same number is the largest $L^2$ norm of a function in the kernel's unit ball that
# is zero at the drawn weights. The library computes that from the kernel alone. The two results
# differ a little, because the first uses a grid on the circle.

# %%
import matplotlib.pyplot as plt
import numpy as np

import rfdual

assert 60 <= size <= 1000, "size must be from 60 to 1000"
assert 1 <= m <= size / 4, "m must be from 1 to size / 4"

angles = 2 * np.pi * np.arange(size) / size
circle = np.column_stack([np.cos(angles), np.sin(angles)])
drawn = np.random.default_rng(seed).choice(size, m, replace=False)

averaging = np.maximum(circle @ circle.T, 0) / size
features = averaging[:, drawn]
residual = averaging - features @ np.linalg.lstsq(features, averaging)[0]
misfits, errors, densities = np.linalg.svd(residual)

kernel = rfdual.SphereKernel(rfdual.Spectrum("relu", 2))
dual = rfdual.l2_complexity(kernel, circle[drawn])
print(f"worst error on the grid: {errors[0]:.4g}")
print(f"by duality, on the whole circle: {dual.lower:.4g} to {dual.upper:.4g}")

# %% [markdown]
# The density of the worst target is largest in the widest gap that the weights and their opposites
# leave. That is why the error on a sphere depends on the largest region without a weight.

# %% alt="The worst target's density on the circle peaks in the widest gap between weights"
figure, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
degrees = np.degrees(angles)
hardest = densities[0] * np.sign(max(densities[0], key=abs))  # its sign is arbitrary
ax.plot(degrees, np.sqrt(size) * hardest, label="worst target")
ax.plot(degrees[drawn], np.zeros(m), "ko", label="weights")
ax.plot((degrees[drawn] + 180) % 360, np.zeros(m), "ko", fillstyle="none", label="their opposites")
ax.set(xlabel="angle of the weight (degrees)", ylabel="density")
figure.legend(loc="outside upper center", ncols=2, frameon=False)
plt.show()

# %% [markdown]
# ## The study
#
# The hardest features for the theorem are *disjoint atoms*, which do not overlap: one that was
# never drawn cannot be approximated at all. For them we know the worst error exactly. For neurons
# on the sphere we compute a lower and an upper bound on it.

# %%
from rfdual.report.outcome import load_outcome

outcome = load_outcome("theorem_18", source, changes)
outcome.figure()

# %% [markdown]
# On atoms the measured `slope` should match the predicted `rate`, which stops improving at $p = 2$.
# The rows with `radius` 0 always predict 0, so their slope must not match.

# %%
outcome.rows("atom_slopes", ["slope", "rate"])

# %%
outcome.checks()
