"""Without one of a site's definitions, no answer about the rest may be both certain and different."""

from random import Random

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.loading import write_files
from tests.running import run

MACROS = {
    "LIMIT": ["1000", "4000"],
    "DOUBLE": ["2 * $(LIMIT:1)", "$(LIMIT:3000)"],
    "CAP": ["0", "1", "2"],
    "FLAG": ["true", "false"],
    "QUEUE": ["short", "long"],
    "MORE_ROUTES": ["Gpu", "Big"],
    "Tier": ["1", "TARGET.Project"],
    "Team": ['"red"', '"blue"'],
    "ROUNDING": ["3", "25%"],
}
EDITS = [
    'SET Queue "$(QUEUE)"',
    "SET Limit $(LIMIT)",
    "EVALSET RequestMemory $(DOUBLE:7)",
    'QUEUE = own\nSET Queue "$(QUEUE)"',
    "if defined FLAG\nSET Flagged true\nendif",
    "if $(FLAG)\nDELETE Project\nelse\nSET Plain 1\nendif",
    "DEFAULT Project 9",
]
SETTINGS = [
    "",
    "MaxJobs = 1",
    "MaxIdleJobs = $(CAP)",
    "EditJobInPlace = $(FLAG)\nSET RequestGpus 0",
]
CONDITIONS = [
    "true",
    "RequestGpus > 0",
    "RequestMemory > 2000",
    'Owner == "ann"',
    "Project > 1",  # an error for the job whose Project is a string
    "Flagged is undefined",
]
ROUTE_NAMES = ["Gpu", "Big", "Any"]
KNOBS = [
    [
        "START = TARGET.RequestMemory < $(LIMIT:9000)",
        "START = $(FLAG:true) || TARGET.Urgent",
        "START = Tier == 1",
    ],
    ["STARTD_ATTRS = $(STARTD_ATTRS) Tier", "RANK = TARGET.Project * $(CAP:0)", ""],
    [
        "NEGOTIATOR_PRE_JOB_RANK = Memory * ($(CAP:5) - 1)",
        "NEGOTIATOR_SLOT_CONSTRAINT = Memory > $(DOUBLE:0)",
        "",
    ],
    ["SUBMIT_ATTRS = $(SUBMIT_ATTRS) Team", "APPEND_REQUIREMENTS = TARGET.Memory > Need$(QUEUE)", ""],
    ["SCHEDD_ROUND_ATTR_RequestMemory = $(ROUNDING)", "ADD_SIGNIFICANT_ATTRIBUTES = Project $(QUEUE)", ""],
    ["if defined FLAG\nSCHEDD_ROUND_ATTR_RequestMemory = 4\nJOB_ROUTER_MAX_JOBS = 1\nendif", ""],
    ["SLOT_TYPE_1 = cpus=$(CAP:3), memory=$(LIMIT:500)\nNUM_SLOTS_TYPE_1 = 2", "NUM_SLOTS = 1 + $(CAP:3)"],
    [
        "GROUP_NAMES = art $(QUEUE)\nGROUP_QUOTA_art = 5 + $(CAP:3)\n"
        "GROUP_QUOTA_short = 2\nGROUP_QUOTA_long = 3",
        "GROUP_NAMES = art\nGROUP_QUOTA_DYNAMIC_art = 0.5\nGROUP_ACCEPT_SURPLUS = $(FLAG)",
    ],
    ["JOB_ROUTER_SOURCE_JOB_CONSTRAINT = TARGET.RequestMemory < $(LIMIT:9000)", ""],
    ["JOB_ROUTER_ROUND_ROBIN_SELECTION = $(FLAG)", "JOB_ROUTER_DEFAULT_MAX_JOBS_PER_ROUTE = $(CAP)", ""],
]
POLICIES = [
    [
        "SYSTEM_PERIODIC_HOLD = JobStatus == 1 && RequestMemory > $(LIMIT:9000)",
        "SYSTEM_PERIODIC_HOLD = $(FLAG)",
    ],
    ["SYSTEM_PERIODIC_HOLD_SUBCODE = $(CAP)", 'SYSTEM_PERIODIC_HOLD_REASON = "$(QUEUE)"', ""],
    [
        "SYSTEM_PERIODIC_REMOVE = time() - QDate > $(DOUBLE:7)",
        "SYSTEM_PERIODIC_RELEASE = NumHolds < $(CAP)",
        "",
    ],
    ["PREEMPT = TotalJobRunTime > $(LIMIT:9)", "PREEMPT = $(FLAG:true)\nWANT_HOLD = $(CAP:1)", ""],
]
REQUIREMENTS = ["RequestMemory < $(LIMIT:9000)", 'Team is "red"', "Flagged is undefined", 'MY.Team is "red"']
JOBS = [
    'Owner = "ann"\nRequestMemory = 500\nRequestGpus = 1\nProject = 2',
    'Owner = "bob"\nRequestMemory = 3100\nProject = "x"',
    'Owner = "ann"\nRequestMemory = 2500\nRequestGpus = 0\nProject = 1',
    'Owner = "eve"\nRequestMemory = 500\nRequestGpus = 1\nProject = 3',
]
COMMON = "Requirements = true\nRequestCpus = 1\nRequestDisk = 1"
SLOT = 'MyType = "Machine"\nName = "slot{0}@h"\nSlotID = {0}\nMemory = {1}\nCpus = 1\nDisk = 9'
INPUTS = {
    "jobs.ads": "\n\n".join(f"{job}\n{COMMON}" for job in JOBS),
    "slots.ads": "\n\n".join(SLOT.format(*each) for each in ((1, 3000), (2, 9000))),
    "running.ad": 'JobStatus = 2\nRemoteHost = "slot1@h"',
    "run.sh": "true\n",
    "job.sub": "executable = run.sh\nrequest_memory = 2500\n+Project = 2\nqueue\n",
}


