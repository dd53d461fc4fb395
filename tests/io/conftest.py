import pytest


@pytest.fixture
def write_table(tmp_path):
    def write_text(text, encoding="utf-8"):
        path = tmp_path / "table.csv"
        path.write_bytes(text.encode(encoding))
        return path

    return write_text
