"""The machine `virt`, its terminal, and float registers."""

import random
import re

import pyte
from playwright.sync_api import expect

from tests.browser.test_access import assert_accessible
from tests.browser.visiting import served

PRINTER = """\
_start: li      s0, 0x10000000
        csrr    t0, pmpaddr0
        la      s1, text
next:   lbu     t0, 0(s1)
        sb      t0, 0(s0)
        addi    s1, s1, 1
        bnez    t0, next
        ebreak
        .data
text:
"""


def lines_of(tab):
    return [
        line.rstrip() for line in tab.part("Console").get_by_role("log").inner_text().split("\n")
    ]


def check_that_keys_reach_the_uart_and_can_be_undone(tab):
    tab.open("Echo").press("Run")
    expect(tab.part("Screen")).to_have_count(0)
    tab.keyboard.type("risc")
    tab.prints("RISC")
    tab.press("Pause")
    tab.says("Paused").press("Interrupts")
    expect(tab.part("Interrupts").get_by_role("img")).to_contain_text("PLIC")
    assert_accessible(tab)
    link = tab.share()
    tab.press("Run back")
    expect(tab.part("Console")).not_to_contain_text("R")
    tab.page.goto(link)
    expect(tab.page).to_have_title(re.compile("Shared"))
    tab.prints("RISC")


def check_a_lab_s_machine_and_the_float_registers(tab):
    tab.open("Lab 10").press("Check")
    expect(tab.part("Registers")).to_contain_text("no entry is on")
    expect(tab.part("Lab").get_by_role("status")).to_contain_text(re.compile(r"\b0\D+10\b"))
    tab.program("_start: li t0, 3\nfcvt.s.w fa0, t0\nfdiv.s fa1, fa0, fa0\nebreak\n")
    tab.press("Step", "Step")
    expect(tab.word("fa0")).to_have_accessible_name("fa0: 3.0, changed")
    tab.word("fa0").click()
    expect(tab.part("Registers")).to_contain_text("128 - 127 = 1")
    assert_accessible(tab)
    tab.keyboard.type("0.0\n")
    tab.holds(fa0="0.0")
    tab.press("Step")
    tab.holds(fa1="nan")
    expect(tab.button("NV bit of fflags")).to_have_attribute("aria-pressed", "true")


def check_that_an_error_offers_virt_whose_terminal_agrees_with_pyte(tab):
    chance = random.Random(1)
    pieces = ["ab", "<i>", "é", "\r", "\b", "\n", "\t", "\a", "\x1b[1;32m", "\x1b[0m", "\x1b]0;x\a"]
    pieces += [f"\x1b[{n}{letter}" for n in ("", 2) for letter in "ABCDEFGKP"] + ["\x1b[1K"]
    output = "gone\x1b[2J" + "".join(
        f"\x1b[{chance.randint(1, 20)};{chance.randint(1, 30)}H"
        + "".join(chance.choice(pieces) + chance.choice(["", "xyz"]) for _ in range(4))
        for _ in range(60)
    )
    output += "\x1b[23Hend"
    screen = pyte.Screen(80, 24)
    screen.set_mode(pyte.modes.LNM)
    pyte.Stream(screen).feed(output)
    tab.press("Examples and labs", "New program")
    expect(tab.source).to_contain_text("Press Step")
    tab.write(f"{PRINTER}.byte {', '.join(map(str, output.encode()))}, 0\n")
    tab.press("Switch to virt")
    expect(tab.part("Registers")).to_contain_text("machine mode")
    tab.press("Run")
    tab.says("ebreak")
    assert lines_of(tab)[:23] == [line.rstrip() for line in screen.display[:23]]


# Loading a page takes seconds, so each of these tests checks several things in one visit.
def test_virt_and_floats_in_both_forms(tab):
    check_that_keys_reach_the_uart_and_can_be_undone(tab)
    check_a_lab_s_machine_and_the_float_registers(tab)


def test_a_toml_the_settings_and_an_error_each_choose_the_machine(new_tab, tmp_path):
    (tmp_path / "a.s").write_text("_start: nop\n")
    (tmp_path / "tick32.toml").write_text('machine = "virt"\n')
    with served(tmp_path) as (url, _):
        tab = new_tab(url).says("Ready")
        expect(tab.part("Screen")).to_have_count(0)
        tab.press("tick32.toml")
        tab.write("machin = 1")
        expect(tab.part("Editor")).to_contain_text("tick32.toml: unknown key 'machin'")
        expect(tab.part("Screen")).to_have_count(0)
        tab.write('machine = "tick32"')
        expect(tab.part("Screen")).to_have_count(1)
        tab.press("Settings")
        tab.choose("Machine", "virt")
        expect(tab.page.locator(".terminal")).to_have_count(1)
        tab.press("Close")
        check_that_an_error_offers_virt_whose_terminal_agrees_with_pyte(tab)


def test_a_machine_for_a_new_program_leaves_the_old_one_as_it_was(tab):
    tab.open("Countdown").press("Examples and labs")
    tab.choose("Machine", "venus")
    tab.press("New program")
    expect(tab.display).to_have_count(0)
    tab.open("Countdown").press("Settings")
    expect(tab.dialog.get_by_label(re.compile("^Machine"))).to_have_value("tick32")
