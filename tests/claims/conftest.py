"""The default reference tables, with small synthetic tables for our own experiments."""

import pandas as pd
import pytest

from logbarron.config.paths import REFERENCE_DIRECTORY


def build_separation_table():
    return pd.DataFrame(
        [
            ("lower-bound", 1, 10**6, None, None),
            ("lower-bound", 2, 2000, None, None),
            ("lower-bound", 3, 300, None, None),
            ("paper", 60_000, 300_000, 0.08, 0.001),
            ("ours", 15, 75, 0.03, 0.001),
        ],
        columns=["method", "hidden_layers", "units", "measured", "stderr"],
    ).assign(frequency=2**20, error=0.1)


def build_improvement_table():
    return pd.DataFrame(
        [("figure1", 0.002, 1e-6), ("windowed", 0.01, 0.005)],
        columns=["family", "paper_refitted", "ours"],
    ).assign(
        norm="L2",
        depth=1024,
        std=0.5,
        paper=0.75,
        ours_stderr=1e-8,
        paper_refitted_stderr=1e-5,
        gain_refitted=lambda rows: rows.paper_refitted / rows.ours,
    )


def build_learning_tables():
    learning = pd.merge(
        pd.DataFrame({"dimension": [2, 27]}),
        pd.DataFrame({"count": [128, 2048], "relative_rmse": [0.4, 0.1], "gap": [0.2, 0.01]}),
        how="cross",
    ).assign(draws=8, noise=0.3, relative_stderr=0.01, gap_stderr=0.01, slope=-0.5)
    fitted = pd.DataFrame({"depth": [1, 64, 4096], "relative_rmse": [0.2, 0.02, 0.0002]})
    planted = pd.DataFrame(
        {"dimension": [2, 2, 27, 27], "radius": [2, 8] * 2, "found": [4, 2, 4, 1]}
    )
    return {
        "learning": learning.assign(slope_stderr=0.05, bound=5, exceeded=0, zero_loss=1),
        "fitted": fitted.assign(
            dimension=11, points=16384, relative_stderr=1e-6, fit_relative_rmse=0.0002
        ),
        "planted": planted.assign(count=512, draws=4),
    }


def build_extension_tables():
    two_unit = pd.DataFrame({"dimension": [1, 3], "width": [4, 6], "depth": 51, "paper_depth": 50})
    sup_norm = pd.DataFrame({"method": ["paper", "ours"], "bound_slope": [-0.5, -2]}).assign(
        dimension=1, size=4096, draws=8, found=0.1, least_ratio=1.1, greatest_ratio=1.5
    )
    second_order = pd.DataFrame({"dimension": [2, 11], "samples": 1024, "depth": 4000})
    faster_rates = pd.DataFrame(
        {"dimension": [1, 1, 2, 2], "regularity": [0, 1] * 2, "slope": [-0.5, -1.5, -0.5, -1]}
    )
    return {
        "two_unit": two_unit.assign(points=6, mismatches=0),
        "sup_norm": sup_norm.assign(
            bound_slope_stderr=0.01, found_slope=-0.5, found_slope_stderr=0.01
        ),
        "second_order": second_order.assign(
            draws=8, relative_rmse=0.04, slope=-0.5, slope_stderr=0.01
        ),
        "faster_rates": faster_rates.assign(
            draws=4, slope_stderr=0.01, predicted_slope=faster_rates.slope, depth=1024
        ),
    }


@pytest.fixture
def tables():
    tables = {
        path.stem: pd.read_csv(path) for path in (REFERENCE_DIRECTORY / "default").glob("*.csv")
    }
    tables["separation"] = build_separation_table()
    tables["improvement"] = build_improvement_table()
    tables["rademacher"] = tables["rademacher"].eval("search_mean = (dimension / count) ** 0.5")
    constants = tables["constants"].set_index("constant")
    constants.loc["Rademacher witness"] = {"dimension": 1, "s": 0, "low": 1.2349, "high": 1.2349}
    tables["constants"] = constants.reset_index()
    tables["identities"].loc[len(tables["identities"])] = "conclusion.smooth.synthetic", 1, 0, 0
    return tables | build_learning_tables() | build_extension_tables()
