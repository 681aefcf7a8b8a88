import random

from condorlint.catalog.version import DEFAULT_VERSION as VERSION
from condorlint.classad.ad import Ad
from condorlint.pool.autocluster.expansion import expand_attribute_list
from condorlint.pool.autocluster.queue import ClusteredQueue
from condorlint.pool.autocluster.splitters import splitters
from condorlint.pool.submit.rounding import parse_rule

BASE = {"a": "A", "b": "B"}


def queue_of(*jobs, **options):
    queue = ClusteredQueue(BASE, VERSION, **options)
    for number, job in enumerate(jobs):
        queue.add(str(number), Ad.of(job))
    return queue


def groups(*jobs, **options):
    return ["".join(each.jobs) for each in queue_of(*jobs, **options).clusters]


def test_spacing_and_the_case_of_keywords_split_nothing():
    assert groups(
        {"A": "x+1"}, {"a": "x + 1"}, {"A": "TRUE"}, {"A": "true"}, {"A": "1.50"}, {"A": "1.5"}
    ) == ["01", "23", "45"]


def test_the_same_expression_can_lead_to_different_names():
    queue = queue_of(
        {"A": "x", "x": "1"}, {"A": "x", "x": "y"}, {"A": "x", "x": "y", "y": "z"}, {"A": "x", "x": "1"}
    )
    assert [each.layout.keys[2:] for each in queue.clusters] == [("x",), ("x", "y"), ("x", "y", "z")]
    assert queue.clusters[0].jobs == ["0", "3"]


def test_rounding_starts_from_the_raw_value_and_skips_expressions():
    jobs = [{"A": "1001"}, {"A": "5000", "A_RAW": "1999"}, {"A": "1001 + 0"}, {"A": "2001"}]
    assert groups(*jobs, rounding={"a": parse_rule("A", "3", VERSION)}) == ["01", "2", "3"]
    assert groups({"A": "7", "A_RAW": "6"}, {"A": "7"}, rounding={"a": parse_rule("A", "0", VERSION)}) == [
        "0",
        "1",
    ]


def test_a_summary_keeps_no_jobs():
    [cluster] = queue_of({"A": "1"}, {"A": "1"}, keep_jobs=False).clusters
    assert (cluster.size, cluster.jobs) == (2, None)


def test_the_splitter_that_merges_most_is_first():
    queue = queue_of(
        *({"A": str(number % 2), "B": "q", "q": str(number), "Other": str(number)} for number in range(6))
    )
    assert splitters(queue) == [("q", 6, 2), ("A", 2, 6)]


def test_random_queues_agree_with_expanding_every_job():
    texts = [None, "1", "2", "undefined", "x", "y + A", "x.f", "[f = y]", "TARGET.x"]
    pick = random.Random(1).choice
    jobs = [{name: text for name in "ABxy" if (text := pick(texts))} for _ in range(1500)]
    signatures = [
        frozenset((key, ad.text(key)) for key in (*BASE, *expand_attribute_list(BASE, ad, VERSION).added))
        for ad in map(Ad.of, jobs)
    ]
    queue = queue_of(*jobs)
    assert len(queue.clusters) == len(set(signatures))
    assert all(len({signatures[int(job)] for job in each.jobs}) == 1 for each in queue.clusters)
    for splitter in splitters(queue):
        left = {
            frozenset(pair for pair in each if pair[0] != splitter.attribute.lower()) for each in signatures
        }
        assert splitter.count_without == len(left)
