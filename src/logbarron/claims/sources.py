"""The tables that serve as evidence, with the rule and the module that compute each."""

from typing import NamedTuple


class Source(NamedTuple):
    table: str  # the stem of the file in results/
    rule: str
    module: str


BOUNDS = Source("bounds", "evaluate_errors", "logbarron.experiments.approximation.errors")
CORRECTIONS = Source("corrections", "check_identities", "logbarron.experiments.analysis.identities")
IDENTITIES = Source("identities", "check_identities", "logbarron.experiments.analysis.identities")
IMPROVEMENT = Source(
    "improvement", "compare_constructions", "logbarron.experiments.comparison.improvement"
)
NORMS = Source("norms", "compare_sizes", "logbarron.experiments.comparison.sizes")
RADEMACHER = Source("rademacher", "simulate_rademacher", "logbarron.experiments.rademacher")
SEPARATION = Source(
    "separation", "measure_separation", "logbarron.experiments.comparison.separation"
)
SERIES = Source("series", "evaluate_embeddings", "logbarron.experiments.analysis.embeddings")
TABLE1 = Source("table1", "measure_baselines", "logbarron.experiments.comparison.baselines")
TRAINING = Source("training", "train_networks", "logbarron.experiments.training")

FITTED = Source("fitted", "fit_figure1_target", "logbarron.experiments.learning.fitted")
LEARNING = Source("learning", "measure_learning", "logbarron.experiments.learning.curves")

FASTER_RATES = Source(
    "faster_rates", "measure_faster_rates", "logbarron.experiments.extensions.faster_rates"
)
SECOND_ORDER = Source(
    "second_order", "measure_second_order", "logbarron.experiments.extensions.second_order"
)
SUP_NORM = Source("sup_norm", "measure_sup_norm", "logbarron.experiments.extensions.sup_norm")
TWO_UNIT = Source("two_unit", "compare_widths", "logbarron.experiments.extensions.two_unit")
