"""Targets that are zero or constant on the domain, in float64."""

import pytest

from logbarron.experiments.approximation import user_target


def generate_user_target(runner, amplitude, frequency):
    path = runner.output_directory / "modes.csv"
    path.write_text(f"amplitude,xi1\n{amplitude},{frequency}\n")
    runner.inputs["user"] = [path]
    runner.run_job(user_target, ["cases.csv", "targets.npz"])


@pytest.mark.parametrize("box_lower", [5, 13, 20])
def test_errors_are_measured_where_window_vanishes(runner, box_lower):
    runner.generate_targets("windowed", {"octaves": 3, "power": 3}, box=(box_lower, box_lower + 1))
    checks = runner.evaluate_errors(samples=[16, 64], draws=16)
    assert all(check.passed for check in checks)
    rows = runner.read_table("errors")
    assert (rows.error_over_A > 0).all()
    assert list(rows.error_over_std.isna()) == list(rows.domain == "box")


def test_errors_are_measured_where_user_target_is_constant(runner):
    generate_user_target(runner, amplitude=1, frequency=1e-300)
    runner.evaluate_errors(samples=[16, 64], draws=4)
    rows = runner.read_table("errors")
    assert (rows.error > 0).all()
    assert rows.error_over_std.isna().all()


def test_family_target_is_rejected_when_amplitudes_underflow(runner):
    shape = {"modes": 8, "lowest": 4.0, "highest": 64.0}
    with pytest.raises(ValueError, match=r"d=300, lowest=4\.0 must be at least 1e-70"):
        runner.generate_targets("figure1", shape, dimension=300)


def test_user_target_is_rejected_when_amplitudes_underflow(runner):
    with pytest.raises(ValueError, match="must be at least 1e-70, not 1e-200"):
        generate_user_target(runner, amplitude=1e-200, frequency=1)
