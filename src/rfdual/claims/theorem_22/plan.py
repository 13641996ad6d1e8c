"""The settings, jobs and corrections of Theorem 22."""

from itertools import product
from typing import Annotated, Any

from pydantic import Field

from rfdual.claims.common.design_jobs import bracket_megabytes, bracket_seconds
from rfdual.claims.common.fit_jobs import FIT_COLUMNS, fit_errors_job
from rfdual.claims.common.jobs import kernel_job, points_job
from rfdual.protocol.claim import Claim, Correction, Jobs
from rfdual.protocol.job import Job
from rfdual.protocol.settings import (
    ActivationName,
    Dim,
    Finite,
    Grid,
    KernelName,
    OptionalGrid,
    Repetitions,
    Settings,
    Size,
)

_HERE = ".claims.theorem_22."
_BRACKETED_DESIGNS = 2
SampleSize = Annotated[Size, Field(ge=3)]


class Theorem22Settings(Settings):
    activations: Grid[ActivationName] = Field(description="Activations whose kernels are fitted")
    kernels: OptionalGrid[KernelName] = Field([], description="Further dot-product kernels")
    dims: Grid[Dim] = Field(description="Ambient dimensions d of the fits")
    sizes: Grid[SampleSize] = Field(
        description="Sample sizes n; the explicit bound is tested at the largest, where it beats "
        "the trivial one, as for sigmoid at d = 30 and n = 800"
    )
    noise: Annotated[Finite, Field(ge=1e-3, le=10)] = Field(
        description="Standard deviation of the Gaussian noise"
    )
    delta: Annotated[Finite, Field(ge=1e-12, lt=0.5)] = Field(
        description="Failure probability of each of the two random links"
    )
    repetitions: Repetitions = Field(description="Designs drawn for each case")
    lemma_size: SampleSize = Field(400, description="The sample size at which Lemma 38 is tested")
    relu_dims: Grid[Annotated[Dim, Field(le=30)]] = Field(
        description="Dimensions in which eq. 35, Lemma 36 and the step in Lemma 37 are tested"
    )


def _spectral(function: str, kernel: str, dim: int, **params: Any) -> Job:
    return Job(
        "complexity",
        f"{_HERE}spectral_links:{function}",
        {"kernel": kernel} | params,
        {"spectrum": kernel_job(kernel, dim)},
        seconds=0.05,
    )


def _sampled(function: str, kernel: str, dim: int, n: int, brackets: float, **params: Any) -> Job:
    return Job(
        "complexity",
        f"{_HERE}sampled_links:{function}",
        {"kernel": kernel} | params,
        {"spectrum": kernel_job(kernel, dim), "sample": points_job(dim, n, _BRACKETED_DESIGNS)},
        random=True,
        seconds=brackets * _BRACKETED_DESIGNS * bracket_seconds(n),
        megabytes=bracket_megabytes(n, dim),
    )


def jobs(settings: Theorem22Settings) -> Jobs:
    cases = list(product(sorted({*settings.activations, *settings.kernels}), settings.dims))
    sizes, noise, delta = settings.sizes, settings.noise, settings.delta
    chances: dict[str, Any] = {"noise": noise, "delta": delta}
    return {
        "fits": [
            fit_errors_job(*case, n, noise, settings.repetitions) for case in cases for n in sizes
        ],
        "bounds": [_spectral("explicit_bounds", *case, sizes=sizes, **chances) for case in cases],
        "hidden": [
            _sampled("hidden_target_errors", *case, max(sizes), 0.3, **chances) for case in cases
        ],
        "gaps": [
            _sampled("worst_case_gap", *case, settings.lemma_size, 2, delta=delta) for case in cases
        ],
        "pointwise": [_spectral("pointwise_inequality", *case) for case in cases],
        "neurons": [_spectral("neuron_approximation", *case) for case in cases],
        "step": [
            _spectral("degree_against_rank", *case)
            for case in product(("relu", "sigmoid"), settings.relu_dims)
        ],
        "rate": [
            Job(
                "complexity",
                _HERE + "spectral_links:relu_rate",
                {"dim": dim} | chances,
                seconds=0.1,
            )
            for dim in settings.relu_dims
        ],
        "model": [Job("complexity", _HERE + "spectral_links:relu_model", random=True)],
        "projections": [
            Job(
                "approximation",
                _HERE + "spectral_links:relu_projections",
                {"dim": dim, "max_degree": 8},
                seconds=0.05,
            )
            for dim in settings.relu_dims
        ],
    }


