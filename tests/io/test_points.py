import gzip

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import logbarron as lb

POINTS = [[0.5, -1], [2, 0.125]]
RANDOM_POINTS = np.random.default_rng(0).random((6, 2))
FRAME = pd.DataFrame(RANDOM_POINTS, columns=["a", "b"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.5,-1\n2,0.125\n", POINTS),
        ("x,y\n0.5,-1\n2,0.125\n", POINTS),
        ("Survey\n0,5;-1\n\n2;0,125", POINTS),
        ("Survey of 2024\nID;x1;x2\na;0,5;-1\nb;2;0,125", POINTS),
        ("My survey data\n0.5 -1\n2 0.125\n", POINTS),
        ("5e-01 -1e+00\n2e+00 1.25e-01\n", POINTS),
        ("0.5 \t-1 \n2 \t0.125 \n\n", POINTS),
        ("No.,x,y\n1,0.5,-1\n2,2,0.125\n", POINTS),
        ("point_id,x,y\n1,0.5,-1\n2,2,0.125\n", POINTS),
        ('"x" "y"\n"1" 0.5 -1\n"7" 2 0.125\n', POINTS),
        ("x y\n1 0.5 -1\n2 2 0.125\n", POINTS),
        ('"","x","y"\n"1",0.5,-1\n"2",2,0.125\n', POINTS),
        ("x\n0,5\n-2\n", [[0.5], [-2]]),
        ("Survey\n\nx\n0.5\n-2\n", [[0.5], [-2]]),
        ("0.5\n-2\n", [[0.5], [-2]]),
        ("0\n0.5\n1\n", [[0], [0.5], [1]]),
        ("x,y\n0,5\n-2,1\n", [[0, 5], [-2, 1]]),
        ("x,y\n1,5\n2,1\n3,4\n", [[1, 5], [2, 1], [3, 4]]),
        ("# x,y\n0,5\n-2,1\n", [[0, 5], [-2, 1]]),
        ("x\ty\n1,234\t2\n0,5\t1\n", [[1.234, 2], [0.5, 1]]),
    ],
)
def test_read_points_accepts_common_dialects(write_table, text, expected):
    assert lb.read_points(write_table(text)).tolist() == expected


@pytest.mark.parametrize(
    "text",
    [
        FRAME.to_csv(),
        FRAME.rename_axis("sample").to_csv(),
        FRAME.reset_index().to_csv(),
        FRAME.reset_index().to_csv(index=False),
        pd.DataFrame(RANDOM_POINTS).to_csv(),
        pd.DataFrame(RANDOM_POINTS).to_csv(index=False),
        pd.DataFrame(RANDOM_POINTS).reset_index().to_csv(),
        pd.DataFrame(RANDOM_POINTS).to_csv(index=False, sep=";", decimal=","),
        FRAME.rename(columns={"a": 0}).to_csv(index=False),
    ],
    ids=lambda text: text.splitlines()[0],
)
def test_read_points_accepts_pandas_exports(write_table, text):
    np.testing.assert_array_equal(lb.read_points(write_table(text)), RANDOM_POINTS)


@pytest.mark.parametrize("delimiter", [" ", ","])
@pytest.mark.parametrize("header", ["", "points", "x y", "x,y", "run 3 of 2024\nseed 1, 2"])
def test_read_points_accepts_savetxt_comments(tmp_path, delimiter, header):
    path = tmp_path / "points.txt"
    np.savetxt(path, RANDOM_POINTS, delimiter=delimiter, header=header, footer="6 rows; end")
    np.testing.assert_array_equal(lb.read_points(path), RANDOM_POINTS)


