import pytest

from tests.accessing import DOMAIN, TLS, explain, granted, level_of, report_of
from tests.running import run

ALICE = "IDTOKENS:alice@example.org"
AT = ("--from", "wn1.example.org", "--address", "10.0.2.1")
MAPPED = DOMAIN + TLS + "CERTIFICATE_MAPFILE = $(CONFIG_ROOT)/map\n"


def notes_of(entry):
    return " | ".join(note["text"] for note in entry["notes"])


def test_the_deciding_line_shows_inherited_and_implied_levels(tmp_path):
    levels = report_of(tmp_path, DOMAIN + "\nALLOW_DAEMON = bob@*, alice@*\n", ALICE)["levels"]
    keys = ("knob", "entry", "line", "list_level", "implied_by")
    assert [levels["READ"]["decided_by"][key] for key in keys] == [
        "ALLOW_DAEMON", "alice@*", 3, "DAEMON", ["WRITE", "DAEMON"],
    ]  # fmt: skip
    assert "the inherited ALLOW_DAEMON" in levels["ADVERTISE_STARTD"]["decided_by"]["text"]


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("ALLOW_WRITE = bob@other.org, alice@example.net", "`alice@example.net`: the domains differ"),
        ("ALLOW_WRITE = bob@example.org", "the users differ"),
        ("ALLOW_WRITE = alice", "a word without `@` is a host; write `alice@example.org`"),
        ("ALLOW_WRITE = alice/wn1.example.org", "it lacks the `@` and the domain"),
        ("ALLOW_WRITE = *@*.org", "only its first `*` is a wildcard"),
        ("ALLOW_WRITE = alice@*/10.0.3.0/24", "the address is outside that network"),
        ("ALLOW_WRITE = *.*.*.*", "no form that can match a host"),
        ("ALLOW_WRITE = *.example.net", "the host names differ"),
        ("ALLOW_WRITE = *\nALLOW_WRITE_SCHEDD = bob@*", "ALLOW_WRITE_SCHEDD replaces that list"),
        ("ALLOW_WRITE = *\nALLOW_WRITE = bob@*", "a later line replaces that list"),
        ("HOSTALLOW_WRITE = *", "no longer reads that knob"),
    ],
)
def test_a_refusal_names_the_nearest_entry(tmp_path, lines, words):
    row = level_of(tmp_path, f"{DOMAIN}{lines}\n", ALICE, *AT)
    assert row["allowed"] is False
    assert words in notes_of(row)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (r"SCITOKENS /^https:\/\/t\.org,a$/ x", "ASSUME_HASH_KEYS were true"),
        ("SCITOKEN https://t.org,a x", "if its method were SCITOKENS"),
        ("SCITOKENS https://t.org/,a x", "only by a slash"),
        ("SCITOKENS https://T.org,a x", "upper and lower case"),
        ("SCITOKENS https://t.org,a", "HTCondor drops this line"),
        ("SCITOKENS https://t.org,a x\r", "carriage return"),
        ("@include gone.d", "`gone.d` does not exist"),
    ],
)
def test_the_map_line_that_nearly_matches_is_named(tmp_path, line, words):
    report = report_of(tmp_path, {"condor_config": MAPPED, "map": line + "\n"}, "SCITOKENS:https://t.org,a")
    assert words in notes_of(report)


