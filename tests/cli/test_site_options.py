import pytest

from tests.loading import write_files
from tests.running import run


@pytest.mark.parametrize(
    "line",
    [
        "autocluster - -c -",
        "autocluster - --slots -",
        "diff - -",
        "diff -c - --to-version 25.0 --jobs -",
        "eval A --my - --target -",
        "eval A --my - -c -",
        "explain-access --log - -c -",
        "explain-match - --slots -",
        "explain-route - -c -",
        "explain-submit - -c -",
    ],
)
def test_standard_input_holds_only_one_input(line):
    result = run(*line.split(), stdin="A = 1\n")
    assert result.status == 2
    assert "standard input can hold" in result.err


@pytest.mark.parametrize("line", ["autocluster", "eval 1", "explain-route job.ad", "explain-submit job.ad"])
def test_the_configuration_is_one_input_however_often_it_is_named(tmp_path, line):
    write_files(tmp_path, {"job.ad": "RequestCpus = 1\n"})
    assert run(*line.split(), "-c", "-", "-c", "-", cwd=tmp_path, stdin="A = 1\n").status == 0


def test_the_two_inputs_that_want_standard_input_are_named():
    result = run("explain-route", "job.ad", "--slots", "-", "-c", "-", stdin="A = 1\n")
    assert "standard input can hold the slots or the configuration, not both" in result.err
