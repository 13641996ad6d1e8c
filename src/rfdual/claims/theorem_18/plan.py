"""The settings and jobs of Theorem 18."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from rfdual.claims.common.jobs import kernel_job, points_job, spectrum_job
from rfdual.experiments.designs.jobs import bracket_megabytes
from rfdual.protocol.claim import Claim, Jobs
from rfdual.protocol.job import Job, matrices
from rfdual.protocol.settings import Dim, Grid, Integer, KernelSettings, Number, Repetitions, Size

_ATOMS = ".claims.theorem_18.experiments.atoms:"
_SPHERE = ".claims.theorem_18.experiments.sphere:"
Width = Annotated[Size, Field(ge=3)]
Power = Annotated[Number, Field(ge=1.05, le=2)]


class Theorem18Settings(KernelSettings):
    exponents: Grid[Power] = Field(
        description="Exponents p for the features that do not overlap (disjoint atoms); "
        "1.5 and 2 are always added"
    )
    steep_exponents: Grid[Annotated[Number, Field(ge=4)]] = Field(
        description="Exponents p for which the theorem's rate should fail; inf is allowed"
    )
    delta: Annotated[Number, Field(ge=0.01, le=0.5)] = Field(
        description="Probability with which the bound may fail"
    )
    repetitions: Repetitions = Field(description="Independent draws of the weights on the sphere")
    atom_repetitions: Repetitions = Field(6, description="Repetitions of the experiment on atoms")
    atom_doublings: Annotated[Integer, Field(ge=6, le=24)] = Field(
        description="On atoms, the number of features starts at 64 and doubles this many times"
    )
    atom_trials: Annotated[Integer, Field(ge=50)] = Field(
        description="Draws of the features for each quantile of the error on atoms; "
        "at least 5/delta"
    )
    dims: Grid[Dim] = Field(description="Ambient dimensions on the sphere")
    widths: Grid[Width] = Field(description="Numbers m of features on the sphere")
    constrained_up_to: Size = Field(
        description="Bounded coefficients are tested at one of the widths: the largest up to this "
        "value, or else the smallest. For ReLU, the bound beats predicting 0 from about m = 300"
    )
    cap_widths: Grid[Annotated[Size, Field(ge=50)]] = Field(
        [80, 400], description="Numbers m of ReLU features for measuring the true exponent at d = 3"
    )
    cap_repetitions: Repetitions = Field(
        10, description="Independent draws of the weights at each of cap_widths"
    )

    @model_validator(mode="after")
    def _enough_trials(self) -> Self:
        if self.atom_trials < 5 / self.delta:
            raise ValueError(f"atom_trials must be at least 5/delta = {5 / self.delta:g}")
        return self


def _atom_job(s: Theorem18Settings) -> Job:
    widths = [64 * 2**doubling for doubling in range(s.atom_doublings + 1)]
    return Job(
        stage="approximation",
        function=_ATOMS + "hardest_atoms",
        params={
            "widths": widths,
            "exponents": sorted({1.5, 2.0, *s.exponents, *s.steep_exponents}),
            "delta": s.delta,
            "trials": s.atom_trials,
            "repetitions": s.atom_repetitions,
        },
        random=True,
        seconds=s.atom_repetitions * s.atom_trials * (2e-7 * sum(widths) + 3e-4 * len(widths)),
        megabytes=matrices(4, s.atom_trials, 2 * widths[-1]),
    )


def _error_seconds(m: int) -> float:
    return 0.01 + 1.5e-7 * m**2 + 1e-10 * m**3


def _sphere_job(s: Theorem18Settings, kernel: str, dim: int, m: int) -> Job:
    constrained = m == max((w for w in s.widths if w <= s.constrained_up_to), default=min(s.widths))
    return Job(
        stage="approximation",
        function=_SPHERE + "sphere_errors",
        params={"kernel": kernel, "constrained": constrained},
        inputs={"spectrum": kernel_job(kernel, dim), "sample": points_job(dim, m, s.repetitions)},
        seconds=s.repetitions * _error_seconds(m) * (9 if constrained else 1),
        megabytes=bracket_megabytes(m, dim) + matrices(s.repetitions, m, dim),
    )


def _cap_job(s: Theorem18Settings, m: int) -> Job:
    return Job(
        stage="approximation",
        function=_SPHERE + "errors_by_gap",
        inputs={"spectrum": spectrum_job("relu", 3), "sample": points_job(3, m, s.cap_repetitions)},
        seconds=s.cap_repetitions * _error_seconds(m),
        megabytes=bracket_megabytes(m, 3) + matrices(s.cap_repetitions, m, 3),
    )


def jobs(s: Theorem18Settings) -> Jobs:
    examples = Job(
        stage="approximation",
        function=_ATOMS + "counterexamples",
        params={"steep_exponent": min(s.steep_exponents), "decades": 30},
        seconds=0.01,
    )
    return {
        "atoms": [_atom_job(s)],
        "examples": [examples],
        "caps": [_cap_job(s, m) for m in s.cap_widths],
        "sphere": [
            _sphere_job(s, k, d, m) for k in s.all_kernels for d in s.dims for m in s.widths
        ],
    }


CLAIM = Claim.from_readme(__file__, settings=Theorem18Settings, jobs=jobs, main_check="atoms_rate")
