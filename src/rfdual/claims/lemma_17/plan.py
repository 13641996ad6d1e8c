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


def _linear_job(settings: Lemma17Settings, dim: int) -> Job:
    n = max(settings.sizes)
    return Job(
        "complexity",
        ".claims.lemma_17.experiments:linear_complexities",
        {"draws": 16},
        {"sample": points_job(dim, n, settings.repetitions)},
        random=True,
        seconds=0.05 + 1e-6 * n * dim,
        megabytes=matrices(10, 1000, n + dim),
    )


def jobs(settings: Lemma17Settings) -> Jobs:
    spike = {"q": settings.spike_exponent, "supports": settings.spike_supports}
    memory = matrices(6, max(settings.spike_supports), 1)
    return {
        "lq": [_lq_job(settings, n) for n in settings.sizes],
        "barron": [_barron_job(settings, s, d) for s in settings.shapes for d in settings.dims],
        "linear": [_linear_job(settings, dim) for dim in settings.dims],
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
    statement=r"At any $n$ weights, the conjugate balls have Rademacher complexity at most "
    r"$R_q/\sqrt n$. (1) For $2 \le q < \infty$ and features of $L^2$ norm at most $R$, the "
    r"conjugate $\mathcal{F}_{q'}$ ball has $R_q \lesssim \sqrt q\, R$. (2) For features "
    r"$\sigma(x \cdot v)$ with $\Vert x\Vert, \Vert v\Vert \le R$, where $\sigma$ is "
    r"$L$-Lipschitz and $\sigma(0) = 0$, the conjugate Barron ball has "
    r"$R_\infty \lesssim L R^2$.",
    ours=r"We prove the constants: $R_q \le G_q M_q$, where $G_q \le \sqrt q$ is the $L^q$ norm of "
    r"a standard normal variable and $M_q$ bounds the features' $L^q$ norms, and "
    r"$R_\infty \le 2 L R^2$.",
    finding="Part 1 is false with the features' mean-square norm, and sharp with the stronger norm "
    "that the paper assumes elsewhere. Part 2 holds.",
    main_check="lq_bound",
    caption=r"Rademacher complexities (Rad) times $\sqrt n$. Bars are 95% intervals over the "
    "sets of weights.",
    panels={
        "spike": "One feature of unit $L^2$ norm that lives on one of $N$ inputs passes the "
        "printed bound of part 1 by any factor, and obeys the corrected one.",
        "families": "The corrected part 1 on three families of features, at the largest $n$. "
        "Random signs nearly attain our bound $G_q$.",
        "barron": "Part 2 at random weights. Curves are found by search; where $d$ is at most 3, "
        "shading reaches the proved upper end.",
    },
    settings=Lemma17Settings,
    jobs=jobs,
    corrections=(
        Correction(
            where="Lemma 17, part 1",
            printed=r"$R_q \lesssim \sqrt{q} R$, where $R$ bounds the features' $L^2$ norms.",
            corrected=r"$R_q \le \sqrt{q} M_q$, where $M_q$ bounds their $L^q$ norms.",
            evidence=r"Step (a) of the proof moves the mean over $x$ out of a $q$-th root, against "
            r"Jensen's inequality. A feature of unit $L^2$ norm on one of $N$ points has "
            r"complexity $N^{1/2 - 1/q}$ at $n = 1$, so for $q > 2$ no constant will do. "
            r"Assumption 15 supplies $M_q$, and Theorem 18 is not affected.",
            check="printed_lq_bound",
            kind="error",
        ),
        Correction(
            where="Lemma 17, part 2",
            printed=r"Our copy has $R_\infty \le L R^2$, and often loses an implicit constant.",
            corrected=r"$R_\infty \le 2 L R^2$; the constant must be greater than 1.",
            evidence="The ball holds each function's negative, so the supremum is of an absolute "
            "value, where contraction costs a factor 2. The absolute value as activation, at "
            "three weights on the unit circle, passes the constant 1.",
            check="printed_barron_bound",
            kind="transcription",
        ),
    ),
    columns={
        "lq": "Part 1 on three families of features, over $M_q$",
        "spike": "One feature of unit $L^2$ norm on one input, at $n = 1$",
        "barron": "Part 2 at random weights, with $L = R = 1$",
        "fan": r"Part 2 for $\vert t\vert$ at three weights on the circle",
        "family": "Random signs, ReLU neurons or disjoint atoms",
        "n": "Number of weights",
        "q": "Exponent of the norm",
        "inputs": "Number $N$ of equally likely inputs",
        "shape": "Activation",
        "dim": "Ambient dimension $d$",
        "angle": "Angle in degrees between the middle weight and the other two",
        "scaled": r"Rademacher complexity times $\sqrt n$",
        "lower": "Its lower end, found by search",
        "upper": "Its proved upper end; the trivial one for $d > 3$",
        "bound": "The bound that we prove",
        "printed": "The printed bound with the constant 1",
        "trivial": "The bound that needs no cancellation of signs",
    },
)
