"""The outer supremum over directions w, which maximises a convex function.

Searching raises the lower bound. The upper bound comes from valuing every extreme direction where
there are few enough, and from relaxations elsewhere.
"""

import itertools
import math
from collections.abc import Callable

import numpy as np

from rfdual.finite.hilbert import top_singular_pair
from rfdual.finite.polytope import cutting_planes
from rfdual.finite.results import CLOSED_WIDTH, Certified, WitnessT
from rfdual.finite.side import Side, Trial
from rfdual.finite.vectors import BLOCK_ENTRIES, norm, norming, norms, unit, unseen_part
from rfdual.norms import MACHINE_EPS, Array, conjugate
from rfdual.threads import threads_for

MAX_SIGNED_INPUTS = 16
MAX_SIGNED_ENTRIES = 2**23  # patterns times the longer side of the matrix
STARTS_OF_EACH_KIND = 8
# (ascents kept, steps for each): all starts take a few steps, and the best ones go on.
ASCENT_ROUNDS = ((None, 2), (8, 6), (3, 200))
SETTLED = 1e-9
OUT_OF_PROGRAMS = ", out of programs"
EXHAUSTIVE = ("every input", "every sign pattern", "eigenproblem")
"""The methods that value every extreme direction, so that only a duality gap leaves them open."""


@threads_for("numpy")  # scipy serves only the top eigenvalues
def supremum(side: Side, seed: int | np.random.Generator, stream: int) -> tuple[float, str]:
    """An upper bound and the name of its proof; ``side.best`` becomes the best direction found.

    An integer seed gives each side its own ``stream`` of random starts.
    """
    rng = seed if isinstance(seed, np.random.Generator) else np.random.default_rng([seed, stream])
    problem = side.problem
    targets, q = problem.targets, problem.q
    if math.isinf(q):
        bound = _largest(side, targets, lambda row: _axis(len(targets), row))
        return bound, _enumerated(side, "every input")
    if side.is_hilbert and q == 2:
        bound, w = side.ellipsoid(targets)
        side.evaluate(w)
        return max(bound, side.best.upper), "eigenproblem"

    envelope = side.bounds(targets)
    found = {"pointwise envelope": norm(envelope, q)}
    if found["pointwise envelope"] <= 4 * problem.slack:
        return found["pointwise envelope"], "pointwise envelope"
    live = envelope > 1e-10 * envelope.max()
    signed = int(np.count_nonzero(live))
    few = (
        signed <= MAX_SIGNED_INPUTS and 2 ** (signed - 1) * max(targets.shape) <= MAX_SIGNED_ENTRIES
    )
    if few and q == 1:
        return _over_signs(side, envelope, live), _enumerated(side, "every sign pattern")

    found["ellipsoid"], start = _ellipsoid(side, envelope)
    found["linear recovery"] = _linear_recovery(side)
    found["observed inputs"] = _observed_inputs(side, envelope)
    _ascend(side, [start, *_starts(side, envelope, rng)])

    def is_open() -> bool:
        return min(found.values()) > side.best.lower * (1 + CLOSED_WIDTH / 2)

    if is_open():
        found["cutting planes"] = cutting_planes(side)
    if few and is_open():
        found["sign patterns under the envelope"] = _over_signs(side, envelope, live)
    _ascend(side, [side.best.w])
    method = min(found, key=found.__getitem__)
    return found[method], method


def certified(
    side: Side, lower: float, upper: float, witness: WitnessT, method: str
) -> Certified[WitnessT]:
    """The bracket from ``Problem.proved`` below and ``supremum`` above."""
    slack = side.problem.slack * side.problem.scale
    upper = upper * side.problem.scale + slack
    closed = upper - lower <= CLOSED_WIDTH * upper + 100 * slack
    return Certified(lower, upper, witness, method, bool(closed))


def _enumerated(side: Side, method: str) -> str:
    return method + OUT_OF_PROGRAMS if side.exhausted else method


def _axis(size: int, index: int) -> Array:
    return (np.arange(size) == index).astype(float)


def _largest(side: Side, g: Array, direction: Callable[[int], Array]) -> float:
    """An upper bound for the largest value among the functionals g, the likeliest solved first."""
    bounds = side.bounds(g, largest_only=not side.exhausted)
    attained = 0.0
    for rank, row in enumerate(np.argsort(-bounds)):
        settled = bounds[row] <= attained * (1 + SETTLED) + side.problem.slack
        if settled or (side.exhausted and rank >= STARTS_OF_EACH_KIND):
            break
        trial = side.evaluate(direction(row))
        bounds[row], attained = min(bounds[row], trial.upper), max(attained, trial.lower)
    return float(bounds.max())


