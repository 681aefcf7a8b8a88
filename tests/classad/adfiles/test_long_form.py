import pytest

from condorlint.catalog.version import DEFAULT_VERSION
from condorlint.classad.adfiles.layout import MatchedAd
from condorlint.classad.adfiles.reader import ads_in_text
from tests.classad.adfiles.reading import read_text


def job(number):
    attributes = {f"Count{index:02}": str(index) for index in range(20)}
    attributes |= {"Owner": f'"user{number}"', "ProcId": str(number), "Requirements": f"Disk > {number}"}
    return attributes | {"User": '"u"'} | ({"xcount": "8"} if number % 3 else {})


def dump(jobs):
    return "".join("".join(f"{name} = {text}\n" for name, text in each.items()) + "\n" for each in jobs)


def test_a_sketch_may_be_typed_loosely():
    text = '  requestGPUs=1\n# a note\n\tOwner\t=\t"bob" ;\nREQUESTGPUS = 2\nQueue = "short"'
    assert read_text(text) == [{"requestGPUs": "2", "Owner": '"bob"', "Queue": '"short"'}]


@pytest.mark.parametrize(
    "separator",
    [
        "",
        " \t",
        '*** Offset = 0 ClusterId = 1 ProcId = 0 Owner = "bob"',
        "-- Schedd: ce.example.org : <192.0.2.1:9618>",
        "$ condor_q -l 2.0",
        "bob@ce:~/jobs$ cat two.ad",
        "(venv) [bob@ce jobs]$ condor_q -l -const 'A==1'",
        "PS C:\\Users\\bob> condor_q -long",
        "bash-5.1# condor_q -l",
        "condor_ce_q -long",
    ],
)
def test_separators(separator):
    text = f"{separator}\nA = 1\n{separator}\nA = 2\n{separator}\n"
    assert read_text(text) == [{"A": "1"}, {"A": "2"}]
    assert [record.line for record in ads_in_text(text, "ads", DEFAULT_VERSION)] == [2, 4]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Memory = 4G", "the value of Memory does not parse"),
        ("Memory = 010", "the value of Memory does not parse"),
        ("Memory =", "Memory has no value"),
        ("Memory > 1", "expected `Name = value`, found `Memory > 1`"),
        ("> Memory = 1", "expected `Name = value`"),
        ("Owner = “bob”", "the value of Owner has a curly quote"),
        ("Owner =\xa01", "the value of Owner has a no-break space"),
        ("Owner\udca0= 1", "`Owner = 1` has a no-break space"),
        ("+Group = 1", "`+Group` is how a submit file spells it; in an ad write `Group`"),
        ("MY.Group = 1", "`MY.Group` is how a submit file spells it"),
    ],
)
def test_a_bad_line_spoils_only_its_own_ad(line, cause):
    first, fault, last = read_text(f"A = 1\n\nA = 2\n{line}\nB = 2\n\nA = 3\n")
    assert (first, last) == ({"A": "1"}, {"A": "3"})
    assert fault.startswith(f"ads:4: {cause}")


def test_a_long_dump_is_read_by_its_layout_with_the_same_result():
    jobs = [job(number) for number in range(200)]
    jobs[150] = job(150) | {"Owner": r'"a \"b\""', "zNew": "1.5"}
    records = list(ads_in_text(dump(jobs), "ads", DEFAULT_VERSION))
    ad = records[-2].ad
    assert isinstance(ad, MatchedAd)
    assert (ad.text("OWNER"), ad.text("xcount"), ad.text("Other")) == ('"user198"', None, None)
    assert "procid" in ad and "xcount" not in ad
    assert [dict(record.ad.items()) for record in records] == jobs
    assert records[-1].line == dump(jobs[:-1]).count("\n") + 1
    ad.set("owner", "1")
    ad.delete("ProcId")
    assert (ad.text("Owner"), ad.text("ProcId")) == ("1", None)


@pytest.mark.parametrize("change", [{"Requirements": "Disk > 09"}, {"Owner": '"bob'}, {"ProcId": "1x"}])
def test_the_layout_misses_no_fault(change):
    jobs = [job(number) for number in range(100)]
    jobs[90] |= change
    found = read_text(dump(jobs))
    assert f"the value of {next(iter(change))} does not parse" in found.pop(90)
    assert found == jobs[:90] + jobs[91:]


@pytest.mark.parametrize("cut_before", ["Count10", "0\nCount11", "Owner", 'er2"', "uirements", "User"])
def test_a_truncated_dump_is_noticed(cut_before):
    last = dump([job(2)])
    whole, fault = read_text(dump([job(1)]) + last[: last.index(cut_before)])
    assert whole == job(1)
    assert "truncated" in fault


def test_a_short_last_ad_is_not_taken_for_a_cut_one():
    assert read_text(dump([job(1), job(3)]).rstrip()) == [job(1), job(3)]
    assert read_text(dump([job(1)]) + 'Owner = "bob"') == [job(1), {"Owner": '"bob"'}]


def test_a_dump_in_another_steady_order_gets_a_layout_too():
    jobs = [dict(reversed(job(number).items())) for number in range(200)]
    ads = [record.ad for record in ads_in_text(in_given_order(jobs), "ads", DEFAULT_VERSION)]
    assert isinstance(ads[-2], MatchedAd)
    assert list(ads[-2].texts(("owner", "other", "xcount"))) == ['"user198"', None, None]
    assert list(ads[-2].texts(("owner",))) == ['"user198"']
    assert [list(ad.items()) for ad in ads] == [list(each.items()) for each in jobs]


def test_ads_that_contradict_each_others_order_are_read_as_they_are():
    jobs = [dict(list(job(number).items())[:: 1 if number % 2 else -1]) for number in range(200)]
    ads = [record.ad for record in ads_in_text(in_given_order(jobs), "ads", DEFAULT_VERSION)]
    assert [list(ad.items()) for ad in ads] == [list(each.items()) for each in jobs]


def in_given_order(jobs):
    return "".join("".join(f"{name} = {text}\n" for name, text in each.items()) + "\n" for each in jobs)
