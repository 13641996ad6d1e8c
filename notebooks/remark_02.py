# %% [markdown]
# # Remark 2: the I-complexity is the worst error on shifted inputs
#
# The I-complexity of a unit ball is
#
# $$I(\varepsilon) = \sup \{ \Vert f \Vert_{\mathcal{M}} : \Vert f \Vert \le 1,\
# \Vert f \Vert_\nu \le \varepsilon \}.$$
#
# Here $\Vert f \Vert_\nu$ is the root mean square under a distribution $\nu$ of inputs, and
# $\mathcal{M}$ is the norm in which errors are measured. Remark 2 of arXiv:2305.05642v1 points out
# that the two may be unrelated, and suggests that this might help to analyse generalisation out of
# distribution. It states no result.
#
# We let $\nu$ be uniform on the training inputs, and $\mathcal{M}$ be the root mean square on a
# *pool* of test inputs that lie elsewhere. Suppose that the noise has a root mean square of at most
# $\varepsilon$. For the ball of an RKHS, $I(\varepsilon)$ is then the least worst-case error that
# an estimator can have.

# %% tags=["parameters"]
n = 12  # training inputs on an arc of the circle, from 1 to 100
pool = 30  # test inputs on an arc of the same length, from 1 to 100
arc = 90  # degrees, from 0 to 360
shift = 70  # degrees between the two arcs, any number
eps = 0.02  # root mean square of the noise, at least 0
seed = 0
source = None  # a results folder
changes = {}  # settings to recompute with, such as {"kernels": ["laplace"]}

# %% [markdown]
# ## Two arcs of the circle
#
# We use the kernel of 180 ReLU neurons, so that we can compute the I-complexity in two ways. The
# kernel alone gives bounds on it. The neurons give the *witness*: a function of the ball that is
# within $\varepsilon$ of 0 on the training inputs, and as large as possible on the test inputs.

# %%
import matplotlib.pyplot as plt
import numpy as np

import rfdual

assert 1 <= n <= 100, "n must be from 1 to 100"
assert 1 <= pool <= 100, "pool must be from 1 to 100"
assert 0 <= arc <= 360, "arc must be from 0 to 360"
assert eps >= 0, "eps must be at least 0"


def features(degrees):
    """(inputs, neurons) values of ReLU neurons whose weights lie on a grid."""
    return np.maximum(np.cos(np.radians(degrees[:, None] - np.arange(0, 360, 2))), 0)


def kernel(left, right):
    return features(left[:, 0]) @ features(right[:, 0]).T / 180


train = np.random.default_rng(seed).uniform(0, arc, n)
test = shift + np.linspace(0, arc, pool)
bound = rfdual.l2_complexity(kernel, train[:, None], eps, over=rfdual.Pool(test[:, None]))

rho = np.append(np.zeros(n), np.full(pool, 1 / pool))
model = rfdual.FiniteModel(features(np.append(train, test)), rho).observe(np.arange(n))
left = rfdual.i_complexity(model, p=2, q=2, eps=eps)


def witness(degrees):
    return features(degrees) @ (model.pi * left.witness.coefficients)


print(f"I-complexity, from the kernel  {bound.lower:.5f} to {bound.upper:.5f}")
print(f"witness, on the test set       {np.sqrt(np.mean(witness(test) ** 2)):.5f}")
print(f"witness, on the training set   {np.sqrt(np.mean(witness(train) ** 2)):.5f}")

# %% alt="A function on the circle that is near zero at training inputs and large on the test arc"
angles = np.linspace(-60, 300, 361)
figure, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
ax.axvspan(test[0], test[-1], color="0.88", label="test inputs")
ax.plot(angles, witness(angles), label="witness")
ax.plot(train, witness(train), "k.", label="training inputs")
ax.set(xlabel="input x, in degrees", ylabel="f(x)")
figure.legend(loc="outside upper center", ncols=2, frameon=False)
plt.show()

# %% [markdown]
# Noise of the allowed size can turn all labels of this function into zeros, and those of its
# negative too. No estimator can tell the two apart, so its error on one of them is at least the
# I-complexity.
#
# ## The study
#
# The study trains on a cap of the sphere, and tests on rotated copies of that cap. It also uses the
# diabetes data of Efron, Hastie, Johnstone and Tibshirani (2004): it trains on patients with a low
# body mass index, and tests on groups with a higher one. For each test set, ridge regression gets
# its best penalty.

# %%
outcome = rfdual.load_outcome("remark_02", source, changes)
outcome.figure()

# %%
outcome.rows("patients", ["upper", "witness", "worst_fit", "trivial"])

# %% [markdown]
# ## What this cannot show
#
# The result holds for targets in the ball, and we do not know a ball that contains the true
# progress of the disease. The patients' inputs and their shift are real, but the result is no
# guarantee about their outcomes. Each bound is for one finite test set, and says nothing about
# other inputs.

# %%
outcome.checks()