def block(knob, *lines):
    return "\n".join((f"{knob} @=end", *filter(None, lines), "@end"))


def site_from(chance):
    """A site's own definitions by name, and its other lines."""
    one = chance.choice
    own = {name: f"{name} = {one(values)}" for name, values in MACROS.items()}
    for name in ROUTE_NAMES:
        knob = f"JOB_ROUTER_ROUTE_{name}"
        own[knob] = block(
            knob, "UNIVERSE vanilla", f"REQUIREMENTS {one(CONDITIONS)}", one(SETTINGS), one(EDITS)
        )
    for knob in ("JOB_ROUTER_TRANSFORM_Before", "JOB_ROUTER_TRANSFORM_After", "JOB_TRANSFORM_Tidy"):
        own[knob] = block(knob, f"REQUIREMENTS {one(CONDITIONS)}", one(EDITS))
    own["SUBMIT_REQUIREMENT_Fair"] = f"SUBMIT_REQUIREMENT_Fair = {one(REQUIREMENTS)}"
    order = chance.sample(ROUTE_NAMES, len(ROUTE_NAMES))
    lines = [
        f"JOB_ROUTER_ROUTE_NAMES = $(JOB_ROUTER_ROUTE_NAMES) {one(['', '$(MORE_ROUTES)'])} {' '.join(order)}",
        "JOB_ROUTER_PRE_ROUTE_TRANSFORM_NAMES = Before",
        "JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES = $(JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES) After",
        "JOB_TRANSFORM_NAMES = $(JOB_TRANSFORM_NAMES) Tidy",
        "SUBMIT_REQUIREMENT_NAMES = Fair",
        "SCHEDD_ATTRS = Team",
        "ALLOW_WRITE = $(QUEUE)@x, *@x$(CAP)",
        "ALLOW_NEGOTIATOR = *",
        "DENY_READ = $(QUEUE:short)@x",
        "if defined FLAG\nALLOW_DAEMON = *\nSEC_NEGOTIATOR_AUTHENTICATION_METHODS = FS\nendif",
        *map(one, KNOBS),
        *map(one, POLICIES),
    ]
    return own, lines


def picked(entry, *keys):
    return {key: entry[key] for key in keys}


def whole(*keys):
    return lambda report: {"": (report["certain"], picked(report, *keys))}


def by_job(*keys):
    return lambda report: {job["id"]: (job["certain"], picked(job, *keys)) for job in report["jobs"]}


def of_show(report):
    return {name: (knob["certain"], knob["value"]) for name, knob in report["knobs"].items()}


