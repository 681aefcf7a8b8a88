"""One test serves every rule, so adding a case means adding a file to `fixtures/rules/<rule>/`.

A marker line says what fires on the line above it, and all else must stay quiet:

    MAX_JOBS_RUNNING = $CAP
    #                  ^^^^ malformed-macro-reference: write `$(CAP)`

The carets cover the finding's span, or the part of it on its first line; `#^^^` starts in column 1.
The words after the colon must occur in the finding. Marker lines are removed before the check.
A first line `# test: version=24.0 fragment` picks the version (`version=default` for none), and
checks the file as part of a configuration; `config.d/NAME` there has a root load it under that name.
`ce` there adds `--ce`. What follows a line `# condor_mapfile` is the site's map file.
Files named `quiet*` hold only correct look-alikes.
"""

import re

import pytest

from condorlint.lint.pages import page_of
from condorlint.lint.registry import all_rules
from tests.loading import FIXTURES, REFERENCE
from tests.running import findings_in

RULE_FIXTURES = FIXTURES / "rules"
MARKER = re.compile(r"#( *)(\^+) ([a-z0-9-]+)(?:: (.*))?")


def split_markers(path):
    lines, markers = [], []
    for line in path.read_bytes().decode("utf-8", "surrogateescape").split("\n"):
        if marker := MARKER.fullmatch(line):
            column = marker.start(2) + 1 if marker[1] else 1
            markers.append(((len(lines), column, marker.end(2) + 1, marker[3]), marker[4] or ""))
        else:
            lines.append(line)
    return lines, sorted(markers)


def place_of(finding, lines):
    is_one_line = finding["end_line"] == finding["line"]
    end = finding["end_column"] if is_one_line else len(lines[finding["line"] - 1].rstrip()) + 1
    return finding["line"], finding["column"], max(end, finding["column"] + 1, 3), finding["rule"]


def findings_for(path, lines, *args):
    options = lines[0].split() if lines[0].startswith("# test:") else []
    version = next((word[len("version=") :] for word in options if word.startswith("version=")), REFERENCE)
    name = path.name if "fragment" in options else "condor_config"
    name = next((word for word in options if word.startswith("config.d/")), name)
    if "ce" in options:
        args = (*args, "--ce")
    found = findings_in("\n".join(lines), *args, name=name, version=None if version == "default" else version)
    found = [one for each in found for one in each["occurrences"] or [each]]
    return sorted(found, key=lambda finding: place_of(finding, lines))


each_fixture = pytest.mark.parametrize(
    "path", sorted(RULE_FIXTURES.glob("*/*")), ids=lambda path: f"{path.parent.name}/{path.name}"
)


@each_fixture
def test_findings_match_markers(path):
    lines, markers = split_markers(path)
    found = findings_for(path, lines, "--select", path.parent.name)
    assert [place_of(finding, lines) for finding in found] == [place for place, _ in markers]
    assert bool(markers) != path.name.startswith("quiet")
    for finding, (_, words) in zip(found, markers):
        assert words in " ".join(finding[key] for key in ("severity", "message", "label", "effect", "help"))


@each_fixture
def test_with_all_rules_on_each_marked_line_is_still_reported_and_the_rule_says_no_more(path):
    lines, markers = split_markers(path)
    found = findings_for(path, lines)
    own = [place_of(each, lines) for each in found if each["rule"] == path.parent.name]
    assert set(own) <= {place for place, _ in markers}
    # Where another rule names the cause, the marked finding gives way to it.
    reported = {line for each in found for line in range(each["line"], each["end_line"] + 1)}
    assert {place[0] for place, _ in markers} <= reported
    assert not [each for each in found if each["severity"] == "error" and each["confidence"] != "high"]


@pytest.mark.parametrize("name", all_rules())
def test_rule_has_fixtures_that_fire_and_look_alikes(name):
    assert {path.name.startswith("quiet") for path in (RULE_FIXTURES / name).iterdir()} == {True, False}


@pytest.mark.parametrize("name", all_rules())
def test_page_examples_behave_as_they_say(name):
    page = page_of(all_rules()[name])
    assert page.paragraphs
    assert {example.title for example in page.examples} == {"Bad", "Good"}
    for example in page.examples:
        file = example.text.split()[1] if re.match(r"# \S*config\.d/", example.text) else "condor_config"
        found = findings_in(example.text.removesuffix("\n"), name=file, version=example.version or REFERENCE)
        if example.title == "Bad":
            assert name in [finding["rule"] for finding in found]
        else:
            assert [
                each["message"] for each in found if each["rule"] == name or each["severity"] != "info"
            ] == []


def test_rules_supersede_only_rules_that_exist():
    assert {name for rule in all_rules().values() for name in rule.supersedes} - set(all_rules()) == set()
