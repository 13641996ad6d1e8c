"""The settings and jobs of Theorem 19."""

import math
from typing import Annotated, Any

from pydantic import Field

from rfdual.protocol.claim import Claim, Jobs
from rfdual.protocol.job import Job, matrices
from rfdual.protocol.settings import Grid, Integer, Number, Repetitions, Settings, Size

WIDTH_THRESHOLD = 0.5  # the relative squared error to stay below at any number of features
_HOME = ".claims.theorem_19.experiments."
_Dim = Annotated[Integer, Field(ge=3, le=100)]
_Exponent = Annotated[Number, Field(ge=1.05, lt=2)]


class Theorem19Settings(Settings):
    parity_dims: Grid[Annotated[_Dim, Field(ge=10)]] = Field(
        description="Dimensions d for parities (products of three input signs), which have "
        "d(d - 1)(d - 2)/6 features"
    )
    sparse_dims: Grid[_Dim] = Field(description="Dimensions d for sparse ReLU neurons")
    fourier_dims: Grid[Annotated[Integer, Field(ge=2, le=6)]] = Field(
        description="Dimensions d for Fourier features; adding 1 multiplies the time by about 20"
    )
    separation_exponents: Grid[_Exponent] = Field(
        description="Exponents p for parities, sparse ReLU neurons and Fourier features"
    )
    separation_repetitions: Repetitions = Field(
        description="Independent data sets for parities, sparse ReLU neurons and Fourier features"
    )
    most_samples: Annotated[Size, Field(ge=200)] = Field(
        description="The largest number of samples tried; a method that is expected to need more "
        "than a quarter of it is left out, except at the smallest p"
    )
    gain_dims: Grid[_Dim] = Field(
        description="Dimensions d for the comparison with ridge regression on the sphere, which "
        "uses d(d + 3)/2 samples"
    )
    gain_ratios: Grid[Annotated[Size, Field(ge=2)]] = Field(
        description="Numbers of features per sample on the sphere; 2 is always added"
    )
    gain_exponents: Grid[_Exponent] = Field(description="Exponents p on the sphere")
    gain_repetitions: Repetitions = Field(description="Independent data sets on the sphere")
    exponents: Grid[Annotated[Number, Field(ge=1.05, le=2)]] = Field(
        description="Exponents p for the rates in n and m, the explicit bound and the lemmas"
    )
    scales: Grid[Annotated[Size, Field(ge=16)]] = Field(
        description="Sizes s for measuring the rates. With noise, about s features are fitted to "
        "4s and to s^2 samples; without noise, m = s^2"
    )
    hard_repetitions: Repetitions = Field(description="Independent data sets at each of scales")
    bound_sizes: Grid[Annotated[Size, Field(ge=3)]] = Field(
        description="Sizes n = m for the explicit bound, which beats predicting 0 only from "
        "about 100,000"
    )
    repetitions: Repetitions = Field(description="Independent data sets at each of bound_sizes")
    delta: Annotated[Number, Field(gt=0, lt=1 / 3)] = Field(
        description="Probability with which each of the explicit bound's three steps may fail"
    )
    lemma_sizes: Grid[Annotated[Size, Field(ge=4)]] = Field(
        description="Sample sizes n for Lemmas 30 and 32"
    )
    lemma_batches: Repetitions = Field(
        description="Batches of 1000 noise vectors for Lemmas 30 and 32"
    )


def _job(function: str, seconds: float, megabytes: float, **params: Any) -> Job:
    return Job("fit", _HOME + function, params, random=True, seconds=seconds, megabytes=megabytes)


