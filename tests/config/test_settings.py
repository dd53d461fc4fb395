import pytest
from project import ROOT

from logbarron.config.loader import (
    flatten_settings,
    load_overrides,
    load_preset_settings,
    load_settings,
)
from logbarron.config.schema import Settings
from logbarron.config.sources import read_settings_file


def load_from_arguments(run_directory, files=(), assignments=()):
    return load_settings(run_directory, load_overrides(files, assignments))


def test_config_yaml_holds_the_default_of_every_setting():
    assert read_settings_file(ROOT / "config.yaml") == flatten_settings(Settings())


def test_free_form_settings_merge_key_by_key(tmp_path):
    (tmp_path / "config.yaml").write_text("user: {a: 1, nested: {b: 2, c: 3}}")
    settings = load_from_arguments(tmp_path, [], ["user.nested.c=[4]", "user={d: text}"])
    assert settings.user == {"a": 1, "nested": {"b": 2, "c": [4]}, "d": "text"}


def test_overrides_file_takes_precedence_over_the_preset(tmp_path):
    (tmp_path / "overrides.yaml").write_text("preset: quick\ntraining.steps: 7\nseed: 3")
    settings = load_from_arguments(tmp_path, [], ["seed=4"])
    assert (settings.preset, settings.training.steps, settings.seed) == ("quick", 7, 4)


def test_later_sources_win_key_by_key(tmp_path):
    file = tmp_path / "mine.yaml"
    file.write_bytes(
        b"\xef\xbb\xbftraining:\r\n  learning_rate: 1e-3\r\n  steps: 7\r\npreset: quick\r\n"
    )
    training = load_from_arguments(
        tmp_path, [file], ["training.depths=[4,1,2]", "training={steps: 9}"]
    ).training
    assert (training.learning_rate, training.depths, training.steps) == (0.001, [1, 2, 4], 9)
    assert (
        training.points
        == load_preset_settings("quick").training.points
        != Settings().training.points
    )


def test_config_yaml_in_the_run_directory_is_read(tmp_path):
    (tmp_path / "config.yaml").write_text("seed: 41")
    assert load_from_arguments(tmp_path).seed == 41


def test_modes_file_is_relative_to_its_settings_file(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/m.csv").touch()
    (tmp_path / "in/mine.yaml").write_text("modes_file: m.csv")
    actual = load_from_arguments(tmp_path / "out", [tmp_path / "in/mine.yaml"]).modes_file
    assert (tmp_path / "out" / actual).resolve() == (tmp_path / "in/m.csv").resolve()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "training: {depth: [1]}",
            "unknown setting training.depth; the nearest is training.depths",
        ),
        (
            "trainig: {depths: [1]}",
            "unknown setting trainig.depths; the nearest is training.depths",
        ),
        ("dpi: 3", "the nearest is plots.dpi"),
        ("seed: 1\nseed: 2", 'line 2: found duplicate key "seed"'),
        ("plots.dpi: 50\nplots: {dpi: 60}", "plots.dpi is given twice"),
        ("training: {learning_rate: .nan}", "training.learning_rate: input should be a finite"),
        ("training: {depths: []}", "training.depths: .*at least 1 item"),
        ("training: {depths: [2, 2]}", "training.depths: a value is repeated"),
        ("rademacher: {draws: -1}", "rademacher.draws: .*greater than"),
        ("training: {depths: [100000]}", "training.depths: .*less than or equal to 4096"),
        ("errors: {dimensions: [1000], samples: [1000000]}", "errors: samples times dimensions"),
        ("errors: {box_lower: 2}", "box_upper must be above"),
        ("seed: true", "seed: input should be a valid integer"),
        ("seed: '1'", "seed: input should be a valid integer"),
        ("plots: 3", "plots is a group of settings"),
        ("preset: fast", "preset: input should be 'quick'"),
        ("modes_file: nowhere.csv", "modes_file: there is no file"),
        ("__use_yte__: true", "unknown setting __use_yte__"),
        ("seed: !!python/object/apply:len [[1]]", "line 1: could not determine a constructor"),
        ("user_targets: {a: {}}", "user_targets.a: give exactly one of"),
        ("user_targets: {a: {samples: no.csv}}", "user_targets.a.samples: there is no file"),
        ("user_targets: {a: {modes: mine.yaml, lower: 0}}", "both `lower` and `upper`"),
        ("user_targets: {a: {modes: mine.yaml, code: x}}", "user_targets.a.code: extra"),
        ("user_targets: {a b: {modes: mine.yaml}, A_b: {modes: mine.yaml}}", "same file name"),
        ("user: 3", "user: input should be a valid dictionary"),
        ("plots: {formats: [gif]}", "plots.formats: input should be"),
        ("- seed", "key: value"),
        ("seed: [1", "line"),
    ],
)
def test_invalid_setting_is_named(tmp_path, text, expected):
    (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(ValueError, match=expected):
        load_from_arguments(tmp_path, [tmp_path / "mine.yaml"])


@pytest.mark.parametrize(
    ("assignments", "expected"),
    [(["seed"], "KEY=VALUE"), (["seed=1", "seed=2"], "given twice"), (["seed=1+1"], "integer")],
)
def test_invalid_assignment_is_named(tmp_path, assignments, expected):
    with pytest.raises(ValueError, match=expected):
        load_from_arguments(tmp_path, [], assignments)
