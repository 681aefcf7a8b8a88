"""Map files as documents: how they are found, and how they take part in a check."""

import pytest

from tests.loading import write_files
from tests.repositories import new_repository, stage
from tests.running import run

NAMING = "CERTIFICATE_MAPFILE = /etc/condor/people\n"
HASH_KEYS = "CERTIFICATE_MAPFILE_ASSUME_HASH_KEYS = true\n"
GOOD = 'SSL "/CN=Alice" alice\n'
WRONG_IN_BOTH = "SCITOKEN x,y pilot\n"
WRONG_WITH_KEYS = "FS ^(.*)$ \\1\n"
GRANT = "SCITOKENS /^https:\\/\\/t\\.example\\.org,/ pilot\n"
BAN = 'SCITOKENS "https://t.example.org,eve" eve@banned\n'


def check(folder, files, *args):
    write_files(folder, files)
    return run("check", "--format", "json", *args, cwd=folder).json


def places(report):
    return [(each["rule"], each["path"], each["line"]) for each in report["findings"]]


@pytest.mark.parametrize("config", ["condor_config", "config.d/10-security.conf"])
@pytest.mark.parametrize("args", [["."], ["people"], ["--skip-unrecognised", "people"]])
def test_a_map_is_read_in_the_mode_of_the_configuration_that_names_it(tmp_path, config, args):
    report = check(tmp_path, {config: NAMING + HASH_KEYS, "people": WRONG_WITH_KEYS}, *args)
    assert places(report) == [("wrong-map-syntax", "people", 1)]
    assert (report["map_files"], report["files"]) == (["people"], [config] if args == ["."] else [])


@pytest.mark.parametrize(
    "config",
    [
        {},
        {"10-security.conf": "CERTIFICATE_MAPFILE = /etc/condor/condor_mapfile\n"},
        {"condor_config": "CERTIFICATE_MAPFILE = condor_mapfile\nSCHEDD." + HASH_KEYS},
        {"condor_config": "CERTIFICATE_MAPFILE = condor_mapfile\n" + HASH_KEYS.replace("true", "$ENV(KEYS)")},
    ],
)
def test_without_a_known_mode_only_what_is_wrong_in_both_is_reported(tmp_path, config):
    text = WRONG_WITH_KEYS + GRANT + WRONG_IN_BOTH
    report = check(tmp_path, {**config, "condor_mapfile": text}, ".", "--select", "maps")
    assert places(report) == [("unused-map-method", "condor_mapfile", 3)]


def test_a_line_with_another_fault_in_each_mode_says_which_is_which(tmp_path):
    report = check(tmp_path, {"condor_mapfile": 'SSL "O=Example/CN=manager" condor\n'}, ".")
    (finding,) = report["findings"]
    assert finding["message"].startswith("with hash keys, no client has this principal")
    assert "Without hash keys, this pattern also matches" in finding["effect"]
    assert finding["help"].endswith("without hash keys, start it with `^`")


def test_a_define_settles_the_mode_of_a_lone_map(tmp_path):
    report = check(tmp_path, {"condor_mapfile": WRONG_WITH_KEYS}, "-D", HASH_KEYS.strip().replace(" ", ""))
    assert places(report) == [("wrong-map-syntax", "condor_mapfile", 1)]


@pytest.mark.parametrize("config", [{}, {"condor-ce/config.d/99-site.conf": "UID_DOMAIN = example.org\n"}])
def test_the_drop_ins_of_a_ce_are_one_map_in_character_order(tmp_path, config):
    files = {"condor-ce/mapfiles.d/10-grant.conf": GRANT, "condor-ce/mapfiles.d/9-ban.conf": BAN}
    (finding,) = check(tmp_path, {**config, **files, "condor-ce/mapfiles.d/1.conf~": BAN}, ".")["findings"]
    assert (finding["rule"], finding["path"]) == ("unreachable-map-line", "condor-ce/mapfiles.d/9-ban.conf")
    assert "condor-ce/mapfiles.d/10-grant.conf:1 matches all" in finding["message"]


def test_includes_are_followed_one_level(tmp_path):
    files = {"condor_mapfile": GOOD + "@include a.map\n", "a.map": "@include d\n", "d/x": GOOD}
    report = check(tmp_path, files, ".")
    assert places(report) == [("ignored-map-include", "a.map", 1)]
    assert report["map_files"] == ["condor_mapfile", "a.map"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("road-map.txt", "* buy milk\n* walk dog\n"),
        ("grid-mapfile", '"/DC=org/CN=Alice" alice\n'),
        ("link.map", "FS 0x0 0x10\nmain 0x10 0x20\nexit 0x20 0x30\n"),
        ("notes.txt", WRONG_IN_BOTH),
        ("condor_mapfile.md", WRONG_IN_BOTH),
        ("50-map.conf", "SSL = 1\nSTART = true\n"),
    ],
)
def test_look_alikes_are_no_maps(tmp_path, name, text):
    assert check(tmp_path, {"condor_config": "", name: text}, ".")["map_files"] == []


