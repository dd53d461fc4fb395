"""A lower bound on the size of any ReLU network of fixed depth that approximates cos 2πRx.

On a line, hidden layers of widths N₁, ..., N_ℓ make at most p = Π(Nᵢ + 1) linear pieces. For an
integer R, at least R − (p − 1) whole periods in [0, 1] contain no breakpoint. On a whole period
the cosine is orthogonal to every line, so that period adds at least 1/(2R) to the squared error.
Relative to std(f) = 1/√2, the squared L² error is therefore at least 1 − (p − 1)/R.
"""

import math
from fractions import Fraction


def count_required_pieces(frequency: int, relative_error: float) -> int:
    """Return the fewest linear pieces for which the bound allows `relative_error`."""
    return 1 + math.ceil(frequency * (1 - Fraction(relative_error) ** 2))


def count_required_units(frequency: int, relative_error: float, hidden_layers: int) -> int:
    """Return a lower bound on the units of a network with at most `hidden_layers` hidden layers."""
    piece_count = count_required_pieces(frequency, relative_error)
    # For a given total, Π(Nᵢ + 1) is largest when the widths differ by at most 1.
    widths = [max(int(piece_count ** (1 / hidden_layers)) - 2, 0)] * hidden_layers
    while math.prod(width + 1 for width in widths) < piece_count:
        widths[widths.index(min(widths))] += 1
    return sum(widths)
