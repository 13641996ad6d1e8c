"""The settings, jobs and correction of Lemmas 7 and 35."""

from typing import Annotated

from pydantic import Field

from rfdual.claims.common.jobs import kernel_job, points_job
from rfdual.protocol.claim import Claim, Correction, Jobs
from rfdual.protocol.job import Job, matrices
from rfdual.protocol.settings import (
    ActivationName,
    Dim,
    Grid,
    Integer,
    KernelName,
    OptionalGrid,
    Repetitions,
    Settings,
)


class Lemma07Settings(Settings):
    dims: Grid[Dim] = Field(description="Ambient dimensions")
    sizes: Grid[Annotated[Integer, Field(ge=4, le=10**6)]] = Field(
        description="Numbers of inputs of the finite kernels"
    )
    repetitions: Repetitions = Field(description="Independent sets of inputs and weights")
    activations: Grid[ActivationName] = Field(
        description="Activations whose kernel on the sphere is rebuilt, at the smallest dimension"
    )
    kernels: OptionalGrid[KernelName] = Field([], description="Further kernels that are rebuilt so")
    degrees: Grid[Annotated[Integer, Field(ge=1, le=256)]] = Field(
        description="Degrees at which the features on the sphere are cut"
    )


def _finite_job(settings: Lemma07Settings, dim: int, n: int) -> Job:
    return Job(
        "approximation",
        ".claims.lemma_07.experiments:rebuild_kernels",
        inputs={"sample": points_job(dim, n, settings.repetitions)},
        random=True,
        seconds=0.1 + settings.repetitions * (3e-6 * n**2 + 1.2e-8 * n**3),
        megabytes=100 + matrices(24, n, n),
    )


def _sphere_job(settings: Lemma07Settings, kernel: str) -> Job:
    params = {"kernel": kernel, "degrees": settings.degrees}
    inputs = {"spectrum": kernel_job(kernel, min(settings.dims))}
    return Job(
        "approximation",
        ".claims.lemma_07.experiments:truncated_series",
        params,
        inputs,
        seconds=0.05,
        megabytes=100,
    )


def jobs(settings: Lemma07Settings) -> Jobs:
    kernels = sorted({*settings.activations, *settings.kernels})
    return {
        "finite": [_finite_job(settings, d, n) for d in settings.dims for n in settings.sizes],
        "sphere": [_sphere_job(settings, kernel) for kernel in kernels],
    }


CLAIM = Claim(
    id="lemma_07",
    title="Every RKHS is a random feature space",
    statement=r"A kernel of finite trace $\kappa$ under $\rho$ is $k(x, y) = \int \varphi(x, v)"
    r"\varphi(y, v)\,d\pi(v)$ for some features $\varphi$ and probability measure $\pi$ (Lemma 7). "
    r"They can be chosen so that $\mathcal{F}_2$ is the RKHS and the dual kernel has the "
    r"spectrum of $k$ (Lemma 35). The proof takes the eigenfunctions $\sqrt{\kappa}\,e_j$, with "
    r"weights $\lambda_j/\kappa$.",
    ours=r"Where $\rho$ lacks full support, further atoms that vanish on the support complete the "
    r"construction, and leave the spectrum as it is.",
    finding="A kernel's eigenfunctions, used as random features, give back the kernel, its norm "
    "and its spectrum to rounding.",
    main_check="kernel_is_rebuilt",
    caption="Kernels rebuilt from their eigenfunctions, on finite sets and on the sphere. Bars are "
    "95% intervals over the sets of inputs.",
    panels={
        "spectra": "The eigenvalues of three kernels (lines), and of the dual kernels of their "
        "features (markers).",
        "support": "The proof's features rebuild the kernel once the measure has full support. "
        "Before that, only the kernel of low rank comes back.",
        "sphere": "On the sphere, the features up to a degree miss the kernel (markers) by exactly "
        "the weight of those left out (lines).",
    },
    columns={
        "spectrum": "eigenvalues of kernels on finite sets, over the trace",
        "norm": "the two norms of a random function",
        "support": "the proof's features, under measures with a growing support",
        "completion": "the proof's features under half the support, and with further atoms",
        "sphere": "the features up to a degree, on the sphere",
        "family": "the kernel on the finite set; two_points is the identity on two inputs",
        "kernel": "the kernel on the sphere, or the activation that gives it",
        "dim": "the ambient dimension $d$",
        "n": "the number of inputs",
        "rank": "the index $j$ of the eigenvalue",
        "share": "the share of the inputs that is in the support",
        "degree": "the highest degree kept",
        "primal": "the kernel's eigenvalue",
        "dual": "the dual kernel's eigenvalue",
        "ratio": r"the norm in $\mathcal{F}_2$ over the RKHS norm",
        "error": "the largest error of the rebuilt kernel, over its largest value",
        "completed_error": "the same with the further atoms",
        "spectrum_error": "the largest gap between the two spectra then, over the trace",
        "left_out": "the sum of the eigenvalues of higher degree, over the trace",
    },
    settings=Lemma07Settings,
    jobs=jobs,
    corrections=(
        Correction(
            where="Lemmas 7 and 35",
            printed=r"The proofs expand the kernel in its eigenfunctions under any measure.",
            corrected=r"The expansion is sure to give the kernel only on the measure's support. "
            r"Off it, further atoms are needed; both lemmas stand.",
            evidence=r"The identity kernel on two points, with all the weight on the first, comes "
            r"back as $\mathrm{diag}(1, 0)$. One more atom mends it.",
            check="any_measure",
            kind="proof",
        ),
    ),
)
