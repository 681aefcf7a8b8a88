"""Regenerate the catalog's built-in defaults and `use` templates from real HTCondor builds.

    python scripts/generate_catalog.py --history HTCONDOR_CLONE BUILD...

Each BUILD is a folder that holds one Linux build's `libcondor_utils_X_Y_Z.so`: a conda environment with
`htcondor-utils`, or the target of `pip install --no-deps --target BUILD htcondor==X.Y.Z`. The tables are
read from that library, because `condor_config_val` prints the same ones only in part (one subsystem at a
time, with this machine's values laid over them) and the wheels do not have it.

Most releases have no build at hand. For those, the tags of a clone of HTCondor tell, entry by entry, which
build has the same definition; failing that the nearest earlier build stands in. No text comes from the clone.

To add an HTCondor version:

1. Install it beside the builds named at the top of `condorlint/catalog/data/defaults.tsv`, fetch the clone's
   tags, and run this script on all of them.
2. Put its patch number in `_NEWEST_PATCH` in `condorlint/catalog/version.py`. The default version stays.
3. Read its release notes, and edit the hand-kept tables in `condorlint/catalog/data`: new and removed names
   in `knobs.tsv`, `attributes.tsv` and `expression_knobs.tsv`, changed behaviour in `switches/`.
4. Run `pytest tests/catalog` with `CONDORLINT_HTCONDOR` set. It fails for a default whose knob has no row.
5. Run the fuzzers in `scripts/fuzz` against it.
"""

from __future__ import annotations

import argparse
import ctypes
import itertools
import multiprocessing
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from condorlint.catalog.tables import DATA_FOLDER, escape, read_table
from condorlint.catalog.version import Version

OLDEST_MAJOR = 10
TABLE_SOURCE = "src/condor_utils/param_info.in"

# A build's entries by upper-case key (`KNOB`, `SUBSYS.KNOB` or `$CATEGORY.TEMPLATE`): spelling and text.
Entries = dict[str, tuple[str, str]]


class Entry(ctypes.Structure):
    _fields_ = (("name", ctypes.c_char_p), ("text", ctypes.POINTER(ctypes.c_char_p)))

    def decoded(self) -> tuple[str, str]:
        return self.name.decode(), ((self.text and self.text[0]) or b"").decode()


class Library:
    """The built-in tables of one `libcondor_utils`, through its exported C++ functions."""

    def __init__(self, path: Path) -> None:
        self._library = ctypes.CDLL(str(path))

    def _call(self, symbol: str, result: type, *arguments: object):
        function = self._library[symbol]
        function.restype = result
        return function(*arguments)

    def defaults(self) -> Iterator[tuple[str, str]]:
        for index in itertools.count():
            name = self._call("_Z24param_default_name_by_idi", ctypes.c_char_p, index)
            if name is None:
                return
            text = self._call("_Z26param_default_rawval_by_idi", ctypes.c_char_p, index)
            yield name.decode(), (text or b"").decode()

    def subsystem_defaults(self, subsystem: str) -> Iterator[tuple[str, str]]:
        symbol = "_Z22param_get_subsys_tablePKvPKcPPKN13condor_params14key_value_pairE"
        table = ctypes.POINTER(Entry)()
        for index in range(self._call(symbol, ctypes.c_int, None, subsystem.encode(), ctypes.byref(table))):
            name, text = table[index].decoded()
            yield f"{subsystem}.{name}", text

    def templates(self) -> Iterator[tuple[str, str]]:
        symbol = "_Z23param_meta_source_by_idiPPKN13condor_params14key_table_pairE"
        category = ctypes.POINTER(ctypes.c_char_p)()
        for index in itertools.count():
            entry = self._call(symbol, ctypes.POINTER(Entry), index, ctypes.byref(category))
            if not entry:
                return
            name, body = entry.contents.decoded()
            statements = [line for line in body.split("\n") if line.strip()[:1] not in ("", "#")]
            yield f"${category[0].decode()}.{name}", "\n".join(statements)


def read_build(path: Path, subsystems: list[str]) -> Entries:
    library = Library(path)
    tables = (library.defaults(), *map(library.subsystem_defaults, subsystems), library.templates())
    left_out = {"CONDOR_VERSION", *(name for name, _ in read_table("detected.tsv"))}
    entries = {name.upper(): (name, text) for name, text in itertools.chain(*tables)}
    return {key: entry for key, entry in entries.items() if key not in left_out}


def find_library(build: Path) -> tuple[Version, Path]:
    for path in sorted(build.glob("*lib*/libcondor_utils_*.so")):
        return Version(*map(int, re.findall(r"_(\d+)", path.name)[:3])), path
    raise SystemExit(f"{build} holds no libcondor_utils")


