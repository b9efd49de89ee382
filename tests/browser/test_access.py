"""The page for screen readers, keyboards, and screens of each size."""

import pytest
from playwright.sync_api import expect

from host.web.assets import BUILT
from tests.tools import missing

AXE = BUILT.parent / "page" / "node_modules" / "axe-core" / "axe.min.js"
VIOLATIONS = """async () => (await axe.run()).violations.flatMap(
    ({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))"""


def assert_accessible(tab):
    if not AXE.exists():
        missing("run `npm ci` in host/web/page")
    tab.page.evaluate(AXE.read_text(encoding="utf-8"))
    assert tab.page.evaluate(VIOLATIONS) == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing(visitor, site, scheme):
    tab = visitor(color_scheme=scheme)(site).says("Ready")
    assert_accessible(tab)
    tab.open("Squares").press("Memory", "Stack", "Interrupts", "Listing", "Cycles")
    tab.press("Find bugs", "Show me", "Step")
    tab.says("Paused").word("t1").click()
    assert_accessible(tab)
    for name in ("Examples and labs", "Files", "Share", "Settings", "Help"):
        tab.press(name)
        expect(tab.dialog).to_be_visible()
        assert_accessible(tab)
        tab.press("Close")
    tab.press("Help", "Look up instructions, services and devices")
    expect(tab.dialog).to_contain_text("MTIMECMP")
    assert_accessible(tab)
    tab.press("Close")
    tab.open("The timer interrupt")
    assert_accessible(tab)
    tab.press("Check")
    expect(tab.part("Lab")).to_contain_text("Score:")
    assert_accessible(tab)


def test_all_of_it_works_by_keyboard_alone(tab):
    def tab_to(target):
        for _ in range(80):
            if target.evaluate("element => element === document.activeElement"):
                return
            if tab.source.evaluate("element => element === document.activeElement"):
                tab.keyboard.press("Escape")
            tab.keyboard.press("Tab")
        pytest.fail("Tab does not lead there")

    for key in ("Tab", "Enter"):
        tab.keyboard.press(key)
    expect(tab.source).to_be_focused()
    tab_to(tab.button("Examples and labs"))
    tab.keyboard.press("Enter")
    tab_to(tab.dialog.get_by_role("button", name="Colors"))
    tab.keyboard.press("Enter")
    expect(tab.source).to_contain_text("The screen is memory")
    tab.keyboard.press("F8")
    tab.says("Paused")
    tab_to(tab.word("zero"))
    for key in ("ArrowDown", "Enter", "5", "Enter"):
        tab.keyboard.press(key)
    tab.holds(ra=5)
    expect(tab.word("ra")).to_be_focused()
    tab.keyboard.press("F5")
    tab.says("exited")
    tab_to(tab.display)
    for key in ("Shift+ArrowDown",) * 6 + ("Shift+ArrowRight",) * 14:
        tab.keyboard.press(key)
    tab_to(tab.button("Who wrote this?"))
    tab.keyboard.press("Enter")
    tab.says("The marked line wrote it")


def test_it_fits_each_size_of_screen_and_of_type(tab):
    too_wide = "document.documentElement.scrollWidth > innerWidth"
    for title in ("Snake", "The timer interrupt"):
        tab.open(title)
        for size, width, height in (
            ("Usual", 1280, 720),
            ("Usual", 820, 1180),
            ("Usual", 360, 740),
            ("Lecture hall", 1920, 1080),
            ("Lecture hall", 1280, 720),
        ):
            tab.page.set_viewport_size({"width": width, "height": height})
            tab.press("Settings")
            tab.choose("Type size", size)
            tab.press("Close")
            assert not tab.page.evaluate(too_wide), (title, size, width)
            for name in ("Run", "Step", "Next interrupt", "Reset"):
                expect(tab.button(name)).to_be_in_viewport(ratio=1)
            expect(tab.part("Screen")).to_be_in_viewport()
            assert tab.part("Editor").bounding_box()["height"] > 200, (title, size, width)


def test_on_a_phone_following_the_current_line_does_not_scroll_the_page(visitor, site):
    phone = {"viewport": {"width": 390, "height": 740}, "has_touch": True}
    tab = visitor(**phone)(site).says("Ready")
    tab.press("Run")
    tab.says("Running").press("Pause")
    tab.is_at("call    trap_wait")
    tab.press("Next interrupt")
    tab.says("handler")
    expect(tab.display).to_be_in_viewport(ratio=1)
