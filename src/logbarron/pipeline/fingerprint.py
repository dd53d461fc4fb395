"""The fingerprint of a job's code: the syntax trees that it imports, and library versions."""

import ast
import re
import sys
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import grimp

from logbarron.config.paths import PACKAGE_DIRECTORY
from logbarron.jobs.records import hash_json

PACKAGE_NAME = "logbarron"
RUNNER_MODULE = "logbarron.pipeline.runner"
PYTHON_VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"
# Distributions that affect a library's results, where they differ from its import name.
DISTRIBUTIONS = {
    "jupyter_client": ("jupyter_client", "ipykernel"),
    "matplotlib": ("matplotlib", "numpy", "pillow", "fonttools"),
    "numba": ("numba", "llvmlite"),
    "pandas": ("pandas", "numpy"),
    "PIL": ("pillow",),
    "ruamel": ("ruamel.yaml",),
    "sklearn": ("scikit-learn",),
    "sympy": ("sympy", "mpmath"),
    "torch": (),  # optional, and used only by `to_torch`, which no job calls
}


class Fingerprint(NamedTuple):
    code_hash: str
    library_versions: dict[str, str]


def hash_syntax_tree(source: bytes, path: str = "<source>") -> str:
    """Hash Python source code, ignoring its comments, docstrings and formatting."""
    try:
        tree = ast.parse(source, path)
    except SyntaxError as error:
        raise ValueError(f"{path}, line {error.lineno}: {error.msg}") from None
    _remove_docstrings(tree)
    return hash_json(ast.dump(tree))


def _remove_docstrings(scope: ast.Module | ast.ClassDef | ast.FunctionDef) -> None:
    if ast.get_docstring(scope, clean=False) is not None:
        del scope.body[0]
    for statement in scope.body:
        if isinstance(statement, ast.ClassDef | ast.FunctionDef):
            _remove_docstrings(statement)


def find_notebook_modules(notebook_path: Path) -> list[str]:
    """Return the modules behind a notebook's `lb.NAME` references, which no import graph shows."""
    public_names = set(re.findall(r"\blb\.(\w+)", notebook_path.read_text(encoding="utf-8")))
    modules = set()
    for node in ast.parse((PACKAGE_DIRECTORY / "__init__.pyi").read_bytes()).body:
        if isinstance(node, ast.ImportFrom) and any(a.name in public_names for a in node.names):
            modules.add(f"{PACKAGE_NAME}.{node.module}")
    return sorted(modules)


class CodeFingerprinter:
    """Computes fingerprints from the package's source files as they are now on disk."""

    def __init__(self) -> None:
        try:
            self._import_graph = grimp.build_graph(
                PACKAGE_NAME, include_external_packages=True, cache_dir=None
            )
        except grimp.exceptions.SourceSyntaxError as error:
            raise ValueError(str(error)) from None
        self._hash_module = cache(_hash_module)
        self._find_versions = cache(_find_versions)

    def compute_fingerprint(self, modules: Iterable[str]) -> Fingerprint:
        """Fingerprint these modules or libraries, the job runner, and all that they import."""
        imported = self.find_imported_modules([*modules, RUNNER_MODULE])
        own_modules = {name for name in imported if name.partition(".")[0] == PACKAGE_NAME}
        versions = {"python": PYTHON_VERSION}
        for library in sorted(imported - own_modules - sys.stdlib_module_names):
            versions |= self._find_versions(library)
        code_hash = hash_json({name: self._hash_module(name) for name in own_modules})
        return Fingerprint(code_hash, versions)

    def find_imported_modules(self, modules: Iterable[str]) -> set[str]:
        """Return these modules, their enclosing packages, and their transitive imports."""
        imported: set[str] = set()
        pending = list(modules)
        while pending:
            name = pending.pop()
            if name in imported:
                continue
            imported.add(name)
            if name.partition(".")[0] != PACKAGE_NAME:
                continue
            if not _get_module_path(name).is_file():
                raise ValueError(f"there is no module {name}: {_get_module_path(name)} is missing")
            pending += self._import_graph.find_modules_directly_imported_by(name)
            if name != PACKAGE_NAME:
                pending.append(name.rpartition(".")[0])
        return imported


def _get_module_path(module: str) -> Path:
    path = PACKAGE_DIRECTORY.joinpath(*module.split(".")[1:])
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


def _hash_module(module: str) -> str:
    path = _get_module_path(module)
    return hash_syntax_tree(path.read_bytes(), str(path))


def _find_versions(library: str) -> dict[str, str]:
    try:
        return {name: metadata.version(name) for name in DISTRIBUTIONS.get(library, (library,))}
    except metadata.PackageNotFoundError:
        # This lookup takes a second, so it is only for libraries that DISTRIBUTIONS lacks.
        names = metadata.packages_distributions().get(library, [])
        return {name: metadata.version(name) for name in names}