@pytest.mark.parametrize(
    ("entry", "options", "allowed", "doubts"),
    [
        ("*.example.org", (), None, ["the client's host name"]),
        ("10.0.2.*", ("--from", "wn1.example.org"), None, ["the client's address"]),
        ("10.0.2.*", ("--from", "10.0.2.1"), True, []),
        ("*.example.org, alice@*", (), True, []),
        ("bob@*/*.example.org", (), False, []),
        ("+workers", AT, None, ["the netgroup workers"]),
        ("wn1", AT, False, ["what wn1 resolves to"]),
        (
            "cm.example.org",
            ("--from", "", "--address", "10.0.2.1"),
            False,
            ["what cm.example.org resolves to"],
        ),
        ("$(FULL_HOSTNAME)", AT, None, ["$(FULL_HOSTNAME)"]),
        ("condor@$(FULL_HOSTNAME)", AT, False, []),
        ("2001:db8::/32", ("--address", "2001:db8::7"), True, []),
        ("2001:db8:*", ("--address", "2001:db9::7"), False, []),
        ("2001:db8:*", ("--address", "[2001:db8::7]"), True, []),
    ],
)
def test_a_verdict_is_in_doubt_only_if_an_unknown_bears_on_it(tmp_path, entry, options, allowed, doubts):
    row = level_of(tmp_path, f"{DOMAIN}ALLOW_WRITE = {entry}\n", ALICE, *options)
    assert (row["allowed"], row["depends_on"]) == (allowed, doubts)


def test_an_unknown_domain_equals_itself(tmp_path):
    row = level_of(tmp_path, "ALLOW_WRITE = *@$(UID_DOMAIN)/$(FULL_HOSTNAME)\n", "FS:alice")
    assert (row["identity"], row["allowed"], row["certain"]) == ("alice@$(FULL_HOSTNAME)", True, True)


def test_a_fragment_without_a_list_is_no_sure_refusal(tmp_path):
    levels = report_of(tmp_path, "ALLOW_WRITE = bob@*\n", ALICE, name="site.conf")["levels"]
    assert [(levels[each]["allowed"], levels[each]["certain"]) for each in ("WRITE", "DAEMON")] == [
        (False, True),
        (False, False),
    ]


def test_preferred_drops_a_tool_without_a_common_method_but_keeps_no_stranger_out(tmp_path):
    text = "ALLOW_WRITE = *\nSEC_DEFAULT_AUTHENTICATION = PREFERRED\n"
    text += "SEC_DEFAULT_AUTHENTICATION_METHODS = PASSWORD\n"
    clients = [("NONE",), ("NONE", "--client-authentication", "NEVER"), ()]
    assert [level_of(tmp_path, text, *each)["allowed"] for each in clients] == [False, True, True]


def test_the_scopes_of_a_token_that_fails_do_not_bind(tmp_path):
    options = ("--scope", "condor:/READ", "--client-authentication", "PREFERRED")
    report = report_of(tmp_path, TLS + "ALLOW_WRITE = *\n", "SCITOKENS:https://t.org,a", *options)
    assert (report["identity"], granted(report)) == ("unauthenticated@unmapped", ["READ", "WRITE"])


def test_a_plugin_is_unknown(tmp_path):
    files = {"condor_config": MAPPED + "ALLOW_WRITE = *\n", "map": "SCITOKENS .* PLUGIN:A\n"}
    row = level_of(tmp_path, files, "SCITOKENS:https://t.org,a", "--scope", "condor:/WRITE")
    assert (row["identity"], row["allowed"], row["certain"]) == (None, None, False)


def test_a_setting_that_kills_the_daemon_is_the_reason(tmp_path):
    row = level_of(tmp_path, "ALLOW_WRITE = *\nSEC_WRITE_ENCRYPTION = always\n", ALICE)
    assert (row["allowed"], row["decided_by"]["kind"], row["decided_by"]["line"]) == (
        False,
        "invalid-setting",
        2,
    )


