"""Every fenced block of the manual runs, or is what the product prints."""

import re
import shlex
from pathlib import Path

import pytest

from roms import FOLDER
from tests.course.sample import write
from tests.docs.desk import TIMER_SOLUTION, Desk, commands
from tests.docs.pages import BLOCKS, WEB_BLOCKS, block, files_of
from tests.host.samples import ROOT, start_vmrun
from tick32 import Machine, assemble, load_keys, load_rom

# Blocks that the tests of their own subject run.
ELSEWHERE = {
    "tests/roms/test_c.py": [b for b in BLOCKS if b.page == "c.md"],
    "tests/host/debugger/test_manual.py": [
        b for b in BLOCKS if (b.page, b.language) == ("bug-hunt.md", "")
    ],
    "tests/host/debugger/test_frames_and_lists.py": [block("debugger.md", "watch seconds_left")],
    "tests/editors/dap/test_launching.py": [block("dap.md", "{")],
    "tests/editors/test_guide.py": [b for b in BLOCKS if b.page == "editors.md"],
    "tests/host/checks/test_waits.py": [block("vmcheck.md", "#define VMCHECK_IGNORE")],
    "tests/host/golden/test_plugin.py": [
        block("testing.md", "def test_greeting"),
        *(b for b in BLOCKS if b.page == "testing.md" and b.language in ("text", "colors")),
    ],
}
WITH_DIAGRAMS = ("architecture.md", "engine.md", "page.md")
DIAGRAMS = [b for b in BLOCKS if b.page in WITH_DIAGRAMS and not b.language]
RUN_BY_CI = block("page.md", "cd host/web/page")
SHELL = [b for b in BLOCKS if b.language == "sh" and b not in ELSEWHERE["tests/roms/test_c.py"]]
INSTALLING = [b for b in SHELL if not commands(b.text)]
LAB = "writing-a-lab.md"
CHOICES = block(LAB, "[choices")
RECIPES = {
    name: next(b for b in BLOCKS if b.page == LAB and f"def test_{name}(" in b.text)
    for name in ("length", "rules", "handler")
}
HARNESS = block(LAB, "main:")  # it needs the student's file, as in the transcript
KEY_SCRIPT = block("key-scripts.md", "seed")
PROJECT = block("vmrun.md", "machine = ")
GDB = block("gdb.md", "$ vmrun")
TRANSCRIPTS = [b for b in BLOCKS if b.language == "console" and b != GDB]
SESSIONS = [b for b in BLOCKS if b.language == "vmdbg"]
# A transcript on the same page uses each file that is saved. Some kinds are also tried alone.
ALONE = ("asm", "sh")
WITH_TRANSCRIPTS = {b.page for b in TRANSCRIPTS}
SAVED = [b for b in BLOCKS if b.file and b.page in WITH_TRANSCRIPTS and b.language not in ALONE]
PICTURED_RUN = "vmrun snake.rom --headless --for 1s --keys pictured.keys"
PICTURED_KEYS = "300ms press space\n500ms press up\n800ms press left\n"

# For each block of output: the command that prints it, and the files that it needs.
SHOWN = {
    block("assembler.md", "update.s:"): (
        "vmasm update.s",
        {"update.s": "\n" * 40 + "    addi a0, a0, 5000\n"},
    ),
    block("debugger.md", "entry "): (
        "vmdbg virt/sandbox.s --machine virt -ex 'catch trap' -ex continue -ex 'info pmp' --batch",
        {},
    ),
    block("key-scripts.md", "turn.keys:"): (
        "vmrun snake.rom --keys turn.keys",
        {"turn.keys": "\n\n1s press a\n100 press b\n250ms press c\n"},
    ),
    block("machine.md", "crash.s:"): (
        "vmrun crash.s",
        {"crash.s": "start:\n    li a1, 0\n    lw a0, 4(a1)\n"},
    ),
    block("timeline.md", "Profile"): (
        f"{PICTURED_RUN} --profile",
        {"pictured.keys": PICTURED_KEYS},
    ),
    block("timeline.md", "16"): ("vmrun snake.rom --headless --for 30ms --trace -", {}),
    block("vmasm.md", "80000000"): (
        "vmasm top.s --listing -",
        {"top.s": "top: li a0, 0x12345\n     j top\n"},
    ),
    block("vmasm.md", "main_loop:"): ("vmasm --disassemble snake.rom", {}),
    block("vmlab.md", "FAIL"): (
        "vmlab check --lab timer",
        {"timer.s": (FOLDER / "labs/05-timer/starter/timer.s").read_text(encoding="utf-8")},
    ),
}
SPECIAL = {*SHOWN, *DIAGRAMS, *INSTALLING, *TRANSCRIPTS, *SESSIONS, *SAVED}
SPECIAL |= {HARNESS, RUN_BY_CI, CHOICES, KEY_SCRIPT, PROJECT, GDB, *RECIPES.values()}
SPECIAL.update(*ELSEWHERE.values(), WEB_BLOCKS)  # tests/browser/test_manual.py runs the last
PLAIN = {
    language: [b for b in BLOCKS if b.language == language and b not in SPECIAL]
    for language in ("asm", "python", "sh")
}


