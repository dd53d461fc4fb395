import numpy as np
import pandas as pd
import pytest

import logbarron as lb

MODES = "amplitude,phase,xi1,xi2\n1.5,0.25,1,-2\n-0.5,0,0.001,3\n"


@pytest.mark.parametrize(
    "text",
    [
        MODES,
        MODES.replace(",", ";").replace(".", ","),
        MODES.replace(",", ";"),
        MODES.replace(",", "\t"),
        MODES.replace(",", "\t").replace(".", ","),
        MODES.replace(",", ", "),
        MODES.replace(",", "  "),
        MODES.replace(",", "|"),
        "\ufeff" + MODES.replace("\n", "\r\n"),
        MODES.replace("\n", "\r"),
        MODES.upper().replace("-", "−"),
        MODES.replace("\n", ",,\n,,,,,\n\n"),
        "My modes; 2024, v2\n\n" + MODES,
        "first,second,third,fourth\n" + MODES,
        "# " + MODES,
        "#" + MODES,
        "# " + MODES.replace("\n", "\n# a comment\n"),
        MODES.replace("xi1,xi2", "xi0,xi1"),
        'xi_2,Amplitude,xi 1,phase\n"-2","1,5",1,"0,25"\n3,"-0,5",1e-3,0',
        ",amplitude,phase,xi1,xi2\n0,1.5,0.25,1,-2\n1,-0.5,0,0.001,3\n",
        "amplitude,phase,xi1,xi2,source\n1.5,0.25,1,-2,tide\n-0.5,0,0.001,3,wind\n",
        '"amplitude" "phase" "xi1" "xi2"\n"1" 1.5 0.25 1 -2\n"2" -0.5 0 0.001 3\n',
    ],
)
def test_read_modes_accepts_common_dialects(write_table, text):
    target = lb.read_modes(write_table(text))
    assert target.frequencies.tolist() == [[1, -2], [0.001, 3]]
    assert target.amplitudes.tolist() == [1.5, -0.5]
    assert target.phases.tolist() == [0.25, 0]


def test_read_modes_orders_frequencies_by_number_and_defaults_phase(write_table):
    numbers = [str(number) for number in range(12, 0, -1)]
    header = ",".join(f"xi{number}" for number in numbers)
    target = lb.read_modes(write_table(f"{header},amplitude\n{','.join(numbers)},2"))
    assert target.frequencies.tolist() == [list(range(1, 13))]
    assert target.phases.tolist() == [0]


def test_read_modes_accepts_xi_for_one_dimension(write_table):
    assert lb.read_modes(write_table("amplitude,xi\n1.5,2\n")).frequencies.tolist() == [[2]]


def test_read_modes_keeps_rows_above_repeated_header(write_table):
    text = "amplitude,xi1,notes\n1.0,1,a\n0.5,2,b\namplitude,xi1,notes\n0.01,7,c\n"
    assert lb.read_modes(write_table(text)).amplitudes.tolist() == [1, 0.5, 0.01]


def test_read_modes_ignores_notes_columns(write_table):
    text = 'amplitude,Notes,xi1,remark\n1.5,"first, and\nheavy",2,\n0.5,,3,5" pipe\n'
    assert lb.read_modes(write_table(text)).frequencies.tolist() == [[2], [3]]
    assert lb.read_points(write_table(text)).tolist() == [[1.5, 2], [0.5, 3]]


@pytest.mark.parametrize("suffix", [".xlsx", ".csv.gz"])
def test_read_modes_accepts_pandas_exports(tmp_path, suffix):
    frame = pd.DataFrame({"amplitude": [1.5, 0.5], "xi1": [2, 0.1]}).rename_axis("mode_id")
    path = tmp_path / f"modes{suffix}"
    (frame.to_excel if suffix == ".xlsx" else frame.to_csv)(path)
    assert lb.read_modes(path).frequencies.tolist() == [[2], [0.1]]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.25", "", "row 2, column phase is empty"),
        (",3\n", "\n", "row 3, column xi2 is empty"),
        ("1.5", "big", "row 2, column amplitude: 'big' is not a number"),
        ("1.5", "#DIV/0!", "row 2, column amplitude: '#DIV/0!' is not a number"),
        ("0.001", "1_0", "row 3, column xi1: '1_0' is not a number"),
        ("0.001", "NaN", "row 3, column xi1 is NaN"),
        ("0.001", "1e999", "row 3, column xi1 is infinite"),
        (",3\n", ",3,4\n", "row 3 has 5 cells, not 4"),
        ("0.001", '"1,000"', "row 3, column xi1: the ',' in '1,000' could mark decimals or"),
        ("amplitude", "size", "amplitude is missing"),
        ("xi2", "xi3", "xi2 is missing"),
        ("phase", "phases", "'phases' is unknown"),
        ("phase", "xi1", "'xi1' is repeated"),
        (MODES, "amplitude,xi1\n", "no rows of numbers"),
        (MODES, "", "empty"),
        (MODES, "amplitude,xi1,phase (rad)\n1,2,pi\n", "'phase .rad.' is unknown"),
        (MODES, "x,y,value\n0.5,0.25,1\n", "amplitude and xi1 are missing.*logbarron fit"),
        (MODES, 'amplitude,xi1,notes\n1,1,"\n2,2,"\n3,3,\n', "row 2 opens a quotation mark"),
        (MODES, 'amplitude,xi1,notes\n1,1,"big\n2,2,\n', "row 2 opens a quotation mark"),
    ],
)
def test_read_modes_names_the_invalid_cell_or_column(write_table, old, new, message):
    with pytest.raises(ValueError, match=message):
        lb.read_modes(write_table(MODES.replace(old, new)))


def test_read_modes_tolerates_latin1_title_and_rejects_utf16(write_table):
    assert lb.read_modes(write_table("Fréquences\n" + MODES, "cp1252")).dimension == 2
    with pytest.raises(ValueError, match="not CSV text in UTF-8"):
        lb.read_modes(write_table(MODES, "utf-16"))


def test_write_modes_round_trips_exactly(tmp_path):
    from logbarron.io.user_files import write_modes

    rng = np.random.default_rng(0)
    expected = lb.CosineSum(rng.normal(size=(20, 3)), rng.normal(size=20), rng.random(20))
    write_modes(tmp_path / "modes.csv", expected)
    actual = lb.read_modes(tmp_path / "modes.csv")
    for field in ("frequencies", "amplitudes", "phases"):
        np.testing.assert_array_equal(getattr(actual, field), getattr(expected, field))
