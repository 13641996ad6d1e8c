"""The job that measures the risk of ridge regression under noise."""

from rfdual.claims.common.jobs import points_job, spectrum_job
from rfdual.protocol.job import Job, matrices


def risk_job(activation: str, dim: int, n: int, repetitions: int, noises: list[float]) -> Job:
    """The table of ``ridge_risk`` for the shared uniform sample."""
    return Job(
        "fit",
        "noisy_risk:ridge_risk",
        {"activation": activation, "noises": noises},
        {"spectrum": spectrum_job(activation, dim), "sample": points_job(dim, n, repetitions)},
        random=True,
        seconds=repetitions * (2e-10 * n**3 + len(noises) * (0.05 + 1e-7 * n**2)),
        megabytes=matrices(6, n, n + 256) + matrices(repetitions, n, dim),
    )
