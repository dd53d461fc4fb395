"""The paper's statements about its one experiment, for which it gives no training protocol."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from logbarron.claims import sources
from logbarron.claims.curves import (
    MIN_DEPTH_COUNT,
    MIN_ERROR_RATIO,
    VARIANT_COLUMNS,
    summarise_curves,
)
from logbarron.claims.text import format_count, format_number, format_range, join_sentences
from logbarron.claims.verdicts import MAIN, NOT_REPRODUCED, Claim, Tables, decide_verdict
from logbarron.config.replication import PAPER_DIMENSIONS

MIN_ORDERS = 2
MAX_SLOPE_RATIO = 1.5
MAIN_PROTOCOL = (
    "the networks of the setting training.wiring, by default Lemma 5.1's wiring, which trains "
    "three units a layer"
)
DENSE_PROTOCOL = "ordinary dense networks of the same width, with every weight trained"
DENSE_INITIALISATIONS = {"dense, he": "He", "dense, identity": "identity"}
DECREASE_CRITERION = (
    "Holds if on every curve the slope is negative, and the last error is below the first by a "
    f"factor of {MIN_ERROR_RATIO} (our threshold) and within that factor of the smallest; not "
    "reproduced if on none"
)


def iter_claims(tables: Tables) -> Iterator[Claim]:
    runs = tables["training"]
    curves = summarise_curves(runs, "deep")
    yield _build_depth_claim(runs, curves)
    yield _build_dense_claim(runs, summarise_curves(runs, "dense"))
    yield _build_orders_claim(runs, curves)
    yield _build_slopes_claim(runs, curves)


def describe_dense_orders(dense_curves: pd.DataFrame) -> str:
    return " and ".join(
        f"{format_range(curves.orders, '.2f')} orders with {DENSE_INITIALISATIONS[model]} "
        "initialisation"
        for model, curves in dense_curves.dropna().groupby("model")
    )


def describe_quadratic_baseline(runs: pd.DataFrame) -> str:
    """Compare the deepest network with a quadratic fit, in the highest dimension."""
    first_runs = _select_first_replicate(runs).query("dimension == dimension.max()")
    networks = first_runs[first_runs.model == "deep"].query("depth == depth.max()")
    quadratics = first_runs[first_runs.model == "quadratic"]
    if networks.empty or quadratics.empty or networks.diverged.any():
        return ""
    network, quadratic = networks.iloc[0], quadratics.iloc[0]
    return (
        f"at d = {network.dimension} a quadratic of {quadratic.parameters:,} parameters reaches "
        f"{format_number(quadratic.relative_rmse, '#.2g')} std(f), against "
        f"{format_number(network.relative_rmse, '#.2g')} for the network of depth {network.depth}"
    )


def _select_first_replicate(runs: pd.DataFrame) -> pd.DataFrame:
    return runs[~runs.long & (runs.replicate == 0)]


def _build_claim(
    name: str,
    statement: str,
    *,
    runs: pd.DataFrame,
    curves: pd.DataFrame,
    protocol: str = MAIN_PROTOCOL,
    supported: bool,
    refuted: bool,
    findings: list[str],
    criterion: str,
) -> Claim:
    """Add the protocol to the findings. One incomplete curve makes the claim inconclusive."""
    incomplete_count = curves.orders.isna().sum()
    is_complete = len(curves) > 0 and incomplete_count == 0
    sentences = findings if incomplete_count < len(curves) else ["No curve could be evaluated"]
    if incomplete_count:
        sentences = [
            *sentences,
            f"A diverged run or fewer than {MIN_DEPTH_COUNT} depths left "
            f"{format_count(incomplete_count, 'curve')} without a result",
        ]
    if len(curves):
        curve_runs = runs[runs.model.isin(curves.model)]
        sentences = [
            *sentences,
            f"The protocol is ours: {protocol}, after {format_range(curve_runs.steps, ',d')} "
            "steps of Adam",
            f"{curve_runs.diverged.sum()} of {len(curve_runs)} runs diverged",
        ]
    return Claim(
        id=f"figure-1.{name}",
        statement=statement,
        group=MAIN,
        verdict=decide_verdict(
            supported=is_complete and supported,
            refuted=is_complete and refuted,
            negative_verdict=NOT_REPRODUCED,
        ),
        evidence="statistical",
        measured=join_sentences(*sentences),
        criterion=criterion,
        source=sources.TRAINING,
        required_checks=("training",),
    )


def _build_depth_claim(runs: pd.DataFrame, curves: pd.DataFrame) -> Claim:
    findings = [
        f"It falls on {curves.decreases.sum()} of {format_count(len(curves), 'curve')}, over all "
        "dimensions, seeds and frequency ranges",
        _describe_shallow_baseline(runs),
    ]
    if quadratic_baseline := describe_quadratic_baseline(runs):
        findings.append(f"For comparison, {quadratic_baseline}")
    return _build_claim(
        "depth",
        "The RMSE of trained deep ReLU networks falls with depth.",
        runs=runs,
        curves=curves,
        supported=curves.decreases.all(),
        refuted=not curves.decreases.any(),
        findings=findings,
        criterion=DECREASE_CRITERION,
    )


def _describe_shallow_baseline(runs: pd.DataFrame) -> str:
    """Separate the effect of depth from that of the parameter count."""
    deepest_runs = _select_first_replicate(runs).query("depth == depth.max() and not diverged")
    errors = deepest_runs.set_index("dimension").relative_rmse
    models = deepest_runs.model.to_numpy()
    ratios = (errors[models == "shallow"] / errors[models == "deep"]).dropna()
    if ratios.empty:
        return ""
    return (
        f"One hidden layer with as many parameters has {format_range(ratios, '.2f')} times the "
        "deepest network's error"
    )


def _build_dense_claim(runs: pd.DataFrame, curves: pd.DataFrame) -> Claim:
    return _build_claim(
        "depth-dense",
        "The RMSE also falls with depth when the trained networks are ordinary dense ones.",
        runs=runs,
        curves=curves,
        protocol=DENSE_PROTOCOL,
        supported=curves.decreases.all(),
        refuted=not curves.decreases.any(),
        findings=[
            f"It falls on {curves.decreases.sum()} of {format_count(len(curves), 'curve')}. It "
            f"rises again after its minimum on {curves.rises_again.sum()}, and is still falling "
            f"at the end on {curves.decreases_at_end.sum()}",
            f"{_describe_depth_range(curves)} it falls by {describe_dense_orders(curves)}",
        ],
        criterion=DECREASE_CRITERION,
    )


def _describe_depth_range(curves: pd.DataFrame) -> str:
    last_depths = " or ".join(f"{depth:,}" for depth in sorted(set(curves.last_depth)))
    return f"From depth {format_range(curves.first_depth, 'd')} to {last_depths}"


def _format_by_frequency_range(curves: pd.DataFrame, column: str, unit: str = "") -> str:
    is_main = curves.model == "deep"
    text = format_range(curves[column][is_main], ".2f") + unit
    other_values = curves[column][~is_main].dropna()
    if len(other_values):
        text += f" ({format_range(other_values, '.2f')} with other lowest frequencies)"
    return text


def _build_orders_claim(runs: pd.DataFrame, curves: pd.DataFrame) -> Claim:
    reaches_orders = curves.orders >= MIN_ORDERS
    covers_whole_decrease = (curves.first_depth == 1).all() and not curves.decreases_at_end.any()
    return _build_claim(
        "orders",
        "The RMSE falls by several orders of magnitude.",
        runs=runs,
        curves=curves,
        supported=reaches_orders.all(),
        refuted=covers_whole_decrease and not reaches_orders.any(),
        findings=[
            f"{_describe_depth_range(curves)} it falls by "
            f"{_format_by_frequency_range(curves, 'orders', ' orders')}",
            f"It is still falling at the end on {curves.decreases_at_end.sum()} of "
            f"{format_count(len(curves), 'curve')}",
        ],
        criterion=f"Holds if every curve falls by {MIN_ORDERS} orders (our threshold); not "
        "reproduced if none does from depth 1, and all have levelled off",
    )


def _build_slopes_claim(runs: pd.DataFrame, curves: pd.DataFrame) -> Claim:
    variant_slopes = curves.groupby(VARIANT_COLUMNS).slope
    steepest, flattest = variant_slopes.min(), variant_slopes.max()
    ratios = (steepest / flattest).where(flattest < 0, np.inf)[variant_slopes.count() > 1]
    dimensions = set(curves.dimension[curves.model == "deep"])
    covers_paper_dimensions = dimensions >= set(PAPER_DIMENSIONS) and len(ratios) > 0

    findings = [
        f"Over {format_count(len(dimensions), 'dimension')} the slopes are "
        f"{_format_by_frequency_range(curves, 'slope')}"
    ]
    if np.isinf(ratios).any():
        findings.append("At least one slope is not negative")
    elif len(ratios):
        findings.append(
            "For one seed and frequency range, the steepest slope is "
            f"{format_range(ratios, '.2f')} times the flattest, noise included"
        )
    if not covers_paper_dimensions:
        findings.append("A verdict needs all nine of the paper's dimensions")
    return _build_claim(
        "slopes",
        "The curves for d = 11, 13, ..., 27 have comparable slopes.",
        runs=runs,
        curves=curves,
        supported=covers_paper_dimensions and (ratios <= MAX_SLOPE_RATIO).all(),
        refuted=covers_paper_dimensions and (ratios > MAX_SLOPE_RATIO).all(),
        findings=findings,
        criterion=f"Holds if that ratio is at most {MAX_SLOPE_RATIO} (our threshold) for every "
        "seed and frequency range; not reproduced if for none. The ratio is noisy and near the "
        "threshold, so this verdict changes with the run's seed",
    )
