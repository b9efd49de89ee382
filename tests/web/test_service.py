"""The service, asked as the page asks it, against the commands' own results."""

import json
import random
import re
from base64 import b64decode
from pathlib import Path

import pytest

import roms
from host.checks.check import check
from host.course.lab import find_lab
from host.scripts.reading import parse_keys
from host.timeline.history import Timeline
from host.timeline.lanes import NAMES
from host.timeline.probe import Probe
from host.web import limits
from host.web.service import survey
from host.web.service.answers import PageService
from tick32 import Machine, load_rom

TESTS = Path(__file__).parents[1]
CORPUS = TESTS / "host" / "checks" / "corpus"
SECOND = 10_000_000


class Refused(Exception):
    pass


class Page:
    def __init__(self):
        self.told, self.view = [], {}
        self.service = PageService({"timer": find_lab("timer").folder}, self.told.append)

    def ask(self, request, **details):
        reply = json.loads(self.service.answer(json.dumps({"id": 1, "do": request, **details})))
        if "error" in reply:
            raise Refused(reply["error"])
        return reply["result"]

    def tell(self, request, **details):
        news = self.ask(request, **details)
        self.view |= news["view"]
        return news["wait"]

    def do(self, request, **details):
        """And wait until all is still."""
        wait = self.tell(request, **details)
        while wait is not None:
            wait = self.tell("poll")
        return self.view

    def read(self, files, main="a.s", **options):
        self.files = {"a.s": files} if isinstance(files, str) else files
        return self.ask("read", files=self.files, binaries={}, open=main, main="", options=options)

    def load(self, files, main="a.s", **details):
        assert self.read(files, main)["isRunnable"]
        usual = {"options": {}, "keys": None, "changes": [], "cycle": None, "breakpoints": {}}
        self.do("speed", steps=0, times=0)
        return self.do("load", **usual | details)

    def go(self, name, **details):
        return self.do("move", name=name, **details)

    @property
    def line(self):
        place = self.view["position"]["place"]
        return place["file"], place["line"]


def game(name):
    return {path.name: path.read_text("utf-8") for path in (roms.FOLDER / name).glob("*.s")}


def lanes_in(view):
    """Each lane's share of the whole, if there is one column."""
    return {lane["name"]: b64decode(lane["shares"])[0] for lane in view["timeline"]["lanes"]}


@pytest.fixture
def page():
    return Page()


