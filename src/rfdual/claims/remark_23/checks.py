"""The checks and the table of Remark 23."""

import numpy as np
import pandas as pd

from rfdual.claims.common.comparisons import (
    FALSE_ALARM,
    Ends,
    at_least,
    at_most,
    control,
    equal,
    overlap,
    rate,
)
from rfdual.claims.common.fit_checks import CASE, between, fit_checks, fit_table, with_limits
from rfdual.claims.common.sharpness import by_power, by_ratio
from rfdual.claims.common.tables import Results, summarise, tidy
from rfdual.claims.common.trends import fitted_slopes
from rfdual.claims.remark_23.exponents import PREDICTED
from rfdual.protocol.check import Check, Sharpness

_KERNEL = ["kernel", "dim"]
_FITTED_RANGE = 1.001e4  # the last four decades
_LEAST_LEVELS = 8  # with fewer levels above the noise, a slope is shown but not counted
_FASTEST_DECAY = 2  # for a larger β, the ball parts from ridge regression only beyond n = 1e12
_SLOPE_TOLERANCE = 0.015  # less than the gap between any two predicted powers at β = 1/4
_QUADRATURE = 0.02  # the circle's measures are replaced by their quantiles


def _model(results: Results) -> pd.DataFrame:
    return results["model"].groupby(CASE, as_index=False).mean(numeric_only=True)


def _exponents(results: Results) -> pd.DataFrame:
    """Powers of 1/n, for the kernels whose eigenvalues fall as a power."""
    model = _model(results)
    # The bound reaches at n² the ranks that ridge regression reaches at n, so it settles there.
    model["theorem_22"] = np.sqrt(model["theorem_22_squared"])
    curves = model[np.isfinite(model["beta"])].melt(
        [*CASE, "beta", "levels_learnt"], list(PREDICTED), var_name="curve"
    )
    curves = curves.dropna().assign(inverse=lambda rows: 1 / rows["n"])
    last = curves.groupby([*_KERNEL, "curve"])["n"].transform("max")
    far = curves[curves["n"] * _FITTED_RANGE >= last]
    fewest = far.groupby([*_KERNEL, "curve"])["levels_learnt"].transform("min")
    late = (far["curve"] == "ball") & (far["beta"] > _FASTEST_DECAY)
    far = far.assign(settled=(fewest >= _LEAST_LEVELS) & ~late)
    slopes = fitted_slopes(far, "inverse", "value", [*_KERNEL, "curve", "beta", "settled"])
    predicted = [float(PREDICTED[row.curve](row.beta)) for row in slopes.itertuples()]
    return slopes.assign(predicted=predicted)


def _interval(slopes: pd.DataFrame) -> Ends:
    return Ends(slopes["slope_low"], slopes["slope_high"])


def _against_model(results: Results) -> pd.DataFrame:
    """Each draw's error at the pole over the model's mean."""
    both = with_limits(results["fits"]).merge(_model(results)[[*CASE, "ball", "ridge"]], on=CASE)
    return pd.concat(
        both.assign(estimator=name, real_over_model=both[f"{name}_peak"] / both[name])
        for name in ("ball", "ridge")
    )


def tabulate(results: Results) -> pd.DataFrame:
    slopes = _exponents(results).rename(columns={"slope": "measured"})
    exponents = summarise(slopes, [*_KERNEL, "curve"], ["measured", "predicted", "beta", "settled"])
    ends = exponents.merge(slopes, how="left", on=[*_KERNEL, "curve"])
    fitted = exponents["quantity"].to_numpy() == "measured"
    exponents.loc[fitted, ["ci_low", "ci_high"]] = ends[["slope_low", "slope_high"]][fitted].values
    bounds = ["lower", "density_bound", "split_bound", "even"]
    return tidy(
        fits=fit_table(results["fits"]),
        model=summarise(results["model"], CASE, [*PREDICTED, "zero_error"]),
        exponents=exponents,
        agreement=summarise(_against_model(results), [*CASE, "estimator"], ["real_over_model"]),
        densities=summarise(results["densities"], ["relative_eps"], bounds),
    )