_CORRECTIONS = (
    Correction(
        where="Lemma 37, proof",
        printed=r"The mass beyond degree $k$ is at most $\mathrm{tail}(m_k)$, where $m_k$ counts "
        r"the harmonics up to degree $k$.",
        corrected="Rank the levels by their eigenvalues, not by degree. The lemma then stands, "
        r"even without the factor $q_L(d)$.",
        evidence="The inequality runs the other way unless eigenvalues fall with degree. ReLU and "
        "the sigmoid have empty levels, and for the sigmoid the left side is larger by orders of "
        "magnitude.",
        check="lemma_37_step",
        kind="proof",
    ),
    Correction(
        where="Lemma 37",
        printed=r"The approximant has RKHS norm at most $m$. The proof ends with the ratio "
        r"$L(m_{k+1})/L(m_k)$.",
        corrected=r"Its norm is at most $\sqrt{m}$, and the ratio is $L(m_k)/L(m_{k+1})$.",
        evidence=r"Eq. 65 gives the squared norm, and Lemma 38 uses $\sqrt{m}$. Only the inverted "
        r"ratio is what $q_L(d)$ bounds.",
        kind="slip",
    ),
    Correction(
        where="Lemma 36, eq. 64",
        printed=r"Harmonics of degrees $1$ to $k$ leave the error $\sum_{i>k} N_i t_i$.",
        corrected=r"The fit uses degrees $0$ to $k$, as the proof does.",
        evidence=r"Without the constant, the error of a ReLU neuron is larger by $t_0$.",
        check="lemma_36_residual_printed",
        kind="slip",
    ),
    Correction(
        where="Lemma 36, eq. 65",
        printed=r"The best fit has squared RKHS norm $\sum_{i=1}^k N_i$.",
        corrected=r"The sum starts at degree $0$ and counts only degrees with $t_i > 0$. The "
        "paper uses it only as an upper bound.",
        evidence="ReLU has no odd harmonics beyond degree 1, so they add nothing to the norm.",
        check="lemma_36_norm_printed",
        kind="slip",
    ),
    Correction(
        where="Theorem 22 and eq. 35",
        printed=r"$L(m)$ bounds $\Lambda(m)$, which eq. 6 defines as the root of the tail.",
        corrected=r"$L(m)$ bounds the plain tail $\sum_{j>m} \lambda_j$.",
        evidence="Lemmas 37 and 38 and the example after the theorem use the plain tail.",
        kind="slip",
    ),
    Correction(
        where="Theorem 22 and Lemma 38",
        printed=r"$e(n, \delta)$ holds the term $\kappa^2 \log^3 n$.",
        corrected=r"The term is $\kappa \log^3 n$.",
        evidence=r"Every other term scales like $\sqrt{\kappa}$ when $\sigma$ and the noise are "
        r"rescaled together. The square comes from putting $\kappa$ for $M = R = \sqrt{\kappa}$ in "
        "Theorem 18. For a fixed kernel only the constant changes.",
        kind="slip",
    ),
)