@pytest.fixture
def desk(tmp_path, monkeypatch, capfd):
    return Desk(tmp_path, monkeypatch, capfd)


def lines(text):
    """Without blank lines, the widths of columns, pytest's margin or Windows's punctuation."""
    text = re.sub(r"(?m)^E ", "", text).replace("\\", "/").replace('"', "'")
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def test_every_block_is_covered():
    uncovered = [str(b) for b in BLOCKS if b not in SPECIAL.union(*PLAIN.values())]
    assert uncovered == [], "mark each as asm, python or sh, or add it to SHOWN"
    for test, blocks in ELSEWHERE.items():
        assert f'/{blocks[0].page}"' in (ROOT / test).read_text(encoding="utf-8")


@pytest.mark.parametrize("example", PLAIN["asm"], ids=str)
def test_assembly_assembles_or_is_quoted_from_a_game(example):
    if not any(example.text in path.read_text(encoding="utf-8") for path in FOLDER.glob("*/*.s")):
        assert assemble(example.text).segments


@pytest.mark.parametrize("example", PLAIN["python"], ids=str)
def test_python_runs(example, desk):
    if "def test_" in example.text:
        desk.save("test_example.py", example.text)
        status, output = desk.run(["pytest", "test_example.py"])
        assert status == 0, output
    else:
        exec(example.text, {})


@pytest.mark.parametrize("example", PLAIN["sh"], ids=str)
def test_commands_succeed(example, desk):
    for words in commands(example.text):
        status, output = desk.run(words)
        untouched_starter = words == ["vmlab", "check"]
        assert status == int(untouched_starter), f"{shlex.join(words)}\n{output}"


@pytest.mark.parametrize("example", SHOWN, ids=str)
def test_output_is_as_shown(example, desk):
    command, files = SHOWN[example]
    for name, text in files.items():
        desk.save(name, text)
    output = f"$ {command}\n{desk.output(command)}"
    printed = iter(lines(output))
    for line in lines(example.text):  # a page may leave lines out, but keeps their order
        assert line in printed, f"{line}\nis not in:\n{output[:5000]}"


@pytest.mark.parametrize("example", TRANSCRIPTS, ids=str)
def test_a_transcript_is_all_that_is_printed_but_for_its_dots(example, desk):
    for name, text in files_of(example.page).items():
        desk.save(name, text)
    for part in re.split(r"(?m)^\$ ", example.text)[1:]:
        command, _, shown = part.partition("\n")
        pattern = (r"(.*\n)*" if line == "..." else f"{re.escape(line)}\n" for line in lines(shown))
        printed = "".join(f"{line}\n" for line in lines(desk.output(command)))
        assert re.fullmatch("".join(pattern), printed), f"$ {command}\n{printed}"


@pytest.mark.parametrize("example", SESSIONS, ids=str)
def test_a_debugger_session_goes_as_shown(example, desk):
    start = re.search(r"`(vmdbg \S+)`:$", example.lead)[1].split()
    prompt = re.compile(r"(?m)^\(vmdbg\) (.*)\n")
    typed = [word for command in prompt.findall(example.text) for word in ("-ex", command)]
    status, output = desk.run([*start, *typed])
    assert (status, lines(output)) == (0, lines(prompt.sub("", example.text)))


def test_an_ordinary_run_of_the_bank_loses_nothing():
    m = Machine(assemble(files_of("races.md")["bank.s"]))
    assert (m.run().exit_code, m.read_word("total")) == (0, 11)


def test_the_first_program_greets(desk):
    assert desk.run(["vmrun", "hello.s"]) == (0, "Hello, Tick32!\n")


