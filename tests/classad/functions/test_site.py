import pytest

from condorlint.catalog.version import DEFAULT_VERSION
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.parser import parse
from condorlint.classad.user_maps import UserMaps
from condorlint.classad.values import ERROR, UNDEFINED, Unknown
from scripts.fuzz.map_text import table_of

MAPS = UserMaps({"Groups": table_of('* ann "chem, Bio"\n* bob ,\n', DEFAULT_VERSION), "unread": None})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('userMap("groups", "ann")', "chem, Bio"),
        ('userMap("groups", "ann", "BIO")', "Bio"),
        ('userMap("groups", "ann", "geo")', "chem"),
        ('userMap("groups", "ann", undefined)', "chem"),
        ('userMap("groups", "bob", "geo", "none")', "none"),
        ('userMap("groups", "cy")', UNDEFINED),
        ('userMap("other", "ann", "geo", 7)', 7),
        ('userMap("groups", 1, "geo", 7)', 7),
        ('userMap("groups", error, "geo", 7)', ERROR),
        ('userMap("unread", "ann", "geo", 7)', Unknown(("user map unread",))),
        ('userHome("ann")', Unknown(("userHome()",))),
        ("userHome(undefined)", UNDEFINED),
        ('userHome(1, "/tmp")', "/tmp"),
        ("userHome(1)", ERROR),
        ("SlotEval(1, Cpus)", Unknown(("SlotEval()",))),
        ('ResourcesInUseByUser("ann")', Unknown(("ResourcesInUseByUser()",))),
    ],
)
def test_call(text, expected):
    assert Evaluator(DEFAULT_VERSION, user_maps=MAPS).evaluate(parse(text, DEFAULT_VERSION)) == expected
