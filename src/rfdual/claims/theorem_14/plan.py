"""The jobs of Theorem 14: sweeps over eps on large and small models, and two one-atom examples."""

import math
from typing import Annotated

from pydantic import Field

from rfdual.claims.common.duality_jobs import (
    COLUMNS,
    LOST_RANGE,
    Case,
    ModelSettings,
    network_jobs,
    random_model_jobs,
    side_jobs,
)
from rfdual.protocol.claim import Claim, Correction, Jobs
from rfdual.protocol.job import Job
from rfdual.protocol.settings import Exponent, Grid, NonNegative, Positive

INF = math.inf
OBSERVATIONS = ("empirical", "rho")
ON_THE_NETWORK = [
    (2.0, 2.0, 2.0),
    (2.0, INF, 2.0),
    (1.5, INF, 2.0),
    (1.3, INF, 1.5),
    (4.0, INF, INF),
]
CONTROL = (1.3, INF, 1.5)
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
    network_epsilons: Grid[Positive] = Field(
        [0.01, 0.03, 0.1], description="Bounds on the misfit for the large model"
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

    def on_network(*exponents: tuple[float, float, float]) -> list[Case]:
        return [
            (*each, eps, "empirical") for each in exponents for eps in settings.network_epsilons
        ]

    control = on_network(CONTROL), "duality_sides:unconjugated_penalty"
    return {
        **network_jobs(settings, on_network(*ON_THE_NETWORK), *control),
        **random_model_jobs(settings, cases),
        **{f"example_{side}": [job] for side, job in examples.items()},
    }


CLAIM = Claim(
    id="theorem_14",
    title="Estimation equals approximation: noisy observations",
    statement=(
        r"Let $\nu$ be a probability measure and $1 < r \le \infty$, and let the unit ball be"
        r" bounded in $L^r(\nu)$. All three parts of Theorem 12 hold with the constraint"
        r" $\Vert f \Vert_{r,\nu} \le \varepsilon$ on the left, if on the right the approximant is"
        r" $\int c(x) \varphi(x, \cdot) \, d\nu(x)$ and"
        r" $\varepsilon \Vert c \Vert_{r',\nu}$ is added to"
        " its error."
    ),
    finding=(
        "Allowing a misfit in estimation costs exactly as much as a penalty on the coefficients"
        " does in approximation."
    ),
    main_check="network",
    caption=(
        "Separate jobs compute the two sides of Theorem 14 on the same finite models, and share no"
        " solution. The last two panels concern the display after the theorem, not the theorem."
    ),
    panels={
        "network": "On a large model, the approximation side (rings) lies on the estimation side"
        " (lines), in every setting.",
        "barron": r"Part 2, averaged over small random matrices, for both choices of $\nu$."
        " Lines and rings are the two sides.",
        "distance": "The widest distance between the ends of the two brackets. The control"
        " leaves $r$ unconjugated, and must miss.",
        "displayed_sum": "One feature with the values $(1, 1)$, at $p = r = 2$: the sum needs its"
        " factor $1/n$.",
        "displayed_exponent": r"One feature with the values $(1, 0)$, at $p = 2$ and $r = \infty$:"
        " the penalty needs the exponent $r'$.",
    },
    columns=COLUMNS
    | {
        "examples": "Models with one atom and two observed inputs",
        "family": "The feature's values: constant is $(1, 1)$, and spike is $(1, 0)$",
        "form": "The right side as in the theorem, as displayed, or rescaled by $1/n$ alone",
    },
    settings=Theorem14Settings,
    jobs=jobs,
    corrections=(
        Correction(
            where="The next display's sum",
            printed=r"The approximant is $\sum_i c_i \varphi(x_i, \cdot)$.",
            corrected=r"It is $\frac{1}{n} \sum_i c_i \varphi(x_i, \cdot)$, as eq. 22 gives.",
            evidence=(
                r"Without the factor the penalty is $n$ times too weak. For $\varphi = 1$ and"
                r" $\varepsilon \le 1$ the I-complexity is $\varepsilon$, and the"
                r" display $\varepsilon / n$."
            ),
            check="displayed_sum",
            kind="slip",
        ),
        Correction(
            where="The next display's penalty",
            printed="The norm of the coefficients has the exponent $p$.",
            corrected="It has the exponent $r'$, as in eq. 22.",
            evidence=(
                r"For one feature with the values $1$ and $0$, $p = 2$, $r = \infty$ and small"
                r" $\varepsilon$, the I-complexity is $\varepsilon$. The exponent $p$ gives"
                r" $\sqrt{2}\,\varepsilon$, even with the factor $1/n$ restored."
            ),
            check="displayed_exponent",
            kind="slip",
        ),
        Correction(
            where="The next display's target",
            printed=r"The supremum runs over $g \in \tilde{\mathcal{F}}_{q',\rho}$ and fits $f$.",
            corrected="It runs over the unit ball of that space, and fits $g$.",
            evidence="Over the whole space the supremum is zero or infinite.",
            kind="slip",
        ),
        LOST_RANGE,
    ),
)
