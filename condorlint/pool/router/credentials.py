"""The tokens and the shared proxy that a route can send with its jobs."""

from __future__ import annotations

import posixpath
from functools import cached_property

from condorlint.classad.ad import Ad, text_of_value
from condorlint.classad.adfiles.reader import one_ad_in_text
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.expression import Expression
from condorlint.classad.tree import Literal, Node
from condorlint.classad.values import UNDEFINED, Unknown, Value, merge_unknowns, truth
from condorlint.config.configuration import Config
from condorlint.pool.router.jobs import job_id, value_in
from condorlint.pool.router.table import Route
from condorlint.source.characters import shorten
from condorlint.source.errors import InputError
from condorlint.source.holes import has_hole, hole
from condorlint.source.traced import Traced
from condorlint.transform.editing import AdEditor
from condorlint.transform.problems import Consequence, TransformFault, TransformProblem, TransformStopped

_TOKEN_NAMES = "JOB_ROUTER_CREATE_IDTOKEN_NAMES"


class Credentials:
    def __init__(self, config: Config, evaluator: Evaluator) -> None:
        self._config = config
        self._evaluator = evaluator
        tokens = config.value("JOB_ROUTER_SEND_ROUTE_IDTOKENS")
        self._default_tokens = Expression(tokens, Literal(0, 0, tokens.text)) if tokens else None

    def add(self, job: Ad, route: Route, editor: AdEditor, is_sandboxed: bool) -> tuple[str, ...]:
        """Edit the routed ad, and return the labels of what was unknown. May raise `TransformStopped`."""
        values = []
        if wanted := route.expressions.get("UseSharedX509UserProxy"):
            values.append(self._evaluator.evaluate(wanted.node, job))
            if truth(values[-1]) is True:
                values.append(self._share_proxy(job, route, wanted.text, editor, is_sandboxed))
        if tokens := route.expressions.get("SendIDTokens", self._default_tokens):
            values.append(self._send_tokens(job, tokens, editor))
        return merge_unknowns(values).reasons if values else ()

    def _share_proxy(
        self, job: Ad, route: Route, wanted: Traced, editor: AdEditor, is_sandboxed: bool
    ) -> Value:
        proxy = route.expressions.get("SharedX509UserProxy")
        path = UNDEFINED if proxy is None else self._evaluator.evaluate(proxy.node, job)
        if not isinstance(path, (str, Unknown)):
            raise _failing("UseSharedX509UserProxy is true, but SharedX509UserProxy is not a string", wanted)
        if not is_sandboxed:
            raise _failing("UseSharedX509UserProxy is true, but JobShouldBeSandboxed is not", wanted)
        own_copy = f"{path}.{job_id(job, self._evaluator)}" if isinstance(path, str) else path
        editor.set("x509userproxy", text_of_value(own_copy, self._config.version), wanted)
        return path

    def _send_tokens(self, job: Ad, tokens: Expression[Node], editor: AdEditor) -> Value:
        names = self._evaluator.evaluate(tokens.node, job)
        if isinstance(names, Unknown) or (names is UNDEFINED and isinstance(tokens.node, Literal)):
            return names
        if not isinstance(names, str):
            raise _failing("SendIDTokens is not a string", tokens.text, "put the names in double quotes")
        files = [self._token_file(name.text, tokens.text) for name in Traced(names).words()]
        if files:
            others = value_in(editor.ad, "TransferInput", self._evaluator)
            if isinstance(others, str) and others:
                files.append(others)
            editor.set("TransferInput", text_of_value(",".join(files), self._config.version), tokens.text)
        return names

    def _token_file(self, name: str, source: Traced) -> str:
        config = self._config
        properties = config.value(f"JOB_ROUTER_CREATE_IDTOKEN_{name}").text
        if has_hole(name + properties) or config.is_unknown(_TOKEN_NAMES):
            return hole(f"the file of token {name}")
        if name not in self._token_names or not properties:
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

    @cached_property
    def _token_names(self) -> set[str]:
        creates = self._config.integer("JOB_ROUTER_IDTOKEN_REFRESH", 0) > 0
        return {name.text for name in self._config.words(_TOKEN_NAMES)} if creates else set()


def _failing(message: str, source: Traced, advice: str = "") -> TransformStopped:
    return TransformStopped(
        TransformProblem(TransformFault.CREDENTIAL, Consequence.JOB_FAILS, message, source.span(), advice)
    )
