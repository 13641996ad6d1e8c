"""Jobs that several claims share, and their costs: uniform brackets and bounds under noise."""

from rfdual.experiments.jobs import kernel_job, points_job
from rfdual.limits import bracket_bytes
from rfdual.protocol.job import Job, matrices


def bracket_seconds(n: int) -> float:
    """The time of one whole-sphere bracket."""
    return 0.05 + 1e-6 * n**2 + 5e-11 * n**3


def bracket_megabytes(n: int, dim: int) -> float:
    """Its memory, which in practice stays under half of the library's bound."""
    return bracket_bytes(n, dim) / 2 / 2**20


def bracket_job(kernel: str, dim: int, n: int, repetitions: int) -> Job:
    """The table of ``bracket_design`` for the shared uniform sample."""
    return Job(
        stage="complexity",
        function="designs.complexity:bracket_design",
        params={"kernel": kernel},
        inputs={"spectrum": kernel_job(kernel, dim), "sample": points_job(dim, n, repetitions)},
        random=True,
        seconds=repetitions * bracket_seconds(n),
        megabytes=bracket_megabytes(n, dim) + matrices(repetitions, n, dim),
    )


def ridge_seconds(n: int, noises: int, probes: int) -> float:
    """The time of ridge regression's exact risks on one design."""
    return 1e-10 * n**3 + noises * (0.001 + probes * (3e-7 * n + 8e-10 * n**2))


def noisy_job(kernel: str, dim: int, sizes: list[int], noises: list[float]) -> Job:
    """The table of ``noisy_complexities``."""
    return Job(
        stage="complexity",
        function="designs.complexity:noisy_complexities",
        params={"kernel": kernel, "sizes": sizes, "noises": noises},
        inputs={"spectrum": kernel_job(kernel, dim)},
        seconds=0.005 * len(sizes) * len(noises),
    )


def greedy_job(kernel: str, dim: int, n: int, repetitions: int) -> Job:
    """The table of ``bracket_greedy_design``."""
    candidates = 4 * n + 1000
    return Job(
        stage="complexity",
        function="designs.complexity:bracket_greedy_design",
        params={"kernel": kernel, "n": n, "candidates": candidates, "repetitions": repetitions},
        inputs={"spectrum": kernel_job(kernel, dim)},
        random=True,
        seconds=repetitions * (bracket_seconds(n) + 5e-11 * candidates * n**2),
        megabytes=bracket_megabytes(n, dim) + matrices(repetitions + 3, candidates, dim),
    )
