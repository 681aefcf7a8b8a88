"""Small pools for the tests of autoclusters and matches."""

import json

from condorlint.catalog.version import parse_version
from condorlint.classad.ad import Ad
from condorlint.classad.adfiles.records import AdRecord
from condorlint.config.loading import FileToLoad
from condorlint.config.options import Purpose
from condorlint.pool.startd.advertised import advertised_slots
from condorlint.project.request import Request
from condorlint.project.settings import Settings
from condorlint.project.site import Site
from condorlint.source.files import SourceFile
from tests.loading import DISK, FIXTURES, sources_in

SLOT = {
    "Cpus": "1",
    "Memory": "2048",
    "Disk": "100000",
    "Start": "true",
    "Requirements": "START",
    "Rank": "0.0",
    "CurrentRank": "0.0",
    "State": '"Unclaimed"',
}
JOB = {
    "Owner": '"bob"',
    "User": '"bob@example.org"',
    "RequestCpus": "1",
    "RequestMemory": "128",
    "RequestDisk": "1",
    "Requirements": "true",
    "Rank": "0.0",
}


def site_with(text, version="23.9", purpose=Purpose.DRY_RUN, is_root=True):
    entry = FileToLoad(SourceFile("condor_config" if is_root else "site.conf", text), is_root)
    return Site([entry], sources_in(), Request(purpose, DISK, version=parse_version(version)), Settings())


def ad_with(usual, changes):
    """A change to None leaves the attribute out."""
    return Ad.of({name: str(text) for name, text in {**usual, **changes}.items() if text is not None})


def held_by(user, **more):
    name = f'"{user}@example.org"'
    return {"State": '"Claimed"', "RemoteUser": name, "RemoteOwner": name, "JobId": '"1.0"', **more}


def slots_with(site, changes, reconfigure=False):
    """One slot for each mapping of attributes, named s1, s2 and so on."""
    records = [
        AdRecord(ad_with({**SLOT, "Name": f'"s{number}"', "SlotID": number}, each), "slots.ads", number)
        for number, each in enumerate(changes, 1)
    ]
    return advertised_slots(records, site.config_of("STARTD"), reconfigure=reconfigure)


def recorded(kind):
    return sorted(path.parent for path in (FIXTURES / "cases" / kind).glob("*/expect.json"))


def expected_in(folder):
    return json.loads((folder / "expect.json").read_text("utf-8"))
