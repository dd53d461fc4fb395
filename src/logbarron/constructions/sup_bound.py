"""A certified upper bound on the largest error of a network."""

import math

import numpy as np

from logbarron.constructions.enclosure import enclose_residual
from logbarron.constructions.paper import PaperNetwork
from logbarron.constructions.shallow import ShallowNetwork
from logbarron.constructions.tuned.network import TunedNetwork
from logbarron.constructions.tuned.rounding import bound_network_rounding
from logbarron.core.box import Box
from logbarron.networks.base import EPSILON
from logbarron.networks.protocol import Network
from logbarron.targets.cosine_sum import MAX_ROUNDED_PHASE
from logbarron.targets.protocol import Modes, Target, validate_target


def bound_sup_error(target: Target, network: Network) -> float:
    """Return an upper bound on max |target − network| over the network's domain.

    The bound holds for `network(x)`, and for the explicit layers both in exact arithmetic and in
    float64 with any order of summation. It adds up the largest errors of the single modes. It is
    tightest for networks from `approximate(..., norm="Linf")`, which minimises it.

    Args:
        target: A finite sum of cosines.
        network: A network from `approximate`, `construct`, `barron` or `siegel_xu`, or a saved copy
            of one. It need not have been built for `target`.

    Returns:
        The bound, in the units of `target`. `measure_error(..., norm="Linf")` is a lower bound.

    Raises:
        ValueError: If `target` is not a finite sum of cosines, if `network` is of another kind,
            or if their dimensions differ.

    Example:
        >>> import logbarron as lb
        >>> f = lb.CosineSum([[3.0, 1.0]], [1.0])
        >>> bound_sup_error(f, lb.approximate(f, error=1e-4, norm="Linf")) <= 1e-4
        True
    """
    validate_target(target)
    if not isinstance(network, TunedNetwork | PaperNetwork | ShallowNetwork):
        raise ValueError(
            "network must come from approximate, construct, barron or siegel_xu, not be a "
            f"{type(network).__name__}. For any network, measure_error gives a lower bound"
        )
    domain, ridges, modes = network.domain, network.ridges, target.modes()
    if not modes.exact:
        raise ValueError(
            f"target must be a finite sum of cosines for a certified bound, "
            f"not a {type(target).__name__}"
        )
    if target.dimension != domain.dimension:
        raise ValueError(
            f"target must have the network's dimension {domain.dimension}, not {target.dimension}"
        )

    lower, upper, slope = enclose_residual(modes, ridges, domain)
    centre_value = ridges.constant + ridges.slope @ domain.centre
    slope_error = np.abs(slope - ridges.slope) @ domain.sides / 2
    formula_error = max(upper - centre_value, centre_value - lower) + slope_error
    if isinstance(network, TunedNetwork):
        layer_rounding = bound_network_rounding(network)
    else:
        # `rounding` allows for one rounding of each phase, and ξ·x has d terms.
        layer_rounding = (domain.dimension + 4) * network.rounding
    own_rounding = EPSILON * (domain.dimension + 4) * (network.magnitude + formula_error)
    return float(
        formula_error + layer_rounding + own_rounding + _bound_target_rounding(modes, domain)
    )


def _bound_target_rounding(modes: Modes, domain: Box) -> float:
    """Bound the error of `target(x)`, so that the bound also holds for computed differences."""
    # `CosineSum` reduces larger phases exactly.
    phase_magnitudes = np.minimum(
        domain.bound_phase_magnitudes(modes.frequencies), MAX_ROUNDED_PHASE
    )
    relative_errors = math.tau * (domain.dimension + 4) * (phase_magnitudes + 2)
    return EPSILON * float(modes.amplitudes @ (relative_errors + len(modes.amplitudes)))
