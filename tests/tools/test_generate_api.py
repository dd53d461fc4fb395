import runpy
from pathlib import Path

import pytest

import logbarron as lb

GENERATOR = runpy.run_path(str(Path(__file__).parents[2] / "tools/generate_api.py"))


def test_api_page_documents_every_public_name():
    page = GENERATOR["render_api_page"]()
    names = [name for name in lb.__all__ if callable(getattr(lb, name))]
    assert [name for name in names if f"### `{name}`\n" not in page] == []
    assert "```text\nBox(lower: ArrayLike, upper: ArrayLike)\n```" in page
    assert "#### `ExplicitNetwork.to_onnx`" in page
    assert "validate_points" not in page


def test_api_page_rejects_missing_docstring(monkeypatch):
    monkeypatch.setattr(lb.norms, "__doc__", None)
    with pytest.raises(ValueError, match="norms must have a docstring"):
        GENERATOR["render_api_page"]()


def test_render_docstring_converts_sections():
    docstring = """Add numbers.

    Args:
        left: The first number. Note
            this: it is finite.

    Returns:
        The sum.

    Example:
        >>> 1 + 1
        2
    """
    assert list(GENERATOR["render_docstring"](docstring)) == [
        "Add numbers.",
        "**Arguments**",
        "- `left`: The first number. Note\n    this: it is finite.",
        "**Returns:** The sum.",
        "```pycon\n>>> 1 + 1\n2\n```",
    ]
