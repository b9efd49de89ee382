import pytest

from tests.tools import in_browser
from vm.wasm.translate import translations

collect_ignore = ["vm/test_against_unicorn.py"] if in_browser else []


@pytest.fixture(params=["uncompiled", "compiled", "translated"])
def either_core(request, monkeypatch):
    monkeypatch.setenv("TICK32_JIT", str(int(request.param != "uncompiled")))
    if request.param == "translated":
        monkeypatch.setattr(translations, "POLICY", translations.AT_FIRST_VISIT)
