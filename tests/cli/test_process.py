"""What only a real process shows."""

import os
import signal
import subprocess
import sys

import pytest

import condorlint
from condorlint.cli.main import main
from tests.loading import FIXTURES, write_files
from tests.running import run

COMMAND = [sys.executable, "-m", "condorlint"]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(FIXTURES.parent)}
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "env": ENVIRONMENT}


def test_version():
    assert (
        subprocess.run([*COMMAND, "--version"], **PIPES).stdout
        == f"condorlint {condorlint.__version__}\n".encode()
    )


@pytest.mark.parametrize("name", main.list_commands(None))
def test_every_help_has_an_example(name):
    assert f"condorlint {name}" in run(name, "--help").out.partition("Examples:")[2]


@pytest.mark.parametrize("form", ["rich", "concise", "json"])
def test_a_closed_pipe_ends_quietly(form):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "rule", "--format", form], **{**PIPES, "stdout": writer})
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_ctrl_c_ends_quietly(tmp_path):
    os.mkfifo(tmp_path / "ad")
    process = subprocess.Popen([*COMMAND, "eval", "--my", "ad", "1"], cwd=tmp_path, **PIPES)
    with open(tmp_path / "ad", "w"):  # returns once the command is reading
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60) == (b"", b"")
    assert process.returncode == 130


@pytest.mark.parametrize("form", ["rich", "concise", "json", "sarif", "github"])
def test_an_ascii_locale_and_accented_paths(tmp_path, form):
    write_files(tmp_path, {"é è/config.d/a": 'APPEND_RANK = QDate + size("é\udce9")\n'})
    variables = {**ENVIRONMENT, "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    done = subprocess.run([*COMMAND, "check", "--format", form], cwd=tmp_path, **{**PIPES, "env": variables})
    assert done.returncode == 1
    assert b"per-job-requirement" in done.stdout


def test_only_the_rich_format_imports_rich(tmp_path):
    write_files(tmp_path, {"condor_config": "APPEND_RANK = QDate\n"})
    command = [sys.executable, "-X", "importtime", "-m", "condorlint", "check", "--format"]
    imported = [
        b" rich." in subprocess.run([*command, form], cwd=tmp_path, **PIPES).stderr
        for form in ("json", "rich")
    ]
    assert imported == [False, True]


def test_shell_completion():
    variables = {
        "_CONDORLINT_COMPLETE": "bash_complete",
        "COMP_WORDS": "condorlint explain-r",
        "COMP_CWORD": "1",
    }
    assert (
        subprocess.run(COMMAND, **{**PIPES, "env": {**ENVIRONMENT, **variables}}).stdout
        == b"plain,explain-route\n"
    )


@pytest.mark.parametrize(("flags", "is_imported"), [([], False), (["--vars", "vars.yml"], True)])
def test_only_variables_import_jinja_and_yaml(tmp_path, flags, is_imported):
    files = {"config.d/10.conf": "NUM_CPUS = 1\n", "config.d/20.conf.j2": "MEMORY = {{ m | d(1) }}\n"}
    write_files(tmp_path, {**files, "vars.yml": "m: 2\n"})
    command = [sys.executable, "-X", "importtime", "-m", "condorlint", "check", ".", *flags]
    imports = subprocess.run(command, cwd=tmp_path, check=True, **PIPES).stderr
    assert [name in imports for name in (b" jinja2.", b" yaml.")] == [is_imported] * 2


def test_a_plain_check_does_not_import_what_its_site_has_no_use_for(tmp_path):
    heavy = {
        *("regex", "condorlint.classad.solver.solver", "condorlint.pool.router.table"),
        *("condorlint.model.scripts.script", "condorlint.transform.parser"),
        *("condorlint.lint.rules.routes", "condorlint.lint.rules.transforms"),
    }
    worker = "use ROLE : Execute\nCONDOR_HOST = cm.example.org\nSTART = TARGET.RequestMemory <= 16384\n"
    router = "JOB_ROUTER_ROUTE_NAMES = a b\n" + "".join(
        f'JOB_ROUTER_ROUTE_{name} @=end\n  REQUIREMENTS regexp("^{name}", Owner)\n  UNIVERSE vanilla\n@end\n'
        for name in "ab"
    )
    program = "import sys, condorlint; condorlint.check('condor_config'); print(*sys.modules)"
    imported = []
    for text in (worker, router):
        write_files(tmp_path, {"condor_config": text})
        done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True, **PIPES)
        imported.append(heavy.intersection(done.stdout.decode().split()))
    assert imported == [set(), heavy]


def test_a_plain_worker_is_checked_without_the_code_for_other_hosts(tmp_path):
    write_files(tmp_path, {"10-worker.conf": "use ROLE : Execute\nSTART = TARGET.RequestCpus <= 8\n"})
    program = "import sys, condorlint; condorlint.check('10-worker.conf'); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True, **PIPES)
    imported = {name.removeprefix("condorlint.") for name in done.stdout.decode().split()}
    assert "config.loading" in imported
    assert not imported & {"catalog.ce", "classad.patterns", "config.functions", "lint.fixing"}


def test_the_help_groups_the_commands():
    lines = run("--help").out.splitlines()
    titles = [line for line in lines if line.endswith(":") and not line.startswith(" ")]
    assert titles == ["Options:", "Check:", "Show:", "Explain:", "Change:", "Set up:"]
    assert [line for line in lines[1:] if line.endswith("...")] == []


@pytest.mark.parametrize(("typed", "meant"), [("chek", "'check'?"), ("access", "'explain-access'?")])
def test_a_mistyped_command_gets_a_suggestion(typed, meant):
    result = run(typed)
    assert (result.status, result.err.rstrip().endswith(f"did you mean {meant}")) == (2, True)


@pytest.mark.parametrize("name", main.list_commands(None))
def test_a_commands_own_options_come_before_the_shared_ones(name):
    own = run(name, "--help").out.partition("\nOptions:\n")[2].partition("\n\n")[0]
    assert "-h, --help" in own
    assert "--allow-commands" not in own
    assert "--color" not in own
