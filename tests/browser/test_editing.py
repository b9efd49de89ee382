"""The editor, its files, finding bugs, and labs."""

import io
import re
import zipfile

from playwright.sync_api import expect

from host.course.grading import grade_submission
from tests.course.labs import LabFiles
from tests.course.sample import zipped

EXIT = "li a7, 10\necall\n"


def test_errors_come_as_one_types_and_a_click_mends_them(tab):
    tab.program(f"li a0, 1\n{EXIT}").write(f"# é 🐍\n/* 🐍 */ mov a1, a0\n{EXIT}")
    expect(tab.part("Problems")).to_contain_text("main.s:2 unknown instruction mov")
    expect(tab.part("Screen").get_by_role("button", name="main.s:")).to_have_text(["main.s:2"])
    tab.press("Run")
    expect(tab.source).to_be_focused()
    tab.press("Fix it")
    expect(tab.source).to_contain_text("/* 🐍 */ mv a1, a0")
    tab.says("Ready")
    tab.keyboard.press("Control+z")
    expect(tab.part("Problems")).to_contain_text("unknown instruction")


def test_hover_completion_definition_and_find(tab):
    tab.program(f'.include "machine.inc"\nli t0, SCREEN\naddi a0, zero, 5\n{EXIT}')
    tab.source.get_by_text("addi").hover()
    card = tab.page.locator(".hover")
    expect(card).to_contain_text(re.compile(r"addi rd, rs1, imm.*00500513.*1 cycle.*000000000101"))
    tab.press("Step", "Step")
    tab.source.get_by_text("a0").hover()
    expect(card).to_contain_text("0x00000005")

    tab.source.focus()
    tab.keyboard.press("Control+End")
    tab.keyboard.type("li t1, MTIMEC")
    expect(tab.page.get_by_role("option", name="MTIMECMP")).to_be_visible()
    tab.page.get_by_role("option", name="MTIMECMP").click()
    tab.keyboard.press("F12")
    expect(tab.source).to_have_accessible_name("Source of lib/machine.inc")
    expect(tab.part("Editor")).to_contain_text("The library is read-only")
    tab.press("Find")
    tab.keyboard.type("KEY_HELD\n")
    expect(tab.page.locator(".cm-searchMatch-selected").first).to_be_in_viewport()


def test_the_listing_and_the_cycles_of_each_line(tab):
    tab.program(f"li t0, 100\nloop: mul t1, t0, t0\naddi t0, t0, -1\nbnez t0, loop\n{EXIT}")
    tab.press("Listing", "Cycles", "Run")
    expect(tab.source).to_contain_text("8000000006400293addi t0, zero, 100")
    expect(tab.page.get_by_title("300 cycles in all, in 100 runs")).to_be_visible()
    expect(tab.page.get_by_title("298 cycles in all, in 100 runs")).to_be_visible()
    expect(tab.page.get_by_title("Cycles each time it runs: 1 or 3")).to_be_visible()


