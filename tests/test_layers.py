"""The folders show the architecture, and the machine knows no clock, randomness or display."""

import ast
import re
from collections import Counter, defaultdict
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = ("vm", "assembler", "roms", "host", "tick32")

TABLES = ("vm.isa", "vm.memory_map", "vm.machines")

# Of our own modules, each part may import these, besides itself. The longest match counts.
MAY_IMPORT = {
    "vm": (),
    "vm.core": (*TABLES, "vm.causes", "vm.notes", "vm.events", "vm.screen", "vm.base.units"),
    "assembler": (*TABLES, "vm.rom", "vm.elf.parts", "vm.base"),
    "roms": (),
    "roms.labs": ("tick32",),  # a lab's checks are users of the public names
    "host": ("vm", "assembler", "roms"),
    "tick32": ("vm", "assembler", "host"),
}
NOT_IN_THE_MACHINE = {"time", "datetime", "random", "secrets", "uuid", "tempfile", "pyglet"}


def within(module, package):
    return f"{module}.".startswith(f"{package}.")


@cache
def imports():
    """(importer, imported) for every import, also those inside functions."""
    pairs = []
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                pairs += [(module, alias.name) for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and not node.level:
                pairs += [(module, f"{node.module}.{alias.name}") for alias in node.names]
    return pairs


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_imports_go_one_way(part):
    wrong = [
        (module, imported)
        for module, imported in imports()
        if max((other for other in MAY_IMPORT if within(module, other)), key=len) == part
        and imported.partition(".")[0] in PACKAGES
        and not any(within(imported, allowed) for allowed in (part, *MAY_IMPORT[part]))
    ]
    assert wrong == []


def own_imports():
    """Between our own modules, where a package stands for its `__init__`."""
    names = {module.removesuffix(".__init__") for module, _ in imports()}
    for importer, imported in imports():
        module = imported if imported in names else imported.rpartition(".")[0]
        if module in names:
            yield importer.removesuffix(".__init__"), module


def assert_no_circle(pairs):
    order = TopologicalSorter()
    for importer, imported in pairs:
        if importer != imported:
            order.add(importer, imported)
    assert len(list(order.static_order())) > 5  # it raises CycleError, which names the circle


def test_no_circle_among_modules():
    assert_no_circle(own_imports())


def test_no_circle_among_the_folders_of_host():
    inside = [pair for pair in own_imports() if all(name.startswith("host.") for name in pair)]
    assert_no_circle([name.split(".")[1] for name in pair] for pair in inside)


def test_of_the_host_only_the_reading_of_a_run_reaches_into_the_core():
    importers = {module for module, name in imports() if within(name, "vm.core")}
    assert {module for module in importers if within(module, "host")} == {
        "host.follow.call_stack",
        "host.follow.devices",
    }


def test_tick32_is_named_only_as_a_default():
    importers = {module for module, name in imports() if within(name, "vm.machines.tick32")}
    assert importers == {
        *("vm.rom", "vm.engine", "vm.elf.reader", "vm.elf.own_section"),
        *("vm.machines.__init__", "vm.explain.machines", "host.base.programs"),
        "host.language.reading",
        *("assembler.driver", "assembler.analysis", "assembler.listing.rom_source"),
    }


def test_nothing_imports_the_commands():
    importers = {importer for importer, imported in imports() if within(imported, "host.cli")}
    assert importers and all(within(importer, "host.cli") for importer in importers)


def test_the_debuggers_engine_needs_no_front_end_terminal_thread_or_signal():
    used = {name for module, name in imports() if within(module, "host.debugger.engine")}
    of_debugger = {name for name in used if within(name, "host.debugger")}
    assert of_debugger and all(within(name, "host.debugger.engine") for name in of_debugger)
    barred = "sys signal threading select socket prompt_toolkit vm.base.ctrl_c host.run "
    barred += "host.display host.base.console host.base.streams"
    assert [name for name in used for other in barred.split() if within(name, other)] == []
    sources = [path.read_text("utf-8") for path in ROOT.glob("host/debugger/engine/*.py")]
    assert not re.search(r"(?<![\w.])(print|input)\(", "".join(sources))


def test_the_debuggers_front_ends_do_not_import_each_other():
    ends = ("host.debugger.console", "host.debugger.gdb")
    for one, other in (ends, ends[::-1]):
        assert [pair for pair in imports() if within(pair[0], one) and within(pair[1], other)] == []


def test_no_folder_is_crowded():
    folders = Counter(
        path.parent for package in PACKAGES for path in (ROOT / package).rglob("*.py")
    )
    assert [folder for folder, files in folders.items() if files > 20] == []


def test_no_two_modules_have_a_class_of_one_name():
    homes = defaultdict(set)
    for package in ("vm", "assembler", "host", "tick32"):
        for path in (ROOT / package).rglob("*.py"):
            for name in re.findall(r"(?m)^ *class _?(\w+)", path.read_text(encoding="utf-8")):
                homes[name].add(path)
    assert [name for name, paths in homes.items() if len(paths) > 1] == []


def test_the_machine_has_no_clock_randomness_or_display():
    used = {name.partition(".")[0] for module, name in imports() if within(module, "vm")}
    assert "numpy" in used
    assert not used & NOT_IN_THE_MACHINE


def test_only_one_module_knows_each_host():
    for host, knower in (("wasmtime", "on_wasmtime"), ("pyodide", "on_pyodide")):
        assert {module for module, name in imports() if within(name, host)} == {f"vm.wasm.{knower}"}


def test_no_pattern_repeats_a_group_possessively():
    """Python before 3.11.5, which Ubuntu 22.04 and so Gradescope has, matches those wrongly."""
    paths = [path for package in PACKAGES for path in (ROOT / package).rglob("*.py")]
    lines = [line for path in paths for line in path.read_text(encoding="utf-8").splitlines()]
    code = [line for line in lines if not line.lstrip().startswith("#")]
    assert [line for line in code if re.search(r"(?<!\\)\)([*+?]|\{[\d,]+\})\+", line)] == []
