import gc
import os

import pytest

from tests.tools import in_browser
from vm.wasm.translate import translations

# The tests in a browser take minutes, so they run only when named: `pytest tests/browser`.
collect_ignore = ["browser", *(["vm/test_against_unicorn.py"] if in_browser else [])]

gc.set_threshold(50_000)  # as vmrun does
# Or each process that imports numpy would start threads, which spin and are never used.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_collection_finish():
    gc.freeze()  # or each collection of garbage would search thousands of tests


@pytest.fixture(scope="session", autouse=True)
def _own_state_folder(tmp_path_factory):
    """Where vmlab notes the folders of labs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(params=["uncompiled", "compiled", "translated"])
def either_core(request, monkeypatch):
    monkeypatch.setenv("TICK32_JIT", str(int(request.param != "uncompiled")))
    if request.param == "translated":
        monkeypatch.setattr(translations, "POLICY", translations.AT_FIRST_VISIT)
