"""The settings and jobs of Lemma 9."""

from typing import Annotated, Literal

from pydantic import Field

from rfdual.protocol.claim import Claim, Jobs
from rfdual.protocol.job import Job, matrices
from rfdual.protocol.settings import Exponent, Grid, Repetitions, Settings, Size


class Lemma09Settings(Settings):
    families: Grid[Literal["gaussian", "relu", "step"]] = Field(
        description="Kinds of features: a Gaussian random matrix, or neurons with this activation"
    )
    inputs: Annotated[Size, Field(ge=2, le=60)] = Field(
        description="Number of inputs of each model"
    )
    atoms: Annotated[Size, Field(ge=8)] = Field(description="Number of features of each model")
    exponents: Grid[Exponent] = Field(
        description="Exponents p of the norms; 1 and 2 are always added"
    )
    distributions: Size = Field(description="Number of random weight distributions for each model")
    repetitions: Repetitions = Field(description="Number of independent models of each kind")


def _norms_job(s: Lemma09Settings, family: str) -> Job:
    exponents = sorted({1.0, 2.0, *s.exponents})
    programs = s.repetitions * (s.distributions + 5) * len(exponents)
    return Job(
        stage="approximation",
        function=".claims.lemma_09.experiments:norms_under_distributions",
        params={
            "family": family,
            "inputs": s.inputs,
            "atoms": s.atoms,
            "exponents": exponents,
            "distributions": s.distributions,
            "repetitions": s.repetitions,
        },
        random=True,
        seconds=programs * (4e-3 + 3e-6 * s.inputs * s.atoms) + 2e-10 * s.repetitions * s.inputs**6,
        megabytes=matrices(20, s.inputs**2, s.inputs**2 + s.atoms) + matrices(10, s.atoms, s.atoms),
    )


def jobs(s: Lemma09Settings) -> Jobs:
    return {"norms": [_norms_job(s, family) for family in s.families]}


CLAIM = Claim.from_readme(
    __file__, settings=Lemma09Settings, jobs=jobs, main_check="best_kernel_attains"
)
