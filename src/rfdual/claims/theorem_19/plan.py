"""The jobs of Theorem 19: learning curves on the sphere, hard cases, and Lemmas 30 and 32."""

from typing import Annotated, Literal

from pydantic import Field

from rfdual.claims.common.jobs import spectrum_job
from rfdual.protocol.claim import Claim, Correction, Jobs
from rfdual.protocol.job import Job, matrices
from rfdual.protocol.settings import Grid, Integer, NonNegative, Number, Repetitions, Settings, Size


class Theorem19Settings(Settings):
    activations: Grid[Literal["step", "relu", "relu2", "relu3"]] = Field(
        description="Activations on the sphere: those whose RKHS norm can be followed to any degree"
    )
    dims: Grid[Annotated[Integer, Field(ge=3, le=100)]] = Field(description="Ambient dimensions")
    exponents: Grid[Annotated[Number, Field(ge=1.05, le=2)]] = Field(
        description="Exponents p of the space and of the constraint"
    )
    sizes: Grid[Annotated[Size, Field(ge=3)]] = Field(
        description="Sample sizes n, each fitted at the largest width"
    )
    widths: Grid[Annotated[Size, Field(ge=3)]] = Field(
        description="Numbers of features m, each fitted at the largest sample size"
    )
    noises: Grid[NonNegative] = Field(description="Standard deviations of the noise on the sphere")
    repetitions: Repetitions = Field(description="Independent data sets on the sphere")
    delta: Annotated[Number, Field(gt=0, lt=1 / 3)] = Field(
        description="Failure probability of each of the three steps of the bound"
    )
    scales: Grid[Annotated[Size, Field(ge=16)]] = Field(
        description="Scales s of the hard cases: n = s^2 with noise, n = s without, and m = s^2"
    )
    hard_repetitions: Repetitions = Field(
        description="Draws of the noisy hard case; the other two take 3/2 and 1/4 as many"
    )
    lemma_sizes: Grid[Annotated[Size, Field(ge=4)]] = Field(
        description="Sample sizes n for Lemmas 30 and 32"
    )
    lemma_batches: Repetitions = Field(description="Batches of 1000 noise vectors for the lemmas")


def _fit_job(s: Theorem19Settings, activation: str, dim: int, p: float) -> Job:
    n, m = max(s.sizes), max(s.widths)
    data_megabytes = matrices(3 * s.repetitions, n + m, dim + 1)
    sample = Job(
        "sample",
        ".claims.theorem_19.regression_data:sample_data",
        {"dim": dim, "n": n, "m": m, "repetitions": s.repetitions},
        random=True,
        megabytes=data_megabytes,
    )
    shapes = {(size, m) for size in s.sizes} | {(n, width) for width in s.widths}
    work = sum(0.02 + 3e-7 * b * b + 1e-9 * a * b * min(a, b) for a, b in shapes)
    return Job(
        "fit",
        ".claims.theorem_19.learning_curves:fit_curves",
        {"activation": activation, "p": p, "delta": s.delta}
        | {"sizes": s.sizes, "widths": s.widths, "noises": s.noises},
        {"spectrum": spectrum_job(activation, dim), "sample": sample},
        seconds=0.5 + s.repetitions * len(s.noises) * work / 2,
        megabytes=data_megabytes + matrices(20, n, m) + matrices(8, 512, m) + 100,
    )


def jobs(settings: Theorem19Settings) -> Jobs:
    s = settings
    spaces = [(activation, dim) for activation in s.activations for dim in s.dims]
    hard_work = sum(0.015 + 3e-8 * scale**3 for scale in s.scales)
    hard = Job(
        "fit",
        ".claims.theorem_19.sign_features:fit_hard_cases",
        {"exponents": s.exponents, "scales": s.scales, "repetitions": s.hard_repetitions},
        random=True,
        seconds=(s.hard_repetitions + 6) * len(s.exponents) * hard_work,
        megabytes=matrices(3, max(s.scales) ** 2, max(s.scales)),
    )
    lemmas = Job(
        "complexity",
        ".claims.theorem_19.sign_features:measure_suprema",
        {"exponents": s.exponents, "sizes": s.lemma_sizes}
        | {"batches": s.lemma_batches, "delta": s.delta},
        random=True,
        seconds=s.lemma_batches * sum(2e-3 * len(s.exponents) + 3e-5 * n for n in s.lemma_sizes),
        megabytes=matrices(5, 1000, max(s.lemma_sizes) + 100),
    )
    targets = [
        Job(
            "spectrum",
            ".claims.theorem_19.learning_curves:describe_targets",
            {"activation": activation, "exponents": s.exponents},
            {"spectrum": spectrum_job(activation, dim)},
        )
        for activation, dim in spaces
    ]
    fits = [_fit_job(s, *space, p) for space in spaces for p in s.exponents]
    return {"targets": targets, "fits": fits, "hard": [hard], "lemmas": [lemmas]}


CLAIM = Claim(
    id="theorem_19",
    title="Random features learn beyond the kernel regime",
    statement=(
        r"For $1 < p \le 2$, least squares on an $\ell_p$ ball of $m$ random features learns "
        r"$F_p$ with squared error of order $\varsigma/\sqrt{n} + 1/n + m^{-2/p'}$, up to "
        r"logarithms, in any dimension."
    ),
    caption=(
        "(a, b) Exact squared errors on the sphere against the sample size and the width, under "
        "the explicit bound; for p < 2 the targets lie outside the RKHS. (c) The same fits against "
        "ridge regression on the same features. (d, e) On features of values +1 and -1 each of the "
        "three rates is attained by the worst of several numbers of features. "
        "(f) Lemmas 30 and 32 as shares of their explicit bounds. Bars "
        "and the ranges of slopes are 95% intervals."
    ),
    settings=Theorem19Settings,
    jobs=jobs,
    extra_figures=("theorem_19_dimensions",),
    corrections=(
        Correction(
            where="Theorem 19 and Lemma 31, the confidence terms",
            printed=r"$M \log(1/\delta)$, over $n$ and over $m$",
            corrected=r"$M^2 \log(1/\delta)$ over $n$, and $M^{p'} \log(1/\delta)$ over $m$",
            evidence=(
                "Scaling the features and the noise by a factor scales the squared error by its "
                "square, and every term of the bound must follow."
            ),
        ),
        Correction(
            where="Theorem 19, the exponent and the radius",
            printed=r"no range for $p$, and an appropriate $\lambda$",
            corrected=r"$1 < p \le 2$ and $\lambda = C m^{1/p}$; $C = 2^{1/p}$ suffices",
            evidence=(
                r"The proof rests on Theorem 18, whose rate fails for $p > 2$. Its last step "
                r"takes the radius with a constant, which the statement of Lemma 31 leaves out."
            ),
        ),
        Correction(
            where="Lemma 32",
            printed="features bounded by $1$",
            corrected="features bounded by $M$",
            evidence="The conclusion and the proof both use $M$.",
        ),
    ),
)
