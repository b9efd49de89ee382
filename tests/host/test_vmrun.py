import json
import os
import signal
import sys
from pathlib import Path

import pytest
from PIL import Image

from tests.host.samples import (
    DRAW,
    ECHO_INPUT,
    ECHO_KEYS,
    EXIT,
    FAULT,
    PRINT_SEED,
    SLEEP_FOR_EVER,
    SPIN,
    exit_with,
    sleep_ms,
)
from tests.tools import posix_only, require

x11_only = pytest.mark.skipif(sys.platform in ("win32", "darwin"), reason="needs X11")

PRINT_LINE = "li a0, 10\nli a7, 11\necall\n"
PRINT_LIVES = ".data\nlives: .word 3\n.text\nlw a0, lives\nli a7, 1\necall\n"


def test_no_program_lists_the_bundled_roms(vmrun):
    status, out, _ = vmrun()
    assert status == 0
    assert "vmrun snake.rom" in out


def test_help_has_examples_and_version_names_the_product(vmrun):
    assert "examples:\n  vmrun snake.rom" in vmrun("--help").out
    assert vmrun("--version").out.startswith("vmrun (Tick32) ")


@pytest.mark.parametrize(("code", "status"), [(0, 0), (3, 3), (-1, 255), (256, 1), (258, 2)])
def test_the_status_is_the_programs_own(vmrun, code, status):
    assert vmrun("--headless", exit_with(code)) == (status, "", "")


@pytest.mark.parametrize("mode", ["--headless", ""])
@pytest.mark.parametrize(
    ("options", "source", "keys", "status", "reason", "cycles"),
    [
        ("--for 3ms", SLEEP_FOR_EVER, None, 0, "time", 30_000),
        ("--for 0s", SPIN, None, 0, "time", 0),
        ("--limit 3ms", SLEEP_FOR_EVER, None, 124, "limit", 30_000),
        ("--limit 100cycles", SPIN, None, 124, "limit", 100),
        ("--limit 3ms --for 3ms", SLEEP_FOR_EVER, None, 0, "time", 30_000),
        ("--limit 2ms --for 3ms", SLEEP_FOR_EVER, None, 124, "limit", 20_000),
        ("--limit 1s", SLEEP_FOR_EVER, "25ms end", 0, "time", 250_000),
        ("--limit 1s", exit_with(0), None, 0, "exit", 3),
        ("", FAULT, None, 125, "fault", None),
        ("", SLEEP_FOR_EVER, None, 125, "asleep", None),
    ],
)
def test_each_way_to_end(vmrun, mode, options, source, keys, status, reason, cycles):
    result = vmrun(f"{mode} {options} --seed 5 --report -", source, keys)
    report = json.loads(result.out)
    assert list(report) == [
        *("reason", "exit_code", "cycles", "idle_cycles", "instructions", "seed", "message")
    ]
    assert (result.status, report["reason"], report["seed"]) == (status, reason, 5)
    assert report["exit_code"] == (0 if reason == "exit" else None)
    assert cycles in (None, report["cycles"])
    message, note, _ = result.err.partition("note: to repeat this run")
    assert message.strip() == report["message"].strip()
    assert bool(note) == (reason == "fault" and not mode)
    assert ("p.s:" in result.err) == (status != 0)


def test_where_the_seed_comes_from(vmrun):
    source = PRINT_SEED + exit_with(0)
    assert vmrun("--headless", source).out == "1"
    assert vmrun("", source, "seed 0").out == "0"
    assert vmrun("--seed 0x10", source, "seed 9").out == "16"
    assert len({vmrun("", source).out for _ in range(3)}) > 1


def test_settings_go_over_the_scripts(vmrun):
    source = PRINT_LIVES + exit_with(0)
    assert vmrun("", source, "set lives=4").out == "4"
    assert vmrun("--set lives=1 --set lives=-5", source, "set lives=4").out == "-5"


def test_assembly_and_machine_options_arrive(vmrun):
    Path("inc").mkdir()
    Path("inc/code.inc").write_text("li a0, CODE + FLAG\n")
    assert vmrun("-I inc -D CODE=8 -D FLAG", '.include "code.inc"\n' + EXIT).status == 9
    assert vmrun("--ram 3M", "srli a0, sp, 20\n" + EXIT).status == 3
    misaligned = "lw a0, -7(sp)\n" + EXIT
    assert vmrun("", misaligned).status == 125
    assert vmrun("--misaligned allow", misaligned).status == 0


def test_a_key_script_is_played(vmrun):
    assert vmrun("--headless", ECHO_KEYS, '1s press up\n+1s type "Aq"') == (7, "128\n65\n113\n", "")


def test_a_script_for_another_rom_warns_and_plays(vmrun):
    status, _, err = vmrun("--headless", ECHO_KEYS, "rom 0123456789abcdef\n1s press q")
    assert status == 7
    assert err.startswith("warning: p.keys is for the ROM 0123456789abcdef")