_COLUMNS = FIT_COLUMNS | {
    "training_error": "Root mean square error of least squares on the ball on the sample",
    "training_bound": "Our bound on that error",
    "explicit_bound": "Our bound with every constant, which holds with high probability",
    "hidden": "Least squares on the ball on a target that the design hides, as a proved bracket",
    "gaps": r"Lemma 38: the largest uniform norm in the ball at misfit $\varepsilon$ on a sample",
    "pointwise": r"The largest uniform norm in the ball at $L^2$ norm $\varepsilon$",
    "relative_eps": r"$\varepsilon/\sqrt{\kappa}$",
    "lower": "Lower end of the bracket, attained by a function",
    "upper": "Proved upper end of the bracket",
    "bound": r"$\Lambda(m)$ + $\sqrt{m}$ times the $L^2$ norm, at the best $m$",
    "trivial": "The value that needs no data",
    "covariance_upper": "The level of the covariance inequality that the points need, upper end",
    "covariance_bound": r"The level that random points are guaranteed, $10\kappa\log(n/\delta)/n$",
    "neurons": r"Lemma 37: approximating a neuron with RKHS norm at most $\sqrt{m}$",
    "m": "The rank $m$",
    "error": "The least squared $L^2$ error",
    "tail": r"$\mathrm{tail}(m)$; in the step, $m$ counts the harmonics up to degree $k$",
    "step": "The step in the proof of Lemma 37",
    "degree": "The degree $k$",
    "beyond": r"The mass beyond degree $k$, $\sum_{i>k} N_i t_i$",
    "excess": "That mass over the tail; the proof needs at most 1",
    "slopes": "The rate of the explicit bound for ReLU, far beyond any sample",
    "model": "The rate of the ball's error at a point in the sequence model, for ReLU",
    "slope": r"Slope of the logarithm against $\log n$",
    "exponent": r"The exponent of eq. 35, $-\beta/(4\beta+2)$",
    "projections": "Lemma 36: fitting a ReLU neuron by harmonics, on a grid",
    "residual": "Squared error of the fit by degrees 0 to $k$",
    "residual_printed": "The same without degree 0",
    "norm": "Squared RKHS norm of the fit",
    "count": "Harmonics up to degree $k$ whose eigenvalue is positive",
}

CLAIM = Claim(
    id="theorem_22",
    title="Uniform error of kernel least squares",
    statement=(
        r"Take a dot-product kernel on the sphere, a non-increasing $L \ge \mathrm{tail}$, and "
        r"$q_L(d) = \sup_m L(m)/L((d+1)m)$. From $n$ uniform points with $\varsigma$-subgaussian "
        r"noise, least squares on the unit ball learns any target in that ball, with probability "
        r"$1 - \delta$, to a uniform error $\lesssim \inf_{m \ge 1} \sqrt{q_L(d) L(m)} + "
        r"\sqrt{m}\,(e_1 + e_2)$. Here $e_1^4 = \varsigma^2 \kappa\,"
        r"(1 + \log(1/\delta))/n$ and $e_2^2 = \kappa\,(\log^3 n + \log(1/\delta))/n$."
    ),
    ours=(
        r"The factor $q_L(d)$ is not needed, and every constant can be named. With probability "
        r"$1 - 2\delta$ the error is at most $\min_m 2\Lambda(m) + \sqrt{m}\,E$, where "
        r"$E^2 = 4\varsigma\sqrt{\kappa/n}\,(1 + \sqrt{2\log(1/\delta)}) + "
        r"40\kappa\log(n/\delta)/n$."
    ),
    finding="On hard targets, least squares on the ball learns faster than the theorem promises, "
    "and stays within a small multiple of the I-complexity.",
    main_check="ball_error",
    caption="Fits on real samples, each on the worst of a family of targets, and the lemmas "
    "behind the bound. Uniform errors of fits are found by search, so they are lower ends.",
    panels={
        "error": "One kernel. Both estimators stay in the band of fixed multiples of "
        r"$I_\rho(\varsigma/\sqrt{n})$, far below the error of predicting 0. The theorem's bound, "
        "with our constants, lies higher and falls more slowly.",
        "multiples": r"The ball's error over $I_\rho(\varsigma/\sqrt{n})$ for each kernel. The "
        r"upper limit grows with $d$. Hollow markers are shown but not counted.",
        "lemma_38": "The tallest function of the ball that nearly vanishes on a sample, as a "
        "bracket, against the bound with the covariance level that the sample needs.",
        "lemma_37": "The least error on a neuron, over the tail that bounds it.",
        "step": "The step in the proof of Lemma 37 needs this ratio to be at most 1.",
    },
    columns=_COLUMNS,
    settings=Theorem22Settings,
    jobs=jobs,
    corrections=_CORRECTIONS,
)
