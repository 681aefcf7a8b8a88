from condorlint.diff.job_groups import JobGroups
from condorlint.diff.jobs import JobChange, JobVerdict, SubmitFate
from condorlint.source.certainty import CERTAIN
from tests.comparing import diff_of, routes, run_diff
from tests.loading import write_files
from tests.running import run

GPU = "RequestGpus > 0"
LIMIT = (
    'SUBMIT_REQUIREMENT_NAMES = M\nSUBMIT_REQUIREMENT_M = Size < {}\nSUBMIT_REQUIREMENT_M_REASON = "big"\n'
)
TRANSFORM = "JOB_TRANSFORM_NAMES = T\nJOB_TRANSFORM_T @=end\n{}\n@end\n"


def moves(report):
    return [(job["id"], job["old_route"], job["new_route"], job["new_outcome"]) for job in report["jobs"]]


def test_only_changed_jobs_are_listed():
    jobs = ["RequestGpus = 1", "RequestGpus = 0", "Keep = true"]
    report = diff_of(routes(K="Keep", D="true"), routes(K="Keep", G=GPU), jobs=jobs)
    assert moves(report) == [("1.0", "D", "G", "routed"), ("2.0", "D", None, "unrouted")]
    assert report["jobs"][0]["attributes"] == {"RouteName": {"old": '"D"', "new": '"G"'}}
    assert report["sites"][0]["jobs_read"] == 3


def test_attributes_differ_on_the_same_route():
    (job,) = diff_of(routes(R="true\nSET A 1\nSET B 1"), routes(R="true\nSET A 2\nSET C 1"), jobs=["X = 1"])[
        "jobs"
    ]
    assert job["attributes"] == {
        "A": {"old": "1", "new": "2"},
        "B": {"old": "1", "new": None},
        "C": {"old": None, "new": "1"},
    }


def test_layout_clock_and_chance_change_no_job():
    body = "true\nSET A {}\nEVALSET T time()\nEVALSET R random()\nSET N $RANDOM_INTEGER(1,999)"
    body += '\nSET E "$ENV(HOME)"'
    report = diff_of(routes(R=body.format("1+X")), routes(R=body.format("1 + X")), jobs=["X = 1"] * 3)
    assert (report["jobs"], report["differs"]) == ([], False)


def test_newly_refused_and_newly_accepted():
    old, new, jobs = LIMIT.format(10), LIMIT.format(5), ["Size = 1", "Size = 7", "Size = 20"]
    (job,) = diff_of(old, new, jobs=jobs)["jobs"]
    assert (job["id"], job["new_outcome"], job["new_reason"]) == ("2.0", "refused", "big")
    assert moves(diff_of(new, old, jobs=jobs)) == [("2.0", None, None, "accepted")]


def test_job_transform_changes_the_route():
    table = routes(G=GPU, D="true")
    report = diff_of(table, table + TRANSFORM.format("SET RequestGpus 1"), jobs=["X = 1"])
    assert moves(report) == [("1.0", "D", "G", "routed")]


def test_job_transform_changes_attributes_without_a_router():
    (job,) = diff_of(TRANSFORM.format("SET A 1"), TRANSFORM.format("SET A 2"), jobs=["X = 1"])["jobs"]
    assert job["attributes"] == {"A": {"old": "1", "new": "2"}}


def test_job_that_both_schedds_refuse_is_routed_as_it_stands():
    report = diff_of(
        LIMIT.format(5) + routes(A="true"), LIMIT.format(5) + routes(B="true"), jobs=["Size = 9"]
    )
    assert moves(report) == [("1.0", "A", "B", "routed")]


def test_newly_failing():
    post = "JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES = P\nJOB_ROUTER_TRANSFORM_P = error : no\n"
    assert moves(diff_of(routes(R="true"), routes(R="true") + post, jobs=["X = 1"])) == [
        ("1.0", "R", "R", "failed")
    ]


