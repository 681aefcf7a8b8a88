import pytest

from tests.loading import FIXTURES, write_files
from tests.running import run

QDATE = "APPEND_RANK = QDate\n"
TWO_SITES = """
[site.ce]
config = ["common", "ce"]
htcondor-version = "25.11"
define = { FULL_HOSTNAME = "ce.example.org", SCHEDD.LIMIT = 5 }

[site.worker]
config = ["common", "worker/slots.conf"]
"""
HOSTS = {
    "common/10-all.conf": QDATE,
    "ce/20-ce.conf": "use ROLE : Submit\n",
    "worker/slots.conf": "use ROLE : Execute\n",
}


def findings(folder, *args):
    return run("check", "--format", "json", *args, cwd=folder).json["findings"]


def test_a_finding_in_a_shared_file_is_reported_once_naming_the_sites(tmp_path):
    write_files(tmp_path, {".condorlint.toml": TWO_SITES, **HOSTS})
    assert [(each["path"], each["sites"]) for each in findings(tmp_path)] == [
        ("common/10-all.conf", ["ce", "worker"])
    ]


def test_each_site_is_complete_and_at_its_own_version(tmp_path):
    write_files(
        tmp_path,
        {
            ".condorlint.toml": TWO_SITES,
            **HOSTS,
            "common/10-all.conf": "ALLOW_READ += a\nSPOOL = $(NOPE)/s\n",
        },
    )
    assert [(each["rule"], each["sites"]) for each in findings(tmp_path)] == [
        ("unsupported-append", ["worker"]),
        ("undefined-macro", ["ce", "worker"]),
    ]
    assert findings(tmp_path, "--htcondor-version", "25.0")[0]["sites"] == ["ce", "worker"]


def test_named_paths_narrow_the_report(tmp_path):
    write_files(tmp_path, {".condorlint.toml": TWO_SITES, **HOSTS})
    assert findings(tmp_path, "ce") == []
    assert len(findings(tmp_path, "common/10-all.conf")) == 1


def test_a_site_gives_host_facts_from_any_folder_below(tmp_path):
    write_files(tmp_path, {".condorlint.toml": TWO_SITES, **HOSTS})
    knobs = run(
        "show", "UID_DOMAIN", "SCHEDD.LIMIT", "--site", "ce", "--format", "json", cwd=tmp_path / "worker"
    ).json["knobs"]
    assert [each["value"] for each in knobs.values()] == ["ce.example.org", "5"]


@pytest.mark.parametrize(
    ("args", "words"),
    [([], "choose one with --site: ce, worker"), (["--site", "wroker"], "did you mean `worker`?")],
)
def test_show_needs_one_site(tmp_path, args, words):
    write_files(tmp_path, {".condorlint.toml": TWO_SITES, **HOSTS})
    result = run("show", *args, cwd=tmp_path)
    assert result.status == 2
    assert words in result.err


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["show", "-c", "worker"], "--site and -c both name the configuration"),
        (["diff", "--since", "HEAD", "-c", "worker"], "--site and -c both name the configuration"),
        (["check", "worker"], "no file of site `ce` found in worker"),
    ],
)
def test_a_path_beside_a_site_is_not_passed_over(tmp_path, args, words):
    write_files(tmp_path, {".condorlint.toml": TWO_SITES, **HOSTS})
    result = run(*args, "--site", "ce", cwd=tmp_path)
    assert result.status == 2
    assert words in result.err


def test_a_managers_rules_see_the_workers_of_its_pool(tmp_path):
    sites = '[site.cm]\nconfig = ["cm.conf"]\n[site.worker]\nconfig = ["worker.conf"]\n'
    manager = "use ROLE : CentralManager\nPREEMPTION_REQUIREMENTS = true\nPREEMPTION_RANK = -MY.JobPrio\n"
    write_files(
        tmp_path, {".condorlint.toml": sites, "cm.conf": manager, "worker.conf": "use ROLE : Execute\n"}
    )
    assert [each["rule"] for each in findings(tmp_path)] == ["wrong-scope"]
    write_files(tmp_path, {"worker.conf": "use ROLE : Execute\nSTARTD_JOB_ATTRS = JobPrio\n"})
    assert findings(tmp_path) == []
    write_files(
        tmp_path, {".condorlint.toml": sites + 'pool = "other"\n', "worker.conf": "use ROLE : Execute\n"}
    )
    assert findings(tmp_path) == []


def test_pyproject_holds_settings_too(tmp_path):
    write_files(
        tmp_path, {"pyproject.toml": '[tool.condorlint]\nignore = ["matchmaking"]\n', "condor_config": QDATE}
    )
    assert findings(tmp_path) == []
    assert len(findings(tmp_path, "--select", "per-job-requirement")) == 1