def _over_signs(side: Side, envelope: Array, live: np.ndarray) -> float:
    """|y|_q^q <= sum of h^(q-1) |y| under the envelope h, and that is linear on each orthant."""
    q = side.problem.q
    heights = np.where(live, envelope, 0.0)
    signs = np.ones((2 ** (np.count_nonzero(live) - 1), len(envelope)))
    signs[:, np.flatnonzero(live)[1:]] = list(itertools.product((1, -1), repeat=live.sum() - 1))
    directions = signs * norming(heights, q)
    largest = _largest(side, directions @ side.problem.targets, directions.__getitem__)
    return largest ** (1 / q) * norm(heights, q) ** (1 - 1 / q) + norm(envelope[~live], q)


def _ellipsoid(side: Side, envelope: Array) -> tuple[float, Array]:
    """The bound from the case p = q = r = 2, and that case's worst direction."""
    problem = side.problem
    q = problem.q
    if q <= 2:
        weights = problem.model.rho[problem.measured] ** (0.5 - 1 / q)
    else:
        weights = unit(envelope, q) ** (q / 2 - 1)
    bound, w = side.ellipsoid(problem.targets * weights[:, None])
    if q > 2:
        bound = bound ** (2 / q) * norm(envelope, q) ** (1 - 2 / q)
    return bound, unit(w * weights, conjugate(q))


def _linear_recovery(side: Side) -> float:
    """T = R + W S gives |T u| <= |R| + eps |W|; W is least squares, or 0."""
    problem = side.problem
    p, q = problem.p, problem.q
    unobserved = _operator_bound(problem.targets, p, q)
    if len(problem.targets) * len(problem.sensors) > 4 * max(problem.targets.size, BLOCK_ENTRIES):
        return unobserved
    fits = problem.targets @ problem.basis.T @ problem.from_basis
    rounding = problem.roundoff * norm(np.abs(fits) @ norms(problem.sensors, conjugate(p)), q)
    recovered = _operator_bound(problem.targets - fits @ problem.sensors, p, q) + rounding
    noise = problem.loose_eps * _operator_bound(fits, problem.r, q)
    return min(recovered + noise, unobserved)


def _observed_inputs(side: Side, envelope: Array) -> float:
    """Hölder's inequality bounds the observed inputs together, and the envelope the others."""
    problem = side.problem
    q, r = problem.q, problem.r
    rho, nu = problem.model.rho[problem.measured], problem.model.nu[problem.measured]
    read = nu > MACHINE_EPS  # a lighter observation bounds nothing, and its ratio may overflow
    ratios = rho[read] ** (1 / q) / nu[read] ** (1 / r)
    together = problem.loose_eps * norm(ratios, 1 / (1 / q - 1 / r) if 1 / q > 1 / r else math.inf)
    return norm(np.append(envelope[~read], together), q)


def _operator_bound(matrix: Array, p: float, q: float) -> float:
    """A bound on the norm from l_p to l_q, exact for p = 1."""
    columns = norms(matrix.T, q)
    bound = norm(columns, conjugate(p))
    if 1 < p <= 2 <= q:  # Riesz-Thorin between p = 1 and p = 2
        share = 2 / conjugate(p)
        bound = min(bound, columns.max() ** (1 - share) * top_singular_pair(matrix)[0] ** share)
    return bound


def _starts(side: Side, envelope: Array, rng: np.random.Generator) -> list[Array]:
    """The least constrained inputs, the least explained atoms, and random directions."""
    problem, count = side.problem, STARTS_OF_EACH_KIND
    atoms = unseen_part(problem.targets, problem.basis).T
    if not atoms.any():
        atoms = problem.targets.T
    return [
        *(_axis(len(envelope), row) for row in np.argsort(-envelope)[:count]),
        *(norming(atoms[at], problem.q) for at in np.argsort(-norms(atoms, problem.q))[:count]),
        *unit(rng.standard_normal((count, len(envelope))), conjugate(problem.q)),
    ]


def _ascend(side: Side, starts: list[Array]) -> None:
    """Alternate between the best point for a direction and the best direction for that point."""
    problem = side.problem

    def climb(trial: Trial, steps: int) -> Trial:
        for _ in range(steps):
            y = problem.targets @ trial.u
            if norm(y, problem.q) <= trial.lower * (1 + SETTLED):
                break
            following = side.evaluate(norming(y, problem.q))
            if following.lower <= trial.lower:
                break
            trial = following
        return trial

    # On a small budget, a few ascents that finish beat many that only begin.
    affordable = len(starts) if side.is_hilbert else max(int(side.programs_left) // 8, 2)
    trials = [side.evaluate(w) for w in starts[:affordable]]
    for kept, steps in ASCENT_ROUNDS:
        trials.sort(key=lambda trial: -trial.lower)
        trials = [climb(trial, steps) for trial in trials[:kept]]
