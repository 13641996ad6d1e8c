# %% [markdown]
# # Proposition 3: the I-complexity is the noiseless minimax error
#
# An estimator $T$ sees the exact values of a target $f$ at $x_1, \dots, x_n$, and knows only that
# $f$ lies in a unit ball. Errors are measured in a norm $\mathcal{M}$. The I-complexity
# $I(\varepsilon)$ is the largest $\Vert f \Vert_{\mathcal{M}}$ of a function in the ball whose root
# mean square at the points is at most $\varepsilon$. Proposition 3 of arXiv:2305.05642v1 says that,
# for any points,
#
# $$\begin{aligned}
# I(0) &\le \inf_T \sup_{\Vert f \Vert \le 1}
# \Vert T(f(x_1), \dots, f(x_n)) - f \Vert_{\mathcal{M}} \\
# &\le 2 I(0).
# \end{aligned}$$
#
# Eq. 9 adds that an estimate in the ball that misses the data by a root mean square of
# $\varepsilon$ has an error of at most $2I(\varepsilon/2)$.

# %% tags=["parameters"]
kernel_name = "relu"  # any named activation or kernel, such as "ntk"
n = 7  # observed points on the circle, from 1 to 100; to about 10 for a very smooth kernel
targets = 30  # random targets to draw beside the worst, at least 1
seed = 0
source = None  # a results folder
changes = {}  # settings to recompute with, such as {"dims": [5]}

# %% [markdown]
# ## The interpolant on the circle
#
# In an RKHS, the interpolant of least norm is $k(x, X) K^{-1} y$, where $K$ is the Gram matrix of
# the points $X$. The target with the largest error at $x$ is $k(x, \cdot)$ minus its own
# interpolant, scaled to norm 1. We build this target at the $x$ where the I-complexity is largest,
# and interpolate it.

# %%
import matplotlib.pyplot as plt
import numpy as np

import rfdual

assert 1 <= n <= 100, "n must be from 1 to 100"
assert targets >= 1, "targets must be at least 1"

rng = np.random.default_rng(seed)
kernel = rfdual.SphereKernel(rfdual.Spectrum(kernel_name, 2))
angles = np.linspace(0, 360, 360, endpoint=False)
circle = np.column_stack([np.cos(np.radians(angles)), np.sin(np.radians(angles))])
seen = rng.choice(len(circle), n, replace=False)
gram = kernel(circle)
weights = np.linalg.lstsq(gram[np.ix_(seen, seen)], gram[seen], rcond=1e-15)[0].T


def error(coefficients):
    """The interpolant's error on the target sum_j c_j k(x_j, .) scaled to norm 1."""
    target = gram @ coefficients / np.sqrt(coefficients @ gram @ coefficients)
    return target - weights @ target[seen]


bound = rfdual.pointwise_complexity(kernel, circle[seen], circle).upper
hardest = np.zeros(len(circle))
hardest[bound.argmax()], hardest[seen] = 1, -weights[bound.argmax()]
reached = np.abs(error(hardest)).max()
if np.linalg.cond(gram[np.ix_(seen, seen)]) > 1e13:
    assert abs(reached / bound.max() - 1) < 0.01, "n must be smaller: rounding spoils this fit"
print(f"I(0)                       {bound.max():.6g}")
print(f"error on the worst target  {reached:.6g}")

# %% alt="Interpolation errors stay inside a grey band, and the worst one touches its edge"
figure, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
ax.fill_between(angles, -bound, bound, color="0.88", label="±I(0) at each x")
drawn = np.column_stack([error(rng.normal(size=len(circle))) for _ in range(targets)])
ax.plot(angles, drawn, color="0.5", lw=0.5)[0].set_label("random targets")
ax.plot(angles, error(hardest), label="worst target")
ax.plot(angles[seen], np.zeros(n), "ko", label="observed points")
ax.set(xlabel="input x, in degrees", ylabel="error of the interpolant")
figure.legend(loc="outside upper center", ncols=2, frameon=False)
plt.show()

# %% [markdown]
# Every error stays in the grey band, and the error on the worst target touches its edge. No
# estimator can do better, because this target and its negative give the same data, all zeros.
# Random targets stay far inside the band, so they cannot test a statement about the worst case.
#
# ## The study
#
# The study does the same on spheres. In a Hilbert space the factor 2 is never needed, so the study
# also takes unit balls that are polytopes, and bounds their minimax error by linear programs.

# %%
outcome = rfdual.load_outcome("proposition_03", source, changes)
outcome.figure()

# %%
outcome.rows("polytopes", ["lower", "upper", "trivial"], family="simplex")

# %% [markdown]
# ## What this cannot show
#
# On the sphere, we take the largest error over random test points, and not over the whole sphere.
# The polytopes have only one observed point. With a very smooth kernel and many points, the error
# is smaller than the rounding error, and the check is undecided.

# %%
outcome.checks()
