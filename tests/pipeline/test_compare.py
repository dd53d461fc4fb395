import pandas as pd


def test_compare_lists_each_kind_of_difference(project, finished):
    output = project.run_command("logbarron", "compare", ".", finished.directory)
    assert output.count("no difference") == 5

    project.replace_text("src/logbarron/report/table1.py", "\n\n\n", "\nUNUSED = 1\n\n\n")
    project.run_reproduce("--set", "table1.draws=9")
    project.replace_text("results/manifest.json", '"numpy": "', '"numpy": "0.')
    claims = pd.read_csv(project.directory / "results/claims.csv")
    claims.loc[claims.id == "lemma-3.1", "verdict"] = "fails"
    claims.to_csv(project.directory / "results/claims.csv", index=False)

    output = project.run_command("logbarron", "compare", ".", finished.directory, succeeds=False)
    assert "table1.draws: 9 against 8" in output
    assert "the code of 1 job(s) differs, including table1" in output
    assert "numpy: 0." in output
    assert "lemma-3.1: fails against holds" in output
    assert "standard errors" in next(line for line in output.splitlines() if "rivals.csv" in line)
    assert "errors.csv" not in output