@pytest.mark.parametrize("seed", range(4))
def test_a_record_repeats_whatever_was_done(page, seed):
    chance, files = random.Random(seed), game("snake")
    page.load(files, "snake.s")
    page.do("watch", wanted={"timeline": {"start": 0, "end": None, "columns": 97}})
    for _ in range(40):
        now = page.view["clock"]["cycle"]
        key = chance.choice(["space", "up", "left", "down", "k"])
        chance.choice(
            [
                lambda now=now: page.go("goto", target=now + chance.randrange(SECOND // 2)),
                lambda now=now: page.go("goto", target=now - chance.randrange(SECOND // 4)),
                lambda: page.go(chance.choice(["step", "back", "interrupt"])),
                lambda key=key: page.do("key", stroke=chance.choice(["hold", "release"]), key=key),
                lambda: page.do("interrupt", source=chance.choice(["timer", "keyboard"])),
                lambda: page.do("write", target="tp", text=str(chance.randrange(99))),
            ]
        )()
    page.go("goto", target=page.view["clock"]["newest"] + 1000)

    other = Page()
    other.do("watch", wanted={"timeline": {"start": 0, "end": None, "columns": 97}})
    other.load(files, "snake.s", **page.ask("record"))
    for part in ("clock", "screen", "registers", "timeline"):
        assert other.view[part] == page.view[part], part


def test_the_lanes_and_the_profile_add_up_to_the_run(page):
    path = TESTS / "course" / "solutions" / "08-tasks" / "tasks.s"
    page.load(path.read_text("utf-8"), cycle=SECOND // 10, options={"settings": "slice=9000"})
    view = page.do(
        "watch", wanted={"timeline": {"start": 0, "end": None, "columns": 1}, "profile": {}}
    )
    machine, timeline = Machine(load_rom(path), settings={"slice": 9000}), Timeline()
    Probe(machine.board, ()).attach(timeline)
    machine.run(until=SECOND // 10)
    timeline.finish()
    shares = {NAMES[n]: -(-255 * timeline.cycles_in(n) // machine.cycles) for n in timeline.lanes}
    assert lanes_in(view) == shares and len(shares) >= 3
    spent = sum(cycles for lines in view["profile"].values() for cycles, _ in lines.values())
    traps = 3 * sum(machine.interrupts.values())
    assert spent + traps + machine.idle_cycles == machine.cycles


def test_the_lanes_end_at_their_limit(page, monkeypatch):
    monkeypatch.setattr(survey, "MOST_STAYS", 1000)
    start = "la t0, h\ncsrw mtvec, t0\nli t0, 128\ncsrs mie, t0\ncsrsi mstatus, 8\nspin: j spin\n"
    handler = "h: li t0, 0x02004000\nrdtime t1\naddi t1, t1, 30\nsw t1, (t0)\nmret"
    page.load(start + handler, cycle=SECOND // 10)
    lanes = page.do("watch", wanted={"timeline": {"start": 0, "end": None, "columns": 1}})
    assert lanes["timeline"]["isFull"] and lanes["timeline"]["known"] < SECOND // 10


@pytest.mark.parametrize("kind", sorted(path.name for path in CORPUS.glob("*-*")))
def test_findings_are_vmcheck_s_and_their_witness_leads_to_their_cycle(page, kind, tmp_path):
    path = sorted((CORPUS / kind).glob("*.s"))[0]
    (seconds,) = re.findall(r"# seconds: (.*)", path.read_text("utf-8")) or ["0.01"]
    keys = "\n".join([*re.findall(r"# keys: (.*)", path.read_text("utf-8")), f"{seconds}s end"])
    files = {f"{kind}/{path.name}": path.read_text("utf-8")}
    files["kit.inc"] = (CORPUS / "kit.inc").read_text("utf-8")
    main = next(iter(files))
    details = {"binaries": {}, "options": {}, "keys": keys, "typed": ""}
    found = page.ask("bugs", files=files, sources=[main], **details)["findings"]
    expected = check(path, keys=parse_keys(keys), witness_dir=tmp_path)
    assert [(f["code"], f["place"]["line"]) for f in found] == [(f.kind, f.line) for f in expected]
    assert found[0]["place"]["file"] == main
    view = page.load(files, main, keys=found[0]["witness"], cycle=found[0]["cycle"])
    assert view["clock"]["cycle"] == found[0]["cycle"]


def test_a_lab_gives_full_marks_for_its_solution_and_no_other_lab_can_be_named(page):
    files = {"timer.s": (TESTS / "course/solutions/05-timer/timer.s").read_text("utf-8")}
    assert page.ask("grade", lab="timer", files=files, binaries={})["score"] == 10
    with pytest.raises(Refused, match="no such lab"):
        page.ask("grade", lab=str(find_lab("console").folder), files=files, binaries={})


def test_the_last_write_counts_even_if_it_changed_nothing_and_passes_breakpoints(page):
    source = "la s0, x\nli a0, 5\nsw a0, (s0)\nsb zero, 1(s0)\nli a0, 5\nebreak\nnop\nnop\n"
    page.load(f"{source}.data\nx: .word 0", cycle=10, breakpoints={"a.s": [7]})
    address = page.ask("address", text="x")
    for target, line in (("a0", 5), (address, 4), (address, 3)):
        page.go("writer", target=target)
        assert page.line == ("a.s", line)
    assert page.go("writer", target=address)["status"]["words"].startswith("No instruction")
    assert page.line == ("a.s", 3)


def test_it_starts_at_main_and_a_breakpoint_there_counts_once(page):
    page.load("nop\nmain: li a0, 3\nret\n", breakpoints={"a.s": [2]})
    assert page.line == ("a.s", 2)
    assert page.go("run")["status"]["reason"] == "hit"
    assert page.go("run")["status"]["words"] == "The program exited with code 3."
    assert page.go("runBack")["status"]["reason"] == "hit"
    page.go("runBack")
    assert page.line == ("a.s", 2)


def test_a_fault_and_an_endless_sleep_are_explained_each_time_one_comes_back(page):
    for source, severity in (("nop\nlw a0, 0(zero)", "fault"), ("nop\nwfi", "asleep")):
        page.load(source)
        end = page.go("run")["clock"]["cycle"]
        assert page.go("goto", target=0)["status"]["reports"] == []
        (report,) = page.go("goto", target=end)["status"]["reports"]
        assert (report["severity"], report["place"]["line"]) == (severity, 2)


def test_a_tap_is_seen_by_a_program_that_only_looks_at_held_keys(page):
    page.load("li t0, 0xFFFF0010\n1: lw a0, (t0)\nbeqz a0, 1b\n2: lw a0, (t0)\nbnez a0, 2b\nebreak")
    page.tell("move", name="run")
    page.tell("key", stroke="hold", key="up")
    assert page.do("key", stroke="release", key="up")["status"]["reason"] == "ebreak"


def test_an_included_file_is_read_as_part_of_its_program_and_sources_can_be_linked(page):
    assert page.read(game("snake"), "draw.s")["sources"] == ["snake.s"]
    files = {"a.s": "_start: call f", "b.s": ".globl f\nf: ret"}
    assert not page.read(files)["isRunnable"]
    assert page.read(files, "b.s", linked=["a.s", "b.s"])["isRunnable"]


def test_a_source_reaches_nothing_on_the_disk(page):
    for path in (__file__, "pyproject.toml", f"{roms.LIBRARY}/../__init__.py"):
        (error,) = page.read(f'.incbin "{Path(path).as_posix()}"')["diagnostics"]
        assert error["code"] == "missing-file"


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"../a.s": ""}, "cannot be the name"),
        ({"/a.s": ""}, "cannot be the name"),
        ({"C:a.s": ""}, "cannot be the name"),
        ({"a.s": "#" * (limits.FILE_BYTES + 1)}, "limit of 1 MiB"),
        ({f"{n}.s": "#" * limits.FILE_BYTES for n in range(5)}, "limit of 4 MiB"),
        ({f"{n}.s": "" for n in range(501)}, "at most 500"),
    ],
)
def test_files_past_the_limits_are_refused(page, files, words):
    with pytest.raises(Refused, match=words):
        page.read(files)
    with pytest.raises(Refused, match=words):
        page.ask("grade", lab="timer", files=files, binaries={})


def test_no_request_ends_the_service(page):
    assert "16 MiB" in page.read(".space 200000000")["diagnostics"][0]["message"]
    page.load("li a0, 1\nli a0, 2")
    odd = ["", "[]", "{", '{"id": 1}', '{"id": 1, "do": "_progress"}', " " * (17 << 20)]
    odd += ['{"id": 1, "do": "move", "name": 5}', '{"id": 1, "do": "key", "stroke": 1, "key": 2}']
    odd += ['{"id": 1, "do": "write", "target": 8, "text": "1"}']
    assert all(json.loads(page.service.answer(text))["error"] for text in odd)
    page.go("step")
    assert page.line == ("a.s", 2)


HANDLER = "la t0, h\ncsrw mtvec, t0\n"
DEADLINE = "li t0, 0x02004000\nli t1, 500\nsw t1, 0(t0)\n"
KEYBOARD_IN_MIE = "li t0, 0x800\ncsrs mie, t0\n"
KEYBOARD_ON = f"{KEYBOARD_IN_MIE}li t0, 0xFFFF0000\nli t1, 2\nsw t1, 0(t0)\n"


@pytest.mark.parametrize(
    ("setup", "words"),
    [
        (f"{HANDLER}{DEADLINE}csrsi mstatus, 8", "the timer is not enabled in mie"),
        (f"{HANDLER}{DEADLINE}li t0, 0x80\ncsrs mie, t0", "interrupts are off in mstatus"),
        (f"{HANDLER}{KEYBOARD_IN_MIE}csrsi mstatus, 8", "write 2 to KEY_STATUS"),
        (f"{HANDLER}{KEYBOARD_ON}csrsi mstatus, 8", None),  # it waits for a key
        (f"{DEADLINE}li t0, 0x80\ncsrs mie, t0", None),  # it only means to wake from wfi
        (HANDLER, None),  # for exceptions
    ],
)
def test_a_shut_gate_is_told_of_only_if_it_is_a_mistake(setup, words):
    page = Page()
    told = page.load(f"{setup}\nspin: j spin\nh: mret", cycle=SECOND // 2)["status"]["shutGate"]
    assert words in told if words else told == ""


def test_advice_names_the_page_s_controls_and_a_key_script_is_no_program():
    page = Page()
    assert "with Files" in page.read('.include "unheard_of.inc"')["diagnostics"][0]["help"]
    page.load("li t0, 0x80000001\nlw a0, 0(t0)")
    [fault] = page.go("run")["status"]["reports"]
    assert "Settings" in fault["help"] and "--" not in fault["help"]
    assert page.read({"late.keys": "1 press a"}, "late.keys")["sources"] == []


@pytest.mark.parametrize("source", ["sleep: wfi\nj sleep", "lw a0, 0(zero)"])
def test_a_key_does_not_hide_why_the_machine_is_stuck(source):
    page = Page()
    page.load(source)
    before = page.go("run")["status"]
    assert before["state"] == "stuck" and before["reports"]
    for stroke in ("hold", "release"):
        assert page.do("key", stroke=stroke, key="a")["status"] == before


def test_the_reference_has_the_names_that_programs_use():
    rows = {name: text for table in Page().ask("reference").values() for name, text in table}
    assert (rows["ECALL_EXIT"], rows["MIE_TIMER"]) == ("`10`", "`128`")
    assert {"a0 (x10)", "a7 = 4: print string", "addi rd, rs1, imm", ".data"} < set(rows)


def test_a_key_script_for_another_rom_is_said_to_be_so():
    page, source = Page(), "main: li a7, 10\n ecall\n"
    said = page.load(source, keys="rom aff74db9fe66018a\n")["status"]["otherRom"]
    assert said.startswith("The key script is for the ROM aff74db9fe66018a, but ")
    assert page.load(source, keys=f"rom {said.split()[-1]}\n")["status"]["otherRom"] == ""