def test_the_key_script_plays_snake_to_its_end(desk):
    desk.save("example.keys", KEY_SCRIPT.text)
    m = Machine(load_rom("snake.rom"), keys=load_keys("example.keys"))
    m.run()
    assert (m.seed, m.read_word("level"), m.cycles) == (42, 2, 30_000_000)


def test_the_tick32_toml_links_two_sources_for_virt(desk):
    main = ".globl main\nmain: tail draw\n"
    draw = '.globl draw\n.include "n.inc"\ndraw: li a0, N\ncsrr t0, pmpaddr0\nret\n'
    files = {"main.s": main, "draw.s": draw, "headers/n.inc": ".equ N, 7", "data/a.txt": ""}
    write(Path(), files | {"tick32.toml": PROJECT.text})
    assert desk.run(["vmrun", "draw.s"]) == (7, "")


def test_the_three_ways_to_use_insn_are_the_add_that_the_page_says():
    assert assemble(block("assembler.md", ".insn").text).identity == (
        assemble("add a0, a1, a2\n" * 3).identity
    )


def test_the_lab_s_choice_counts_two_tasks_and_gives_extra_for_a_third(desk):
    desk.save("my-lab/lab.toml", files_of(LAB)["my-lab/lab.toml"] + CHOICES.text)
    task = '@pytest.mark.points(10, choice="options")\ndef test_{}(): pass\n'
    desk.save("my-lab/test_tasks.py", "import pytest\n" + "".join(map(task.format, "abc")))
    status, output = desk.run(["vmlab", "check", "solution", "--lab", "my-lab"])
    assert status == 0 and "Score: 26 of 23, with 3 of extra credit" in output, output


def test_the_lab_s_hidden_seeds_count_only_in_grading(desk):
    check = "@pytest.mark.points(1)\ndef test_seed(seed): assert seed < 100\n"
    desk.save("my-lab/test_seed.py", f"import pytest\n{check}")
    assert "Score: 4 of 4" in desk.output("vmlab check solution --lab my-lab")
    assert "a median of 4 of 5" in desk.output("vmlab grade my-lab solution")


LENGTH = """length: mv t0, a0; li a0, -1
1: lb t1, (t0); addi t0, t0, 1; addi a0, a0, 1; bnez t1, 1b; ret"""
DOUBLE = files_of(LAB)["solution/double.s"]
TIMER = TIMER_SOLUTION.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "right", "old", "new", "feedback"),
    [
        ("length", LENGTH, "-1", "0", "should be 5"),
        ("rules", DOUBLE, "double:", "double: li s3, 0\n", "but it changed s3"),
        ("rules", DOUBLE, "add     a0, a0, a0", "li t0, 2; mul a0, a0, t0", "may not use `mul`"),
        ("handler", TIMER, "lw      t0, 0(sp)", "nop", "clobbered-register"),
        ("handler", TIMER, "csrs    mie, t0", "nop", "expected 3 ticks, but 0 came"),
    ],
    ids=["string", "clobber", "forbidden", "handler", "no interrupt"],
)
def test_the_lab_s_recipes_tell_right_from_wrong(desk, name, right, old, new, feedback):
    desk.save("my-lab/test_double.py", f"import pytest\n{RECIPES[name].text}")
    desk.save("solution/double.s", right)
    assert "Full marks" in desk.output("vmlab check solution --lab my-lab")
    desk.save("solution/double.s", right.replace(old, new))
    assert feedback in desk.output("vmlab check solution --lab my-lab")


def test_the_timeline_s_picture_is_of_today_s_snake(desk):
    desk.save("pictured.keys", PICTURED_KEYS)
    desk.output(f"{PICTURED_RUN} --timeline snake.svg")
    picture = ROOT / "docs" / "images" / "timeline.svg"
    assert Path("snake.svg").read_text(encoding="utf-8") == picture.read_text(encoding="utf-8")


def test_vmrun_says_how_to_start_gdb(desk):
    def general(line):
        line = re.sub(r"\S*tick32-\w+", "FOLDER", line.replace("\\", "/").replace('"', "'"))
        return re.sub(r"gdb\S*", "gdb", re.sub(r":\d+", ":PORT", line)).strip()

    command, *shown = GDB.text.splitlines()
    with start_vmrun(*command.replace("1234", "0").split()[2:], cwd=Path.cwd()) as process:
        printed = [process.stderr.readline().decode() for _ in shown]
        process.kill()
    assert list(map(general, printed)) == list(map(general, shown))
