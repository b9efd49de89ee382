"""The controls, the screen, the console and the panes."""

import re

from playwright.sync_api import expect

from tick32 import Machine, assemble

CALLS = """\
_start: li      a0, 3
        jal     double
        jal     double
        sw      a0, result, t0
        li      a7, 1
        ecall
        li      a7, 10
        ecall
double: addi    sp, sp, -16
        sw      ra, 12(sp)
        add     a0, a0, a0
        addi    sp, sp, 16
        ret
        .data
result: .word   0
"""
ECHO = """\
.include "machine.inc"
_start: li      s0, KEY_STATUS
poll:   lw      t0, 0(s0)
        beqz    t0, poll
        lw      a0, 4(s0)
        li      a7, 11
        ecall
        j       poll
"""
PRINT = "again: la a0, s\nli a7, 4\necall\nj again\n"
GATED = """\
_start: la      t0, handler
        csrw    mtvec, t0
        li      t0, 8
        csrs    mie, t0
spin:   j       spin
handler:
        li      t0, 0x02000000
        sw      zero, 0(t0)
        mret
"""


def test_a_first_visit_shows_snake_and_run_plays_it(tab):
    for name in ("Editor", "Screen", "Console", "Registers"):
        expect(tab.part(name)).to_be_in_viewport()
    expect(tab.source).to_contain_text("# Snake: eat the digits")
    tab.shows("PRESS SPACE")
    tab.press("Run")
    tab.keyboard.press("Space")
    tab.shows("SCORE 00000")
    expect(tab.part("Screen")).to_contain_text("Keys go to the program")


def test_steps_go_both_ways_and_light_what_changed(tab):
    tab.program(CALLS).press("Step")
    tab.holds(a0=3)
    expect(tab.word("a0")).to_have_accessible_name("a0: 3, changed")
    tab.press("Step over")
    tab.holds(a0=6)
    tab.press("Step", "Step", "Step", "Stack")
    tab.is_at("add     a0, a0, a0")
    expect(tab.word("a0")).to_have_accessible_name("a0: 6")
    expect(tab.part("Stack")).to_contain_text(re.compile(r"double.*12\(sp\).*_start\+12.*main.s:3"))
    tab.press("Step out")
    tab.is_at("sw      a0, result")
    tab.press("Step back", "Step back", "Step back")
    tab.holds(a0=6)
    tab.press("Run")
    tab.says("exited with code 0").prints("12")
    machine = Machine(assemble(CALLS))
    machine.run()
    assert tab.cycle == machine.cycles
    tab.press("Reset")
    tab.holds(a0=0)
    expect(tab.part("Console").get_by_role("log")).to_have_text("")


def test_breakpoints_stop_a_run_each_way_and_move_with_their_line(tab):
    tab.program(CALLS).set_breakpoint(11)
    tab.source.focus()
    tab.keyboard.press("Control+Home")
    tab.keyboard.insert_text("# a new first line\n")
    for key, a0 in (("F5", 3), ("F5", 6), ("Shift+F5", 3)):
        tab.keyboard.press(key)
        tab.holds(a0=a0)
        tab.says("breakpoint").is_at("add     a0, a0, a0")
    tab.press("Run back")
    tab.says("start of the run").holds(a0=0)


def test_words_can_be_edited_read_in_each_format_and_traced_to_their_writer(tab):
    tab.program(CALLS).press("Memory", "Step")
    tab.word("a0").click()
    tab.keyboard.type("no_such_label\n")
    expect(tab.part("Registers").get_by_role("alert")).to_contain_text("no_such_label")
    tab.keyboard.press("Control+a")
    tab.keyboard.type("-0x10\n")
    tab.press("Run")
    tab.prints("-64")
    expect(tab.part("Memory")).to_contain_text("result:")
    result = tab.word(f"0x{assemble(CALLS).symbols['result']:08x}")
    for name, shown in (("signed", "-64"), ("unsigned", "4294967232"), ("hex", "0xffffffc0")):
        tab.choose("Show memory as", name)
        expect(result).to_have_text(shown)
    result.click()
    tab.press("Who wrote this?")
    tab.is_at("sw      a0, result")
    tab.word("a0").click()
    tab.press("Who wrote this?")
    tab.is_at("add     a0, a0, a0")
    tab.word("s5").click()
    tab.press("Who wrote this?")
    tab.says("No instruction has written this").is_at("add     a0, a0, a0")
    for name, typed, bits in (("float", "1.5", "0x3fc00000"), ("text", "Hi", "0x00006948")):
        tab.choose("Show memory as", name)
        result.click()
        tab.keyboard.type(f"{typed}\n")
        tab.choose("Show memory as", "hex")
        expect(result).to_have_text(bits)


