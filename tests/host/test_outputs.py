"""Whatever was asked for is written, however the run ends."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

from tests.host.desktop import PATIENCE, Desktop
from tests.host.samples import DRAW, ECHO_KEYS, ROOT, SPIN, sleep_ms
from tests.tools import posix_only
from tick32 import load_keys, load_rom
from vm.base.files import write_together

PRINT = "li a0, 10\nli a7, 11\necall\n"
CHATTER = f"{DRAW}again:\n{PRINT}{sleep_ms(5)}j again\n"
FILES = {"record": "o.keys", "report": "o.json", "screenshot": "o.txt", "gif": "o.gif"}
FILES |= {"timeline": "o.svg", "trace": "o.log"}
OPTIONS = [part for option, name in FILES.items() for part in (f"--{option}", name)]
needs_full_device = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")


def saved_report(folder, but=""):
    """Checks that each file is whole."""
    looks = {
        "record": lambda path: load_keys(path).rom == load_rom(folder / "p.s").identity,
        "report": lambda path: json.loads(path.read_bytes())["cycles"] > 0,
        "screenshot": lambda path: path.read_bytes().startswith(b"A"),
        "gif": lambda path: Image.open(path).convert("RGB").size == (320, 200),
        "timeline": lambda path: len(ElementTree.parse(path).getroot()) > 0,
        "trace": lambda path: b"p.s:3" in path.read_bytes(),
    }
    assert [
        name for name, look in looks.items() if name != but and not look(folder / FILES[name])
    ] == []
    return None if but == "report" else json.loads((folder / FILES["report"]).read_bytes())


def python(*arguments, cwd, env=(), **more):
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | dict(env)
    more = {
        "stdout": subprocess.PIPE,
        "stderr": subprocess.PIPE,
        "stdin": subprocess.DEVNULL,
    } | more
    return subprocess.run(
        [sys.executable, *arguments], cwd=cwd, env=environment, timeout=PATIENCE, **more
    )


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGXCPU", "SIGUSR1"])
def test_a_signal(launch, tmp_path, name):
    process = launch("--headless", *OPTIONS, source=CHATTER)
    process.stdout.read(1)
    process.send_signal(getattr(signal, name))
    process.communicate(timeout=PATIENCE)
    assert process.returncode == 128 + getattr(signal, name)
    assert saved_report(tmp_path)["reason"] == "interrupted"


def test_ctrl_c_pressed_again_and_again_while_saving(vmrun, tmp_path, monkeypatch):
    from host.base import outputs

    def write_whole(path, data, write=outputs.write_whole):
        signal.raise_signal(signal.SIGINT)
        write(path, data)

    monkeypatch.setattr(outputs, "write_whole", write_whole)
    assert vmrun(" ".join(["--headless --for 20ms", *OPTIONS]), CHATTER).status == 130
    assert saved_report(tmp_path)["reason"] == "time"


def test_a_closed_pipe(launch, tmp_path):
    process = launch("--headless", *OPTIONS, source=CHATTER)
    process.stdout.read(1)
    process.stdout.close()
    assert (process.stderr.read(), process.wait(PATIENCE)) == (b"", 141)
    assert "Broken pipe" in saved_report(tmp_path)["message"]


@needs_full_device
@pytest.mark.parametrize("option", FILES)
def test_another_output_that_fails(vmrun, tmp_path, option):
    (tmp_path / FILES[option]).symlink_to("/dev/full")
    result = vmrun(" ".join(["--headless --for 20ms --profile", *OPTIONS]), CHATTER)
    assert result.status == 2 and "Profile of" in result.err
    assert result.err.count(f"error: {FILES[option]}: No space left on device") == 1
    saved_report(tmp_path, but=option)


@needs_full_device
def test_each_failure_is_told(vmrun):
    result = vmrun("--headless --for 1ms --report /dev/full --gif /dev/../dev/full", SPIN)
    assert "error: /dev/full" in result.err and "error: /dev/../dev/full" in result.err


@pytest.mark.parametrize("delay", [0, 0.3])
def test_a_lost_display(launch, tmp_path, delay):
    with Desktop() as desktop:
        process = launch("--scale", "1", *OPTIONS, source=CHATTER, env=desktop.env)
        desktop.wait_for_window(process)
        time.sleep(delay)
    _, told = process.communicate(timeout=PATIENCE)
    assert process.returncode == 2 and b"the display was lost" in told
    report = saved_report(tmp_path)
    assert report["reason"] == "interrupted"
    assert load_keys(tmp_path / "o.keys").end == report["cycles"]


def test_the_debugger_goes_on_without_its_display(tmp_path):
    (tmp_path / "p.s").write_text(CHATTER)
    command = [sys.executable, "-m", "host.cli.vmdbg", "p.s", "--window", "-ex", "continue"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with Desktop() as desktop:
        env = os.environ | desktop.env | {"PYTHONPATH": str(ROOT)}
        process = subprocess.Popen(command, cwd=tmp_path, env=env, **pipes)
        desktop.wait_for_window(process)
        process.stdout.read(1)
    try:
        out, _ = process.communicate(b"print 6 * 7\n", timeout=PATIENCE)
    finally:
        process.kill()
    assert b"= 42" in out and process.returncode == 0


@posix_only
@pytest.mark.parametrize(
    ("cue", "status", "reason"),
    [("quit", 0, "closed"), ("SIGINT", 130, "interrupted"), ("SIGTERM", 143, "interrupted")],
)
def test_on_a_stand_in_for_macos(tmp_path, cue, status, reason):
    (tmp_path / "p.s").write_text(DRAW + ECHO_KEYS)
    done = python("-m", "tests.host.cocoa", f"a,§,<,b,{cue}", "p.s", *OPTIONS, cwd=tmp_path)
    assert done.returncode == status and b"Traceback" not in done.stderr, done.stderr.decode()
    assert saved_report(tmp_path)["reason"] == reason
    assert [chr(event.value) for event in load_keys(tmp_path / "o.keys").events] == ["a", "<", "b"]


@posix_only
@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize(
    "command",
    [
        "vmasm p.s -o -",
        "vmrun p.s --headless --for 1ms --gif -",
        "vmdbg p.s --batch -ex help",
        "vmasm --help",
    ],
)
def test_a_short_write_is_an_error(tmp_path, command, unbuffered):
    import resource

    (tmp_path / "p.s").write_text(DRAW + SPIN)
    with (tmp_path / "out").open("wb") as out:
        done = python(
            "-B",
            "-m",
            *f"host.cli.{command}".split(),
            cwd=tmp_path,
            env={"PYTHONUNBUFFERED": unbuffered},
            stdout=out,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        )
    assert done.returncode != 0 and b"standard output: File too large" in done.stderr


@posix_only
def test_a_pipe_that_does_not_block_still_gets_every_byte(launch):
    read, write = os.pipe()
    os.set_blocking(write, False)
    source = "li a0, 1\nli a1, 0x80000000\nli a2, 500000\nli a7, 64\necall\nli a7, 10\necall"
    process = launch(source=source, stdout=write)
    os.close(write)
    with open(read, "rb") as pipe:
        assert (len(pipe.read()), process.wait(PATIENCE)) == (500_000, 0)


@pytest.mark.parametrize("closed", ["stdout", "stderr"])
def test_the_rom_is_written_when_nobody_reads_the_listing_or_the_warnings(tmp_path, closed):
    (tmp_path / "p.s").write_text('.warning "hm"\n' + "nop\n" * 5000)
    read, write = os.pipe()
    os.close(read)
    done = python("-m", "host.cli.vmasm", "p.s", "--listing", "-", cwd=tmp_path, **{closed: write})
    os.close(write)
    assert done.returncode == (141 if closed == "stdout" else 0)
    assert load_rom(tmp_path / "p.rom").identity == load_rom(tmp_path / "p.s").identity


def test_a_pipe_gets_utf_8_whatever_the_code_page(tmp_path):
    (tmp_path / "p.s").write_text(DRAW.replace("0x1E41", "0x1EDB") + SPIN)
    commands = ["--batch", "-ex", "stepi 4", "-ex", "screen"]
    done = python(
        "-m", "host.cli.vmdbg", "p.s", *commands, cwd=tmp_path, env={"PYTHONIOENCODING": "cp1252"}
    )
    assert "█" in done.stdout.decode()


@pytest.mark.parametrize("was_there", [True, False])
def test_files_that_belong_together_change_together(tmp_path, monkeypatch, was_there):
    first, second = tmp_path / "a.txt", tmp_path / "a.colors"
    if was_there:
        first.write_bytes(b"old")

    def replace(source, target, replace=os.replace):
        if Path(target).name == second.name:
            raise PermissionError(13, "Permission denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", replace)
    with pytest.raises(PermissionError, match=r"a\.colors"):
        write_together({str(first): b"new", str(second): b"new"})
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"] * was_there
