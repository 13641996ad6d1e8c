"""The settings, jobs and corrections of Lemma 17."""

from typing import Annotated, Literal

from pydantic import Field

from rfdual.claims.common.jobs import points_job
from rfdual.protocol.claim import Claim, Correction, Jobs
from rfdual.protocol.job import Job, matrices
from rfdual.protocol.settings import Dim, Finite, Grid, Integer, Repetitions, Settings, Size


class Lemma17Settings(Settings):
    sizes: Grid[Size] = Field(description="Numbers n of weights")
    exponents: Grid[Annotated[Finite, Field(ge=2, le=100)]] = Field(
        description="Exponents q of part 1; q = 2 is always added"
    )
    evaluations: Annotated[Integer, Field(ge=10**6)] = Field(
        description="Sign patterns times inputs in each estimate of part 1"
    )
    shapes: Grid[Literal["abs", "relu", "tanh"]] = Field(
        description="Activations of part 2, each 1-Lipschitz and 0 at 0"
    )
    dims: Grid[Dim] = Field(description="Dimensions of part 2; upper ends need one that is 2 or 3")
    draws: Annotated[Integer, Field(ge=128)] = Field(
        description="Sign patterns in each estimate of part 2"
    )
    repetitions: Repetitions = Field(description="Independent sets of weights")
    spike_exponent: Annotated[Finite, Field(gt=2, le=100)] = Field(
        description="Exponent q of the counterexample to part 1"
    )
    spike_supports: Grid[Size] = Field(description="Numbers N of inputs in that counterexample")


def _lq_job(settings: Lemma17Settings, n: int) -> Job:
    exponents = sorted({2.0, *settings.exponents})
    params = {"n": n, "exponents": exponents}
    params |= {"evaluations": settings.evaluations, "repetitions": settings.repetitions}
    work = settings.repetitions * settings.evaluations * len(exponents)
    return Job(
        "complexity",
        ".claims.lemma_17.experiments:lq_complexities",
        params,
        random=True,
        seconds=work * (4e-8 + 4e-10 * n),
        megabytes=matrices(4, settings.evaluations // 32, n + 64),
    )


def _barron_job(settings: Lemma17Settings, shape: str, dim: int) -> Job:
    n, draws = max(settings.sizes), settings.draws
    net = max(20_000, (2.5 * n**0.5) ** dim) if dim <= 3 else 0
    work = settings.repetitions * sum(settings.sizes) * draws
    return Job(
        "complexity",
        ".claims.lemma_17.experiments:barron_complexities",
        {"shape": shape, "sizes": settings.sizes, "draws": draws},
        {"sample": points_job(dim, n, settings.repetitions)},
        random=True,
        seconds=work * (4e-6 + 4e-8 * dim + 6e-11 * net),
        megabytes=matrices(10, 8 * draws + 4096, n + dim) + matrices(12, int(net), 1),
    )


def jobs(settings: Lemma17Settings) -> Jobs:
    spike = {"q": settings.spike_exponent, "supports": settings.spike_supports}
    memory = matrices(6, max(settings.spike_supports), 1)
    return {
        "lq": [_lq_job(settings, n) for n in settings.sizes],
        "barron": [_barron_job(settings, s, d) for s in settings.shapes for d in settings.dims],
        "spike": [Job("complexity", ".claims.lemma_17.experiments:spike", spike, megabytes=memory)],
        "fan": [
            Job(
                "complexity",
                ".claims.lemma_17.experiments:fan",
                {"angles": 31},
                random=True,
                megabytes=20,
            )
        ],
    }


CLAIM = Claim(
    id="lemma_17",
    title="Rademacher complexities of the conjugate balls",
    statement=r"At any $n$ weights, the conjugate $F_{q'}$ ball has Rademacher complexity at most "
    r"$G_q M_q/\sqrt{n}$, and the conjugate Barron ball at most $2LR^2/\sqrt{n}$.",
    caption="Rademacher complexities times the root of n. (a) Part 1 on three families of "
    "features, at the largest n. (b) A spike passes the printed bound of part 1 by any factor. "
    "(c) Part 2 at random weights: curves are attained by search, and the shading reaches the "
    "proved upper end where d is at most 3. (d) Three weights on the circle need a constant above "
    "1 in part 2. Bars are 95% intervals over the sets of weights.",
    settings=Lemma17Settings,
    jobs=jobs,
    corrections=(
        Correction(
            where="Lemma 17, part 1",
            printed=r"$R_q \le \sqrt{q} R$, where $R$ bounds the features' $L^2$ norms.",
            corrected=r"$R_q \le G_q M_q \le \sqrt{q} M_q$, where $M_q$ bounds their $L^q$ norms "
            r"and $G_q$ is the $L^q$ norm of a standard normal variable.",
            evidence=r"A feature of unit $L^2$ norm on one of $N$ points has complexity "
            r"$N^{1/2 - 1/q}$ at $n = 1$, so for $q > 2$ no constant will do. Assumption 15 "
            r"supplies $M_q$, and Theorem 18 is not affected.",
            check="printed_lq_bound",
        ),
        Correction(
            where="Lemma 17, part 2",
            printed=r"Our copy has $R_\infty \le L R^2$, which may have lost an implicit constant.",
            corrected=r"$R_\infty \le 2 L R^2$; the constant must be greater than 1.",
            evidence="The ball holds each function's negative, so the supremum is of an absolute "
            "value, where contraction costs a factor 2. The absolute value as activation, at "
            "three weights on the unit circle, passes the constant 1.",
            check="printed_barron_bound",
        ),
    ),
)