def test_an_excluded_map_is_not_reported(tmp_path):
    files = {"condor_config": NAMING, "people": WRONG_IN_BOTH, "old/condor_mapfile": WRONG_IN_BOTH}
    assert places(check(tmp_path, {**files, ".condorlint.toml": 'exclude = ["people", "old"]\n'}, ".")) == []


def test_a_template_is_judged_where_its_text_is_known(tmp_path):
    text = "{% if open %}\nSSL .* guest\n{% else %}\nSSL ^/CN=A$ a\n{% endif %}\n"
    text += "SSL {{ dn }} b\nFS ^c$ {{ c }}\n"
    report = check(tmp_path, {"condor_config": NAMING, "people.j2": text + WRONG_IN_BOTH}, ".")
    assert [each for each in places(report) if each[0] != "loose-map-pattern"] == [
        ("unused-map-method", "people.j2", 8)
    ]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("# condorlint: ignore[unused-map-method] why\n\n" + WRONG_IN_BOTH * 2, [("unused-map-method", 4)]),
        (
            WRONG_IN_BOTH.strip() + "  # condorlint: ignore[maps]\n" + WRONG_IN_BOTH,
            [("unused-map-method", 2)],
        ),
        (WRONG_IN_BOTH * 2 + "# condorlint: ignore-file[maps]\n", []),
        ("# condorlint: ignore[unused-map-method]\n" + GOOD, [("unused-suppression", 1)]),
        ("# condorlint: ignore[mapz]\n" + GOOD, [("invalid-suppression", 1)]),
    ],
)
def test_suppression_comments(tmp_path, text, left):
    assert [(rule, line) for rule, _, line in places(check(tmp_path, {"condor_mapfile": text}))] == left


def test_a_baseline_follows_a_line_that_moves(tmp_path):
    check(tmp_path, {"condor_mapfile": WRONG_IN_BOTH}, "--write-baseline", "known.json")
    report = check(tmp_path, {"condor_mapfile": "FS a\n" + WRONG_IN_BOTH}, "--baseline", "known.json")
    assert (places(report), report["in_baseline"]) == ([("dropped-map-line", "condor_mapfile", 1)], 1)


def test_fixes_are_unsafe_and_cure_one_slip_after_another(tmp_path):
    text = "SCITOKEN /^https://t\\.example\\.org,(.*)/ $1\r\nSSL /DC=org/CN=Al Bo al\r\n"
    files = {"condor_config": NAMING + HASH_KEYS, "people": text}
    assert check(tmp_path, files, ".", "--fix")["fixed"] == 0
    assert check(tmp_path, files, ".", "--fix", "--unsafe-fixes")["findings"] == []
    fixed = b'SCITOKENS /^https:\\/\\/t\\.example\\.org,(.*)/ \\1\nSSL "/DC=org/CN=Al Bo" al\n'
    assert (tmp_path / "people").read_bytes() == fixed


@pytest.mark.parametrize(
    ("encoding", "words"), [("utf-8-sig", "byte order mark"), ("utf-16", "saved as UTF-16")]
)
def test_an_encoding_that_htcondor_cannot_read_is_named(tmp_path, encoding, words):
    (finding,) = check(tmp_path, {"condor_mapfile": GOOD.encode(encoding)})["findings"]
    assert words in finding["message"]


@pytest.mark.parametrize("settings", [{}, {".condorlint.toml": '[site.ap]\nconfig = ["condor_config"]\n'}])
def test_the_hook_reports_what_a_commit_causes_in_a_map(tmp_path, settings):
    files = {"condor_config": NAMING, "people": WRONG_WITH_KEYS + WRONG_IN_BOTH}
    stage(new_repository(tmp_path, {**settings, **files}), {"condor_config": NAMING + HASH_KEYS})
    report = check(tmp_path, {}, "--skip-unrecognised", "condor_config")
    assert places(report) == [("wrong-map-syntax", "people", 1)]


def test_the_hook_checks_a_lone_map_and_leaves_other_files(tmp_path):
    files = {"mapfiles.d/10.conf": WRONG_IN_BOTH, "notes.txt": WRONG_IN_BOTH}
    stage(new_repository(tmp_path, {}), files)
    report = check(tmp_path, {}, "--skip-unrecognised", *files)
    assert places(report) == [("unused-map-method", "mapfiles.d/10.conf", 1)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("FS a\u00a0b\n", "a no-break space"),
        ("FS\u00a0a b c\n", "a no-break space"),
        ("FS a b\rFS c d\r", "a carriage return"),
        ("FS a b\r\nFS c d\r\n", "a carriage return"),
        ("FS a\0 b\n", "U+0000"),
    ],
)
def test_a_character_that_an_editor_hides_is_named(tmp_path, text, words):
    (finding,) = check(tmp_path, {"condor_mapfile": GOOD + GOOD.replace("A", "B") + text})["findings"]
    assert words in finding["message"]
