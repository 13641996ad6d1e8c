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


def _program_seconds(rank: int) -> float:
    return 0.02 + 4e-9 * rank**6


def _program_megabytes(rank: int) -> float:
    return 150 + matrices(8, rank**2, rank**2)


def _search_seconds(inputs: int, sizes: list[int]) -> float:
    return sum(1e-5 * n * math.comb(inputs, n) for n in sizes)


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
    programs, memory = 1 + cases * _program_seconds(rank), _program_megabytes(rank)
    designs, bases = (
        repetitions * _search_seconds(size, settings.sizes) for size in shape.values()
    )
    noisy = sizes | {"noises": settings.noises, "draws": settings.draws}
    entries = settings.inputs * settings.atoms
    return {
        "floors": Job(
            "complexity",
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


def _orthogonal_job(settings: Theorem20Settings) -> Job:
    inputs, sizes = min(settings.inputs, settings.atoms), settings.sizes
    return Job(
        "complexity",
        ".claims.theorem_20.orthogonal_models:orthogonal_errors",
        {"inputs": inputs, "sizes": sizes},
        seconds=1 + 2 * (len(sizes) * _program_seconds(inputs) + _search_seconds(inputs, sizes)),
        megabytes=_program_megabytes(inputs),
    )


def jobs(settings: Theorem20Settings) -> Jobs:
    by_dim = [_model_jobs(settings, dim) for dim in settings.dims]
    groups = {group: [each[group] for each in by_dim] for group in by_dim[0]}
    return groups | {"orthogonal": [_orthogonal_job(settings)]}


CLAIM = Claim(
    id="theorem_20",
    title="Spectral lower bounds on uniform estimation",
    statement=r"Let $\tilde\Lambda(n)$ be the largest root tail, after $n$ eigenvalues, of the "
    r"dual kernel over all input measures $\gamma$. On the unit ball of $\mathcal{F}_2$, the "
    r"uniform minimax error is (1) $\gtrsim \tilde\Lambda(n)$ from exact values at any $n$ "
    r"inputs, and (2) $\gtrsim \min(1, \varsigma/\sqrt{\kappa})\,\tilde\Lambda(n)$ in the mean "
    r"from $n$ inputs drawn from $\rho$ with Gaussian noise, where $\kappa$ is the trace under "
    r"$\rho$.",
    ours=r"Part 1 holds with constant 1, and no larger one. Part 2 holds with Proposition 4's "
    r"$c \approx 0.34$. On a finite model $\tilde\Lambda(n)$ is a semidefinite program, and Lemma "
    r"34 is an equality with the next eigenvalue.",
    finding="No choice of sample points beats the spectral floor, and on some models the best "
    "choice reaches it.",
    main_check="exact_values",
    caption="Finite models, on which every design can be tried: ReLU neurons without symmetry, and "
    "orthogonal inputs. Bars are 95% intervals over the models, except where they are said to be "
    "ranges. Each model has its own bounds, and their means are drawn.",
    panels={
        "best_designs": r"Part 1: the minimax error of the best of all designs, over the floor. "
        r"The spiked model reaches the floor, although the zero estimator errs ten times as much. "
        "Bars are ranges.",
        "measures": r"The supremum over $\gamma$ lifts the floor above the tail under a fixed "
        r"measure, towards the error of the best design.",
        "noisy": "Part 2: the minimax risk lies in the band between a prior on two functions "
        "(markers) and the better of ridge regression and the zero estimator.",
        "barron": "Lemma 33: no basis approximates the Barron ball better than the largest root "
        r"tail over the weight measures $\pi$.",
        "hilbert": r"Lemma 34: the error of the leading eigenfunctions on the ball of "
        r"$\mathcal{F}_2$ is the root of the next eigenvalue.",
    },
    columns={
        "exact": "exact values, on ReLU models without symmetry",
        "orthogonal": "orthogonal inputs, whose floor and errors have closed forms",
        "noisy": "noisy values, on the ReLU models",
        "bases": "approximation by $n$ fixed functions, on the ReLU models",
        "model": "flat: all inputs have length 1; spiked: $n$ of them have length 10",
        "dim": "the dimension $d$ of the neurons",
        "n": "the number of observations, or of basis functions",
        "noise": r"the noise $\varsigma/\sqrt{\kappa}$",
        "best_lower": "the minimax error of the best design, lower end",
        "best_upper": "the minimax error of the best design, upper end",
        "over_floor": "the minimax error of the best design, over the floor",
        "random": r"the minimax error of a design drawn from $\rho$",
        "floor_lower": r"the floor $\tilde\Lambda(n)$, as attained by a measure",
        "floor_upper": r"the floor $\tilde\Lambda(n)$, as bounded by a certificate",
        "floor_uniform": r"the root tail under the uniform $\gamma$",
        "floor_rho": r"the root tail under $\gamma = \rho$",
        "trivial": "the error of the zero estimator",
        "two_point": "the Bayes risk of a prior on two functions: a lower end of the minimax risk",
        "ridge": "a bound on the risk of ridge regression or of the zero estimator: an upper end",
        "lower": r"the lower end of $I_\rho(\varsigma/\sqrt{n})$",
        "upper": r"the upper end of $I_\rho(\varsigma/\sqrt{n})$",
        "bound": "the bound of part 2, with our constant",
        "given_eigenfunctions": r"the error on the Barron ball of the eigenfunctions under $\pi$",
        "hardest_eigenfunctions": "the same for the eigenfunctions under the hardest measure",
        "best_neurons": "the same for the best $n$ neurons",
        "barron_trivial": "the same with no basis",
        "hilbert": r"the error on the ball of $\mathcal{F}_2$ of the leading $n$ eigenfunctions",
        "root_nth": r"$\sqrt{\lambda_n}$, the bound of Lemma 34",
        "root_next": r"$\sqrt{\lambda_{n+1}}$",
        "hilbert_trivial": r"the error on the ball of $\mathcal{F}_2$ with no basis",
    },
    settings=Theorem20Settings,
    jobs=jobs,
    corrections=(
        Correction(
            where="Theorem 20",
            printed=r"The bounds are $\tilde\Lambda_\pi(m)$, a supremum over measures $\gamma$ on "
            r"the weights.",
            corrected=r"They are $\tilde\Lambda_\pi(n)$, a supremum over measures $\gamma$ on the "
            r"inputs.",
            evidence=r"Nothing ties $m$ to the samples, and eq. 31 integrates $\gamma$ over the "
            r"inputs. The proof in Appendix E.1 uses $n$ and the inputs.",
            kind="slip",
        ),
    ),
)
