"""A small client for `condorlint server`, for the tests and the benchmark. It shares no code with pygls."""

from __future__ import annotations

import json
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path
from typing import Any

PATIENCE = 120  # seconds; only a server that has stopped answering takes this long
Message = dict[str, Any]


class LspClient:
    """Starts a server in `folder`. Anything on its standard output that is not a message is a failure."""

    def __init__(
        self, folder: Path, *flags: str, capabilities: Message | None = None, **options: Any
    ) -> None:
        command = [sys.executable, "-m", "condorlint", "server", *flags]
        self.process = subprocess.Popen(
            command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options
        )
        self.received: list[Message] = []
        self._unclaimed: list[Message] = []
        self._arrivals: queue.Queue[Message | None] = queue.Queue()
        self._numbers = count(1)
        threading.Thread(target=self._read, daemon=True).start()
        start = {"processId": None, "rootUri": folder.as_uri(), "capabilities": capabilities or {}}
        self.capabilities = self.request("initialize", start)["capabilities"]
        self.notify("initialized", {})

    def _read(self) -> None:
        stream = self.process.stdout
        try:
            while first := stream.readline():
                name, _, size = first.partition(b": ")
                assert name == b"Content-Length", first
                while stream.readline().strip():
                    pass
                self._arrivals.put(json.loads(stream.read(int(size))))
        finally:
            self._arrivals.put(None)

    def send(self, **message: Any) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def notify(self, method: str, params: Message | None = None) -> None:
        self.send(method=method, params=params)

    def request(self, method: str, params: Message | None = None) -> Any:
        number = next(self._numbers)
        self.send(id=number, method=method, params=params)
        answer = self.wait_for(lambda each: each.get("id") == number and "method" not in each)
        assert "error" not in answer, answer
        return answer["result"]

    def wait_for(self, is_wanted: Callable[[Message], bool]) -> Message:
        """Return the first such message that no earlier call has returned."""
        while (found := next(filter(is_wanted, self._unclaimed), None)) is None:
            message = self._arrivals.get(timeout=PATIENCE)
            assert message is not None, "the server's output ended"
            self.received.append(message)
            self._unclaimed.append(message)
        self._unclaimed.remove(found)
        return found

    def next_notice(self, method: str, **wanted: Any) -> Message:
        return self.wait_for(
            lambda each: each.get("method") == method and wanted.items() <= each["params"].items()
        )["params"]

    def diagnostics(self, path: Path, **wanted: Any) -> Sequence[Message]:
        return self.next_notice("textDocument/publishDiagnostics", uri=path.as_uri(), **wanted)["diagnostics"]

    def open(self, path: Path, text: str | None = None) -> Sequence[Message]:
        text = path.read_bytes().decode() if text is None else text
        document = {"uri": path.as_uri(), "languageId": "htcondor", "version": 0, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": document})
        return self.diagnostics(path, version=0)

    def send_text(self, path: Path, text: str) -> int:
        version = next(self._numbers)
        document = {"uri": path.as_uri(), "version": version}
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})
        return version

    def change(self, path: Path, text: str) -> Sequence[Message]:
        return self.diagnostics(path, version=self.send_text(path, text))

    def close(self, path: Path) -> None:
        self.notify("textDocument/didClose", {"textDocument": {"uri": path.as_uri()}})

    def ask(self, method: str, path: Path, line: int, character: int, **more: Any) -> Any:
        place = {"textDocument": {"uri": path.as_uri()}, "position": {"line": line, "character": character}}
        return self.request(f"textDocument/{method}", {**place, **more})

    def leave(self) -> None:
        self.request("shutdown")
        self.notify("exit")
