"""The settings, jobs and corrections of Theorem 18."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from rfdual.claims.common.design_jobs import bracket_megabytes, bracket_seconds
from rfdual.claims.common.jobs import points_job, spectrum_job
from rfdual.protocol.claim import Claim, Correction, Jobs
from rfdual.protocol.job import Job, matrices
from rfdual.protocol.settings import (
    ActivationName,
    Dim,
    Grid,
    Integer,
    Number,
    Repetitions,
    Settings,
    Size,
)

Width = Annotated[Size, Field(ge=3)]
Power = Annotated[Number, Field(ge=1.05, le=2)]


class Theorem18Settings(Settings):
    exponents: Grid[Power] = Field(description="Exponents p of the ball; p = 2 is always added")
    steep_exponents: Grid[Annotated[Number, Field(ge=4)]] = Field(
        description="Exponents p beyond the theorem's range; inf is allowed"
    )
    norms: Grid[Annotated[Number, Field(gt=2)]] = Field(
        description="Exponents q of the error besides q = 2; inf is allowed"
    )
    delta: Annotated[Number, Field(ge=0.01, le=0.5)] = Field(description="Failure probability")
    repetitions: Repetitions = Field(description="Independent repetitions of each measurement")
    atom_doublings: Annotated[Integer, Field(ge=6, le=24)] = Field(
        description="On atoms, the number of features starts at 64 and doubles this many times"
    )
    atom_trials: Annotated[Integer, Field(ge=50)] = Field(
        description="Draws of the features behind each quantile on atoms; at least 5/delta"
    )
    activations: Grid[ActivationName] = Field(description="Activations on the sphere")
    dims: Grid[Dim] = Field(description="Ambient dimensions on the sphere")
    widths: Grid[Width] = Field(description="Numbers m of features on the sphere")
    constrained_up_to: Size = Field(
        description="Largest m at which bounded coefficients are bracketed too, at five times the "
        "cost; the smallest m always is. For ReLU the bound says nothing below about 300"
    )
    grid_dim: Dim = Field(description="Dimension of the discretised sphere, which serves q > 2")
    grid_size: Annotated[Size, Field(ge=10)] = Field(
        description="Its number of inputs, and of possible weights"
    )
    grid_widths: Grid[Width] = Field(description="Numbers m of features on it")
    grid_exponent: Power = Field(description="Exponent p on it")

    @model_validator(mode="after")
    def _enough_trials(self) -> Self:
        if self.atom_trials < 5 / self.delta:
            raise ValueError(f"atom_trials must be at least 5/delta = {5 / self.delta:g}")
        return self


def _atom_job(s: Theorem18Settings) -> Job:
    widths = [64 * 2**doubling for doubling in range(s.atom_doublings + 1)]
    params = {
        "widths": widths,
        "exponents": sorted({2.0, *s.exponents, *s.steep_exponents}),
        "norms": [2.0, *s.norms],
        "delta": s.delta,
        "trials": s.atom_trials,
        "repetitions": s.repetitions,
    }
    return Job(
        "approximation",
        ".claims.theorem_18.atom_approximation:hardest_atoms",
        params,
        random=True,
        seconds=s.repetitions * s.atom_trials * (6e-7 * sum(widths) + 6e-4 * len(widths)),
        megabytes=matrices(4, s.atom_trials, 2 * widths[-1]),
    )


def _sphere_job(s: Theorem18Settings, activation: str, dim: int, m: int) -> Job:
    constrained = m <= max(s.constrained_up_to, min(s.widths))
    exponents = sorted({2.0, *s.exponents})
    return Job(
        "approximation",
        ".claims.theorem_18.feature_approximation:sphere_errors",
        {"activation": activation, "exponents": exponents, "constrained": constrained},
        {"spectrum": spectrum_job(activation, dim), "sample": points_job(dim, m, s.repetitions)},
        random=True,
        seconds=s.repetitions * bracket_seconds(m) * (8 if constrained else 2),
        megabytes=bracket_megabytes(m, dim) + matrices(s.repetitions, m, dim),
    )


def _grid_job(s: Theorem18Settings, activation: str, q: float) -> Job:
    size = s.grid_size
    return Job(
        "approximation",
        ".claims.theorem_18.feature_approximation:grid_errors",
        {"activation": activation, "p": s.grid_exponent, "q": q, "widths": s.grid_widths},
        {"sample": points_job(s.grid_dim, 2 * size, s.repetitions)},
        random=True,
        seconds=s.repetitions * len(s.grid_widths) * (2e-6 * size**2 + 2e-9 * size**3),
        megabytes=matrices(40, size, size) + matrices(2 * s.repetitions, size, s.grid_dim),
    )


def jobs(s: Theorem18Settings) -> Jobs:
    examples = {"steep_exponent": min(s.steep_exponents), "decades": 30}
    return {
        "atoms": [_atom_job(s)],
        "examples": [
            Job("approximation", ".claims.theorem_18.atom_approximation:counterexamples", examples)
        ],
        "sphere": [
            _sphere_job(s, a, d, m) for a in s.activations for d in s.dims for m in s.widths
        ],
        "grid": [_grid_job(s, a, q) for a in s.activations for q in s.norms],
    }


CLAIM = Claim(
    id="theorem_18",
    title="Random features approximate a whole ball of functions",
    statement=r"For $1 < p \le 2$, one draw of $m$ random features approximates every function of "
    r"the unit ball of $F_p$ at the rate $m^{-1/p'}$, up to logarithms.",
    caption="Worst-case errors over the unit ball, in units of the features' norm. (a) Disjoint "
    "atoms attain the rate, with free and with bounded coefficients. (b) Beyond p = 2 the error "
    "stays at one over the root of m. (c) The constant that the printed form would need on two "
    "exact examples. (d, e) Brackets on the whole sphere: curves are attained, and shading reaches "
    "the proved upper end. (f) Stronger norms on a discretised sphere. The trivial bound is for no "
    "features; where the explicit bound lies above it, that says nothing. Bars are 95% intervals.",
    settings=Theorem18Settings,
    jobs=jobs,
    corrections=(
        Correction(
            where="Theorem 18, range of $p$",
            printed=r"Section 6 announces every $1 < p < \infty$; the theorem's own range is "
            "illegible in our copy.",
            corrected=r"The rate $m^{-1/p'}$ holds for $1 < p \le 2$. Beyond, it is $m^{-1/2}$.",
            evidence=r"Any $m$ features miss half of $2m$ orthonormal atoms, which leaves an error "
            r"of at least $1/(2\sqrt{m})$ for every $p \ge 2$. The proof needs $|t|^{p'}$ to be "
            r"smooth, and so $p' \ge 2$.",
            check="printed_beyond_two",
        ),
        Correction(
            where="Theorem 18, eq. 29",
            printed=r"The confidence term is $M_q \log(1/\delta)$.",
            corrected=r"It is $M_q^{p'} \log(1/\delta)$.",
            evidence=r"Scaling the features scales the error in proportion, but not the printed "
            r"term. With two atoms of norm $m$ and $\delta = 2^{-m}$, no constant will do.",
            check="printed_confidence_term",
        ),
    ),
)