def test_somebody_elses_pyproject_is_not_parsed(tmp_path):
    write_files(tmp_path, {"pyproject.toml": "not toml [", "condor_config": QDATE})
    assert len(findings(tmp_path)) == 1


def test_a_rules_severity_beats_its_familys(tmp_path):
    settings = '[severity]\nper-job-requirement = "error"\nmatchmaking = "info"\n'
    write_files(tmp_path, {".condorlint.toml": settings, "condor_config": "APPEND_RANK = QDate - time()\n"})
    assert [each["severity"] for each in findings(tmp_path)] == ["error", "info"]


@pytest.mark.parametrize("pattern", ["attic/**", "attic", "attic/", "**/old.conf", "old.*", "./attic/*/*"])
def test_exclude(tmp_path, pattern):
    files = {"attic/config.d/old.conf": QDATE, "site/config.d/new.conf": "NUM_CPUS = 4\n"}
    write_files(tmp_path, {".condorlint.toml": f'exclude = ["{pattern}"]\n', **files})
    assert run("check", "--format", "json", cwd=tmp_path).json["files"] == ["site/config.d/new.conf"]
    assert run("check", "--skip-unrecognised", *files, cwd=tmp_path).status == 0
    assert run("check", "attic/config.d/old.conf", cwd=tmp_path).status == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('\nignor = ["x"]\n', ":2: unknown key `ignor`; did you mean `ignore`?"),
        (
            'ignore = ["per-job-requirment"]\n',
            ":1: there is no rule or family `per-job-requirment`; did you mean",
        ),
        ('ignore = "macros"\n', ":1: `ignore` must be a list"),
        ("exclude = [1]\n", "must be a list of texts"),
        ("htcondor-version = 24.0\n", "must be text in quotes"),
        ('htcondor-version = "8.8"\n', ":1: HTCondor 8.8 is not supported"),
        ('fail-on = "always"\n', "must be one of error, warning, info, never"),
        ('[severity]\n\nmacros = "fatal"\n', ":3: the severity of `macros` must be one of"),
        ('[site.a]\nconfig = ["condor_config"]\n[site.b]\nconfg = []\n', ":4: unknown key `site.b.confg`"),
        ("[site.a]\n", ":1: site `a` needs its sources"),
        ('[site.a]\nconfig = ["gone"]\n', ":2: site `a` names `gone`, which does not exist"),
        ('[site.a]\nconfig = ["../elsewhere"]\n', "outside the tree"),
        ('[site.a]\nconfig = ["/etc/passwd"]\n', "outside the tree"),
        ('[site.a]\nconfig = ["link"]\n', "outside the tree"),
        ('[site.a]\nconfig = ["condor_config"]\nroot = "/"\n', "outside the tree"),
        ('baseline = "/etc/passwd"\n', "outside the tree"),
        ("allow-commands = true\n", "unknown key `allow-commands`"),
        ("\nignore = [“macros”]\n", ":2: is not valid TOML: it holds a curly quote"),
        ("ignore = [\n", "is not valid TOML"),
    ],
)
def test_bad_settings_are_named(tmp_path, text, message):
    write_files(tmp_path, {".condorlint.toml": text, "condor_config": QDATE})
    (tmp_path / "link").symlink_to("/etc/passwd")
    result = run("check", cwd=tmp_path)
    assert result.status == 2
    assert result.err.startswith("error: .condorlint.toml:")
    assert message in result.err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_settings_as_windows_saves_them(tmp_path, encoding):
    write_files(
        tmp_path,
        {".condorlint.toml": 'ignore = ["matchmaking"]\r\n'.encode(encoding), "condor_config": QDATE},
    )
    assert findings(tmp_path) == []


def test_the_demo_has_its_planted_mistakes_and_no_others():
    assert [each["rule"] for each in findings(FIXTURES, "demo")] == [
        "shadowed-route",
        "per-job-requirement",
        "time-dependent-requirement",
        "malformed-macro-reference",
        "constant-rank",
        "unknown-knob",
    ]


@pytest.mark.parametrize("start", ["[tool]\ncondorlint.", '[tool."condorlint"]\n', "tool.condorlint."])
def test_pyproject_may_spell_the_table_in_any_way(tmp_path, start):
    write_files(tmp_path, {"pyproject.toml": f'{start}htcondor-version = "23.0"\n'})
    assert run("eval", "3 ?: 4 + 10", "--format", "json", cwd=tmp_path).json["results"][0]["value"] == "3"