def _separation_job(s: Theorem19Settings, setting: str, dim: int) -> Job:
    """``needs`` holds a rough guess of the samples needed at each p, to leave out costly cases."""
    features, weight, rivals, level = {
        "parities": (math.comb(dim, 3), 0.6, [], 0.1),
        "sparse_relu": (2 * dim * (dim - 1), 1.0, ["network"], 0.1),
        "fourier": (250 * 3**dim, 0.2, ["kernel_ridge"], 0.25),
    }[setting]
    needs = {p: weight * p / (p - 1) * features ** (2 - 2 / p) for p in s.separation_exponents}
    needs = {p: n for p, n in needs.items() if n <= s.most_samples / 4 or p == min(needs)}
    seconds = sum(1e-7 * n * features + 2e-10 * n * n * features for n in needs.values())
    if setting == "fourier":
        seconds += 1e-6 * 18**dim
    elif features <= s.most_samples / 4:
        rivals = [*rivals, "ridge"]
        seconds += 5e-10 * features**3
    return _job(
        "separation:samples_needed",
        s.separation_repetitions * (seconds + 0.2 * ("network" in rivals)),
        matrices(3, features, 250 + round(max(needs.values())))
        + matrices(6, s.most_samples, s.most_samples),
        setting=setting,
        dim=dim,
        exponents=list(needs),
        rivals=rivals,
        level=level,
        most=s.most_samples,
        repetitions=s.separation_repetitions,
    )


def _sphere_job(s: Theorem19Settings, n: int, ratios: list[float], **case: Any) -> Job:
    m, draws = round(max(ratios) * n), s.gain_repetitions
    seconds = draws * (0.015 + 1.2e-8 * 2000 * m + 1e-10 * n**3 * sum(ratios))
    params = {"n": n, "ratios": ratios, "repetitions": draws, **case}
    megabytes = matrices(3, n + 2000, m) + matrices(5, n, m)  # the features, and the solver's SVD
    return _job("sphere:fit_with_rivals", seconds, megabytes, **params)


def _sphere_jobs(s: Theorem19Settings) -> Jobs:
    ratios: list[float] = sorted({2, *s.gain_ratios})
    gains = [
        _sphere_job(s, d * (d + 3) // 2, ratios, target=target, dim=d, p=p, noise=0.0)
        for target in ("peaked", "spread")
        for d in s.gain_dims
        for p in s.gain_exponents
    ]
    widths = [0.25, 0.5, 1, 2, 4, 8]
    return {
        "gains": gains,
        "outside": [_sphere_job(s, 100, ratios, target="singular", dim=3, p=1.2, noise=0.0)],
        "widths": [_sphere_job(s, 100, widths, target="peaked", dim=5, p=1.2, noise=0.3)],
    }


def _walsh_jobs(s: Theorem19Settings) -> Jobs:
    def fits(function: str, atoms: int, repetitions: int, **params: Any) -> Job:
        seconds = repetitions * len(s.exponents) * (2e-3 + 1.2e-7 * atoms**2)
        params |= {"exponents": s.exponents, "repetitions": repetitions}
        return _job("walsh:" + function, seconds, matrices(24, atoms, atoms), **params)

    worst: dict[str, Any] = {"sizes": [2**8, 2**11, 2**14], "draws": 200, "delta": 0.05}
    suprema = _job(
        "walsh:measure_suprema",
        s.lemma_batches * sum(6e-4 * len(s.exponents) + 3e-5 * n for n in s.lemma_sizes),
        matrices(5, 1000, max(s.lemma_sizes) + 100),
        exponents=s.exponents,
        sizes=s.lemma_sizes,
        batches=s.lemma_batches,
        delta=s.delta,
    )
    return {
        "noise": [
            fits("noise_term", scale, s.hard_repetitions, regime=regime, scale=scale)
            for regime in ("crowded", "critical")
            for scale in s.scales
        ],
        "features": [fits("width_term", 64, s.hard_repetitions, size=k**2) for k in s.scales],
        "bounded": [
            fits("fit_under_bound", 256, s.repetitions, size=size, delta=s.delta)
            for size in s.bound_sizes
        ],
        "examples": [Job("fit", _HOME + "walsh:counterexamples", {"decades": 12}, seconds=0.1)],
        "generalisation": [_job("walsh:generalisation_constants", 0.2, 30, **worst)],
        "lemmas": [suprema],
    }


def jobs(s: Theorem19Settings) -> Jobs:
    dims = {"parities": s.parity_dims, "sparse_relu": s.sparse_dims, "fourier": s.fourier_dims}
    separation = [_separation_job(s, setting, dim) for setting in dims for dim in dims[setting]]
    return {"separation": separation, **_sphere_jobs(s), **_walsh_jobs(s)}


CLAIM = Claim.from_readme(__file__, settings=Theorem19Settings, jobs=jobs, main_check="samples")
