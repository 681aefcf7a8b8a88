import pytest

from tests.loading import FIXTURES, write_files
from tests.running import run

POOL = FIXTURES / "pool"
SIZE = ("--cpus", "8", "--memory", "16G")


def slots(text, *args, **options):
    return run("slots", "-c", "-", "--complete", *args, stdin=text, **options)


def test_the_site_that_runs_the_startd_is_taken_with_its_machine():
    report = run("slots", "--format", "json", cwd=POOL).json
    assert (report["certain"], report["starts"], report["site"]) == (True, True, "gpu")
    assert [(each["name"], each["ad"]["Cpus"], each["line"]) for each in report["slots"][:2]] == [
        ("slot1@gpu", "48", 6),
        ("slot2@gpu", "4", 10),
    ]
    assert (report["unused"]["Cpus"]["amount"], report["unused"]["Memory"]["amount"]) == (4, 38912)


def test_options_override_the_machine():
    report = run("slots", "--cpus", "50", "--format", "json", cwd=POOL).json
    assert [each["broken"] for each in report["slots"]] == [False, True]
    assert report["machine"] == {"cpus": 50, "memory": 262144, "disk": 2 * 1024**3, "gpus": 4}


@pytest.mark.parametrize("form", ["rich", "concise"])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("NUM_SLOTS = 9", "The startd hangs"),
        ("MEMORY = 16GB", "MEMORY must be a whole number, not `16GB`; the startd exits"),
        ("STARTD_ATTRS = Memory\nMEMORY = 4000 + 1", "4000 + 1"),
        ("NUM_SLOTS = 0", "advertises no slot"),
        ("SLOT_TYPE_1 = cpus=2", "slot type 1 has no count"),
        ("SLOT_TYPE_1 = cpus=8-2\nNUM_SLOTS_TYPE_1 = 1", "only the first number of `cpus=8-2`"),
        (
            "SLOT_TYPE_1 = cpus=3\nNUM_SLOTS_TYPE_1 = 3",
            "needs 3 cores for slot 3 of 3, with 2 left; 1 slot is not made",
        ),
        ("SLOT_TYPE_1 = [red]\x1b=1\nNUM_SLOTS_TYPE_1 = 1", "`[red]\\x1b=1`"),
        ("SLOT_TYPE_1 = cpus=1\nNUM_SLOTS_TYPE_1 = $ENV(N)", "How many slots it makes is not known"),
    ],
)
def test_what_goes_wrong_is_said(text, words, form):
    result = slots(text, *SIZE, "--format", form, columns=160)
    assert result.status == 0 and words in result.out


def test_without_a_machine_the_answer_is_in_shares():
    lines = slots("SLOT_TYPE_1 = 25%\nNUM_SLOTS_TYPE_1 = 1", "--format", "concise").out.splitlines()
    assert lines[0].startswith("Uncertain: this depends on the machine's cores")
    assert "static: Cpus 25%, Memory 25%, Disk 25%" in lines[2] and lines[3].startswith("unused: Cpus 75%")


def test_the_written_ads_serve_other_commands(tmp_path):
    write_files(
        tmp_path,
        {
            "condor_config": "SLOT_TYPE_1 = cpus=2\nNUM_SLOTS_TYPE_1 = 1\nSLOT_TYPE_2 = cpus=6\n"
            'NUM_SLOTS_TYPE_2 = 1\nSTART = TARGET.Project =!= "x"\n',
            "jobs.ads": "ClusterId = 1\nProcId = 0\nRequestCpus = 4\nRequestMemory = 1\nRequestDisk = 1\n"
            "Requirements = TARGET.Cpus >= RequestCpus && "
            'TARGET.Arch == "X86_64" && TARGET.Disk > 1000 && TARGET.HasFileTransfer\n',
        },
    )
    written = run("slots", *SIZE, "--output", "new.ads", "--format", "json", cwd=tmp_path).json["output"]
    assert (written["ads"], written["assumed"]["Disk"]) == (2, "1 TiB")
    given = ("jobs.ads", "--slots", "new.ads", "--format", "json")
    assert run("explain-match", *given, cwd=tmp_path).json["jobs"][0]["slot"] == "slot2@machine"
    assert "Project" in run("autocluster", *given, cwd=tmp_path).json["negotiator_attributes"]
    assert run("groups", *given[1:], cwd=tmp_path).json["cores"] == 8


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ((*SIZE, "--output", "condor_config"), "would overwrite"),
        (("--output", "new.ads"), "Cpus depends on the machine's cores"),
        ((*SIZE, "-D", "NUM_SLOTS=0", "--output", "new.ads"), "advertises no slot"),
        (("--memory", "lots"), "must be a whole number of MiB"),
        (("--cpus", "0"), "must be from 1"),
    ],
)
def test_refusals_write_nothing(tmp_path, args, cause):
    write_files(tmp_path, {"condor_config": "START = true\n"})
    result = run("slots", *args, cwd=tmp_path)
    assert result.status == 2 and cause in result.err
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [
        ("condor_config", "START = true\n")
    ]


@pytest.mark.parametrize(
    ("machine", "status", "words"),
    [
        ("{ cpus = 4 }", 1, "the slots need 150% of the machine's cpus"),
        ("{ cpus = 6 }", 0, ""),
        ("{ cores = 4 }", 2, ":3: unknown key `site.node.machine.cores`"),
        ('{ memory = "big" }', 2, ":3: `site.node.machine.memory` must be a whole number of MiB"),
    ],
)
def test_check_holds_a_site_to_its_machine(tmp_path, machine, status, words):
    settings = f'[site.node]\nconfig = ["a.conf"]\nmachine = {machine}\n'
    write_files(
        tmp_path,
        {".condorlint.toml": settings, "a.conf": "SLOT_TYPE_1 = cpus=2, gpus=1\nNUM_SLOTS_TYPE_1 = 3\n"},
    )
    result = run("check", "--format", "concise", cwd=tmp_path)
    assert result.status == status and words in result.out + result.err
