from condorlint.catalog.version import DEFAULT_VERSION
from condorlint.classad.ad import Ad
from condorlint.classad.adfiles.writer import AdWriter


def test_an_ad_with_one_attribute_or_none():
    writer = AdWriter(DEFAULT_VERSION)
    assert writer.format(Ad.of({"Owner": '"bob"'})) == 'Owner = "bob"\n\n'
    assert writer.format(Ad()) == "\n"


def test_earlier_ads_do_not_change_how_a_later_one_is_printed():
    writer = AdWriter(DEFAULT_VERSION)
    for number in range(100):
        name = "Count" if number % 2 else "COUNT"
        written = "x+1" if number % 40 == 0 else "x + 1"
        ad = Ad.of({"Sum": written, name: str(number), "flag": "TRUE" if number % 50 == 0 else "true"})
        assert writer.format(ad) == f"{name} = {number}\nflag = true\nSum = x + 1\n\n"