def sharpness(results: Results) -> Sharpness:
    ridge, model = _exponents(results).query("curve == 'ridge'"), _model(results)
    basis = "Theorem 22 against ridge at one point, for the closest kernel, in the sequence model"
    stated = PREDICTED["theorem_22"](ridge["beta"])
    return by_power(_interval(ridge), stated, "n", basis) or by_ratio(
        model["ridge"], model["theorem_22"], basis
    )


def check(results: Results) -> list[Check]:
    return [
        *_rates(_exponents(results).query("settled == True")),
        *_order(_model(results).dropna(subset="ridge")),
        _agreement(_against_model(results).query("counted")),
        *fit_checks(results["fits"]),
        *_densities(results["densities"]),
    ]


def _rates(slopes: pd.DataFrame) -> list[Check]:
    def as_predicted(name: str, curves: list[str], description: str) -> Check:
        rows = slopes[slopes["curve"].isin(curves)]
        return rate(
            name, description, _interval(rows), "=", rows["predicted"], atol=_SLOPE_TOLERANCE
        )

    ridge = slopes.query("curve == 'ridge'")
    return [
        as_predicted(
            "true_rate",
            ["ridge", "proposition_04"],
            "Ridge regression in the sequence model and the lower bound of Proposition 4 both fall "
            r"like $n^{-\beta/(2\beta+1)}$.",
        ),
        as_predicted(
            "ball_rate",
            ["ball"],
            r"In the model, least squares on the ball falls like $n^{-\beta/(2\beta+2)}$.",
        ),
        as_predicted(
            "bound_rates",
            ["theorem_22", "corollary_21"],
            r"Theorem 22's bound falls like $n^{-\beta/(4\beta+2)}$, and Corollary 21's like "
            r"$n^{-\beta}$.",
        ),
        control(
            rate(
                "theorem_22_is_the_rate",
                "Ridge regression falls no faster than Theorem 22's bound.",
                _interval(ridge),
                "<=",
                PREDICTED["theorem_22"](ridge["beta"]),
                atol=_SLOPE_TOLERANCE,
            )
        ),
    ]


def _order(model: pd.DataFrame) -> list[Check]:
    telling = model.query("theorem_22 < zero_error")
    return [
        between(
            "ridge_is_optimal",
            "At every size in the model, ridge regression's error lies between the bound of "
            r"Proposition 4 and $I_\rho(\varsigma/\sqrt{n})$, about three times that.",
            model["ridge"],
            model["proposition_04"],
            model["complexity"] * 1.01,  # levels are merged
        ),
        at_least(
            "theorem_22_holds",
            r"Theorem 22's bound is above the ball's error in the model, where it is below "
            r"$\sqrt{\kappa}$.",
            telling["theorem_22"],
            telling["ball"],
        ),
    ]


def _agreement(draws: pd.DataFrame) -> Check:
    """Sizes are pooled, since one size alone gives too wide an interval to tell much."""
    by = [*_KERNEL, "estimator"]
    ratios = summarise(draws, by, ["real_over_model"], level=1 - FALSE_ALARM)
    return overlap(
        "model_matches_samples",
        "The error at the pole on real samples is that of the model, up to the factor by which "
        "random points inflate the noise.",
        Ends(ratios["ci_low"], ratios["ci_high"]),
        Ends(1.0, draws.groupby(by)["inflation"].mean()),
        atol=0.05,
    )


def _densities(rows: pd.DataFrame) -> list[Check]:
    truth, finest = Ends(rows["lower"], rows["upper"]), rows.nsmallest(1, "relative_eps")
    return [
        at_most(
            "densities",
            r"Under uneven densities the complexity is at most $\sqrt{B}\,I_\tau(\varepsilon/"
            r"\sqrt{aB})$, and at most $\sqrt{B}\,\Lambda(m) + \sqrt{m/a}\;\varepsilon$.",
            truth,
            rows[["density_bound", "split_bound"]].min(axis=1),
            rtol=_QUADRATURE,
        ),
        equal(
            "densities_attained",
            "At the least misfit, the first of those bounds is attained.",
            Ends(finest["lower"], finest["upper"]),
            finest["density_bound"],
            rtol=0.05,
        ),
        control(
            at_most(
                "weights_do_not_matter",
                "The same bound holds without the factor $B$.",
                truth,
                rows["inputs_only"],
                rtol=_QUADRATURE,
            )
        ),
    ]
