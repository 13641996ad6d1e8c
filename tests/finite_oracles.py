"""Finite models for tests, and their values by means that share no code with the library."""

import itertools
import math
from fractions import Fraction

import cvxpy as cp
import mpmath as mp
import numpy as np

from rfdual.finite.model import FiniteModel
from rfdual.norms import conjugate, weighted_norm


def random_model(seed, inputs=5, atoms=5, observed=2):
    """Uneven weights throughout, because uniform ones hide weighting errors."""
    rng = np.random.default_rng(seed)
    nu = np.zeros(inputs)
    nu[:observed] = rng.dirichlet(np.full(observed, 3.0))
    rho, pi = (rng.dirichlet(np.full(size, 3.0)) for size in (inputs, atoms))
    return FiniteModel(rng.uniform(-1, 1, (inputs, atoms)), rho, pi, nu)


def _norm(x, p, weights):
    kept = np.flatnonzero(weights)
    return cp.norm(cp.multiply(weights[kept] ** (1 / p), x[kept]), p)


def largest_at(model, index, p, r, eps):
    """The largest value at one input, by a fresh program written from Definition 1."""
    a = cp.Variable(len(model.pi))
    f = model.phi @ (a if p == "barron" else cp.multiply(model.pi, a))
    ball = cp.norm1(a) if p == "barron" else _norm(a, p, model.pi)
    small = _norm(f, r, model.nu) <= eps if eps > 0 else f[np.flatnonzero(model.nu)] == 0
    return cp.Problem(cp.Maximize(f[index]), [ball <= 1, small]).solve(cp.CLARABEL)


def error_at(model, index, p, r, eps):
    """The regularised error of one input's feature, by a fresh program written from Theorem 14."""
    seen = np.flatnonzero(model.nu)
    c = cp.Variable(len(seen))
    residual = model.phi[index] - (model.phi[seen].T * model.nu[seen]) @ c
    cost = cp.norm_inf(residual) if p == "barron" else _norm(residual, conjugate(p), model.pi)
    if eps > 0:
        cost += eps * _norm(c, conjugate(r), model.nu[seen])
    return cp.Problem(cp.Minimize(cost)).solve(cp.CLARABEL)


def barron_by_vertices(model, q):
    """At eps = 0, each vertex of the Barron ball's section has one atom more than observations."""
    sensors = model.phi[model.nu > 0]
    best = 0.0
    for support in map(list, itertools.combinations(range(len(model.pi)), len(sensors) + 1)):
        mu = np.linalg.svd(sensors[:, support])[2][-1]
        f = model.phi[:, support] @ mu / np.abs(mu).sum()
        best = max(best, weighted_norm(f, q, None if math.isinf(q) else model.rho))
    return best


def hilbert_by_semidefinite_program(model, eps):
    """For p = q = r = 2: with two constraints, the semidefinite relaxation is exact."""
    features = model.phi * np.sqrt(model.pi)
    x = cp.Variable((len(model.pi),) * 2, PSD=True)
    squares = cp.diag(features @ x @ features.T)
    program = cp.Problem(
        cp.Maximize(model.rho @ squares), [cp.trace(x) <= 1, model.nu @ squares <= eps**2]
    )
    return math.sqrt(program.solve(cp.CLARABEL))


def rational(values):
    """The doubles as written."""
    return np.vectorize(Fraction, otypes=[object])(np.asarray(values, dtype=float))


def null_space(rows):
    """A basis of {x: rows @ x = 0} for a matrix of fractions, by Gauss-Jordan elimination."""
    basis = list(rational(np.eye(rows.shape[1])))
    for row in rows:
        hit = next((i for i, x in enumerate(basis) if row @ x != 0), None)
        if hit is not None:
            pivot = basis.pop(hit)
            basis = [x - pivot * (row @ x) / (row @ pivot) for x in basis]
    return basis


def _precise_norm(values, p, weights):
    sizes = [abs(mp.mpf(v.numerator) / v.denominator) for v in values]
    if math.isinf(p):
        return max(sizes)
    return mp.fsum(w * s**p for w, s in zip(weights, sizes, strict=True)) ** (1 / mp.mpf(p))


def value_on_a_line(model, p, q):
    """The value at eps = 0, to 60 digits, where at most one direction escapes the observations."""
    phi = rational(model.phi)
    unseen = null_space(phi[model.nu > 0])
    if not unseen:
        return 0.0
    (mu,) = unseen
    with mp.workdps(60):
        if p == "barron":
            size = _precise_norm(mu, 1, np.ones(len(mu)))
        else:
            size = _precise_norm(mu / rational(model.pi), p, model.pi)
        return float(_precise_norm(phi @ mu, q, model.rho) / size)


def value_of_two_atoms(model, eps):
    """For p = q = r = inf and two atoms: the best vertex of a polygon, in fractions."""
    features = rational(model.phi) * rational(model.pi)
    slabs = [(row, 1) for row in rational(np.eye(2))]
    slabs += [(row, Fraction(eps)) for row in features[model.nu > 0]]
    best = 0
    for ((a, s), (b, t)), sign in itertools.product(itertools.combinations(slabs, 2), (1, -1)):
        if determinant := a[0] * b[1] - a[1] * b[0]:
            x = np.array([s * b[1] - sign * t * a[1], sign * t * a[0] - s * b[0]]) / determinant
            if all(abs(row @ x) <= limit for row, limit in slabs):
                best = max(best, np.abs(features @ x).max())
    return float(best)


def norm_of_the_only_representation(model, values, p):
    """For a square, exactly invertible phi."""
    (solution,) = null_space(rational(np.column_stack([model.phi, values])))
    with mp.workdps(60):
        return float(_precise_norm(solution[:-1] / solution[-1] / rational(model.pi), p, model.pi))
