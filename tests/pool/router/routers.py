"""Setting up a router from text, for tests."""

from condorlint.classad.ad import Ad
from condorlint.pool.evaluation import evaluator_for
from condorlint.pool.router.loading import SUBSYSTEM, load_table
from condorlint.pool.router.routing import Router
from tests.loading import config_of

IDLE = {"ClusterId": "1", "ProcId": "0", "Owner": '"bob"', "JobStatus": "1", "JobUniverse": "5"}


def job(**attributes):
    """An idle job. An attribute that is given as None is left out."""
    return Ad.of({name: str(text) for name, text in {**IDLE, **attributes}.items() if text is not None})


def block(knob, body):
    return f"{knob} @=end\n{body}\n@end\n"


def routes(**bodies):
    """Configuration that lists and defines vanilla routes."""
    blocks = (block(f"JOB_ROUTER_ROUTE_{name}", f"UNIVERSE vanilla\n{body}") for name, body in bodies.items())
    return f"JOB_ROUTER_ROUTE_NAMES = {' '.join(bodies)}\n" + "".join(blocks)


def transforms(side, **bodies):
    blocks = (block(f"JOB_ROUTER_TRANSFORM_{name}", body) for name, body in bodies.items())
    return f"JOB_ROUTER_{side}_ROUTE_TRANSFORM_NAMES = {' '.join(bodies)}\n" + "".join(blocks)


def table_of(text, **options):
    return load_table(config_of(text, subsystem=SUBSYSTEM, **options))


def router_for(config, full=(), **options):
    table = load_table(config)
    full = [table.route_named(name) for name in full]
    return Router(table, config, evaluator_for(config), full=full, **options)


def router_of(text, version="25.7.2", **options):
    return router_for(config_of(text, version, subsystem=SUBSYSTEM), **options)
