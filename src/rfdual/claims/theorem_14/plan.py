"""The jobs of Theorem 14: sweeps over eps on random models, and two one-atom examples."""

import math
from typing import Annotated

from pydantic import Field

from rfdual.claims.common.duality_jobs import Case, ModelSettings, random_model_jobs, side_jobs
from rfdual.protocol.claim import Claim, Correction, Jobs
from rfdual.protocol.job import Job
from rfdual.protocol.settings import Exponent, Grid, NonNegative

INF = math.inf
OBSERVATIONS = ("empirical", "rho")
EXAMPLE_EPSILONS = [step / 8 for step in range(11)]

AboveOne = Annotated[Exponent, Field(gt=1)]


class Theorem14Settings(ModelSettings):
    ps: Grid[AboveOne] = Field(description="Exponents p of the balls; Barron always runs")
    rs: Grid[AboveOne] = Field(description="Exponents r of the norm of the observations")
    epsilons: Grid[NonNegative] = Field(
        description="Bounds on that norm, each run with q = 1 and q = inf"
    )
    inner_qs: Grid[Annotated[AboveOne, Field(allow_inf_nan=False)]] = Field(
        description="Further exponents q, which cost more: run at the middle eps and the middle r"
    )


def jobs(settings: Theorem14Settings) -> Jobs:
    balls = [*settings.ps, "barron"]
    swept = [(p, 1.0) for p in balls] + [(p, INF) for p in settings.ps]
    rs, epsilons = settings.rs, settings.epsilons
    points = [(p, q, r, eps) for p, q in swept for r in rs for eps in epsilons]
    middle = rs[len(rs) // 2], epsilons[len(epsilons) // 2]
    points += [(p, q, *middle) for p in balls for q in settings.inner_qs]
    cases: list[Case] = [(*point, nu) for point in points for nu in OBSERVATIONS]

    # With p = r = 2 only the factor 1/n can matter; the spike at r = inf isolates the exponent.
    example_cases: dict[str, list[Case]] = {
        family: [(2.0, INF, r, eps, "empirical") for eps in EXAMPLE_EPSILONS]
        for family, r in (("constant", 2.0), ("spike", INF))
    }
    sample = Job("sample", "duality_models:examples")
    examples = side_jobs(sample, example_cases, approximation="duality_sides:empirical_forms")
    return random_model_jobs(settings, cases) | {f"example_{k}": [j] for k, j in examples.items()}


CLAIM = Claim(
    id="theorem_14",
    title="Estimation equals approximation: noisy observations",
    statement=(
        r"Allowing $\|f\|_{r,\nu} \le \epsilon$ in estimation is the same as charging"
        r" $\epsilon \|c\|_{r',\nu}$ for the coefficients in approximation."
    ),
    caption=(
        "The two sides of Theorem 14, computed by separate jobs. (a) to (c) The three parts as eps"
        " grows, averaged over random matrices, for several r and both choices of nu. (d) The"
        " widest distance between the ends of the two brackets, over all models. (e), (f) The"
        " empirical form displayed after the theorem, on two examples with one atom."
    ),
    settings=Theorem14Settings,
    jobs=jobs,
    corrections=(
        Correction(
            where="The display after Theorem 14: the sum",
            printed=r"The approximant is $\sum_i c_i \phi(x_i, \cdot)$.",
            corrected=r"It is $\frac{1}{n} \sum_i c_i \phi(x_i, \cdot)$, as eq. 22 gives.",
            evidence=(
                r"Without the factor the penalty is $n$ times too weak. For $\phi = 1$ and"
                r" $\epsilon \le 1$ the I-complexity is $\epsilon$, and the display $\epsilon / n$."
            ),
            check="displayed_sum",
        ),
        Correction(
            where="The display after Theorem 14: the penalty",
            printed="The norm of the coefficients has the exponent $p$.",
            corrected="It has the exponent $r'$, as in eq. 22.",
            evidence=(
                r"For one feature with the values $1$ and $0$, $p = 2$, $r = \infty$ and small"
                r" $\epsilon$, the I-complexity is $\epsilon$. The exponent $p$ gives"
                r" $\sqrt{2}\,\epsilon$, even with the factor $1/n$ restored."
            ),
            check="displayed_exponent",
        ),
        Correction(
            where="The display after Theorem 14: the target",
            printed=r"The supremum runs over $g \in \tilde{\mathcal{F}}_{q',\rho}$ and fits $f$.",
            corrected="It runs over the unit ball of that space, and fits $g$.",
            evidence="Over the whole space the supremum is zero or infinite.",
        ),
    ),
)