@pytest.mark.parametrize(
    ("lines", "args", "old", "new", "key", "before", "after"),
    [
        ("ALLOW_WRITE = *@example", (ALICE,), "25.0.12", "25.0.13", "allowed", True, False),
        ("ALLOW_WRITE = 10.9.9.9", (ALICE, *AT), "24.0.2", "24.0.3", "allowed", True, False),
        (
            "ALLOW_WRITE = *\nSEC_WRITE_ENCRYPTION = REQUIRED",
            ("NONE",),
            "23.9",
            "23.10",
            "allowed",
            False,
            True,
        ),
        (
            "",
            (ALICE, "--issuer=x", "--client-authentication=preferred"),
            "23.9",
            "23.10",
            "connects",
            False,
            True,
        ),
        ("", ("CLAIMTOBE:a@b",), "24.6", "24.7", "identity", "a", "a@b"),
        ("", ("PASSWORD",), "23.0", "23.9", "identity", "condor_pool@example.org", "condor@password"),
        ("ALLOW_WRITE = *", (ALICE, "--scope=DAEMON"), "23.0", "23.8", "allowed", False, True),
        ("ALLOW_WRITE = {:local_ips:}", ("FS:a",), "23.0", "24.0", "allowed", False, True),
        ("ALLOW_WRITE = condor_pool@*", ("FS:root",), "23.0", "24.0", "allowed", False, True),
        ("", ("FS:two",), "25.9", "25.10", "identity", "a@b@c", "a@B@c"),
        (
            "SEC_SCITOKENS_ALLOW_EXTRA_SLASH = true",
            ("SCITOKENS:i,s",),
            "24.4",
            "24.5",
            "connects",
            True,
            False,
        ),
    ],
)
def test_versions_differ(tmp_path, lines, args, old, new, key, before, after):
    methods = "SEC_DEFAULT_AUTHENTICATION_METHODS = FS IDTOKENS CLAIMTOBE PASSWORD SCITOKENS\n"
    files = {"condor_config": f"{MAPPED}{methods}{lines}\n", "map": "FS two a@B@C\nSCITOKENS i,s/ x\n"}
    assert [level_of(tmp_path, files, *args, version=each)[key] for each in (old, new)] == [before, after]


@pytest.mark.parametrize(
    ("to", "version", "daemon", "level"),
    [
        ("submit", "25.0", "SCHEDD", "WRITE"),
        ("advertise_startd", "25.0", "COLLECTOR", "ADVERTISE_STARTD"),
        ("claim", "25.0", "STARTD", "DAEMON"),
        ("reconfig", "23.0", "MASTER", "WRITE"),
        ("reconfig", "24.0", "MASTER", "ADMINISTRATOR"),
        ("config", "25.0", "SCHEDD", "CONFIG"),
    ],
)
def test_to_chooses_the_daemon_and_the_level(tmp_path, to, version, daemon, level):
    report = report_of(tmp_path, f"ALLOW_{level}_{daemon} = *\n", ALICE, "--to", to, version=version)
    assert (report["daemon"], list(report["levels"]), report["to"]["allowed"]) == (daemon, [level], True)


@pytest.mark.parametrize("demand", ["OPTIONAL", "NEVER"])
@pytest.mark.parametrize(
    ("args", "is_queued"),
    [
        (("NONE",), False),
        (("SSL:/CN=Eve",), False),
        (("SSL:/CN=Alice",), False),
        (("SSL:/CN=Bob",), True),
        (("CLAIMTOBE:user4@other.net",), True),
        (("IDTOKENS:user2",), True),
        (("FS:user1", "--client-authentication", "NEVER"), False),
    ],
)
def test_submitting_is_as_a_real_schedd_had_it(tmp_path, demand, args, is_queued):
    """A 25.14.1 schedd, with `condor_submit`."""
    text = f"ALLOW_WRITE = *\nSEC_DEFAULT_AUTHENTICATION = {demand}\n"
    text += "SEC_DEFAULT_AUTHENTICATION_METHODS = FS SSL IDTOKENS CLAIMTOBE\n"
    files = {
        "condor_config": MAPPED + text,
        "map": "SSL Bob user2@users.example.org\nSSL Alice user3@unmapped\n",
    }
    report = report_of(tmp_path, files, *args, "--to", "submit")
    assert (report["to"]["allowed"], report["certain"]) == (is_queued, True)
    assert "an account" in report["to"]["also_needs"]


