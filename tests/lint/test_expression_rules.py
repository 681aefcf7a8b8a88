"""What the fixtures of the expression rules cannot show: other files, settings, severities and size."""

import pytest

from tests.loading import write_files
from tests.running import findings_in, run

RUNNING_JOBS_PRIORITY = "PREEMPTION_RANK = 0 - MY.JobPrio\n"


def verdicts(text, **options):
    return [
        (each["rule"], each["severity"]) for each in findings_in(text, "--select", "expressions", **options)
    ]


def rules_in(folder, files):
    write_files(folder, files)
    found = run("check", ".", "--select", "expressions", "--format", "json", cwd=folder).json["findings"]
    return [each["rule"] for each in found]


@pytest.mark.parametrize(
    ("text", "other_file", "other_text"),
    [
        (RUNNING_JOBS_PRIORITY, "ep/10-ep.conf", "STARTD_JOB_ATTRS = $(STARTD_JOB_ATTRS) JobPrio\n"),
        ("START = TARGET.RequestedCpus < 4\n", "ap/10-ap.conf", "JOB_TRANSFORM_T = SET RequestedCpus 1\n"),
        ("START = TARGET.RequestedCpus < 4\n", ".condorlint.toml", 'known-attributes = ["Requested*"]\n'),
        ("Limit = 4\nSTART = Cpus < Limit\n", "ep/10-ep.conf", "STARTD_ATTRS = Limit\n"),
        ("START = abs(Cpus) > 1\n", "ep/10-ep.conf", "CLASSAD_USER_LIBS = /opt/maths.so\n"),
        ("PREEMPT = abs(Cpus) > 1\n", ".condorlint.toml", 'known-functions = ["abs"]\n'),
    ],
)
def test_other_files_and_settings_silence(tmp_path, text, other_file, other_text):
    (rule,) = rules_in(tmp_path, {"site/10-site.conf": text})
    assert rule not in rules_in(tmp_path, {other_file: other_text})


@pytest.mark.parametrize(
    ("text", "rule", "whole", "fragment"),
    [
        ("use ROLE : Personal\n" + RUNNING_JOBS_PRIORITY, "wrong-scope", "warning", "info"),
        ("use ROLE : CentralManager\n" + RUNNING_JOBS_PRIORITY, "wrong-scope", "info", "info"),
        ("START = TARGET.KeyboardIdle > 60\n", "wrong-scope", "warning", "warning"),
        ("START = hasReplica(Name)\n", "bad-function-call", "error", "info"),
        ("START = strcatt(Name) != Name\n", "bad-function-call", "error", "error"),
        ("MOST = 4\nSTART = Cpus < MOST\n", "macro-used-as-attribute", "warning", "info"),
        ("PREEMPT = TotalJobRunTime > HOUR\n", "macro-used-as-attribute", "warning", "warning"),
        ("STARTD_ATTRS = Dir\nDir = /scratch\n", "unquoted-string", "error", "error"),
        ("STARTD_ATTRS = Pool\nPool = training\n", "unquoted-string", "warning", "warning"),
        ("SINGULARITY_IMAGE_EXPR = /srv/base.sif\n", "unquoted-string", "info", "info"),
    ],
)
def test_severity_follows_what_is_known(text, rule, whole, fragment):
    assert verdicts(text) == [(rule, whole)]
    assert verdicts(text, name="10-site.conf") == [(rule, fragment)]


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ('U = "ana"\nSTART = stringListMember(Owner, "$(U),ben")\n', "doubled-quotes"),
        ("BASE = /scratch\nDir = $(BASE)/a\nSTARTD_ATTRS = Dir\n", "unquoted-string"),
    ],
)
def test_wrong_quotes_are_not_also_a_syntax_error(text, rule):
    assert verdicts(text) == [(rule, "error")]


def test_unknown_text_is_not_judged():
    text = (
        "START = $(A) && $(B) == Owner || regexp($(C), Name) && $(D) & $(F)\nSTARTD_ATTRS = X\nX = $(E)/bin\n"
    )
    assert verdicts(text, name="10-site.conf") == []


def test_a_macro_that_several_knobs_use_is_reported_once():
    text = "BIG = TARGET.RequestMemroy > 1\nSTART = $(BIG)\nPREEMPT = $(BIG)\n"
    assert verdicts(text) == [("misspelt-attribute", "warning")]


@pytest.mark.parametrize(
    "name",
    ["RequestTPUs", "MaxMemory", "JobTier", "WantGPU", "HasCVMFS", "PostJobPrio3", "training", "Project"],
)
def test_a_sites_own_names_are_close_to_nothing(name):
    assert verdicts(f"START = {name} > 1\n") == []


def test_long_and_deep_expressions_end():
    chain = " || ".join(f"TARGET.Tier{n % 50} == {n}" for n in range(1200))
    extended = "".join(f'PREEMPT = $(PREEMPT) || TARGET.Owner == "u{n}"\n' for n in range(100))
    deep = "(" * 400 + "Cpus > 1" + ")" * 400
    assert verdicts(f"START = {chain}\nPREEMPT = False\n{extended}SUSPEND = !{deep}\n") == []
