import os
import threading

import pytest

from host.cli.vmdbg import launch
from host.editors.dap.adapter import DebugAdapter
from host.editors.dap.wire import Wire
from tests.editors.dap.client import PATIENCE, Editor


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """With an adapter in a thread, since a process for each test would take too long."""
    monkeypatch.chdir(tmp_path)
    (incoming, requests), (replies, outgoing) = (
        (os.fdopen(read, "rb"), os.fdopen(write, "wb")) for read, write in (os.pipe(), os.pipe())
    )
    adapter = DebugAdapter(Wire(incoming, outgoing), launch)
    thread = threading.Thread(target=adapter.serve, daemon=True)
    thread.start()
    editor = Editor(requests, replies)
    yield editor
    requests.close()
    thread.join(PATIENCE)
    assert not thread.is_alive()
    incoming.close()
    outgoing.close()
    assert [message for message in editor.log if "could not do that" in str(message)] == []


@pytest.fixture
def save(tmp_path):
    def save(text, name="p.s"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return save
