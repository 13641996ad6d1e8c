"""Jobs on sampled points that several claims share: uniform brackets and ridge risks."""

from rfdual.claims.common.jobs import points_job, spectrum_job
from rfdual.limits import bracket_bytes
from rfdual.protocol.job import Job, matrices


def bracket_seconds(n: int) -> float:
    """The time of one whole-sphere bracket."""
    return 0.1 + 1.5e-6 * n**2 + 3e-10 * n**3


def bracket_megabytes(n: int, dim: int) -> float:
    """Its memory."""
    return bracket_bytes(n, dim) / 2**20


def bracket_job(activation: str, dim: int, n: int, repetitions: int) -> Job:
    """The table of ``bracket_design`` for the shared uniform sample."""
    return Job(
        "complexity",
        "design_complexity:bracket_design",
        {"activation": activation},
        {"spectrum": spectrum_job(activation, dim), "sample": points_job(dim, n, repetitions)},
        random=True,
        seconds=repetitions * bracket_seconds(n),
        megabytes=bracket_megabytes(n, dim) + matrices(repetitions, n, dim),
    )


def risk_job(activation: str, dim: int, n: int, repetitions: int, noises: list[float]) -> Job:
    """The table of ``risks_over_floor`` for the shared uniform sample."""
    return Job(
        "fit",
        "ridge_risks:risks_over_floor",
        {"activation": activation, "noises": noises},
        {"spectrum": spectrum_job(activation, dim), "sample": points_job(dim, n, repetitions)},
        random=True,
        seconds=repetitions * (2e-10 * n**3 + len(noises) * (0.05 + 1e-7 * n**2)),
        megabytes=matrices(6, n, n + 256) + matrices(repetitions, n, dim),
    )
