"""`expect.allowed` and `expect.identity`."""

import pytest

from tests.loading import FIXTURES, write_files
from tests.running import run

BOB = 'client = "SSL:/DC=org/CN=Bob"\n'
AT_HOME = BOB + 'from = "ap1.example.org"\n'


def outcome(folder, body, *options, top=""):
    files = {name: (FIXTURES / "access" / name).read_text() for name in ("condor_config", "mapfile")}
    write_files(folder, {**files, "a.condortest.toml": f'config = "condor_config"\n{top}[[test]]\n{body}\n'})
    return run("test", "--format", "concise", *options, cwd=folder, columns=200)


@pytest.mark.parametrize(
    "body",
    [
        AT_HOME + 'to = "submit"\nexpect.allowed = true\nexpect.identity = "bob@users.example.org"',
        AT_HOME + "expect.allowed = { submit = true, READ = true, advertise-startd = false }",
        BOB + 'from = "pc.guests.example.org"\nexpect.allowed.submit = false',
        'client = "NONE"\nto = "WRITE"\nexpect.identity = false',
        'client = "NONE"\nexpect.identity = "unauthenticated@unmapped"',
        'client = "IDTOKENS:condor@example.org"\nscopes = ["READ"]\nexpect.allowed = { DAEMON = false }',
        'client = "stranger"\nexpect.allowed = { READ = true, submit = false, off = false }',
    ],
)
def test_what_holds_passes(tmp_path, body):
    result = outcome(tmp_path, body)
    assert result.status == 0, result.out


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (
            AT_HOME + "expect.allowed.submit = false",
            "expected denied, got allowed: matches `*@users.example.org`",
        ),
        (BOB + 'expect.identity = "bob@example.org"', "expected bob@example.org, got bob@users.example.org"),
        (BOB + "expect.identity = false", "expected no connection"),
        (
            'client = "stranger"\nexpect.allowed.READ = false',
            "expect.allowed.READ: expected denied, got allowed",
        ),
        (BOB + "expect.allowed.submit = true", "the client's host name"),
        (BOB + "expect.allowed.submit = false", "the client's host name"),
    ],
)
def test_what_does_not_hold_or_is_unknown_fails(tmp_path, body, words):
    result = outcome(tmp_path, body)
    assert result.status == 1
    assert words in result.out


def test_a_failure_is_explained_and_the_client_can_be_shared(tmp_path):
    top = 'client = "SSL:/DC=org/CN=Alice"\nto = "submit"\nfrom = ""\n'
    assert "the domains differ" in outcome(tmp_path, "expect.allowed = true", "--format", "rich", top=top).out


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("expect.allowed.READ = true", "this test needs a client"),
        (BOB + "expect.allowed = true", ":4: `expect.allowed` must be true or false beside `to"),
        (BOB + "expect.allowed = {}", "`expect.allowed` must be"),
        (BOB + "expect.allowed.sumbit = true", "did you mean `submit`?"),
        (BOB + 'expect.allowed.READ = "yes"', "READ"),
        (BOB + 'address = "ap1"\nexpect.allowed.READ = true', ":4: `ap1` is not an IP address"),
        ('client = "SSl"\nexpect.identity = "a"', ":3: SSL needs a principal"),
        ('client = "stranger"\nexpect.identity = "a"', "name one client"),
        (BOB + "expect.identity = true", "`expect.identity` must be"),
    ],
)
def test_a_mistake_in_the_test_is_named(tmp_path, body, words):
    result = outcome(tmp_path, body)
    assert result.status == 2
    assert words in result.out + result.err
