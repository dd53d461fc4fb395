"""Builds docs/api.md from the signatures and Google-style docstrings of the public names."""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterator
from typing import Any

import logbarron

PAGE_HEADER = """\
# API reference

This page is generated from the docstrings by `./run python tools/generate.py`. Every name is an
attribute of the package, as in `import logbarron as lb`. The [library guide](library.md) shows how
they work together.

In signatures, `Array` is a NumPy array of float64, `Seed` is an integer or a NumPy generator, and
`Norm` is `"L2"` or `"H1"`. `ErrorNorm` also allows `"Linf"`. Shapes are written in parentheses,
with n for the number of points and d for the dimension."""

# The order of the sections, and the packages whose public names each one documents.
SECTION_PACKAGES = {
    "Targets and domains": ["targets", "core"],
    "Constructions": ["constructions"],
    "Fitting and training": ["fitting", "training"],
    "Networks": ["networks"],
    "Errors and bounds": ["metrics", "theory"],
    "Rademacher complexity": ["rademacher"],
    "Files": ["io"],
}
# Methods of public classes that only the library itself calls.
INTERNAL_METHODS = {
    "bound_phase_magnitudes",
    "compute_phase_minima",
    "compute_phase_spans",
    "evaluate_layers",
    "from_arrays",
    "map_from_unit_cube",
    "select_rows",
    "drop_unused_rows",
    "validate_points",
    "validate_precision",
}
LIST_TITLES = {"Args": "Arguments", "Attributes": "Attributes", "Raises": "Raises"}
SECTION_PATTERN = r"^(Args|Attributes|Raises|Returns|Yields|Examples?|Notes?):\n"
MAX_SIGNATURE_WIDTH = 100


def render_api_page() -> str:
    """Return the text of docs/api.md.

    Raises:
        ValueError: If a public name has no docstring, or its package has no section.
    """
    members = {name: getattr(logbarron, name) for name in sorted(logbarron.__all__, key=str.lower)}
    members = {name: member for name, member in members.items() if callable(member)}
    titles = {name: _get_section_title(name, member) for name, member in members.items()}
    contents, blocks = [], []
    for title in SECTION_PACKAGES:
        names = [name for name in members if titles[name] == title]
        links = ", ".join(f"[`{name}`](#{name.lower()})" for name in names)
        contents.append(f"- {title}: {links}")
        blocks.append(f"## {title}")
        for name in names:
            blocks += _render_member(name, members[name])
    return "\n\n".join([PAGE_HEADER, "\n".join(contents), *blocks]) + "\n"


def _get_section_title(name: str, member: Any) -> str:
    package = member.__module__.split(".")[1]
    for title, packages in SECTION_PACKAGES.items():
        if package in packages:
            return title
    raise ValueError(f"SECTION_PACKAGES must list the package {package!r}, which defines {name}")


def _render_member(name: str, member: Any) -> Iterator[str]:
    if not member.__doc__:
        raise ValueError(f"the public name {name} must have a docstring")
    yield f"### `{name}`"
    if not inspect.isclass(member):
        yield _render_signature(name, member)
    elif _is_defined_in_package(member.__init__):
        yield _render_signature(name, member.__init__)
    yield from render_docstring(member.__doc__)
    if inspect.isclass(member):
        for method_name, method in _find_documented_methods(member).items():
            yield f"#### `{name}.{method_name}`"
            yield _render_signature(method_name, method)
            yield from render_docstring(method.__doc__)


def _is_defined_in_package(function: Any) -> bool:
    """Return False for inherited functions, and for those that dataclasses generate."""
    if not inspect.isfunction(function):
        return False
    return inspect.unwrap(function).__code__.co_filename.startswith(logbarron.__path__[0])


def _find_documented_methods(public_class: type) -> dict[str, Any]:
    methods: dict[str, Any] = {}
    for base_class in public_class.__mro__:
        for name, attribute in vars(base_class).items():
            function = getattr(attribute, "__func__", attribute)
            is_public = name == "__call__" or not (name.startswith("_") or name in INTERNAL_METHODS)
            if is_public and _is_defined_in_package(function) and function.__doc__:
                methods.setdefault(name, function)
    return methods


def _render_signature(name: str, function: Any) -> str:
    """Render the signature from the source, where type aliases still have their names."""
    definition = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    assert isinstance(definition, ast.FunctionDef)
    annotations = {
        node.arg: f": {ast.unparse(node.annotation)}"
        for node in ast.walk(definition.args)
        if isinstance(node, ast.arg) and node.annotation
    }
    parameters = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind is parameter.KEYWORD_ONLY and "*" not in parameters:
            parameters.append("*")
        text = parameter.name + annotations.get(parameter.name, "")
        if parameter.default is not parameter.empty:
            text += f" = {parameter.default!r}"
        if parameter.name not in ("self", "cls"):
            parameters.append(text)

    suffix = ""
    if definition.returns and definition.name != "__init__":
        suffix = f" -> {ast.unparse(definition.returns)}"
    signature = f"{name}({', '.join(parameters)}){suffix}"
    if len(signature) > MAX_SIGNATURE_WIDTH:
        lines = "".join(f"    {parameter},\n" for parameter in parameters)
        signature = f"{name}(\n{lines}){suffix}"
    return f"```text\n{signature}\n```"


def render_docstring(docstring: str) -> Iterator[str]:
    """Yield the Markdown blocks of a Google-style docstring."""
    description, *sections = re.split(
        SECTION_PATTERN, inspect.cleandoc(docstring), flags=re.MULTILINE
    )
    yield description.strip()
    for title, indented_body in zip(sections[::2], sections[1::2], strict=True):
        body = textwrap.dedent(indented_body).strip()
        if title in LIST_TITLES:
            yield f"**{LIST_TITLES[title]}**"
            yield re.sub(r"^(\w[\w, ]*):", r"- `\1`:", body, flags=re.MULTILINE)
        elif title.startswith("Example"):
            yield f"```pycon\n{body}\n```"
        else:
            yield f"**{title}:** {body}"
