"""Finding and loading map files."""

import pytest

from condorlint.config.map_paths import Presence
from condorlint.config.maps import certificate_map, user_map
from tests.accessing import DOMAIN, TLS, level_of, report_of
from tests.loading import config_in, write_files

ON_HOST = DOMAIN + "ALLOW_WRITE = mapped@*\nCERTIFICATE_MAPFILE = /etc/condor/maps/users\n"
LINE = "FS alice mapped\n"


def loaded(folder, files):
    write_files(folder, {"condor_config": "CERTIFICATE_MAPFILE = $(CONFIG_ROOT)/map\n", **files})
    return certificate_map(config_in(folder))


def test_a_folder_is_included_in_place_in_character_order_without_leftovers(tmp_path):
    names = ["9-b", "10-a", "x.bak", "x~", "x.rpmsave", "deeper/y"]
    files = {f"d/{name}": f"FS a {name}\n@include ../map\n" for name in names}
    whole = loaded(tmp_path, {"map": "FS a first\n@include d\n@include gone\nFS a last\n", **files})
    assert [line.result.text for line in whole.table.lines] == ["first", "10-a", "9-b", "x.bak", "last"]
    assert [each.presence for each in whole.includes] == [Presence.FOUND, Presence.MISSING]
    assert len(whole.problems) == 3  # the nested includes


def test_a_map_that_is_known_to_be_missing_is_empty(tmp_path):
    whole = loaded(tmp_path, {})
    assert (whole.presence, whole.table.lines) == (Presence.MISSING, [])


def test_a_user_map_in_a_knob_has_spans_in_the_configuration(tmp_path):
    write_files(tmp_path, {"condor_config": "CLASSAD_USER_MAPDATA_G @=end\n* ann a\n* bob b\n@end\n"})
    found = user_map(config_in(tmp_path), "G").table.find("*", "bob")
    assert (found.result, found.entry.span.line) == ("b", 3)


@pytest.mark.parametrize("place", ["config.d/users", "users", "maps/users", "maps/users.j2"])
def test_a_hosts_path_is_found_by_its_name_beside_the_configuration(tmp_path, place):
    files = {"config.d/50-site.conf": ON_HOST, place: LINE}
    row = level_of(tmp_path, files, "FS:alice", "--complete", name="config.d/50-site.conf")
    assert (row["identity"], row["certain"]) == ("mapped@example.org", True)


def test_root_settles_where_a_map_is(tmp_path):
    files = {"condor_config": ON_HOST, "users": "FS alice other\n", "stage/etc/condor/maps/users": LINE}
    assert level_of(tmp_path, files, "FS:alice", "--root", "stage")["identity"] == "mapped@example.org"


def test_an_unread_map_leaves_a_certificate_unknown_and_an_account_a_guess(tmp_path):
    account, certificate = (level_of(tmp_path, ON_HOST + TLS, client) for client in ("FS:alice", "SSL:/CN=A"))
    assert (account["identity"], account["allowed"]) == ("alice@example.org", False)
    assert (certificate["identity"], certificate["allowed"]) == (None, None)
    assert account["depends_on"] == certificate["depends_on"] == ["the unread map `/etc/condor/maps/users`"]


def test_a_map_outside_the_tree_is_not_read(tmp_path):
    write_files(tmp_path, {"outside": LINE, "site/.git/HEAD": ""})
    text = DOMAIN + "CERTIFICATE_MAPFILE = map\n"
    row = level_of(tmp_path / "site", {"condor_config": text, "map": "@include ../outside\n"}, "FS:alice")
    assert (row["identity"], row["certain"]) == ("alice@example.org", False)


def test_a_line_under_a_templates_condition_is_a_doubt_only_for_whom_it_matches(tmp_path):
    files = {
        "condor_config": ON_HOST,
        "users.j2": "{% if guests %}\nFS alice guest\n{% endif %}\nFS .* mapped\n",
    }
    assert level_of(tmp_path, files, "FS:alice")["depends_on"] == ["{% if guests %}"]
    assert level_of(tmp_path, files, "FS:bob")["certain"]
    files["vars.yml"] = "guests: true\n"
    assert level_of(tmp_path, files, "FS:alice", "--vars", "vars.yml")["identity"] == "guest@example.org"


def test_a_ce_needs_only_its_own_folder_of_maps(tmp_path):
    files = {
        "config.d/99-site.conf": "X = 1\n",
        "mapfiles.d/10.conf": "SCITOKENS /^https:..t.example,/ osg\n",
    }
    options = ("--ce", "--scope", "condor:/WRITE", "--to", "submit")
    known = report_of(tmp_path, files, "SCITOKENS:https://t.example,a", *options, name="config.d")
    assert (known["identity"], known["to"]["allowed"]) == ("osg@users.htcondor.org", True)
    other = report_of(tmp_path, files, "SCITOKENS:https://u.example,a", *options, name="config.d")
    assert "the unread map `/usr/share/condor-ce/mapfiles.d/`" in other["depends_on"]
