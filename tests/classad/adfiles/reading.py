"""Shorthand for the tests of ad files."""

from pathlib import Path

from condorlint.catalog.version import DEFAULT_VERSION
from condorlint.classad.adfiles.reader import AdFile, ads_in_text
from condorlint.classad.adfiles.records import BadAd
from tests.loading import DISK

FIXTURES = Path(__file__).parents[3] / "fixtures" / "ads"
FORMS = ["long", "json", "jsonl", "xml", "new"]


def fixture(form):
    return (FIXTURES / f"queue.{form}").read_text(encoding="utf-8")


def outcomes(records):
    """Each ad as a dict, and each fault as its message."""
    return [str(each.error) if isinstance(each, BadAd) else dict(each.ad.items()) for each in records]


def read_text(text):
    return outcomes(ads_in_text(text, "ads", DEFAULT_VERSION))


def read_bytes(data, folder):
    (folder / "ads").write_bytes(data)
    found = outcomes(AdFile(DISK, str(folder / "ads"), DEFAULT_VERSION))
    return [each.removeprefix(f"{folder}/") if isinstance(each, str) else each for each in found]