def of_access(report):
    return {
        name: (row["certain"], picked(row, "connects", "allowed")) for name, row in report["levels"].items()
    }


def of_routes(report):
    keys = ("name", "requirements", "max_jobs", "max_idle_jobs", "settings", "reach")
    transforms = [[each["name"] for each in report[f"{side}_route_transforms"]] for side in ("pre", "post")]
    facts = picked(report, "enabled", "source_constraint", "max_jobs", "round_robin")
    return {"": (report["certain"], ([picked(each, *keys) for each in report["routes"]], transforms, facts))}


def of_routing(report):
    def polls(job):
        return [picked(poll, "route", "outcome", "ad") for poll in (job, *job["later_polls"])]

    return {job["id"]: (job["certain"], (polls(job), job["ending"])) for job in report["jobs"]}


def of_slots(report):
    return {"": (report["certain"], (report["starts"], [each["ad"] for each in report["slots"]]))}


def of_groups(report):
    figures = {name: picked(each, "quota", "allocated") for name, each in report["groups"].items()}
    return {"": (report["certain"], figures)}


SUBMITTED = by_job("accepted", "messages", "ad")
CLUSTERED = whole("negotiator_attributes", "schedd_attributes", "count", "autoclusters")
SLOTS = ("--slots", "slots.ads", "--reconfigure-slots")
DRY_RUNS = {
    ("show", *MACROS, "START", "JOB_ROUTER_MAX_JOBS", "JOB_ROUTER_ROUTE_Any"): of_show,
    ("eval", "$(DOUBLE:0) + 1"): lambda report: {"": (report["certain"], report["results"][0]["value"])},
    ("routes",): of_routes,
    ("explain-route", "jobs.ads"): of_routing,
    ("explain-route", "jobs.ads", "--summary"): whole("routes", "unrouted"),
    ("explain-submit", "jobs.ads"): SUBMITTED,
    ("explain-submit", "job.sub", "--now", "1"): SUBMITTED,
    ("explain-match", "jobs.ads", *SLOTS): by_job("slot", "tied", "kind"),
    ("explain-access", "IDTOKENS:short@x"): of_access,
    ("autocluster", "jobs.ads"): CLUSTERED,
    ("slots", "--cpus", "16", "--memory", "64G"): of_slots,
    ("groups", "--cores", "30", "--demand", "short=25", "--demand", "art=25"): of_groups,
    ("explain-policy", "jobs.ads", "--now", "9"): by_job("action", "after", "reason", "subcode", "loops"),
    ("explain-policy", "jobs.ads", "--now", "9", "--summary"): whole("actions", "untouched"),
    ("explain-policy", "running.ad", "--now", "9", *SLOTS[:2]): by_job("action", "after", "code"),
}


def answers_of(folder, definitions, lines, *options):
    """Each answer of each dry-run, with whether it is certain."""
    write_files(folder, {**INPUTS, "site.conf": "\n".join([*definitions, *lines, ""])})
    answers = {}
    for command, read in DRY_RUNS.items():
        report = run(*command, "-c", "site.conf", "--format", "json", *options, cwd=folder).json
        assert "error" not in report, report["error"]
        answers.update(((command, key), answer) for key, answer in read(report).items())
    return answers


def test_no_answer_is_both_certain_and_different(tmp_path):
    seen = {"different": set(), "certain": set()}

    # Shrinking takes minutes, and the failure names the definition and the answer without it.
    @settings(max_examples=20, derandomize=True, database=None, deadline=None, phases=[Phase.generate])
    @given(st.integers(0, 2**32))
    def check(seed):
        chance = Random(seed)
        own, lines = site_from(chance)
        truth = answers_of(tmp_path, own.values(), lines, "--complete")
        assert all(is_certain for is_certain, _ in truth.values())
        for removed in chance.sample(list(own), 4):
            rest = [text for name, text in own.items() if name != removed]
            for (command, key), (is_certain, answer) in answers_of(tmp_path, rest, lines).items():
                if is_certain:
                    assert answer == truth[command, key][1], (removed, command, key)
                    seen["certain"].add(command)
                elif answer != truth[command, key][1]:
                    seen["different"].add(command)

    check()
    # Neither doubting everything nor examples that change nothing would pass.
    assert seen["different"] == seen["certain"] == set(DRY_RUNS)
