"""The notes that the service gives the page to play."""

import pytest

from host.web.service.sound import SLOTS, Stretches
from tests.web.test_service import SECOND, Page
from tick32 import Machine

BEEP = """
main:   li t0, 0xFFFF0050
        li t1, 440
        sw t1, 0(t0)
        li t1, 15
        sw t1, 4(t0)
        li t1, {ms}
again:  sw t1, 12(t0)
"""
EXIT = "li a7, 10\n ecall\n"
SLEEP = "li a0, 9000\n li a7, 32\n ecall\n"
SILENCE = {"follows": False, "seconds": 0, "notes": [], "held": []}


def loaded(source):
    page = Page()
    page.load(source)
    return page


def machine_of(source) -> Machine:
    return loaded(source).service._debugging.current.machine


def last_sound(page, name="", request="move", **details):
    replies = [page.ask(request, **details, **{"name": name} if name else {})]
    while replies[-1]["wait"] is not None:
        replies.append(page.ask("poll"))
    return [reply["sound"] for reply in replies if "sound" in reply][-1]


def times(notes):
    return [(note["start"], note["end"]) for note in notes]


@pytest.mark.parametrize(("ms", "seconds"), [(300, 0.3), (9000, 2)])
def test_a_note_rings_out_after_the_exit_until_one_goes_back(ms, seconds):
    page = loaded(BEEP.format(ms=ms) + EXIT)
    [note] = last_sound(page, "run")["held"]
    assert (note["voice"], note["wave"], note["hertz"], note["volume"]) == (1, "square", 440, 1)
    assert times([note]) == [(0, seconds)]
    assert "sound" not in page.ask("poll")
    assert last_sound(page, "back") == last_sound(page, "step") == SILENCE
    assert last_sound(page, "goto", target=0) == SILENCE
    assert last_sound(page, "run")["held"] == [note]


def test_a_breakpoint_silences_a_note_and_run_resumes_it():
    page = loaded(BEEP.format(ms=300) + EXIT)
    page.do("breakpoints", lines={"a.s": [9]})
    assert last_sound(page, "run") == SILENCE
    assert times(last_sound(page, "run")["held"]) == [(0, 0.3)]


def test_a_beep_before_a_prompt_is_played_once():
    page = loaded(BEEP.format(ms=300) + "li a7, 5\n ecall\n" + EXIT)
    assert times(last_sound(page, "run")["held"]) == [(0, 0.3)]
    after = last_sound(page, request="feed", line="4\n")
    assert after["notes"] == after["held"] == []


def test_each_stretch_is_complete_and_as_long_as_the_speed_makes_it():
    machine = machine_of(BEEP.format(ms=150) + SLEEP)
    stretches = Stretches(machine.board)
    machine.run(cycles=SECOND // 10)
    first = stretches.take("playing", 0.5)
    machine.run(cycles=SECOND // 10)
    second = stretches.take("playing", 0.5)
    assert (first["follows"], times(first["notes"]), len(first["held"])) == (False, [(0, 1)], 1)
    assert (second["follows"], second["seconds"], second["held"]) == (True, 0.2, [])
    assert times(second["notes"]) == [(0, pytest.approx(0.5, abs=0.001))]


def test_a_flood_of_writes_is_a_few_notes_with_no_gap():
    machine = machine_of(BEEP.format(ms=1) + "j again\n")
    stretches = Stretches(machine.board)
    machine.run(cycles=SECOND // 200)
    notes = stretches.take("playing", 1)["notes"]
    assert times(notes) == [(slot / SLOTS, (slot + 1) / SLOTS) for slot in range(SLOTS)]
