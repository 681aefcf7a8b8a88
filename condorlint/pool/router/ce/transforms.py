"""What each stock transform does, as a step that takes the place of its unknown text."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

from condorlint.catalog import ce
from condorlint.config.ce_package import transform_text
from condorlint.pool.router.ce import expressions, requests
from condorlint.pool.router.ce.environment import merge_environment
from condorlint.pool.router.ce.expressions import MARK
from condorlint.pool.router.ce.job import StockJob
from condorlint.transform.expressions import may_parse
from condorlint.transform.running import Interpreter, Run
from condorlint.transform.steps import Step


def stock_steps(interpreter: Interpreter) -> Mapping[str, Step]:
    """Return the step for each line that stands for a stock transform."""

    def carry_out(stock: ce.StockTransform, run: Run) -> None:
        _EFFECTS[stock.name](StockJob(stock, interpreter, run))

    stocks = ce.stock_transforms(interpreter.version).values()
    return {transform_text(each.name): partial(carry_out, each) for each in stocks}


def _mark_as_routed(job: StockJob) -> None:
    job.set("RoutedJob", "true")
    if job.value('"true" == unparse(Requirements)') == "true":
        job.set("Requirements", expressions.SLOT_HAS_NO_SPARE_GPU)


def _drop_attributes(job: StockJob) -> None:
    for row in ce.kept_attributes(of_entries=False):
        if row.fate is ce.AttributeFate.DELETED:
            job.delete(row.name)


def _keep_originals(job: StockJob) -> None:
    for row in ce.kept_attributes(of_entries=False):
        if row.fate is not ce.AttributeFate.DELETED:
            for name in _names_for(row, job):
                text = job.ad.text(name)
                if row.fate is ce.AttributeFate.RENAMED:
                    job.delete(name)
                job.set(row.new_name(name) or name, text)


def _names_for(row: ce.KeptAttribute, job: StockJob) -> list[str]:
    if not row.name.endswith("*"):
        return [row.name]
    start, entries = row.name[:-1].lower(), job.ad.entries
    return [entries[key][0] for key in entries if key.startswith(start)]


def _list_batch_requirements(job: StockJob) -> None:
    """Name the attributes that the scripts of another batch system are to be given."""
    setting = ce.setting_of("CERequirements", job.version)
    job.set(MARK, "1")
    own = f"{job.text(f'MY.{setting.name}').text}," if job.has(setting.name) else ""
    names = f'"{own}{MARK}"'
    if may_parse(names, job.version):
        job.set(setting.result, names)
    else:
        job.skip(setting.result, names, job.line)


def _hold_short_jobs(job: StockJob) -> None:
    """Hold a job that ends before its shortest wall time, unless its own policy already holds it."""
    by_the_ce = {
        "OnExitHold": expressions.ended_too_soon(job.version),
        "OnExitHoldSubcode": expressions.choice(
            f"{MARK}_OnExitHold is true", expressions.SHORT_JOB_SUBCODE, "1"
        ),
        "OnExitHoldReason": expressions.HOLD_MESSAGE,
    }
    has_policy = job.has("orig_OnExitHold")
    for name, text in by_the_ce.items():
        job.set(f"{MARK}_{name}", text)
        own = expressions.choice("orig_OnExitHold", f"orig_{name}", f"{MARK}_{name}")
        either = expressions.choice("isUndefined(orig_OnExitHold)", f"{MARK}_{name}", own)
        job.set(name, either if has_policy else f"{MARK}_{name}")


def _map_to_group(map_name: str, keys: tuple[str, ...], job: StockJob) -> None:
    """Give the job the accounting group that a map has for the first of `keys` that it knows."""
    for key in keys:
        if job.value(f'userMap("{map_name}", {key})') not in (None, "undefined", '""'):
            job.set("AcctGroup", job.value(f'userMap("{map_name}", {key}, AcctGroup)'))
            job.set("AccountingGroup", job.value('join(".", {AcctGroup, Owner})'))
            return


_EFFECTS: dict[str, Callable[[StockJob], None]] = {
    "Base": _mark_as_routed,
    "Cleanup": _drop_attributes,
    "OrigRequests": _keep_originals,
    "WholeNode": requests.note_whole_node,
    "Cpus": requests.request_cores,
    "Gpus": requests.request_gpus,
    "Memory": requests.request_memory,
    "Queue": requests.request_queue,
    "BatchRuntime": requests.request_wall_time,
    "CERequirements": _list_batch_requirements,
    "OnExitHold": _hold_short_jobs,
    "Env": merge_environment,
    "UidAcctGroup": partial(_map_to_group, "UidAGMap", ("Owner",)),
    "x509AcctGroup": partial(_map_to_group, "x509AGMap", ("x509UserProxySubject", "x509UserProxyFirstFQAN")),
}
