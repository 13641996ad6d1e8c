# %% [markdown]
# # Proposition 4: the I-complexity bounds the minimax risk under noise
#
# **The statement** (arXiv:2305.05642v1). Observe a function of a unit ball at $n$ points drawn from
# $\rho$, with Gaussian noise of standard deviation $\varsigma$. The *I-complexity*
# $I_\rho(\varepsilon)$ is the largest size of a function of the ball whose $L^2(\rho)$ norm is at
# most $\varepsilon$, where size and error are measured in the same norm. Then every estimator has a
# worst-case mean error of at least a constant times $I_\rho(\varsigma/\sqrt{n})$.
#
# The paper's proof gives the constant 1/6. We prove and test $c = \max_t 2t\,\Phi(-t)$, where
# $\Phi$ is the normal distribution function.

# %% tags=["parameters"]
n = 100  # points on the circle, from 1 to 1000
noise = 0.3  # standard deviation of the noise, from 0.01 to 100
draws = 50  # number of data sets, at least 30
seed = 0
source = None  # a results folder
changes = {}  # settings to recompute with, such as {"kernels": ["laplace"], "dims": [10]}

# %% [markdown]
# ## A small case: a bump that hides in the noise
#
# Take the ReLU kernel on the circle. The function that reaches the I-complexity is a bump. It is as
# high as the ball allows, and so narrow that $n$ noisy values can barely tell it from its negative.
# We get it by shrinking the kernel's large eigenvalues, and we try many amounts of shrinkage to
# find the highest bump.

# %%
import matplotlib.pyplot as plt
import numpy as np

import rfdual

assert 1 <= n <= 1000, "n must be from 1 to 1000"
assert 0.01 <= noise <= 100, "noise must be from 0.01 to 100"
assert draws >= 30, "draws must be at least 30"

spectrum = rfdual.Spectrum("relu", 2)
kernel, eps = rfdual.SphereKernel(spectrum), noise / np.sqrt(n)
masses, eigenvalues = spectrum.masses(200), spectrum.eigenvalues(200)


def bump_series(ridge):
    """The cosine series of the damped kernel, scaled to meet both constraints."""
    damped = 1 / (eigenvalues + ridge)
    rkhs_norm, l2_norm = np.sqrt(masses @ damped**2), np.sqrt(masses * eigenvalues @ damped**2)
    return masses * damped / max(rkhs_norm, l2_norm / eps)


series = max(map(bump_series, eps**2 * np.geomspace(0.01, 100, 100)), key=np.sum)


def bump(angles):
    return np.cos(np.outer(angles, np.arange(len(series)))) @ series


complexity = rfdual.population_complexity(spectrum, eps)
print(f"the bump's height is {series.sum():.3g}, and the I-complexity is {complexity.upper:.3g}")

# %% [markdown]
# Now estimate the bump's peak by ridge regression, from many data sets.

# %%
rng, errors = np.random.default_rng(seed), []
for _ in range(draws):
    angles = rng.uniform(-np.pi, np.pi, n)
    points = np.column_stack([np.cos(angles), np.sin(angles)])
    labels = bump(angles) + noise * rng.normal(size=n)
    coefficients = np.linalg.solve(kernel(points) + noise**2 * np.eye(n), labels)
    errors.append(abs(kernel([[1.0, 0.0]], points)[0] @ coefficients - series.sum()))
print(f"ridge regression's mean error is {np.mean(errors):.3g}")
print(f"the paper's bound is {complexity.upper / 6:.3g}")

# %% alt="A low bump and its negative, both hidden in a much wider cloud of noisy labels"
grid = np.linspace(-np.pi, np.pi, 400)
figure, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
ax.plot(angles, labels, ".", color="0.65", label="one data set")
ax.plot(grid, bump(grid), label="the target")
ax.plot(grid, -bump(grid), label="its negative")
ax.set(xlabel="angle, in radians", ylabel="value")
figure.legend(loc="outside upper center", ncols=2, frameon=False)
plt.show()

# %% [markdown]
# Either curve could have produced these data, so any estimate is often far from one of them. This
# is the idea of the proof. There is a second bump at the angle $\pm\pi$, because apart from its
# linear part the ReLU kernel cannot tell a point from the opposite one.
#
# ## The study

# %%
outcome = rfdual.load_outcome("proposition_04", source, changes)
outcome.figure()

# %% [markdown]
# For the constant functions, we can bound the minimax risk itself from both sides:

# %%
outcome.rows("constants", ["risk_lower", "risk_upper", "upper", "bound"])

# %% [markdown]
# ## What this cannot show
#
# For a kernel we do not know the minimax risk, only the risk of one estimator at one point. The
# uniform error is larger, because it is taken at the point where the noise does the most harm.

# %%
outcome.checks()
