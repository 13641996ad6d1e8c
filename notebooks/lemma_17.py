# %% [markdown]
# # Lemma 17: the conjugate balls cannot fit random signs
#
# Give each of the weights $v_1, \dots, v_n$ a random sign $s_i$. The *Rademacher complexity* of a
# set of functions of the weight is its best correlation with those signs, averaged over the signs.
# Theorem 18 of arXiv:2305.05642v1 assumes that a conjugate ball has a complexity of at most
# $R_q/\sqrt{n}$. Lemma 17 gives $R_q$ in two cases.
#
# 1. For $2 \le q < \infty$ and features of $L^2$ norm at most $R$, it states
#    $R_q \lesssim \sqrt q\, R$. We find that $R$ must be replaced by $M_q$, a bound on the
#    features' $L^q$ norms.
# 2. For $q = \infty$ it states $R_\infty \lesssim LR^2$. Here the features are $\sigma(x \cdot v)$,
#    where $\sigma$ is $L$-Lipschitz, $\sigma(0) = 0$, and $x$ and $v$ have length at most $R$.

# %% tags=["parameters"]
n = 20  # weights, from 1 to 1000
q = 4  # from 2 to 100
size = 720  # points on the circle, from 3 to 5000
draws = 500  # random sign vectors, at least 1
seed = 0
source = None  # a results folder
changes = {}  # settings to recompute with, such as {"dims": [2, 10]}

# %% [markdown]
# ## On the circle, by hand
#
# For given signs, the best correlation is the $L^q$ norm of the signed mean
# $x \mapsto \frac1n \sum_i s_i \varphi(x, v_i)$. We compare ReLU neurons with narrow spikes. Both
# have $L^2$ norm 1, so the printed bound is the same for both.

# %% alt="Signed means round the circle: a low, smooth curve for ReLU, and tall peaks for spikes"
import matplotlib.pyplot as plt
import numpy as np

import rfdual

assert 1 <= n <= 1000, "n must be from 1 to 1000"
assert 2 <= q <= 100, "q must be from 2 to 100"
assert 3 <= size <= 5000, "size must be from 3 to 5000"
assert draws >= 1, "draws must be at least 1"

rng = np.random.default_rng(seed)
angles = 2 * np.pi * np.arange(size) / size
cosines = rfdual.sample_sphere(n, 2, rng) @ np.array([np.cos(angles), np.sin(angles)])
signs = rng.choice([-1.0, 1.0], size=(draws, n))


def norms(rows, power):
    return np.mean(np.abs(rows) ** power, axis=1) ** (1 / power)


families = {"ReLU": np.maximum(cosines, 0), "spikes": np.eye(size)[cosines.argmax(axis=1)]}
figure, axes = plt.subplots(2, 1, figsize=(4, 5), sharex=True, layout="constrained")
for ax, (name, shapes) in zip(axes, families.items(), strict=True):
    features = shapes / norms(shapes, 2)[:, None]
    means = signs @ features / n
    print(
        f"{name}: √n Rad = {np.sqrt(n) * norms(means, q).mean():.2f}, printed √q R = "
        f"{np.sqrt(q):.2f}, corrected √q M_q = {np.sqrt(q) * norms(features, q).max():.2f}"
    )
    ax.plot(np.degrees(angles), means[0])
    ax.set(title=name, ylabel="signed mean")
axes[1].set(xlabel="angle of the input x (degrees)")
plt.show()

# %% [markdown]
# The plots show the signed mean for one draw of the signs. Spikes do not overlap, so their signs
# cannot cancel. Raise `size` to make them narrower: for $q > 2$ their complexity grows, while the
# printed bound stays the same.
#
# ## The study
#
# In part 1 the best correlation with given signs is computed exactly. In part 2 it is a maximum
# over the unit ball of inputs. Gradient ascent gives a lower bound on that maximum, and in two or
# three dimensions a grid gives an upper bound.

# %%
from rfdual.report.outcome import load_outcome

outcome = load_outcome("lemma_17", source, changes)
outcome.figure()

# %%
outcome.rows("spike", ["scaled", "printed", "bound"])

# %%
outcome.rows("barron", ["lower", "upper", "bound"], shape="abs")

# %%
outcome.checks()
