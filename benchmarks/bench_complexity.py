"""Speed, memory and tightness of the RKHS complexities."""

import tracemalloc

import cvxpy as cp
import numpy as np
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF
from timing import cpu_seconds, report

from rfdual.complexity.at_queries import pointwise_complexity
from rfdual.complexity.sphere.uniform import uniform_complexity
from rfdual.limits import bracket_bytes
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.sampling import sample_sphere
from rfdual.sphere.spectrum import Spectrum


def peak_bytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def whole_bracket(rng):
    kernel, points = SphereKernel(Spectrum("relu", 10)), sample_sphere(2000, 10, rng)
    gram = kernel(points)
    unit = cpu_seconds(lambda: np.linalg.eigvalsh(gram))
    whole = cpu_seconds(lambda: uniform_complexity(kernel, points), repeats=1)
    report("uniform bracket, n = 2000, d = 10: time / one eigvalsh", whole / unit, at_most=25)
    share = peak_bytes(lambda: uniform_complexity(kernel, points)) / bracket_bytes(2000, 10)
    report("uniform bracket, n = 2000, d = 10: peak memory / bracket_bytes", share, at_most=1)


def against_scikit_learn(kernel, points, queries):
    def theirs():
        model = GaussianProcessRegressor(kernel, optimizer=None).fit(points, np.zeros(len(points)))
        for start in range(0, len(queries), 20_000):  # one call would need about 5 GB
            model.predict(queries[start : start + 20_000], return_std=True)

    ours = cpu_seconds(lambda: pointwise_complexity(kernel, points, queries), repeats=1)
    return cpu_seconds(theirs, repeats=1) / ours


def many_queries(rng):
    points, queries = sample_sphere(1000, 10, rng), sample_sphere(200_000, 10, rng)
    ratio = against_scikit_learn(RBF(1.0), points, queries)
    report("pointwise, 1000 points, 200,000 queries: speed / scikit-learn's", ratio, at_least=1)
    peak = peak_bytes(lambda: pointwise_complexity(RBF(1.0), points, queries))
    report("pointwise, 1000 points, 200,000 queries: peak GB", peak / 1e9, at_most=1)
    ratio = against_scikit_learn(RBF(4.0), points, queries[:40_000])
    report("pointwise, ill-conditioned Gram matrix: speed / scikit-learn's", ratio)


def cone_program(kernel, points, query, eps):
    factor = np.linalg.cholesky(kernel(np.vstack([points, query])))
    f = cp.Variable(len(factor))
    fits = cp.norm(factor[:-1] @ f) <= eps * np.sqrt(len(points))
    return cp.Problem(cp.Maximize(factor[-1] @ f), [cp.norm(f) <= 1, fits]).solve(cp.CLARABEL)


def with_misfit(rng):
    kernel, eps = SphereKernel(Spectrum("relu", 10)), 0.01
    points, queries = sample_sphere(200, 10, rng), sample_sphere(20_000, 10, rng)
    ours = cpu_seconds(lambda: pointwise_complexity(kernel, points, queries, eps)) / len(queries)
    theirs = cpu_seconds(lambda: cone_program(kernel, points, queries[0], eps))
    report("pointwise, eps > 0, n = 200: speed per query / cvxpy's", theirs / ours, at_least=1000)


def tightness(rng):
    # Brackets are widest where n is two or three times the count of some low harmonics.
    for dim, hardest in ((3, 100), (10, 150), (20, 600), (30, 1100), (50, 2000), (100, 400)):
        kernel = SphereKernel(Spectrum("relu", dim))
        designs = (sample_sphere(n, dim, rng) for n in sorted({50, 200, hardest, 2000}))
        brackets = [uniform_complexity(kernel, points).bracket for points in designs]
        widest = max(bracket.upper / bracket.lower for bracket in brackets)
        report(f"ReLU, d = {dim}, n = 50 to 2000: largest upper / lower", widest, at_most=1.5)


if __name__ == "__main__":
    for benchmark in (whole_bracket, many_queries, with_misfit, tightness):
        benchmark(np.random.default_rng(0))
