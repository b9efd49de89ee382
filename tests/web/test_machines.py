"""The service on `virt`, and with the CPU's extensions."""

import json
import struct

import pytest

import roms
from host.web.folder import WorkFolder
from tests.web.test_service import Page, Refused, lanes_in

VIRT = 'machine = "virt"\n'
FLOATS = """\
_start: li t0, 3
        fcvt.d.w fa0, t0
        fcvt.s.w ft1, t0
        fdiv.d fa1, fa0, fa2
        ebreak
        fadd.d fa3, fa0, fa0
"""


@pytest.fixture
def page():
    return Page()


def example(name):
    return WorkFolder(roms.FOLDER / "examples" / "virt" / name).read().files


def line_of(text, source):
    return source.splitlines().index(text) + 1


def by_name(registers):
    return {register["name"]: register for register in registers}


def test_an_option_wins_over_a_key_script_and_that_over_the_toml(page):
    files = {"k/a.s": "csrw pmpaddr0, t0", "k/tick32.toml": VIRT, "b.keys": "machine tick32"}
    read = page.read(files, "k/a.s")
    assert (read["usualMachine"], read["parts"]) == ("virt", ["k/a.s", "k/tick32.toml"])
    assert read["diagnostics"] == []
    assert page.read(files, "k/a.s", keys="b.keys")["usualMachine"] == "tick32"
    assert page.read(files, "k/a.s", keys="b.keys", machine="virt")["diagnostics"] == []
    (problem,) = page.read(files, "k/a.s", machine="tick32")["diagnostics"]
    assert problem["machine"] == "virt" and "--machine" not in problem["help"]
    with pytest.raises(Refused, match="there is no machine 'vax'"):
        page.read(files, "k/a.s", machine="vax")
    with pytest.raises(Refused, match=r"k/tick32\.toml: .*outside"):
        page.read(files | {"k/tick32.toml": 'include = ["../.."]'}, "k/a.s")


def test_one_source_brings_what_its_toml_names(page, tmp_path):
    files = {
        "tick32.toml": 'sources = ["a.s", "b.s"]\ninclude = ["inc"]\nstart = "go"',
        "a.s": '.include "n.inc"\n_start: ebreak\ngo: li a0, N\nj finish',
        "b.s": ".globl finish\nfinish: li a7, 93\necall",
        "inc/n.inc": ".equ N, 7",
    }
    (tmp_path / "inc").mkdir()
    for name, text in (files | {"private.s": ""}).items():
        (tmp_path / name).write_text(text)
    assert WorkFolder(tmp_path / "a.s").read().files == files
    page.load(files)
    assert page.go("run")["status"]["words"] == "The program exited with code 7."


def test_only_a_program_with_floats_has_their_registers(page):
    plain = page.load("nop")["registers"]
    assert (plain["floats"], plain["mode"], plain["regions"]) == ([], None, None)
    page.load(FLOATS)
    shown = page.go("run")["registers"]
    used = {r["name"]: (r["text"], r["bits"]) for r in shown["floats"] if r["isUsed"]}
    assert list(used) == ["ft1", "fa0", "fa1", "fa2", "fa3"]
    assert used["fa0"] == ("3.0", f"0x{struct.pack('>d', 3).hex()}")
    assert used["ft1"] == ("3.0", f"0x{struct.pack('>f', 3).hex()}")
    assert (used["fa1"][0], by_name(shown["floatCsrs"])["fflags"]["value"]) == ("inf", 8)
    single, infinity = (by_name(shown["floats"])[name] for name in ("ft1", "fa1"))
    assert (single["kind"], infinity["kind"]) == ("single", "double")
    assert list(single["parts"].values()) == ["0", "10000000 (128 - 127 = 1)", "1" + "0" * 22]
    assert infinity["parts"]["exponent"] == "11111111111 (infinity)"
    page.go("writer", target="ft1")
    assert page.line == ("a.s", 3)


def test_a_link_keeps_every_bit_of_an_edited_double(page):
    page.load(FLOATS)
    page.go("run")
    page.do("write", target="fa0", text="-0.1")
    page.go("step")
    record = json.loads(json.dumps(page.ask("record")), parse_int=lambda n: int(float(n)))  # as JS
    floats = by_name(Page().load(FLOATS, **record)["registers"]["floats"])
    assert (floats["fa0"]["text"], floats["fa3"]["text"]) == ("-0.1", "-0.2")


def test_compressed_code_is_listed_and_stepped(page):
    view = page.load("_start: c.li a0, 5\naddi a0, a0, 100\nc.mv a1, a0")
    made = page.ask("listing", file="a.s")["made"]
    assert [len(rows[0]["bytes"].replace(" ", "")) for rows in made.values()] == [4, 8, 4]
    fields = page.ask("hover", file="a.s", line=3, column=1)["fields"]
    assert "".join(digits for _, digits in fields) == f"{0x85AA:016b}"
    assert view["position"]["instruction"].split() == ["c.li", "a0,", "5"]
    assert page.go("step")["position"]["instruction"].split() == ["addi", "a0,", "a0,", "100"]


def test_the_uart_passes_the_plic(page):
    page.load(example("echo.s"), "echo.s")
    uart, *others = page.do("watch", wanted={"interrupts": {}})["interrupts"]["sources"]
    assert uart["hasPlic"] and not uart["gates"]["plic"]
    assert not any(source["hasPlic"] for source in others)
    uart = page.go("goto", target=10_000)["interrupts"]["sources"][0]
    assert uart["shut"] == {} and uart["gates"]["plic"]
    page.do("interrupt", source="external")
    assert "external interrupt" in page.go("interrupt")["status"]["words"]


def test_user_mode_shows_in_the_registers_the_gates_and_the_timeline(page):
    page.load(example("sandbox.s"), "sandbox.s")
    page.do("watch", wanted={"interrupts": {}, "timeline": {"start": 0, "end": None, "columns": 1}})
    assert (page.view["registers"]["mode"], page.view["registers"]["regions"]) == ("machine", [])
    start, end = (page.ask("address", text=label) for label in ("guest", "guest_end"))
    page.do("breakpoints", lines={"sandbox.s": [line_of("guest:", page.files["sandbox.s"])]})
    view = page.go("run")
    assert view["registers"]["mode"] == "user" and view["interrupts"]["isUser"]
    (entry,) = view["registers"]["regions"]
    assert (entry["start"], entry["last"], entry["rights"]) == (start, end - 1, "x")
    assert {"user", "system call"} < lanes_in(page.go("run")).keys()


def test_a_paste_longer_than_the_uart_s_queue_arrives_whole_and_can_be_undone(page):
    page.load(example("echo.s"), "echo.s", cycle=1000)
    for key in "abc" * 20:
        page.tell("key", stroke="press", key=key)
    for cycle, text in ((10**6, "ABC" * 20), (999, ""), (10**6, "ABC" * 20)):
        assert (
            "".join(p["text"] for p in page.go("goto", target=cycle)["console"]["pieces"]) == text
        )


def test_memory_finds_only_the_machine_s_own_devices(page):
    page.load({"a.s": "nop", "tick32.toml": VIRT})
    assert page.ask("address", text="PLIC") == 0x0C000000
    with pytest.raises(Refused, match="SCREEN"):
        page.ask("address", text="SCREEN")
