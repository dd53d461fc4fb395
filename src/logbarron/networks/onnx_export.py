"""Export of a network's explicit layers as an ONNX model."""

from typing import Any

import numpy as np

from logbarron.core.atomic import write_atomically
from logbarron.core.box import Box
from logbarron.core.types import Dtype, PathLike
from logbarron.core.validation import validate_path
from logbarron.networks.protocol import Network, count_dense_parameters

MAX_MODEL_BYTES = 2**31 - 1  # the limit of one protobuf message
OVERHEAD_BYTES_PER_LAYER = 200  # for names and node records


def validate_onnx_export(network: Network, path: PathLike, dtype: Dtype) -> None:
    if validate_path("path", path).suffix.lower() == ".npz":
        raise ValueError(
            f"path must not end in .npz, because to_onnx writes an ONNX model: use save for {path}"
        )
    byte_count = np.dtype(dtype).itemsize * count_dense_parameters(network)
    byte_count += OVERHEAD_BYTES_PER_LAYER * network.depth
    if byte_count > MAX_MODEL_BYTES:
        raise ValueError(
            f"the network is too large for ONNX: its dense layers take {byte_count / 2**30:.1f} "
            "GiB, and the format's limit is 2 GiB. Save it as .npz, or reduce the depth"
        )


def write_onnx(network: Network, path: PathLike, dtype: Dtype, check_domain: bool) -> None:
    """Write a model that maps `x` of shape (n, d) to `y` of shape (n,)."""
    builder = _ModelBuilder(network.domain, dtype)
    activations = "x"
    for index, (weights, bias) in enumerate(network.layers()):
        weights_name = builder.add_constant(f"W{index}", weights)
        bias_name = builder.add_constant(f"b{index}", bias)
        builder.add_node("Gemm", [activations, weights_name, bias_name], f"a{index}", transB=1)
        activations = builder.add_node("Relu", [f"a{index}"], f"z{index}")
    readout = builder.add_constant("readout", network.readout[:, None])
    column = builder.add_node("Gemm", [activations, readout], "column")
    axes = builder.add_constant("axes", np.array([1]), dtype="int64")
    if check_domain:
        values = builder.add_node("Squeeze", [column, axes], "unchecked")
        is_inside = builder.add_domain_test()
        builder.add_node("Where", [is_inside, values, builder.add_constant("nan", np.nan)], "y")
    else:
        builder.add_node("Squeeze", [column, axes], "y")
    with write_atomically(path) as temporary_path:
        temporary_path.write_bytes(builder.model.SerializeToString())


class _ModelBuilder:
    """An ONNX model under construction. Each method returns the name of the tensor that it adds."""

    def __init__(self, domain: Box, dtype: Dtype) -> None:
        import onnx  # The import is slow, so only an export pays for it.

        self._onnx, self._domain, self._dtype = onnx, domain, dtype
        helper = onnx.helper
        element_type = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        graph = helper.make_graph(
            nodes=[],
            name="logbarron",
            inputs=[helper.make_tensor_value_info("x", element_type, ["n", domain.dimension])],
            outputs=[helper.make_tensor_value_info("y", element_type, ["n"])],
        )
        self.model = helper.make_model(
            graph,
            producer_name="logbarron",
            opset_imports=[helper.make_opsetid("", 17)],
            ir_version=8,
        )
        helper.set_model_props(
            self.model, {"lower": str(domain.lower.tolist()), "upper": str(domain.upper.tolist())}
        )

    def add_constant(self, name: str, value: np.ndarray | float, dtype: str | None = None) -> str:
        array = np.asarray(value, dtype or self._dtype)
        self.model.graph.initializer.append(self._onnx.numpy_helper.from_array(array, name))
        return name

    def add_node(self, operator: str, inputs: list[str], output: str, **attributes: Any) -> str:
        node = self._onnx.helper.make_node(operator, inputs, [output], **attributes)
        self.model.graph.node.append(node)
        return output

    def add_domain_test(self) -> str:
        """Add a Boolean tensor of shape (n,) that is true for the rows of `x` in the domain."""
        types = self._onnx.TensorProto
        lower = self.add_constant("lower", self._domain.lower)
        upper = self.add_constant("upper", self._domain.upper)
        is_above = self.add_node("GreaterOrEqual", ["x", lower], "is_above_lower")
        is_below = self.add_node("LessOrEqual", ["x", upper], "is_below_upper")
        is_between = self.add_node("And", [is_above, is_below], "is_between")
        # In opset 17, ReduceMin does not accept Boolean tensors.
        flags = self.add_node("Cast", [is_between], "flags", to=types.FLOAT)
        row_flags = self.add_node("ReduceMin", [flags], "row_flags", axes=[1], keepdims=0)
        return self.add_node("Cast", [row_flags], "is_inside", to=types.BOOL)
