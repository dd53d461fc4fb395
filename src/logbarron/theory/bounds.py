"""The paper's bounds, with errors divided by the root of the domain's volume."""

import math
from typing import NamedTuple

from logbarron.core.box import Box, resolve_domain
from logbarron.core.types import Norm
from logbarron.core.validation import get_sobolev_order, validate_integer
from logbarron.targets.protocol import Target, validate_target


class Bound(NamedTuple):
    """The identifier of a theorem or corollary, with its bounds on the error and the depth."""

    claim: str
    error: float
    depth: float


def paper_bounds(
    target: Target, samples: int, norm: Norm = "L2", domain: Box | None = None
) -> list[Bound]:
    """Return the bounds that arXiv:2601.01295 proves for some draw of `construct`.

    Args:
        target: The function to approximate.
        samples: The number of samples, m in the paper.
        norm: "L2" or "H1".
        domain: The box on which the error is measured. None is the unit cube.

    Returns:
        Named tuples (claim, error, depth), with the tightest first. `error` is a root mean square
        over the domain. Inside the unit cube they are a theorem on the ensemble and a corollary on
        the merged network. On any other box there is one, the theorem for general domains.

    Raises:
        ValueError: If an argument is invalid.

    Example:
        >>> from logbarron.targets.cosine_sum import CosineSum
        >>> bound = paper_bounds(CosineSum([[1.0, 1.0]], [1.0]), samples=100)[0]
        >>> bound.claim, round(bound.error, 3), bound.depth
        ('theorem-5.2', 1.709, 1000.0)
    """
    validate_target(target)
    order = get_sobolev_order(norm)
    box = resolve_domain(domain, target.dimension)
    barron_norm = target.norm(order)
    error = math.pi**2 * barron_norm / math.sqrt(validate_integer("samples", samples))
    depth = samples * (target.norm(order, log=True) / barron_norm if barron_norm else 1)
    if (box.lower >= 0).all() and (box.upper <= 1).all():
        if order == 0:
            return [
                Bound("theorem-5.2", math.sqrt(3) * error, 5 * depth),
                Bound("corollary-5.4", 2 * error, 6 * depth),
            ]
        return [
            Bound("theorem-6.1", math.sqrt(11) * error, 5 * depth),
            Bound("corollary-6.3", 4 * error, 6 * depth),
        ]
    if order == 0:
        return [Bound("theorem-5.7", 2 * error, 6 * math.log2(2 + box.diameter) * depth)]
    diameter = max(1, box.diameter)
    depth_bound = 6 * diameter * math.log2(2 + diameter) * depth
    return [Bound("theorem-6.4", 4 * diameter * error, depth_bound)]
