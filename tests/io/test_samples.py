import numpy as np
import pandas as pd
import pytest

from logbarron.io.user_files import read_samples

CARS = "mpg,weight,power,origin\n18.5,3504,130,usa\n25,2046,,europe\n"


def test_read_samples_takes_last_column_as_value(write_table):
    samples = read_samples(write_table("id,Span,load,sag,notes\n7,0.5,1,2,ok\n9,0.25,3,4,\n"))
    assert samples.points.tolist() == [[0.5, 1], [0.25, 3]]
    assert samples.values.tolist() == [2, 4]
    assert (samples.input_names, samples.value_name) == (("Span", "load"), "sag")


def test_read_samples_numbers_unnamed_columns(write_table):
    samples = read_samples(write_table("0.5 1 2\n0.25 3 4\n"), value_column=1)
    assert samples.values.tolist() == [0.5, 0.25]
    assert (samples.input_names, samples.value_name) == (("2", "3"), "1")


def test_read_samples_accepts_pandas_default_names_beside_value(write_table):
    points = np.random.default_rng(0).random((5, 2))
    text = pd.DataFrame(points).assign(y=points.sum(axis=1)).to_csv(index=False)
    samples = read_samples(write_table(text))
    np.testing.assert_array_equal(samples.points, points)
    assert (samples.input_names, samples.value_name) == (("0", "1"), "y")


def test_read_samples_ignores_cells_of_unselected_columns(write_table):
    samples = read_samples(write_table(CARS), value_column="mpg", columns=["weight"])
    assert samples.points.tolist() == [[3504], [2046]]
    assert samples.values.tolist() == [18.5, 25]


@pytest.mark.parametrize(
    ("value_column", "columns", "message"),
    [
        (None, None, "the last column, origin, holds text.*--value-column"),
        ("mpg", None, "column origin holds text.*--columns.*weight,power$"),
        ("mpg", "weight,power", "row 3, column power is empty"),
        ("mpg", "mpg,weight", "mpg is the value column"),
        ("price", None, "value_column: there is no column 'price'"),
    ],
)
def test_read_samples_names_the_option_that_resolves_an_error(
    write_table, value_column, columns, message
):
    with pytest.raises(ValueError, match=message):
        read_samples(write_table(CARS), value_column, columns)


def test_read_samples_rejects_single_column(write_table):
    with pytest.raises(ValueError, match="no input column"):
        read_samples(write_table("y\n0.5\n"))