def read_history(clone: Path) -> dict[Version, dict[str, str]]:
    """For each tagged release, a fingerprint of each entry's definition."""

    def git(*arguments: str) -> str:
        return subprocess.check_output(["git", "-C", str(clone), *arguments], text=True, errors="replace")

    history = {}
    for tag in git("tag").split():
        match = re.fullmatch(r"[vV](\d+)[._](\d+)[._](\d+)", tag)
        if match and int(match[1]) >= OLDEST_MAJOR:
            history[Version(*map(int, match.groups()))] = fingerprints(git("show", f"{tag}:{TABLE_SOURCE}"))
    return history


def fingerprints(source: str) -> dict[str, str]:
    remark = re.compile(
        r"\s*(#|$)|(type|tags|usage|description|customization|range|restart|win32_default)\s*[=:]"
    )
    parts = re.split(r"^\[([$\w.]+)\][ \t]*$", source, flags=re.MULTILINE)
    return {
        name.upper(): "\n".join(line.strip() for line in body.split("\n") if not remark.match(line))
        for name, body in zip(parts[1::2], parts[2::2])
    }


def infer_release(
    release: Version, builds: dict[Version, Entries], history: dict[Version, dict[str, str]]
) -> Entries:
    """The entries of a release that has no build, each taken from the closest build that agrees with it."""
    if release in builds:
        return builds[release]
    earlier = sorted((build for build in builds if build < release), reverse=True)
    later = sorted(build for build in builds if build > release)
    closest = sorted(earlier + later, key=lambda build: build[:2] != release[:2])
    # A build may be newer than the newest tag of its series.
    sources = {build: history[max(tag for tag in history if tag <= build)] for build in closest}
    entries = {}
    for key, fingerprint in history[release].items():
        holders = [build for build in closest if key in builds[build]]
        agreeing = [build for build in holders if sources[build].get(key) == fingerprint]
        if holders:
            entries[key] = builds[(agreeing or holders)[0]][key]
    return entries


def ranges(chosen: set[Version], releases: list[Version]) -> str:
    """`since..until` ranges that hold exactly the chosen releases."""
    edges = [""] if releases[0] in chosen else []
    for previous, release in zip(releases, releases[1:]):
        if (previous in chosen) != (release in chosen):
            edges.append(str(release) if previous[:2] == release[:2] else f"{release.major}.{release.minor}")
    pairs = itertools.zip_longest(edges[::2], edges[1::2], fillvalue="")
    return ",".join(f"{since}..{until}" for since, until in pairs)


def merge(tables: dict[Version, Entries]) -> Iterator[tuple[str, str, str]]:
    """Name, version ranges and escaped text, once for each text that an entry has had."""
    releases = sorted(tables)
    for key in sorted(set().union(*tables.values())):
        holders: dict[str, set[Version]] = {}
        for release in releases:
            if key in tables[release]:
                name, text = tables[release][key]
                holders.setdefault(text, set()).add(release)
        for text, chosen in holders.items():
            yield name, ranges(chosen, releases), escape(text)


def write_table(name: str, columns: str, rows: list[tuple[str, ...]], builds: list[Version]) -> None:
    header = [f"# Generated by scripts/generate_catalog.py from {' '.join(map(str, builds))}", f"# {columns}"]
    Path(DATA_FOLDER, name).write_text("\n".join([*header, *map("\t".join, rows), ""]), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--history", type=Path, required=True, metavar="HTCONDOR_CLONE")
    parser.add_argument("builds", type=Path, nargs="+", metavar="BUILD")
    options = parser.parse_args()

    history = read_history(options.history)
    keys = set().union(*history.values())
    subsystems = sorted({key.partition(".")[0] for key in keys if "." in key and key[0] != "$"})
    libraries = dict(map(find_library, options.builds))
    # Two versions of the library cannot share a process.
    with multiprocessing.Pool(maxtasksperchild=1) as pool:
        tables = pool.starmap(read_build, [(path, subsystems) for path in libraries.values()], chunksize=1)
    builds = dict(zip(libraries, tables))

    rows = list(merge({release: infer_release(release, builds, history) for release in {*history, *builds}}))
    defaults = [(name.upper(), *rest) for name, *rest in rows if name[0] != "$"]
    templates = [(*name[1:].split("."), *rest) for name, *rest in rows if name[0] == "$"]
    write_table("defaults.tsv", "knob, versions, unexpanded default", defaults, sorted(builds))
    write_table("templates.tsv", "category, template, versions, statements", templates, sorted(builds))


if __name__ == "__main__":
    main()
