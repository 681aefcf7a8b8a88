"""The demo's page shows every command, and each of its lines runs as the page says."""

import re
import shlex

import pytest

from condorlint.catalog.version import DEFAULT_VERSION
from condorlint.cli.main import main
from tests.loading import FIXTURES
from tests.running import run

PAGE = (FIXTURES / "demo/README.md").read_text("utf-8")
LINES = re.findall(r"^condorlint (.*?)(?:  # (\d))?$", PAGE, re.M)


def test_it_shows_every_command():
    assert set(re.findall(r"(?:^|`)condorlint ([a-z-]+)", PAGE, re.M)) == set(main.list_commands(None))


@pytest.mark.parametrize(("line", "status"), LINES, ids=[line.split()[0] for line, _ in LINES])
def test_a_line_gives_an_answer(line, status):
    result = run(*shlex.split(line), cwd=FIXTURES / "demo")
    assert (result.status, bool(result.out)) == (int(status or 0), True), result.err


@pytest.mark.parametrize(
    "line", ["routes", "slots", "groups", "explain-access", "explain-policy ads/running.ad"]
)
def test_dry_runs_end_alike(line):
    words = run(*line.split(), cwd=FIXTURES / "demo").out.split()
    assert words[-3:] == ["as", "HTCondor", f"{DEFAULT_VERSION}."]
