"""Loading configurations from text, for tests."""

import json
from pathlib import Path

from condorlint.catalog.version import parse_version
from condorlint.config.loading import FileToLoad, load
from condorlint.config.options import Options, Purpose
from condorlint.config.sources import FileCache, Sources
from condorlint.source.files import SourceFile
from condorlint.source.local_disk import LocalDisk

FIXTURES = Path(__file__).parent.parent / "fixtures"
REFERENCE = "25.7.2"
DISK = LocalDisk(FIXTURES.parent)


def sources_in(folder=FIXTURES.parent, **permissions):
    """The sources of a configuration whose tree and working directory are `folder`."""
    return Sources(FileCache(LocalDisk(folder)), str(folder), str(folder), **permissions)


def read_cases(name):
    return [json.loads(line) for line in (FIXTURES / "cases" / name).read_text("utf-8").split("\n") if line]


def write_files(folder, files):
    for name, text in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode("utf-8", "surrogateescape"))


def config_of(text, version=REFERENCE, purpose=Purpose.DRY_RUN, is_root=True, **options):
    """A configuration of one file that is not on disk."""
    entry = FileToLoad(SourceFile("condor_config" if is_root else "site.conf", text), is_root)
    return load([entry], sources_in(), Options(parse_version(version), purpose, **options))


def config_in(folder, name="condor_config", version=REFERENCE, purpose=Purpose.DRY_RUN, **options):
    """The configuration whose first file is `folder/name`, with `folder` as the working directory."""
    sources = sources_in(folder)
    entry = FileToLoad(sources.cache.file(str(Path(folder, name))), name == "condor_config")
    return load([entry], sources, Options(parse_version(version), purpose, **options))
