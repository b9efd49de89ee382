import re
import shlex
import shutil
from pathlib import Path

import pytest

import roms
from host.cli import vmrun
from tests.addresses import HARDWARE, RAM
from tests.docs.pages import block, files_of
from tests.vm.gnu import build, on_qemu, on_tick32, require_picolibc, run
from tick32 import Machine, load_rom
from vm.isa import GCC_FLAGS

KIT = Path(roms.__file__).parent / "c"
PAGE = Path(__file__).parents[2] / "docs" / "reference/c.md"


def build_with_kit(folder, text, flags=GCC_FLAGS):
    (folder / "a.c").write_text(f'#include "tick32.h"\n{text}')
    files = ["-I", KIT, "-T", KIT / "tick32.ld", KIT / "start.s", "a.c"]
    return build(folder, f"{flags} -Wall -Werror -ffreestanding -nostdlib -lgcc", *files)


def test_the_commands_in_the_docs(tmp_path, monkeypatch, capfd):
    shutil.copytree(KIT, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    text = re.search(r"```sh\n(.*?)```", PAGE.read_text("utf-8"), re.S)[1]
    expected = "".join(f"tick {n}\n" for n in range(1, 6))
    build_and_run(text.replace("\\\n", ""), expected, capfd)


def test_the_docs_example_of_the_c_library(tmp_path, monkeypatch, capfd):
    require_picolibc()
    monkeypatch.chdir(tmp_path)
    Path("roots.c").write_text(files_of("c.md")["roots.c"])
    _, flags, commands = block("c.md", "FLAGS").text.split('"')
    commands = commands.strip().replace("$FLAGS", " ".join(flags.split()))
    build_and_run(commands, "1 1.0000\n2 1.4142\n3 1.7321\n", capfd)


def build_and_run(commands, expected, capfd):
    gcc, ours, qemu = map(shlex.split, commands.splitlines())
    built = run(*gcc)
    assert (built.returncode, built.stderr) == (0, "")
    assert (vmrun.main(ours[1:]), capfd.readouterr().out) == (0, expected)
    result = run(*qemu)
    assert (result.returncode, result.stdout + result.stderr) == (0, expected)


def test_the_start_turns_floating_point_on(tmp_path):
    text = "volatile double x = 2.5; int main(void) { return x * x * 4; }"
    path = build_with_kit(tmp_path, text, "-march=rv32imafdc -mabi=ilp32d")
    assert on_tick32(path) == on_qemu(path) == (25, "")


def test_memory_routines_libgcc_and_the_exit_code(tmp_path):
    text = """
    void *memset(void *, int, unsigned), *memmove(void *, const void *, unsigned);
    int memcmp(const void *, const void *, unsigned);
    char s[] = "abcdefgh";
    volatile uint64_t big = 70000000000;
    int main(void) {
        memmove(s + 1, s, 3); memmove(s + 4, s + 5, 2); memset(s + 7, '!', 1); memset(s, 0, 0);
        console_print(s);
        if (memcmp("ab", "ac", 2) >= 0 || memcmp("ab", "ac", 1) || csr_read(mhartid)) return 1;
        return big / 10000000000;
    }"""
    path = build_with_kit(tmp_path, text)
    assert on_tick32(path) == on_qemu(path) == (7, "aabcfgg!")


def test_the_header_has_the_machine_s_addresses():
    found = re.findall(r"#define (\w+) .*\*\)(0x\w+)", (KIT / "tick32.h").read_text())
    assert len(found) == 15
    assert all(int(value, 16) == HARDWARE[name] for name, value in found)


@pytest.mark.parametrize("flags", ["", "-fasynchronous-unwind-tables -fpic -Wl,--gc-sections"])
def test_sections_that_the_linker_adds_go_into_ram(tmp_path, flags):
    (tmp_path / "a.c").write_text("int n = 7; int main(void) { return n; }")
    files = ["-T", KIT / "tick32.ld", KIT / "start.s", "a.c"]
    program = build(tmp_path, f"{GCC_FLAGS} -nostdlib -Wl,--build-id {flags}", *files)
    assert Path(program).stat().st_size < 100_000
    assert load_rom(program).entry == RAM
    assert Machine(load_rom(program)).run().exit_code == 7
