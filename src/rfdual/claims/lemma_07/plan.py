"""The settings, jobs and correction of Lemmas 7 and 35."""

from typing import Annotated

from pydantic import Field

from rfdual.claims.common.jobs import points_job, spectrum_job
from rfdual.protocol.claim import Claim, Correction, Jobs
from rfdual.protocol.job import Job, matrices
from rfdual.protocol.settings import ActivationName, Dim, Grid, Integer, Repetitions, Settings


class Lemma07Settings(Settings):
    dims: Grid[Dim] = Field(description="Ambient dimensions")
    sizes: Grid[Annotated[Integer, Field(ge=4, le=10**6)]] = Field(
        description="Numbers of inputs of the finite kernels"
    )
    repetitions: Repetitions = Field(description="Independent sets of inputs and weights")
    activations: Grid[ActivationName] = Field(
        description="Activations whose kernel on the sphere is rebuilt, at the smallest dimension"
    )
    degrees: Grid[Annotated[Integer, Field(ge=1, le=256)]] = Field(
        description="Degrees at which the features on the sphere are cut"
    )


def _finite_job(settings: Lemma07Settings, dim: int, n: int) -> Job:
    return Job(
        "spectrum",
        ".claims.lemma_07.mercer_features:rebuild_kernels",
        inputs={"sample": points_job(dim, n, settings.repetitions)},
        random=True,
        seconds=1 + settings.repetitions * (3e-6 * n**2 + 1.2e-8 * n**3),
        megabytes=100 + matrices(24, n, n),
    )


def _sphere_job(settings: Lemma07Settings, activation: str) -> Job:
    params = {"activation": activation, "degrees": settings.degrees}
    inputs = {"spectrum": spectrum_job(activation, min(settings.dims))}
    return Job(
        "spectrum",
        ".claims.lemma_07.mercer_features:truncated_series",
        params,
        inputs,
        megabytes=100,
    )


def jobs(settings: Lemma07Settings) -> Jobs:
    return {
        "finite": [_finite_job(settings, d, n) for d in settings.dims for n in settings.sizes],
        "sphere": [_sphere_job(settings, activation) for activation in settings.activations],
    }


CLAIM = Claim(
    id="lemma_07",
    title="Every RKHS is a random feature space",
    statement=r"If $\rho$ has full support, the Mercer features $\sqrt{S}\,e_j$ with weights "
    r"$\lambda_j/S$ give back the kernel and its RKHS norm, and their dual kernel has the same "
    r"spectrum.",
    caption="(a) Eigenvalues of three kernels (lines) and of the dual kernels of their Mercer "
    "features (markers). (b) The features rebuild the kernel to rounding once the measure has "
    "full support; before that only the kernel of low rank comes back. (c) On the sphere, the "
    "features up to a degree miss the kernel by exactly the weight of those left out. Bars are "
    "95% intervals over the sets of inputs.",
    settings=Lemma07Settings,
    jobs=jobs,
    corrections=(
        Correction(
            where="Lemmas 7 and 35",
            printed=r"The features are built from the eigenfunctions under any measure.",
            corrected=r"The construction needs a measure of full support; under any other it is "
            r"sure to give the kernel only on the support.",
            evidence=r"The identity kernel on two points, with all the weight on the first, comes "
            r"back as $\mathrm{diag}(1, 0)$. Features still exist, from another measure, and "
            r"Corollary 21 follows by a limit of measures with full support.",
            check="any_measure",
        ),
    ),
)
