"""The tokens and the shared proxy that a route can send with its jobs."""

from __future__ import annotations

import posixpath

from condorlint.classad.ad import Ad, text_of_value
from condorlint.classad.adfiles.reader import one_ad_in_text
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.expression import Expression
from condorlint.classad.tree import Literal, Node
from condorlint.classad.values import UNDEFINED, Unknown, Value, merge_unknowns, truth
from condorlint.config.configuration import Config
from condorlint.config.watching import watching
from condorlint.pool.ad_values import job_id, value_in
from condorlint.pool.router.table import Route
from condorlint.source.characters import shorten
from condorlint.source.errors import InputError
from condorlint.source.holes import has_hole, hole
from condorlint.source.traced import Traced
from condorlint.transform.problems import Consequence, TransformFault, TransformProblem, TransformStopped
from condorlint.transform.running import Run

_TOKEN_NAMES = "JOB_ROUTER_CREATE_IDTOKEN_NAMES"
_REFRESH = "JOB_ROUTER_IDTOKEN_REFRESH"
_DEFAULT_TOKENS = "JOB_ROUTER_SEND_ROUTE_IDTOKENS"


class Credentials:
    def __init__(self, config: Config, evaluator: Evaluator) -> None:
        self._config = config
        self._evaluator = evaluator
        tokens = config.value(_DEFAULT_TOKENS)
        self._of_default_tokens = config.doubts.of_knob(_DEFAULT_TOKENS)
        self._default_tokens = Expression(tokens, Literal(0, 0, tokens.text)) if tokens else None

    def add(self, job: Ad, route: Route, run: Run, is_sandboxed: bool) -> None:
        """Edit the routed ad, and add to the run's doubts. May raise `TransformStopped`."""
        values = []
        if wanted := route.expressions.get("UseSharedX509UserProxy"):
            values.append(self._evaluator.evaluate(wanted.node, job))
            if truth(values[-1]) is True:
                self._share_proxy(job, route, wanted.text, run, is_sandboxed)
        if tokens := route.expressions.get("SendIDTokens", self._default_tokens):
            with watching(self._config) as reads:
                try:
                    values.append(self._send_tokens(job, tokens, run))
                finally:
                    run.rest_on(reads.own)
        if values:
            run.doubt(merge_unknowns(values).reasons)
        if "SendIDTokens" not in route.expressions:
            run.rest_on(self._of_default_tokens)

    def _share_proxy(self, job: Ad, route: Route, wanted: Traced, run: Run, is_sandboxed: bool) -> None:
        proxy = route.expressions.get("SharedX509UserProxy")
        path = UNDEFINED if proxy is None else self._evaluator.evaluate(proxy.node, job)
        if not isinstance(path, (str, Unknown)):
            raise _failing("UseSharedX509UserProxy is true, but SharedX509UserProxy is not a string", wanted)
        if not is_sandboxed:
            raise _failing("UseSharedX509UserProxy is true, but JobShouldBeSandboxed is not", wanted)
        own_copy = f"{path}.{job_id(job, self._evaluator)}" if isinstance(path, str) else path
        run.set("x509userproxy", text_of_value(own_copy, self._config.version), wanted)

    def _send_tokens(self, job: Ad, tokens: Expression[Node], run: Run) -> Value:
        names = self._evaluator.evaluate(tokens.node, job)
        if isinstance(names, Unknown) or (names is UNDEFINED and isinstance(tokens.node, Literal)):
            return names
        if not isinstance(names, str):
            raise _failing("SendIDTokens is not a string", tokens.text, "put the names in double quotes")
        files = [self._token_file(name.text, tokens.text, run) for name in Traced(names).words()]
        if files:
            others = value_in(run.editor.ad, "TransferInput", self._evaluator)
            if isinstance(others, str) and others:
                files.append(others)
            run.set("TransferInput", text_of_value(",".join(files), self._config.version), tokens.text)
        return names

    def _token_file(self, name: str, source: Traced, run: Run) -> str:
        config = self._config
        properties = config.value(f"JOB_ROUTER_CREATE_IDTOKEN_{name}").text
        if has_hole(name + properties) or config.is_unknown(_TOKEN_NAMES):
            return hole(f"the file of token {name}")
        if name not in self._token_names() or not properties:
            for knob in (f"JOB_ROUTER_CREATE_IDTOKEN_{name}", _TOKEN_NAMES, _REFRESH):
                if not config.is_set(knob):
                    run.rest_on(config.doubts.undefined(knob, source.span()))
            advice = f"define it, list it in {_TOKEN_NAMES}, and set JOB_ROUTER_IDTOKEN_REFRESH"
            raise _failing(f"the router creates no token called `{shorten(name)}`", source, advice)
        try:
            ad = one_ad_in_text(properties, name, config.version)
        except InputError as error:
            raise _failing(f"the definition of token `{name}` is invalid: {error.cause}", source) from None
        folder, file = (value_in(ad, key, self._evaluator) for key in ("dir", "filename"))
        return posixpath.join(
            folder if isinstance(folder, str) and folder else config.value("SEC_TOKEN_DIRECTORY").text,
            file if isinstance(file, str) and file else name,
        )

    def _token_names(self) -> list[str]:
        creates = self._config.integer(_REFRESH, 0) > 0
        return [name.text for name in self._config.value(_TOKEN_NAMES).words()] if creates else []


def _failing(message: str, source: Traced, advice: str = "") -> TransformStopped:
    return TransformStopped(
        TransformProblem(TransformFault.CREDENTIAL, Consequence.JOB_FAILS, message, source.span(), advice)
    )