def test_console_input_is_typed_in_place_and_goes_back_with_time(tab):
    ask = "li a0, '?'\nli a7, 11\necall\nli a7, 5\necall\n"
    tab.program(f"{ask}mv s0, a0\n{ask}add a0, a0, s0\nli a7, 1\necall\nli a7, 10\necall\n")
    tab.press("Run")
    for typed, so_far in (("40", "?"), ("2", "?40 ?")):
        tab.prints(so_far)
        expect(tab.page.get_by_label("Input for the program")).to_be_focused()
        tab.keyboard.type(f"{typed}\n")
    tab.says("exited").prints("?40 ?2 42")
    tab.go_to(7)
    expect(tab.part("Console").get_by_role("log")).to_have_text("?40")


def test_no_key_is_lost_however_fast_they_come(tab):
    text = "the quick brown fox jumps over the lazy dog 0123456789 " * 2 + "!"
    tab.program(ECHO).press("Run")
    tab.keyboard.type(text)
    tab.prints(text)


def test_touch_buttons_give_keys(visitor, site):
    phone = visitor(viewport={"width": 390, "height": 780}, has_touch=True, is_mobile=True)
    tab = phone(site).says("Ready")
    tab.button("Run").tap()
    tab.button("Space").tap()
    tab.shows("SCORE 00000")
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_forgotten_gate_is_pointed_out(tab):
    tab.open("Lab 5").write("la t0, h\ncsrw mtvec, t0\nli t0, 0x80\ncsrs mie, t0\ns: j s\nh: mret")
    tab.press("Run")
    expect(tab.part("Screen")).to_contain_text("No timer interrupt has come, because")
    tab.press("Show the gates")
    expect(tab.part("Interrupts").get_by_role("img")).to_be_in_viewport(ratio=0.99)


def test_a_folded_screen_makes_room_until_a_program_draws(tab):
    tab.program(CALLS).press("Memory", "Screen")
    assert tab.part("Memory").bounding_box()["x"] == tab.part("Console").bounding_box()["x"]
    tab.open("Colors").press("Run")
    expect(tab.button("Screen")).to_have_attribute("aria-expanded", "true")


def test_the_picture_shows_the_shut_gate_and_a_button_makes_an_interrupt_come(tab):
    tab.program(GATED).press("Interrupts", "Run", "Interrupt now: software")
    picture = tab.part("Interrupts").get_by_role("img")
    expect(picture).to_have_accessible_name(re.compile(r"mie, mstatus\.$"))
    expect(tab.part("Interrupts")).to_contain_text("is held back while mstatus.MIE is 0")
    tab.press("Pause", "MIE bit of mstatus", "Next interrupt")
    tab.says("Entered the handler: software interrupt").is_at("li      t0, 0x02000000")


def test_the_timeline_drags_snake_back_and_a_cell_leads_to_its_line(tab):
    tab.press("Run")
    expect(tab.clock).to_have_text(re.compile(r"\d,\d{3},\d{3}"))
    tab.keyboard.press("Space")
    tab.shows("SCORE 00000")
    tab.press("Pause")
    tab.says("Paused")
    expect(tab.part("Timeline")).to_contain_text(re.compile("main.*timer.*keyboard.*sleep"))
    now, handle = tab.screen_text.text_content(), tab.page.get_by_role("slider")
    box = handle.bounding_box()
    tab.page.mouse.move(box["x"] + box["width"] - 2, box["y"] + 10)
    tab.page.mouse.down()
    tab.page.mouse.move(box["x"], box["y"] + 10, steps=10)
    tab.page.mouse.up()
    tab.holds(ra=0)
    expect(tab.screen_text).not_to_contain_text("SCORE")
    handle.press("End")
    expect(tab.screen_text).to_have_text(now)
    tab.display.click(position={"x": 3, "y": 100})
    tab.press("Who wrote this?")
    tab.says("The marked line wrote it").is_at("sh ")
    expect(tab.screen_text).not_to_have_text("")


def test_the_slowest_speed_moves_the_current_line(tab):
    tab.program("li a0, 1\nli a0, 2\nli a0, 3\nspin: j spin\n")
    tab.choose("Speed", "1 instruction a second")
    tab.press("Run")
    tab.is_at("j spin")
    tab.says("Running")
    assert tab.cycle < 100


def test_a_fault_is_explained_at_its_line(tab):
    tab.program("li a1, 0\nlw a0, 4(a1)\n").press("Run")
    tab.says("fault").is_at("lw a0")
    expect(tab.part("Problems")).to_contain_text("through a null pointer")


def test_endless_printing_freezes_nothing_and_stays_text(tab):
    tab.program('.data\ns: .string "<img src=x onerror=alert(1)>\\033[2J\\n"\n.text\n' + PRINT)
    tab.choose("Speed", "Unlimited")
    tab.press("Run")
    tab.prints("earlier bytes not shown")
    tab.press("Pause")
    tab.says("Paused").prints("<img src=x onerror=alert(1)>\ufffd[2J")
    assert tab.part("Console").locator("img").count() == 0
