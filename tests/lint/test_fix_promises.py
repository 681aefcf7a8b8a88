"""What every fix promises, over all the faulty configurations that the project has."""

import re
from collections import Counter

import pytest

from tests.lint.test_mistakes import CASES
from tests.lint.test_rule_fixtures import RULE_FIXTURES, split_markers
from tests.loading import REFERENCE, write_files
from tests.running import MAP_MARK, files_in, run

UNSAFE = ["--fix", "--unsafe-fixes"]
CONFLICT = "\n<<<<<<< HEAD\nOURS = 1\n=======\nOURS = 2\n>>>>>>> theirs\n"


def fixture_sample(path):
    text = "\n".join(split_markers(path)[0])
    version = re.match(r"# test:.* version=([\d.]+)", text)
    rule = path.parent.name
    return pytest.param(text, version[1] if version else REFERENCE, rule, id=f"{rule}/{path.name}")


FIRING = [path for path in sorted(RULE_FIXTURES.glob("*/*")) if not path.name.startswith("quiet")]
SAMPLES = [
    *map(fixture_sample, FIRING),
    *(pytest.param(case["bad"], case["version"], case["rule"], id=case["name"]) for case in CASES),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fixes")


def errors(result):
    return Counter(each["rule"] for each in result.json["findings"] if each["severity"] == "error")


@pytest.mark.parametrize(("text", "version", "rule"), SAMPLES)
def test_fixes_leave_no_new_error_settle_at_once_and_spare_a_conflict(folder, text, version, rule):
    def check(content, *args):
        files = files_in(content)
        write_files(folder, files)
        options = ["--complete", "--htcondor-version", version, "--format", "json"]
        result = run("check", "condor_config", *options, *args, cwd=folder)
        saved = {name: (folder / name).read_bytes().decode("utf-8", "surrogateescape") for name in files}
        if len(files) == 1:
            return result, saved["condor_config"]
        return result, content.partition(MAP_MARK[1:])[0] + saved["condor_mapfile"].lstrip("\n")

    after, once = check(text, *UNSAFE)
    # A fix may uncover an error and be taken back, but one that does not work at all is a fault in its rule.
    refusals = re.findall(r"is not fixed: (.*)", after.err)
    assert [each for each in refusals if not each.startswith("its fix would leave an error")] == []
    assert [each["message"] for each in after.json["findings"] if each["fix"]] == []
    if once == text:
        return
    if errors(after):
        assert errors(after) - errors(check(text)[0]) == Counter()
    again, twice = check(once, *UNSAFE)
    assert (twice, again.json["fixed"], again.json["findings"]) == (once, 0, after.json["findings"])
    assert check(text + CONFLICT, *UNSAFE, "--select", rule)[1] == text + CONFLICT