def test_routes_fill_up_unless_limits_are_ignored():
    old, new, jobs = routes(A="true", B="true"), routes(A="true\nMaxJobs = 1", B="true"), ["X = 1"] * 2
    report = diff_of(old, new, jobs=jobs)
    assert (moves(report), report["sites"][0]["full_routes"]) == ([("2.0", "A", "B", "routed")], ["A"])
    assert diff_of(old, new, "--ignore-limits", jobs=jobs)["jobs"] == []


def test_running_jobs_count_when_prior_routing_is_ignored():
    sides, jobs = (routes(A="true"), routes(B="true")), ["JobStatus = 2"]
    assert diff_of(*sides, jobs=jobs)["jobs"] == []
    assert len(diff_of(*sides, "--ignore-prior-routing", jobs=jobs)["jobs"]) == 1


def test_a_changed_user_map_changes_jobs():
    root = "JOB_ROUTER_CLASSAD_USER_MAP_NAMES = M\nCLASSAD_USER_MAPFILE_M = users\n"
    root += routes(R='true\nEVALSET Group userMap("M", Owner)')
    old, new = ({"condor_config": root, "users": f"* user {group}\n"} for group in "ab")
    (job,) = diff_of(old, new, jobs=["X = 1"])["jobs"]
    assert job["attributes"] == {"Group": {"old": '"a"', "new": '"b"'}}


def test_jobs_are_grouped():
    jobs = ["RequestGpus = 1"] * 1204 + ["X = 1"]
    old, new = routes(Default="true"), routes(Gpu=GPU, Default="true")
    result = run_diff(old, new, "--ignore-limits", jobs=jobs)
    assert "Jobs: 1,204 of 1,205 change" in result.out
    assert "~ 1,204 jobs: Default -> Gpu" in result.out


def test_malformed_ad_leaves_a_whole_report():
    result = run_diff(
        routes(A="true"), routes(B="true"), "--format", "json", jobs=["X = 1", "Y = 1\nnot an ad"]
    )
    assert (result.status, len(result.json["jobs"]), result.json["malformed_ads"]) == (2, 1, 1)


def test_groups_do_not_grow_with_the_queue():
    def kept_after(jobs):
        groups = JobGroups()
        for number in range(jobs):
            refused = JobVerdict(SubmitFate.REFUSED, None, f"job {number} is too big")
            groups.add(
                JobChange(
                    f"{number}.0",
                    JobVerdict(SubmitFate.ACCEPTED),
                    refused,
                    {f"A{number}": ("1", "2")},
                    CERTAIN,
                )
            )
        assert sum(group.jobs for group in groups.largest_first()) == jobs
        return [(len(group.examples), len(group.attributes)) for group in groups.largest_first()]

    assert kept_after(1000) == kept_after(3000)


def test_named_files_differ_without_jobs():
    root = "CLASSAD_USER_MAPFILE_M = users\n" + routes(R="true\ninclude : edits")
    old = {"condor_config": root, "users": "* user a\n", "edits": "SET A 1+1\n"}
    version = ("--htcondor-version", "25.7")  # Later releases refuse the include.
    assert not diff_of(old, {**old, "users": "# all\n*  user  a\n", "edits": "SET A 1 + 1\n"}, *version)[
        "differs"
    ]
    report = diff_of(old, {**old, "users": "* user b\n", "edits": "SET A 2\n"}, *version)
    assert [each["name"] for each in report["files"]] == ["users", "edits"]


def test_resources_come_first_and_are_evaluated():
    old = routes(R="true\nSET RequestCpus 2 * Half\nSET BatchRuntime 90 * 60\nSET RequestMemory 1000 + 1000")
    new = routes(R="true\nSET RequestCpus 1\nSET RequestMemory 2000")
    jobs = ["Half = 4", "Half = 4", "Half = 2"]
    assert diff_of(old, new, jobs=jobs)["jobs"][0]["resources"] == {
        "cores": {"old": 8, "new": 1},
        "wall_time": {"old": 5400, "new": None},
    }
    shown = run_diff(old, new, jobs=jobs).out.partition("3 jobs: R, with other attributes")[2]
    assert [" ".join(line.split()) for line in shown.splitlines()[1:4]] == [
        "~ cores: 8 -> 1 2 jobs",
        "~ cores: 4 -> 1 1 job",
        "~ wall time: 1 h 30 min -> not set",
    ]