@pytest.mark.parametrize("name", ["points.npy", "points.csv.gz", "points.csv.xz", "points.xlsx"])
def test_read_points_selects_format_by_suffix(tmp_path, name):
    path = tmp_path / name
    frame = pd.DataFrame(POINTS, columns=["a", "b"])
    if name.endswith(".npy"):
        np.save(path, POINTS)
    elif name.endswith(".xlsx"):
        frame.to_excel(path)
    else:
        frame.to_csv(path)
    assert lb.read_points(path).tolist() == POINTS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,5\n-2,1\n", "decimal comma or two whole numbers"),
        ("1,2\n3\n4,5\n", "decimal comma or two whole numbers"),
        ("# points\n1,2\n3,4\n", "decimal comma or two whole numbers"),
        ("0,1\n0.5,0.25\n", "a point or column numbers"),
        ("0\n0.6369616873214543\n0.25\n", "a point or column numbers"),
        ("0.5,oops\n1,2.5\n", "row 1, column 2: 'oops'"),
        ("oops,0.5\n1,2.5\n", "row 1, column 1: 'oops'"),
        ("lost 0.5\n1.5 2 3\n", "row 1, column 1: 'lost'"),
        ('x\n""\n1.5\n', "row 2, column x is empty"),
        ("0.5\noops\n1\n", "row 2, column 1: 'oops'"),
        ("x,y\nNA,NA\n0.1,0.2\n", "row 2, column x: 'NA'"),
        ("NA,NA\n0.1,0.2\n", "row 1, column 1: 'NA'"),
        ("x,y\n\nNA,NA\n0.1,0.2\n", "row 3, column x: 'NA'"),
        ("x,y\nlost,lost\n0.1,0.2\n", "row 2, column x: 'lost'"),
        ("x\n1/2\n0.25\n", "row 2, column x: '1/2'"),
        ("x,y\n0.1,0.2\n#N/A,#N/A\n", "row 3, column x: '#N/A'"),
        ("x,y\n0.5,1,2\n0.25,3,4\n", "row 2 has 3 cells, not 2"),
        ("x\ty\n1,234\t2\n", "could mark decimals or thousands"),
        ("x,kind\n0.5,a\n0.25,b\n", "column kind holds text.*--columns.*: x$"),
        ("day,a\n1,0.5\n2,0.25\n3,0.75\n", "column day counts the rows"),
        ("0,0.5\n1,0.25\n2,0.75\n", "column 1 counts the rows"),
    ],
)
def test_read_points_rejects_ambiguous_or_invalid_table(write_table, text, message):
    with pytest.raises(ValueError, match=message):
        lb.read_points(write_table(text))


@pytest.mark.parametrize("name", ["points.npy", "points.csv.gz", "points.xlsx"])
def test_read_points_rejects_damaged_file(tmp_path, name):
    (tmp_path / name).write_bytes(gzip.compress(b"x,y\n0.5,0.25\n")[:-10])
    with pytest.raises(ValueError, match=name):
        lb.read_points(tmp_path / name)


def test_read_points_rejects_invalid_array(tmp_path):
    np.save(tmp_path / "points.npy", [[0.5, 1], [2, np.nan]])
    with pytest.raises(ValueError, match="row 2, column 2 is NaN"):
        lb.read_points(tmp_path / "points.npy")
    np.save(tmp_path / "points.npy", [[1j]])
    with pytest.raises(ValueError, match="real numbers"):
        lb.read_points(tmp_path / "points.npy")


def test_read_points_rejects_workbook_with_two_sheets(tmp_path):
    with pd.ExcelWriter(tmp_path / "points.xlsx") as writer:
        FRAME.to_excel(writer, sheet_name="train")
        FRAME.to_excel(writer, sheet_name="test")
    with pytest.raises(ValueError, match="'train', 'test'"):
        lb.read_points(tmp_path / "points.xlsx")


@pytest.mark.parametrize("columns", ["b,A", ["b", "a"], [4, 2], "4, 2"])
def test_read_points_selects_columns_by_name_or_number(write_table, columns):
    path = write_table("label,a,gap,b\nfirst,-1,,0.5\nsecond,0.125,3,2\n")
    assert lb.read_points(path, columns=columns).tolist() == POINTS


@pytest.mark.parametrize(
    ("columns", "message"),
    [("c", "no column 'c'; the columns are a,b"), ([0], "no column 0"), ("a,1", "none twice")],
)
def test_read_points_rejects_invalid_columns(write_table, columns, message):
    with pytest.raises(ValueError, match=message):
        lb.read_points(write_table("a,b\n0.5,1\n"), columns=columns)


def test_read_points_keeps_rows_and_numbering_across_batches(write_table, monkeypatch):
    monkeypatch.setattr("logbarron.io.number_table.BATCH_CHARACTERS", 5000)
    expected = np.random.default_rng(1).random((300, 2))
    text = pd.DataFrame(expected, columns=["a", "b"]).to_csv(index=False)
    np.testing.assert_array_equal(lb.read_points(write_table(text)), expected)
    with pytest.raises(ValueError, match="row 303, column b is empty"):
        lb.read_points(write_table(text + "\n0.5,\n"))


@given(
    points=arrays(
        float,
        st.tuples(st.integers(1, 4), st.integers(1, 4)),
        elements=st.floats(allow_nan=False, allow_infinity=False),
    ),
    separators=st.sampled_from([(",", "."), (";", ","), ("\t", "."), (" ", ".")]),
    number_format=st.sampled_from(["{!r}", "{:.17e}", "{:.30g}"]),
)
def test_read_points_is_exact_to_the_last_bit(tmp_path_factory, points, separators, number_format):
    delimiter, decimal_separator = separators
    rows = [[f"x{index}" for index in range(points.shape[1])]]
    for point in points.tolist():
        rows.append([number_format.format(x).replace(".", decimal_separator) for x in point])
    path = tmp_path_factory.mktemp("points") / "points.csv"
    path.write_text("\n".join(delimiter.join(row) for row in rows))
    np.testing.assert_array_equal(lb.read_points(path), points)


def test_read_points_rejects_non_path():
    with pytest.raises(ValueError, match="path must be"):
        lb.read_points(None)