STRICT = "SEC_DEFAULT_AUTHENTICATION = REQUIRED\n"


@pytest.mark.parametrize(
    ("lines", "levels", "can_submit"),
    [
        ("use SECURITY : recommended\nSEC_DEFAULT_AUTHENTICATION_METHODS = FS IDTOKENS", ["READ"], None),
        ("ALLOW_WRITE = *\nSEC_DEFAULT_AUTHENTICATION_METHODS = FS", ["READ", "WRITE"], False),
        (STRICT + "ALLOW_NEGOTIATOR = *", ["READ", "NEGOTIATOR"], None),
        ("ALLOW_WRITE = *.example.org, 10.0.0.0/8, $(FULL_HOSTNAME), +all", [], None),
        ("ALLOW_WRITE = ann@*\nSEC_WRITE_AUTHENTICATION_METHODS = CLAIMTOBE", ["WRITE"], True),
        (STRICT + "ALLOW_WRITE = loose@*", ["READ", "WRITE"], True),
        (STRICT + "ALLOW_WRITE = anchored@*", [], None),
    ],
)
def test_what_a_stranger_can_do(tmp_path, lines, levels, can_submit):
    entries = "SCITOKENS https://a\\.org,.* loose\nSCITOKENS ^https://b\\.org, anchored\n"
    report = report_of(tmp_path, {"condor_config": f"{MAPPED}{lines}\n", "map": entries})
    assert (granted(report), report["certain"]) == (levels, True)
    assert (report["submit"] and report["submit"]["allowed"]) == can_submit


@pytest.mark.parametrize(
    ("entry", "version", "is_open"),
    [("wn*", "25.14", True), ("*.example.org", "24.0.10", True), ("*.example.org", "25.14", False)],
)
def test_a_stranger_can_name_a_host_to_fit_an_open_wildcard(tmp_path, entry, version, is_open):
    row = level_of(tmp_path, f"{TLS}ALLOW_WRITE = {entry}\n", version=version)
    assert (row["allowed"], ".stranger.invalid" in notes_of(row)) == (is_open, is_open)


def test_a_stranger_may_use_a_default_certificate(tmp_path):
    first, *rest = explain(tmp_path, "use SECURITY : recommended\n", "--format", "concise").out.splitlines()
    assert "whether the daemon has a host certificate" in first
    assert rest[0] == "A stranger gets READ, and may get WRITE at the schedd"


@pytest.mark.parametrize("format", ["rich", "concise"])
def test_users_text_stays_text(tmp_path, format):
    out = explain(tmp_path, "ALLOW_READ = *\n", "IDTOKENS:[bold]a\x1b[2J@b", "--format", format).out
    assert "[bold]a\\x1b[2J@b" in out


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (("IDTOKNS:a",), "did you mean `IDTOKENS`?"),
        (("alice@example.org",), "write METHOD:PRINCIPAL"),
        (("FS",), "FS needs a principal"),
        (("SSL:CN=Alice,DC=org",), "-nameopt compat"),
        (("SCITOKENS:https://t.org",), "a comma and its subject"),
        (("FS:a", "--scope", "READ"), "only a token has scopes"),
        (("FS:a", "--address", "10.0.2"), "is not an IP address"),
        (("FS:a", "--from", "*.example.org"), "is not the name of one host"),
        (("FS:a", "--to", "sumbit"), "did you mean `submit`?"),
        (("--scope", "READ"), "leave out --scope"),
        (("FS:a", "--log", "log"), "leave out the client"),
        (("--log", "gone"), "gone: cannot be read"),
    ],
)
def test_bad_arguments_are_named(tmp_path, args, words):
    result = run("explain-access", *args, "-c", "-", cwd=tmp_path, stdin="A = 1\n", columns=200)
    assert result.status == 2
    assert words in result.err
