from condorlint.classad.parser import parse
from condorlint.classad.values import ERROR, UNDEFINED, Unknown
from condorlint.pool.evaluation import evaluator_for
from tests.loading import config_in, config_of, write_files

NAMES = "SCHEDD_CLASSAD_USER_MAP_NAMES = groups\n"
LOOKUP = 'userMap("groups", "bob")'


def value_in(config, text, now=None):
    return evaluator_for(config, now).evaluate(parse(text, config.version))


def test_the_clock_is_fixed():
    assert value_in(config_of(""), "time()", now=1234) == 1234


def test_only_the_listing_daemon_has_a_map():
    text = NAMES + "CLASSAD_USER_MAPDATA_groups = * bob physics\n"
    assert value_in(config_of(text, subsystem="SCHEDD"), LOOKUP) == "physics"
    assert value_in(config_of(text, subsystem="JOB_ROUTER"), LOOKUP) is UNDEFINED


def test_a_map_file_includes_a_folder_beside_it(tmp_path):
    files = {"maps/main": "@include more\n", "maps/more/a": "* bob physics\n"}
    write_files(tmp_path, {"condor_config": NAMES + "CLASSAD_USER_MAPFILE_groups = maps/main\n", **files})
    assert value_in(config_in(tmp_path, subsystem="SCHEDD"), LOOKUP) == "physics"


def test_a_map_outside_the_tree_is_unknown(tmp_path):
    config = NAMES + f"CLASSAD_USER_MAPFILE_groups = {tmp_path}/map\n"
    write_files(tmp_path, {"site/condor_config": config, "map": "* bob physics\n"})
    assert isinstance(value_in(config_in(tmp_path / "site", subsystem="SCHEDD"), LOOKUP), Unknown)


def test_a_library_makes_other_functions_unknown():
    assert value_in(config_of(""), "locality(1)") is ERROR
    assert isinstance(value_in(config_of("CLASSAD_USER_LIBS = site.so\n"), "locality(1)"), Unknown)