def test_screenshots_even_after_a_fault(vmrun):
    assert vmrun("--headless --screenshot -", DRAW + FAULT).out == "A" + "\n" * 25
    vmrun("--headless --screenshot a.txt", DRAW + FAULT)
    assert Path("a.txt").read_bytes() == b"A" + b"\n" * 25
    vmrun("--headless --screenshot a.PNG --scale 2", DRAW + FAULT)
    with Image.open("a.PNG") as image:
        assert (image.size, image.getpixel((0, 0))) == ((640, 400), (0, 0, 0xAA))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--headless", "name a PROGRAM"),
        ("absent.rom", "absent.rom"),
        ("p.s --for 5", "needs a unit"),
        ("p.s --speed 0", "not a speed"),
        ("p.s --speed nan", "not a speed"),
        ("p.s --scale 1.5", "whole number"),
        ("p.s --seed x", "whole number"),
        ("p.s --ram 1G", "256M"),
        ("p.s --set live=1", "did you mean `lives`"),
        ("p.s --keys absent.keys", "cannot read the key script"),
        ("p.s --keys p.s", "p.s:1: error"),
        ("p.s --screenshot absent/a.png", "no folder absent"),
        ("p.s --screenshot .", "is a folder"),
        ("p.s --screenshot ./p.s", "overwrite the program"),
        ("p.s --screenshot a --report a", "overwrite the --screenshot file"),
    ],
)
def test_what_cannot_start_says_why_and_changes_no_file(vmrun, options, cause):
    Path("p.s").write_text(PRINT_LIVES + EXIT)
    Path("old.json").write_text("old")
    status, out, err = vmrun(f"--report old.json {options}")
    assert (status, out) == (2, "")
    assert cause in err
    assert Path("old.json").read_text() == "old"
    assert Path("p.s").read_text() == PRINT_LIVES + EXIT


@pytest.mark.parametrize("directive", [".include", ".incbin"])
@pytest.mark.parametrize("option", ["screenshot", "report", "record", "gif", "timeline", "trace"])
def test_no_result_overwrites_a_file_that_the_source_includes(vmrun, option, directive):
    Path("part.json").write_text("nop\n")
    Path("p.s").write_text(f'{EXIT}\n{directive} "part.json"\n')
    status, _, err = vmrun(f"p.s --headless --{option} part.json")
    assert (status, Path("part.json").read_text()) == (2, "nop\n")
    assert f"--{option} part.json would overwrite the input" in err


def test_an_assembly_error_is_shown_as_the_assembler_words_it(vmrun):
    status, _, err = vmrun("", "addi a0, a0, 5000\n" + EXIT)
    assert status == 2
    assert err.startswith("p.s:1:")


@x11_only
def test_no_display_names_the_ways_out(vmrun):
    status, _, err = vmrun("", DRAW + SPIN)
    assert status == 2
    assert "no display" in err
    assert "--headless" in err


@pytest.mark.parametrize("mode", [["--headless"], []])
def test_the_console_passes_bytes_unchanged(launch, mode):
    data = b"one\r\n\xff\x00two"
    process = launch(*mode, source=ECHO_INPUT + EXIT)
    assert process.communicate(data, timeout=60) == (data, b"")
    assert process.returncode == 0


@pytest.mark.parametrize(("mode", "source"), [(["--headless"], DRAW), ([], PRINT_LINE)])
def test_runs_with_no_window_never_import_pyglet(launch, mode, source):
    options = {"source": source + exit_with(3), "python_options": ["-X", "importtime"]}
    process = launch(*mode, "--screenshot", "a.png", **options)
    imports = process.communicate(timeout=60)[1]
    assert process.returncode == 3
    assert b"numpy" in imports
    assert b"pyglet" not in imports


@posix_only
@pytest.mark.parametrize(
    ("mode", "source"),
    [(["--headless"], SPIN), ([], sleep_ms(600_000)), ([], ECHO_INPUT)],
    ids=["computing", "sleeping", "reading"],
)
def test_ctrl_c_stops_the_run_and_still_reports(launch, tmp_path, mode, source):
    process = launch(*mode, "--report", "r.json", source=PRINT_LINE + source)
    assert process.stdout.readline() == b"\n"
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130
    err = process.stderr.read()
    assert b"p.s:" in err
    assert b"Traceback" not in err
    assert json.loads((tmp_path / "r.json").read_text())["reason"] == "interrupted"


@posix_only
def test_a_closed_pipe_ends_the_run_quietly(launch):
    process = launch("--headless", source=f"again: {PRINT_LINE} j again")
    process.stdout.readline()
    process.stdout.close()
    assert process.wait(60) == 141
    assert process.stderr.read() == b""


@posix_only
def test_streams_that_were_never_open_count_as_empty(launch):
    source = PRINT_LINE + ECHO_INPUT + exit_with(4)
    process = launch("--screenshot", "-", source=source, preexec_fn=lambda: os.closerange(0, 3))
    assert process.wait(60) == 4


@x11_only
def test_a_display_that_cannot_be_opened_is_named(launch):
    require("Xvfb")  # and so the X11 libraries
    process = launch(source=DRAW + SPIN, env={"DISPLAY": "nonsense"})
    message = process.communicate(timeout=60)[1]
    assert process.returncode == 2
    assert message.startswith(b"error: cannot open a window: the display nonsense does not answer")
