"""Export of a network's explicit layers as a PyTorch module."""

import importlib
import math
from typing import Any

import numpy as np

from logbarron.core.types import Dtype
from logbarron.networks.protocol import Network, count_dense_parameters

MAX_MODULE_BYTES = 2**33


def validate_torch_export(network: Network, dtype: Dtype) -> None:
    byte_count = np.dtype(dtype).itemsize * count_dense_parameters(network)
    if byte_count > MAX_MODULE_BYTES:
        raise ValueError(
            f"the network is too large for to_torch: its dense layers take "
            f"{byte_count / 2**30:.1f} GiB, past the limit of {MAX_MODULE_BYTES // 2**30} GiB"
        )


def build_torch_module(network: Network, dtype: Dtype, check_domain: bool) -> Any:
    """Return a `torch.nn.Sequential` that maps points of shape (n, d) to values of shape (n,)."""
    try:
        # An import statement would put this optional package in the code fingerprint of each job.
        torch = importlib.import_module("torch")
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError("to_torch requires PyTorch: pip install torch") from error

    def create_tensor(array: np.ndarray) -> Any:
        return torch.tensor(array, dtype=getattr(torch, dtype))

    def create_linear(weights: np.ndarray, bias: np.ndarray | None) -> Any:
        # The meta device skips the random initialisation, which would advance the caller's RNG.
        linear = torch.nn.Linear(*weights.shape[::-1], bias=bias is not None, device="meta")
        linear.weight = torch.nn.Parameter(create_tensor(weights))
        if bias is not None:
            linear.bias = torch.nn.Parameter(create_tensor(bias))
        return linear

    layers = []
    for weights, bias in network.layers():
        layers += [create_linear(weights, bias), torch.nn.ReLU()]
    layers += [create_linear(network.readout[None], None), torch.nn.Flatten(start_dim=-2)]
    module = torch.nn.Sequential(*layers)
    if check_domain:
        module.register_buffer("lower", create_tensor(network.domain.lower))
        module.register_buffer("upper", create_tensor(network.domain.upper))
        module.register_forward_hook(_mask_outside_domain)
    return module


def _mask_outside_domain(module: Any, inputs: tuple[Any, ...], values: Any) -> Any:
    is_inside = ((inputs[0] >= module.lower) & (inputs[0] <= module.upper)).all(dim=-1)
    return values.masked_fill(~is_inside, math.nan)
