"""The CI formats, held to the parts of their specifications that they use."""

import re
from urllib.parse import unquote

import jsonschema
import pytest

from tests.loading import write_files
from tests.running import run

HOSTILE = "[bold]x[/] ::error::y %0A ]]> | `z` \x1b[2J \x9b \u202e {0} [a](b)##[error]"
NAME = "config.d/a, b:\n::warning::%.conf"


@pytest.fixture
def site(tmp_path):
    text = f"MAX_JOBS_RUNNING = {HOSTILE[:48]}\nMEMORY = {HOSTILE[48:]}\n"
    text += f"APPEND_RANK = $(AGE)\ninclude : /{HOSTILE[-9:]}\n"
    write_files(tmp_path, {NAME: text, "config.d/terms": "AGE = QDate\n", ".git/HEAD": ""})
    return tmp_path


def report(folder, form, cwd=None):
    return run(
        "check", ".", "--format", form, "--select", "invalid-value,per-job-requirement", cwd=cwd or folder
    )


def record(required, **optional):
    return {
        "type": "object",
        "required": list(required),
        "properties": {**required, **optional},
        "additionalProperties": False,
    }


def many(item):
    return {"type": "array", "items": item}


TEXT = {"type": "string", "minLength": 1}
POSITIVE = {"type": "integer", "minimum": 1}
MESSAGE = record({"text": TEXT})
LEVEL = {"enum": ["none", "note", "warning", "error"]}
REGION = record(dict.fromkeys(("startLine", "startColumn", "endLine", "endColumn"), POSITIVE))
URI = {"type": "string", "pattern": r"^[A-Za-z0-9._~/%-]+$"}
LOCATION = record(
    {"physicalLocation": record({"artifactLocation": record({"uri": URI}), "region": REGION})},
    id=POSITIVE,
    message=MESSAGE,
)
RULE = record(
    {"id": TEXT, "shortDescription": MESSAGE, "fullDescription": MESSAGE, "help": MESSAGE},
    defaultConfiguration=record({"level": LEVEL}),
    properties={"type": "object"},
)
RESULT = record(
    {
        "ruleId": TEXT,
        "level": LEVEL,
        "message": MESSAGE,
        "locations": many(LOCATION),
        "partialFingerprints": {"type": "object"},
    },
    ruleIndex={"type": "integer", "minimum": 0},
    relatedLocations=many(LOCATION),
)
TOOL = record({"driver": record({"name": TEXT, "version": TEXT, "rules": many(RULE)})})
SARIF = record(
    {
        "$schema": TEXT,
        "version": {"const": "2.1.0"},
        "runs": many(
            record({"tool": TOOL, "results": many(RESULT), "columnKind": {"const": "unicodeCodePoints"}})
        ),
    }
)
CODE_QUALITY = many(
    record(
        {
            "description": TEXT,
            "check_name": TEXT,
            "fingerprint": TEXT,
            "severity": {"enum": ["info", "minor", "major", "critical", "blocker"]},
            "location": record(
                {"path": {"pattern": r"^[^./]"}, "lines": record({"begin": POSITIVE}, end=POSITIVE)}
            ),
        }
    )
)


def test_sarif(site):
    log = report(site, "sarif", cwd=site / "config.d").json
    jsonschema.validate(log, SARIF)
    [only] = log["runs"]
    rules, results = only["tool"]["driver"]["rules"], only["results"]
    assert [rules[each["ruleIndex"]]["id"] for each in results] == [each["ruleId"] for each in results]
    places = [*results[-1]["locations"], *results[-1]["relatedLocations"]]
    assert [unquote(each["physicalLocation"]["artifactLocation"]["uri"]) for each in places] == [
        NAME,
        "config.d/terms",
    ]
    assert "{{0}}" in results[0]["message"]["text"]
    assert r"\[a\](b)" in results[1]["message"]["text"]


def test_gitlab(site):
    issues = report(site, "gitlab").json
    jsonschema.validate(issues, CODE_QUALITY)
    assert len({each["fingerprint"] for each in issues}) == len(issues) == 3


def test_fingerprints_survive_moved_lines(site):
    before = [each["fingerprint"] for each in report(site, "gitlab").json]
    (site / NAME).write_bytes(b"# new\n\n" + (site / NAME).read_bytes())
    assert [each["fingerprint"] for each in report(site, "gitlab").json] == before


def test_github_annotations_cannot_be_forged(site):
    result = report(site, "github")
    commands = [re.fullmatch(r"::(\w+) ([^:]*)::(.*)", line) for line in result.out.splitlines()]
    assert [each[1] for each in commands] == ["error", "error", "warning"]
    properties = dict(pair.split("=") for pair in commands[0][2].split(","))
    assert (unquote(properties["file"]), properties["line"]) == (NAME, "1")
    assert "::error::y %0A ]]>" in unquote(commands[0][3])
    assert "##[" not in result.err
    assert all(line.startswith("note: ") for line in result.err.splitlines())


@pytest.mark.parametrize("form", ["rich", "concise", "json", "sarif", "github", "gitlab"])
def test_no_format_passes_on_a_control_character(site, form):
    result = report(site, form)
    assert "[bold]x[/]" in result.out
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", result.out + result.err)


def test_concise_stays_one_line_for_each_finding(site):
    assert len(report(site, "concise").out.splitlines()) == 3


@pytest.mark.parametrize(("form", "schema"), [("sarif", SARIF), ("gitlab", CODE_QUALITY)])
def test_a_clean_site_still_gives_a_valid_report(tmp_path, form, schema):
    write_files(tmp_path, {"condor_config": "NUM_CPUS = 4\n"})
    result = report(tmp_path, form)
    assert result.status == 0
    jsonschema.validate(result.json, schema)


def test_ci_formats_name_the_file_behind_a_link(tmp_path):
    files = {
        "ce/condor_config": "include : $(CONFIG_ROOT)/linked/terms\nAPPEND_RANK = $(AGE)\n",
        ".git/HEAD": "",
    }
    write_files(tmp_path, {**files, "common/terms": "AGE = QDate\nNUM_CPUS = x\n"})
    (tmp_path / "ce/linked").symlink_to("../common")
    sarif, github, gitlab = (
        report(tmp_path, form, tmp_path / "ce") for form in ("sarif", "github", "gitlab")
    )
    assert set(re.findall(r'"uri": "(.*)"', sarif.out)) == {"common/terms", "ce/condor_config"}
    assert "common/terms" in {each["location"]["path"] for each in gitlab.json}
    assert re.search(r"(?m)^::error file=common/terms,line=2,.*\)::common/terms:2: NUM_CPUS ", github.out)


def test_sarif_descriptions_fit_githubs_limit(site):
    rules = {each["id"]: each for each in report(site, "sarif").json["runs"][0]["tool"]["driver"]["rules"]}
    long = rules["per-job-requirement"]
    assert (
        len(long["fullDescription"]["text"])
        <= 1024
        < len(long["shortDescription"]["text"] + long["help"]["text"])
    )
    assert long["fullDescription"]["text"].endswith(".")
