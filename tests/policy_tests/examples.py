"""Configurations that the tests of policy tests share."""

NAME = "a.condortest.toml"


def route(name, *lines):
    body = "".join(f"  {line}\n" for line in lines)
    return f"JOB_ROUTER_ROUTE_{name} @=end\n  GridResource = batch slurm\n{body}@end\n"


ROUTER = (
    "JOB_ROUTER_ROUTE_NAMES = Gpu Big Broken\n"
    + route(
        "Gpu",
        "REQUIREMENTS RequestGpus > 0",
        "MaxJobs = 1",
        'SET Queue "gpu"',
        "SET Ok Cpus>1 && X",
        "SET Off false",
    )
    + route("Big", "REQUIREMENTS RequestMemory > 1000 || RequestGpus > 0", "DELETE Secret")
    + route("Broken", "REQUIREMENTS Breaks =?= true", "if defined MY.Breaks", "error : no", "endif")
)
SCHEDD = """\
JOB_TRANSFORM_NAMES = T
JOB_TRANSFORM_T @=end
  DEFAULT RequestMemory 2000
  DELETE Secret
@end
SUBMIT_REQUIREMENT_NAMES = Memory
SUBMIT_REQUIREMENT_Memory = RequestMemory < 9000 && Owner != "mallory"
SUBMIT_REQUIREMENT_Memory_REASON = "That is too much memory."
"""
SUBMIT_FILE = "job = '''\nexecutable = /bin/true\nrequest_memory = {}\nqueue 2\n'''\n"


def actuals(found):
    return [each["actual"] for each in found]


ONE = "JOB_ROUTER_ROUTE_NAMES = A\n"
