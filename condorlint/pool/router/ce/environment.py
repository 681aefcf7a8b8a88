"""A pilot's environment: the CE's own variables, the job's, the site's and the route's. Later ones win."""

from __future__ import annotations

from condorlint.catalog.ce import setting_of
from condorlint.pool.router.ce.job import StockJob
from condorlint.pool.router.ce.reading import pasted, tree_of
from condorlint.source.holes import has_hole, hole

SITE_KNOB = "CONDORCE_PILOT_JOB_ENV"
HIDES_COLLECTOR, GIVES_HOME = "DISABLE_PILOT_ADS", "USE_CE_HOME_DIR"
COLLECTOR_VARIABLE = "CONDORCE_COLLECTOR_HOST"

# The host's name and the owner's home are seldom known. These take their places during the merge, since a
# hole would make all of the environment unknown.
_SOME_HOST, _SOME_HOME = "\x7fhost", "\x7fhome"


def merge_environment(job: StockJob) -> None:
    setting, collector = setting_of("Env", job.version), job.text("COLLECTOR_HOST").text
    of_site, of_route = job.text(SITE_KNOB), job.text(setting.name)
    layers = [*_own_layers(job, collector), f"orig_{setting.result}", of_site.text]
    if job.is_given(setting.name):
        layers.append(of_route.text)
    job.set("osg_environment", '""')
    merged = job.value(pasted(setting.form, ", ".join(layers)))
    if merged is None:
        cause = of_route if of_site and tree_of(pasted(setting.form, of_site.text), job.version) else of_site
        job.skip(setting.result, cause.text, cause)
    else:
        merged = merged.replace(_SOME_HOST, collector).replace(_SOME_HOME, hole("userHome()"))
        job.set(setting.result, merged, of_route or of_site)


def _own_layers(job: StockJob, collector: str) -> list[str]:
    layers = []
    is_hidden = job.value(f"{job.text(HIDES_COLLECTOR).text} is true")
    if is_hidden == "false":
        layers.append(f'"{COLLECTOR_VARIABLE}={_SOME_HOST if has_hole(collector) else collector}"')
    elif is_hidden is not None and has_hole(is_hidden):
        layers.append(is_hidden)
    switch = job.text(GIVES_HOME)
    if has_hole(switch.text):
        layers.append(switch.text)
    elif switch and job.run.variables.decide(switch).truth:
        layers.append(f'"HOME={_SOME_HOME}"')
    return layers