def test_several_files_import_and_download(tab):
    tab.program("nop\n").press("New file")
    tab.keyboard.type("../x\n")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("no dot at its start")
    tab.keyboard.press("Escape")
    tab.import_file("sum.s.txt", "# süm\r\nsum: li a0, 7\r\nret\r\n".encode("utf-16"))
    expect(tab.source).to_contain_text("# süm")
    tab.press("main.s")
    main = f'_start: call sum\nli a7, 1\necall\n{EXIT}.include "sum.s"\n'
    tab.write(main)
    tab.press("sum.s", "Run")
    tab.prints("7")

    tab.import_file("main.s", b"nop\n")
    expect(tab.notices).to_contain_text("so this one is main-2.s")
    tab.import_file("photo.s", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0")
    expect(tab.notices).to_contain_text("photo.s is not a text file")
    tab.import_file("huge.s", b"#" * (2**20 + 1))
    expect(tab.notices).to_contain_text("huge.s is over the limit of 1 MiB")
    tab.press("Files")
    with zipfile.ZipFile(io.BytesIO(tab.downloaded("Download all as a zip")[1])) as archive:
        assert sorted(archive.namelist()) == ["main-2.s", "main.s", "sum.s"]
        assert archive.read("main.s").decode() == main


def test_work_from_another_computer_is_what_gets_handed_in(tab):
    tab.open("Lab 1").downloaded("Download to hand in")
    expect(tab.notices).to_contain_text("still the starter")
    work = {"hailstone.s": '.include "io/exit.inc"\n', "io/exit.inc": EXIT}
    tab.import_file("work.zip", zipped(work | {"__MACOSX/._hailstone.s": "\0", "photo.png": "\0"}))
    expect(tab.source).to_have_accessible_name("Source of io/exit.inc")
    expect(tab.notices).to_be_empty()
    with zipfile.ZipFile(io.BytesIO(tab.downloaded("Download to hand in")[1])) as archive:
        assert {name: archive.read(name).decode() for name in archive.namelist()} == work
    expect(tab.notices).to_contain_text("Hand it in as your course asks")

    tab.import_file("hailstone (1).s", b"mov a0, a1\n")
    tab.press("Replace hailstone.s")
    assert tab.downloaded("Download to hand in") == ("hailstone.s", b"mov a0, a1\n")
    expect(tab.notices).to_contain_text("has errors")
    for data, words in (
        (zipped(work)[:-30], "is damaged"),
        (zipped({"a.png": ""}), "holds no source"),
        (zipped({"a.s": "#" * 2**21}), "over the limit of 1 MiB"),
    ):
        tab.import_file("bad.zip", data)
        expect(tab.notices).to_contain_text(words)
    tab.press("Files")
    expect(tab.dialog).not_to_contain_text("Delete hailstone.s")


def test_the_reference_can_be_searched(tab):
    tab.press("Help", "Look up instructions, services and devices")
    tab.keyboard.type("timer deadline")
    expect(tab.dialog.get_by_role("term")).to_have_text(["MTIMECMP 0x02004000"])


def test_a_source_that_takes_for_ever_does_not_block_the_next(tab):
    tab.program("nop\n").write(".rept 900000\nli a0, 123456\n.endr\n")
    tab.says("Assembling")
    tab.write(f"li a0, 9\n{EXIT}")
    tab.says("Ready").press("Step")
    tab.holds(a0=9)


def test_options_reach_the_machine(tab):
    tab.program(f"li t0, 0xFFFF0030\nlw a0, 0(t0)\nlw a1, n\n{EXIT}.data\nn: .word 0\n")
    tab.press("Settings")
    tab.dialog.get_by_label("Seed").fill("seven")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("seven is not a whole number")
    tab.dialog.get_by_label("Seed").fill("7")
    tab.dialog.get_by_label("Set words of data").fill("n=12")
    tab.press("Close", "Run")
    tab.holds(a0=7, a1=12)


def test_find_bugs_and_show_me(tab):
    tab.open("Squares").press("Find bugs")
    expect(tab.part("Problems")).to_contain_text("clobbered-register squares.s:56")
    expect(tab.page.locator(".not-covered")).to_contain_text("Not covered: races")
    tab.press("Show me")
    tab.says("the bug shows").is_at("add     s1, s1, t1")
    tab.holds(t1="0x80000078")


def test_a_lab_gives_the_points_of_vmlab_check(tab, tmp_path):
    files = LabFiles("timer")
    tab.open("The timer interrupt")
    expect(tab.part("Lab").get_by_role("img").first).to_have_js_property("complete", True)
    tab.press("Check", "Show me")
    tab.says("where the check ended")
    work = files.reference.read_text(encoding="utf-8").replace("    wfi", "    nop")
    (tmp_path / "timer.s").write_text(work, encoding="utf-8")
    grade = grade_submission(files.lab, tmp_path)
    assert 0 < grade.score < 10
    tab.write(work)
    tab.press("Check")
    expect(tab.part("Lab").get_by_role("status")).to_have_text(f"Score: {grade.score:g} of 10.")
    assert tab.downloaded("Download to hand in") == ("timer.s", work.encode())
    tab.press("Examples and labs")
    expect(tab.dialog).to_contain_text(f"Last check: {grade.score:g} of 10")


def test_a_check_can_be_stopped(tab):
    tab.open("Lab 9").press("Check", "Stop checking")
    expect(tab.part("Lab")).to_contain_text("Press Check")
    tab.press("Step")
    tab.says("Paused")


def test_an_instructor_s_lab_is_only_text_and_has_no_hidden_checks(tab):
    tab.open("Double <i>it</i>")
    lab = tab.part("Lab")
    expect(lab).to_contain_text("<script>document.title = 'taken'</script>")
    expect(lab).to_contain_text("a < b && bold")
    expect(lab).not_to_contain_text("for the tutors")
    expect(lab.locator("img, a, script")).to_have_attribute("alt", "a figure")
    expect(lab.get_by_role("img")).to_have_js_property("naturalWidth", 9)
    tab.press("Check")
    expect(lab).to_contain_text("Score: 0 of 3.")
    expect(lab).to_contain_text("printed <b>4</b>")
    assert tab.page.title() == "Double <i>it</i> - Tick32"


def test_a_lab_with_a_harness_and_no_python(tab):
    tab.open("Sums").press("harness.s")
    expect(tab.part("Editor")).to_contain_text("Provided, and read-only")
    tab.write("gone")
    expect(tab.source).not_to_contain_text("gone")
    tab.press("sum.s")
    tab.write("sum: li s1, 9 # `mine`\n  mv a0, s1\n  ret\n")
    tab.press("Check")
    expect(tab.part("Lab").get_by_role("status")).to_have_text("Score: 0 of 6.")
    expect(tab.part("Lab").locator("pre").first).to_contain_text("li s1, 9 # `mine`")
    tab.press("Show me")
    tab.says("where the check ended").is_at("ret")
    tab.holds(s1=9, a1=3)
    name, data = tab.downloaded("Download to hand in")
    assert (name, sorted(zipfile.ZipFile(io.BytesIO(data)).namelist())) == (
        "lab.zip",
        ["sum.s", "twice.s"],
    )