def test_a_job_that_is_edited_in_place_is_followed_to_its_last_poll():
    tag = "Step is undefined\nEditJobInPlace = true\nSET Step 1"
    old, new = (routes(Tag=tag, Send=f"Step == 1\nSET RequestCpus {cores}") for cores in (8, 1))
    (job,) = diff_of(old, new, jobs=["X = 1"])["jobs"]
    assert (job["new_route"], job["new_then"]["route"]) == ("Tag", "Send")
    assert job["resources"] == {"cores": {"old": 8, "new": 1}}
    stuck = run_diff(old, old.replace("SET Step", "SET Stop"), jobs=["X = 1"]).out
    assert "then Send -> Tag (edited in place), then edited again and again" in " ".join(
        stuck.split()
    ).replace(" 1.0", "")


def test_a_queue_with_no_sound_ad_is_not_called_unchanged(tmp_path):
    files = {"old.conf": "A = 1\n", "new.conf": "A = 1\n", "jobs.ads": "ClusterId = 1\nnot an attribute\n"}
    write_files(tmp_path, files)
    result = run("diff", "old.conf", "new.conf", "--jobs", "jobs.ads", cwd=tmp_path)
    assert (result.status, "No differences" in result.out) == (2, False)
    assert "holds no job ad that can be read" in result.err


def test_a_routed_job_that_its_schedd_now_refuses():
    table = routes(R="true\nSET Size 7")
    old, new, jobs = table + LIMIT.format(10), table + LIMIT.format(5), ["Size = 1"]
    (job,) = diff_of(old, new, jobs=jobs)["jobs"]
    assert (job["new_outcome"], job["new_reason"]) == ("routed", "big")
    assert (job["old_undelivered"], job["new_undelivered"]) == (False, True)
    assert "! 1 job: R -> R (not delivered)" in run_diff(old, new, jobs=jobs).out
    assert diff_of(new, new + "X = 1\n", jobs=jobs)["jobs"] == []


def test_a_route_that_breaks_a_standing_requirement_or_takes_the_job_from_its_owner():
    old = routes(R="true\nSET Size 1") + LIMIT.format(5) + TRANSFORM.format("SET Seen true")
    for edit in ("SET Size 7", 'SET Owner "other"'):
        (job,) = diff_of(old, old.replace("SET Size 1", edit), jobs=["Size = 1"])["jobs"]
        assert job["new_undelivered"] and not job["old_undelivered"]
        assert list(job["attributes"]) == [edit.split()[1]]


def test_a_job_transform_that_only_the_routed_job_meets():
    table = routes(R="true\nSET Routed true")
    old, new = (table + TRANSFORM.format(f"REQUIREMENTS Routed\nSET A {n}") for n in (1, 2))
    (job,) = diff_of(old, new, jobs=["X = 1"])["jobs"]
    assert job["attributes"] == {"A": {"old": "1", "new": "2"}}


def test_delivery_to_another_sites_schedd(tmp_path):
    settings = '[site.ce]\nconfig = ["ce.conf"]\nroutes-to = "batch"\n[site.batch]\nconfig = ["batch.conf"]\n'
    files = {"jobs": "Size = 1\n"}
    for side, limit in (("old", 10), ("new", 5)):
        files[f"{side}/.condorlint.toml"] = settings
        files[f"{side}/ce.conf"] = routes(R="true\nSET Size 7")
        files[f"{side}/batch.conf"] = LIMIT.format(limit)
    write_files(tmp_path, files)
    (job,) = run("diff", "old", "new", "--jobs", "jobs", "--format", "json", cwd=tmp_path).json["jobs"]
    assert (job["site"], job["new_undelivered"]) == ("ce", True)
