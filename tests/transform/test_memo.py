from condorlint.classad.ad import Ad
from condorlint.source.limits import MIB
from condorlint.transform.memo import Memo


def test_a_result_is_found_only_for_the_values_that_were_read():
    memo = Memo()
    memo.keep("rule", ["a", "b"], {"a": "1"}.get, "result", 0)
    assert memo.find("rule", {"a": "1", "unread": "9"}.get) == "result"
    assert memo.find_in("rule", Ad.of({"A": "1"}).entries) == "result"
    assert memo.find("rule", {"a": "1", "b": "2"}.get) is None


def test_the_subject_that_fills_the_memory_is_the_one_forgotten():
    memo = Memo()
    memo.keep("steady", ["a"], {"a": "1"}.get, "kept", 0)
    for number in range(100):
        memo.keep("varied", ["a"], {"a": str(number)}.get, "large", MIB)
    assert memo.find("steady", {"a": "1"}.get) == "kept"
    assert memo.find("varied", {"a": "0"}.get) is None


def test_sifting_leaves_out_unwanted_results_and_works_out_only_what_is_asked_for():
    memo, ad, asked = Memo(), Ad.of({"A": "1"}), []
    memo.keep("first", ["a"], ad.text, "no", 0)
    memo.keep("second", ["a"], {"a": "2"}.get, "stale", 0)

    def otherwise(subject, _):
        asked.append(subject)
        return "yes"

    assert next(memo.sift(enumerate(["first", "second", "third"]), ad, ["no"], otherwise)) == (1, "yes")
    assert asked == ["second"]
