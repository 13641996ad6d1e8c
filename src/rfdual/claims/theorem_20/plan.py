"""The settings, jobs and corrections of Theorem 20."""

import math
from typing import Annotated, Self

from pydantic import Field, model_validator

from rfdual.protocol.claim import Claim, Correction, Jobs
from rfdual.protocol.job import Job, matrices
from rfdual.protocol.settings import Dim, Finite, Grid, Integer, Repetitions, Settings, Size

MOST_DESIGNS = 10**7
Count = Annotated[Integer, Field(ge=8, le=60)]


class Theorem20Settings(Settings):
    dims: Grid[Dim] = Field(description="Dimensions of the neurons' inputs and weights")
    inputs: Count = Field(description="Number of inputs of each finite model")
    atoms: Count = Field(description="Number of neurons of each finite model")
    sizes: Grid[Size] = Field(
        description="Numbers n of observations, at most half of the inputs and of the atoms; "
        "every design of that size is tried"
    )
    noises: Grid[Annotated[Finite, Field(ge=1e-3, le=1e3)]] = Field(
        description="Standard deviations of the noise, over the root of the trace"
    )
    draws: Annotated[Integer, Field(ge=500)] = Field(
        description="Random designs behind each end of a noisy minimax risk"
    )
    repetitions: Repetitions = Field(description="Independent models")

    @model_validator(mode="after")
    def _can_be_enumerated(self) -> Self:
        n, limit = max(self.sizes), min(self.inputs, self.atoms) // 2
        if n > limit:
            raise ValueError(f"sizes must be at most {limit}, half of inputs and of atoms")
        if math.comb(max(self.inputs, self.atoms), n) > MOST_DESIGNS:
            raise ValueError(f"sizes: n = {n} has more than the {MOST_DESIGNS:,} designs allowed")
        return self


def _model_jobs(settings: Theorem20Settings, dim: int) -> dict[str, Job]:
    shape = {"inputs": settings.inputs, "atoms": settings.atoms}
    repetitions, sizes = settings.repetitions, {"sizes": settings.sizes}
    params = {"dim": dim, "repetitions": repetitions} | shape
    sample = {
        "sample": Job(
            "sample", ".claims.theorem_20.lopsided_models:sample_models", params, random=True
        )
    }

    rank, cases = min(shape.values()), repetitions * len(settings.sizes)
    programs, memory = 1 + cases * (0.02 + 4e-9 * rank**6), 150 + matrices(8, rank**2, rank**2)
    designs, bases = (
        repetitions * sum(1e-5 * n * math.comb(count, n) for n in settings.sizes)
        for count in shape.values()
    )
    noisy = sizes | {"noises": settings.noises, "draws": settings.draws}
    entries = settings.inputs * settings.atoms
    return {
        "floors": Job(
            "spectrum",
            ".claims.theorem_20.experiments:floors",
            sizes,
            sample,
            seconds=programs,
            megabytes=memory,
        ),
        "designs": Job(
            "complexity",
            ".claims.theorem_20.experiments:design_errors",
            sizes,
            sample,
            random=True,
            seconds=1 + designs,
            megabytes=150,
        ),
        "noisy": Job(
            "fit",
            ".claims.theorem_20.experiments:noisy_errors",
            noisy,
            sample,
            random=True,
            seconds=1 + cases * len(settings.noises) * settings.draws * entries * 3e-8,
            megabytes=150 + matrices(6, settings.draws, entries),
        ),
        "bases": Job(
            "approximation",
            ".claims.theorem_20.experiments:basis_errors",
            sizes,
            sample,
            seconds=programs + bases,
            megabytes=memory,
        ),
    }


def jobs(settings: Theorem20Settings) -> Jobs:
    by_dim = [_model_jobs(settings, dim) for dim in settings.dims]
    return {group: [each[group] for each in by_dim] for group in by_dim[0]}


CLAIM = Claim(
    id="theorem_20",
    title="Spectral lower bounds on uniform estimation",
    statement=r"With $\tilde\Lambda(n)$ the largest root tail of the dual kernel over all input "
    r"measures, the uniform minimax error of the $F_2$ ball is at least $\tilde\Lambda(n)$ from "
    r"exact values, and at least $c \min(1, \varsigma/\sqrt{s})\,\tilde\Lambda(n)$ under noise.",
    caption="Finite models of ReLU neurons without symmetry. (a) The best of all designs stays "
    "above the floor, which the supremum over the measure raises. (b) The minimax risk under "
    "noise, bracketed by a two-point prior and ridge regression, against the bound of part 2. "
    "(c) No basis approximates the Barron ball better than the floor of Lemma 33. (d) Lemma 34 is "
    "an equality with the next eigenvalue. Bars are 95% intervals over the models.",
    settings=Theorem20Settings,
    jobs=jobs,
    corrections=(
        Correction(
            where="Theorem 20",
            printed=r"The bounds are $\tilde\Lambda_\pi(m)$, a supremum over measures $\gamma$ on "
            r"the weights.",
            corrected=r"They are $\tilde\Lambda_\pi(n)$, a supremum over measures $\gamma$ on the "
            r"inputs.",
            evidence=r"The statement has no $m$, and the dual kernel integrates $\gamma$ over the "
            r"inputs. The proof uses $n$ and the inputs.",
        ),
    ),
)
