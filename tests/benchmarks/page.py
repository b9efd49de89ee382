"""vmweb in real Chromium, served and static: from a person's deed to the picture of its result."""

import gzip
import statistics
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.benchmarks.timing import need, row
from tests.browser.test_running import ECHO
from tests.browser.visiting import PATIENCE, Visit, chromium, export, hosted, served
from tests.course.labs import LabFiles
from vm.base.units import CLOCK_HZ

# Milliseconds from a deed until the watched text has changed and a frame has been drawn.
TIMED = """([deed, watched]) => new Promise((done) => {
    const text = () => document.querySelector(watched).textContent;
    const [before, start] = [text(), performance.now()];
    eval(deed);
    const look = () => text() === before ? setTimeout(look) :
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
    look();
})"""
CLICK = "document.querySelector('.control.{}').click()"
DRAG = """const handle = document.querySelector('.strip input'); handle.value = {};
    handle.dispatchEvent(new Event('input'))"""
# How often the clock on show moves, and how far, in five seconds.
PACE = """() => new Promise((done) => {
    const clock = document.querySelector('.clock b');
    const cycle = () => Number(clock.textContent.replaceAll(',', ''));
    const [first, start] = [cycle(), performance.now()];
    let [frames, last] = [0, first];
    const look = () => {
        const seconds = (performance.now() - start) / 1000;
        frames += cycle() !== last;
        last = cycle();
        if (seconds < 5) requestAnimationFrame(look);
        else done([frames / seconds, (last - first) / seconds]);
    };
    look();
})"""
TYPED = "the quick brown fox jumps over the lazy dog " * 3


def timed(tab, deed, watched):
    time.sleep(0.15)
    return tab.page.evaluate(TIMED, [deed, watched])


def spread(times):
    return f"{statistics.median(times):.0f} / {max(times):.0f}"


def new_visit(browser, url):
    context = browser.new_context(viewport={"width": 1280, "height": 720})
    context.set_default_timeout(PATIENCE)
    return Visit(context.new_page(), url)


def answers(tab):
    tab.press("Memory", "Stack", "Interrupts")
    for name, control in (("A step", "step"), ("A step back", "back")):
        yield f"{name}, ms", spread([timed(tab, CLICK.format(control), ".pc") for _ in range(20)])
    pauses = []
    for _ in range(10):
        tab.press("Run")
        pauses.append(timed(tab, CLICK.format("pause"), ".status"))
    yield "A pause, ms", spread(pauses)
    tab.press("Reset")
    tab.source.focus()
    tab.keyboard.press("Control+End")
    deeds = ["document.execCommand('insertText', false, '?')", "document.execCommand('delete')"] * 5
    times = [time.sleep(0.5) or timed(tab, deed, "[aria-label=Problems]") for deed in deeds]
    yield "Errors after a keystroke in Snake, ms", spread(times)


def pace(tab):
    for name in ("Snake", "Centipede", "Fish World", "A polling loop"):
        (tab.program(ECHO) if name == "A polling loop" else tab.open(name)).press("Run")
        time.sleep(0.5)
        tab.keyboard.press("Space")
        frames, cycles = tab.page.evaluate(PACE)
        yield f"{name}: frames a second, speed", f"{frames:.1f}, {cycles / CLOCK_HZ:.2f}"
    tab.keyboard.type(TYPED)
    tab.prints(TYPED)


def jumps(tab):
    """A key every second keeps a game going, or starts the next."""
    keys = "".join(f"{n}s press {['space', 'k', 'l', 'i', 'j'][n % 5]}\n" for n in range(1, 600))
    tab.open("Snake").import_file("play.keys", keys.encode())
    expect(tab.source).to_contain_text("press")
    tab.press("Settings")
    tab.choose("Key script", "play.keys")
    tab.press("Close", "snake.s", "Reset")
    tab.go_to(600 * CLOCK_HZ)
    tab.says("Paused")
    targets = [(n * 377 % 600) * CLOCK_HZ + 12345 for n in range(1, 31)]
    times = [timed(tab, DRAG.format(cycle), ".clock b") for cycle in targets]
    assert abs(tab.cycle - targets[-1]) < 50
    yield "A jump in ten minutes of Snake, ms", spread(times)
    times = []
    for cycle in targets[:10]:
        tab.go_to(cycle)
        tab.says("Paused")
        tab.display.click(position={"x": 3, "y": 60})
        times.append(timed(tab, "document.querySelector('.cell button').click()", ".status p"))
        started = time.perf_counter()
        tab.says("wrote it")
        times[-1] += 1000 * (time.perf_counter() - started)
    yield "Who wrote a cell of its wall, ms", spread(times)


def checks(tab):
    for name in ("timer", "races", "snake"):
        files = LabFiles(name)
        tab.open(f": {files.lab.title}").write(files.reference.read_text(encoding="utf-8"))
        time.sleep(4)  # nobody reads a handout faster
        started = time.perf_counter()
        tab.press("Check")
        tab.page.wait_for_function("() => document.querySelector('.score')")
        score = tab.page.locator(".score").inner_text().split()[1]
        yield f"Checking lab {name}: s, points", f"{time.perf_counter() - started:.1f}, {score}"


def measure(browser, url, started):
    tab = new_visit(browser, url)
    tab.page.wait_for_function("() => /Ready/.test(document.querySelector('.status')?.innerText)")
    results = {"Until it can run, s": time.perf_counter() - started}
    for part in (answers, pace, jumps, checks):
        results |= part(tab)
    tab.page.context.close()
    return results


def first_visit_bytes(browser, url, folder):
    tab, paths = new_visit(browser, "about:blank"), set()
    tab.page.context.on("request", lambda request: paths.add(urlsplit(request.url).path))
    tab.page.goto(url)
    tab.says("Ready").page.context.close()
    contents = [(folder / (path[1:] or "index.html")).read_bytes() for path in paths]
    return sum(min(len(data), len(gzip.compress(data))) for data in contents)


def main():
    need("npm", "nodejs.org")
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        with served() as (url, _):
            native = measure(browser, url, started)
        export(folder)
        with hosted(folder) as url:
            static = measure(browser, url, time.perf_counter())
            size = first_visit_bytes(browser, url, Path(folder))
    row("The page (median / slowest)", "served", "static")
    for name in native:
        row(name, native[name], static[name])
    row("A first visit, compressed, MB", "", size / 1e6)
