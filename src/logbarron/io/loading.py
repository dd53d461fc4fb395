"""Opening a saved network of any kind."""

import numpy as np

from logbarron.constructions.liao_ming import LiaoMingNetwork
from logbarron.constructions.paper import PaperNetwork, TwoUnitNetwork
from logbarron.constructions.shallow import ShallowNetwork
from logbarron.constructions.tuned.network import TunedNetwork
from logbarron.constructions.tuned.scheduled_network import ScheduledNetwork
from logbarron.core.types import PathLike
from logbarron.networks.base import ReluNetwork
from logbarron.networks.explicit import ExplicitNetwork
from logbarron.networks.files import read_archive
from logbarron.networks.wired import WiredNetwork

KINDS = (
    PaperNetwork,
    TwoUnitNetwork,
    TunedNetwork,
    ScheduledNetwork,
    ShallowNetwork,
    LiaoMingNetwork,
    WiredNetwork,
    ExplicitNetwork,
)


def load(path: PathLike) -> ReluNetwork:
    """Read a network that `save` wrote. The file holds only arrays, and no code is run from it.

    Args:
        path: The .npz file.

    Returns:
        A network with the same domain, layers and values as the one that was saved.

    Raises:
        ValueError: If the file is damaged, is not a network, or has a newer format version.
        OSError: If the file cannot be opened.
    """
    kind, domain, arrays = read_archive(path)
    try:
        if not all(np.isfinite(array).all() for array in arrays.values()):
            raise ValueError("it holds NaN or infinity")
        classes_by_kind = {network_class.kind: network_class for network_class in KINDS}
        network = classes_by_kind[kind].from_arrays(domain, arrays)
        network(domain.centre[None])
    except (KeyError, TypeError, ValueError, IndexError) as error:
        raise ValueError(f"{path} is not a valid {kind!r} network: {error}") from None
    return network
