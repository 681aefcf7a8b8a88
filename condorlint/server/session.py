"""One editor's session: which messages are answered, and when files are checked."""

from __future__ import annotations

import asyncio
import os
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any, TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from condorlint.classad.solver.memory import remembering_answers
from condorlint.project.request import Request
from condorlint.release import VERSION
from condorlint.server.actions import FIX_ALL, QUICK_FIX, all_safe_fixes, quick_fixes, shares_a_line
from condorlint.server.buffers import Buffer, Snapshot, path_of
from condorlint.server.navigation import Caret
from condorlint.server.publishing import Publisher
from condorlint.source.errors import InputError

_T = TypeVar("_T")
_EDITED_DELAY = 0.005  # Edits that queued up during a check arrive within this, and share the next one.
_OTHERS_DELAY = 0.15  # The other open files wait for a pause in the typing.


class Session:
    """`options` holds the command line's. Handlers run one at a time, in the event loop."""

    def __init__(self, options: Request) -> None:
        # Whole texts spare pygls's own counting of lines, which also breaks them at form feeds.
        whole = types.TextDocumentSyncKind.Full
        self.server = LanguageServer("condorlint", VERSION, text_document_sync_kind=whole)
        self.was_shut_down = False
        self._options = options
        self._buffers: dict[str, Buffer] = {}
        self._publisher = Publisher(self.server)
        self._edited: dict[str, None] = {}
        self._stale: set[str] = set()
        self._timer: asyncio.TimerHandle | None = None
        self._register()

    def _register(self) -> None:
        def on(method: str, handler: Callable[[Any], object], options: object = None) -> None:
            self.server.feature(method, options)(lambda params: handler(params))  # pygls marks the function.

        on(types.INITIALIZED, self._watch_files)
        on(types.SHUTDOWN, self._shut_down)
        on(types.TEXT_DOCUMENT_DID_OPEN, self._take_text)
        on(types.TEXT_DOCUMENT_DID_CHANGE, self._take_text)
        on(types.TEXT_DOCUMENT_DID_CLOSE, self._close)
        on(types.TEXT_DOCUMENT_DID_SAVE, lambda _: self._note_change())
        on(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, lambda _: self._note_change())
        on(types.WORKSPACE_DID_CHANGE_CONFIGURATION, lambda _: self._note_change())
        on(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, self._follow_disk)
        on(types.TEXT_DOCUMENT_CODE_ACTION, self._code_actions, types.CodeActionOptions([QUICK_FIX, FIX_ALL]))
        on(types.TEXT_DOCUMENT_HOVER, lambda params: self._ask(params, Caret.hover))
        on(types.TEXT_DOCUMENT_DEFINITION, lambda params: self._ask(params, Caret.definitions))
        on(types.TEXT_DOCUMENT_REFERENCES, self._references)
        triggers = types.CompletionOptions(trigger_characters=["(", ".", ":"])
        on(types.TEXT_DOCUMENT_COMPLETION, lambda params: self._ask(params, Caret.completions), triggers)

    def _snapshot(self) -> Snapshot:
        workspace = self.server.workspace
        folders = filter(None, map(path_of, filter(None, [workspace.root_uri, *workspace.folders])))
        encoding = types.PositionEncodingKind(workspace.position_encoding).value
        return Snapshot(self._buffers, self._options, folders, encoding)

    def _watch_files(self, _params: object) -> None:
        """Ask to hear of every file, since configuration can have any name."""
        able = self.server.client_capabilities.workspace
        if able and able.did_change_watched_files and able.did_change_watched_files.dynamic_registration:
            options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
            registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            self.server.client_register_capability(types.RegistrationParams([registration]))

    def _shut_down(self, _params: object) -> None:
        self.was_shut_down = True
        if self._timer is not None:
            self._timer.cancel()

    def _take_text(self, params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams) -> None:
        uri, version = params.text_document.uri, params.text_document.version
        if path := path_of(uri):
            text = self.server.workspace.get_text_document(uri).source
            self._buffers[uri] = Buffer(uri, path, text, version)
            self._edited[uri] = None
            self._note_change()

    def _close(self, params: types.DidCloseTextDocumentParams) -> None:
        self._buffers.pop(params.text_document.uri, None)
        self._note_change()

    def _follow_disk(self, params: types.DidChangeWatchedFilesParams) -> None:
        if any("/.git/" not in each.uri for each in params.changes):
            self._note_change()

    def _note_change(self) -> None:
        """Any change may bear on any open file: through its site, its pool, or the files around it."""
        self._stale = set(self._buffers)
        self._schedule()

    def _schedule(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        delay = _EDITED_DELAY if self._edited else _OTHERS_DELAY
        self._timer = asyncio.get_running_loop().call_later(delay, self._check)

    def _check(self) -> None:
        """Check the files that were edited. If there are none, check the rest."""
        uris, self._edited = list(self._edited) or sorted(self._stale), {}
        self._stale.difference_update(uris)
        self._publisher.refresh(self._snapshot(), uris)
        if self._stale:
            self._schedule()

    def _answer(self, uri: str, work: Callable[[Snapshot, Buffer], _T]) -> _T | None:
        try:
            return work(self._snapshot(), self._buffers[uri]) if uri in self._buffers else None
        except InputError:  # The check has shown it.
            return None

    def _ask(
        self, params: types.HoverParams | types.ReferenceParams, question: Callable[[Caret], _T]
    ) -> _T | None:
        uri, position = params.text_document.uri, params.position
        return self._answer(uri, lambda snapshot, buffer: question(Caret(snapshot, buffer, position)))

    def _references(self, params: types.ReferenceParams) -> list[types.Location] | None:
        wanted = params.context.include_declaration
        return self._ask(params, lambda caret: caret.references(with_definitions=wanted))

    def _code_actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        uri, kinds = (
            params.text_document.uri,
            [getattr(each, "value", each) for each in params.context.only or ()],
        )
        actions: list[types.CodeAction] = []
        # Editors ask at each move of the cursor, so a line that is known to be clean costs nothing.
        has_findings = uri in self._stale or any(
            shares_a_line(each.range, params.range) for each in self._publisher.diagnostics_of(uri)
        )
        if has_findings and (not kinds or QUICK_FIX in kinds):
            actions += (
                self._answer(uri, lambda snapshot, buffer: quick_fixes(snapshot, buffer, params.range)) or ()
            )
        if any(f"{FIX_ALL}.".startswith(f"{kind}.") for kind in kinds):
            actions += self._answer(uri, all_safe_fixes) or ()
        return actions


def serve(options: Request) -> bool:
    """Answer on standard input and output until the editor leaves. Return whether it said `shutdown`."""
    session = Session(options)
    output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")  # pygls closes it.
    with redirect_stdout(sys.stderr), remembering_answers():
        session.server.start_io(sys.stdin.buffer, output)
    return session.was_shut_down
