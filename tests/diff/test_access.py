"""`diff` follows a map's includes, and shows who gains or loses which level."""

from condorlint.source import limits
from tests.comparing import diff_of, run_diff

SITE = """use ROLE : Submit
UID_DOMAIN = example.org
SEC_DEFAULT_AUTHENTICATION = REQUIRED
AUTH_SSL_SERVER_CERTFILE = /etc/pki/host.crt
CERTIFICATE_MAPFILE = /etc/condor/condor_mapfile
CERTIFICATE_MAPFILE_ASSUME_HASH_KEYS = true
ALLOW_READ = *
ALLOW_WRITE = *@example.org
ALLOW_ADMINISTRATOR = boss@example.org
"""
GRANT = "SCITOKENS /^https:\\/\\/t\\.example\\.org,/ {}\n"
BAN = 'SCITOKENS "https://t.example.org,eve" eve@banned\n'
PILOT = "SCITOKENS:https://t.example.org,alice"


def site(*maps, more=""):
    files = {f"mapfiles.d/{number}.conf": text for number, text in enumerate(maps)}
    return {"condor_config": SITE + more, "condor_mapfile": "@include mapfiles.d/\n", **files}


def access(report):
    return [(each["client"], each["gained"], each["lost"]) for each in report["access"]]


def test_a_token_that_is_remapped_in_an_included_file():
    report = diff_of(site(GRANT.format("pilot")), site(GRANT.format("boss")))
    assert [each["name"] for each in report["files"]] == ["mapfiles.d/0.conf"]
    assert access(report) == [(PILOT, ["ADMINISTRATOR"], [])]
    (change,) = report["access"]
    assert (change["old_identity"], change["new_identity"]) == ("pilot@example.org", "boss@example.org")
    assert (change["decided_by"]["line"], change["certain"]) == (9, True)


def test_a_new_identity_with_the_same_levels_is_shown():
    out = run_diff(site(GRANT.format("one")), site(GRANT.format("two"))).out
    assert f"{PILOT} gets another identity" in out
    assert "was one@example.org, is now two@example.org" in out


def test_a_ban_counts_only_before_the_grant():
    grant = GRANT.format("pilot")
    assert access(diff_of(site(grant), site(grant, BAN))) == []
    assert access(diff_of(site(grant, BAN), site(BAN, grant))) == [
        ("SCITOKENS:https://t.example.org,eve", [], ["WRITE"])
    ]


def test_comments_and_spacing_in_a_map_are_no_difference():
    assert not diff_of(site(BAN), site("# Eve\n" + BAN.replace(" ", "\t").strip() + "  # why\n"))["differs"]


def test_an_unread_include_may_hide_a_change():
    files = {**site(), "condor_mapfile": "@include /srv/maps/\n"}
    assert diff_of(files, files)["depends_on"] == ["the unread `/srv/maps/`"]


def test_a_narrower_network_names_a_client_that_is_left_out():
    old, new = (site(more=f"ALLOW_DAEMON = condor@example.org/{each}\n") for each in ("10.*", "10.1.*"))
    first = diff_of(old, new)["access"][0]
    assert (first["client"], first["address"]) == ("IDTOKENS:condor@example.org", "10.0.0.1")
    assert first["lost"] == ["DAEMON", "ADVERTISE_STARTD", "ADVERTISE_SCHEDD", "ADVERTISE_MASTER"]


def test_a_stranger_who_gets_in_and_the_daemon_that_lets_it():
    old = site(more="ALLOW_NEGOTIATOR = condor@example.org\n")
    found = diff_of(old, site(more="ALLOW_NEGOTIATOR = condor@example.org\nALLOW_NEGOTIATOR_SCHEDD = *\n"))[
        "access"
    ]
    assert ("SSL:unauthenticated", ["NEGOTIATOR"], ["SCHEDD"]) in [
        (each["client"], each["gained"], each["daemons"]) for each in found
    ]


def test_one_changed_line_of_a_long_map_is_all_that_is_shown():
    text = "".join(f'SSL "/CN=u{number}" u{number}\n' for number in range(1_500))
    out = run_diff(site(text), site(text.replace('" u700\n', '" boss\n'))).out
    assert [line.strip() for line in out.splitlines() if "/CN=" in line] == [
        '- SSL "/CN=u700" u700',
        '+ SSL "/CN=u700" boss',
        "+ SSL:/CN=u700 gains ADMINISTRATOR",
    ]


def test_it_is_said_when_there_are_too_many_clients(monkeypatch):
    monkeypatch.setattr(limits, "MAX_COMPARED_CLIENTS", 2)
    report = diff_of(site(""), site("".join(f'SSL "/CN={name}" {name}\n' for name in "abc")))
    assert report["sites"][0]["caveats"] == ["Access was compared for the first 2 example clients only"]
