"""sound.inc, sound.h and the example."""

import pytest

from roms import FOLDER
from tests.roms.test_c import build_with_kit
from tick32 import AssemblyError, Machine, assemble, check, load_rom

MS = 10_000
PROGRAM = """.include "sound.inc"
    li a0, {tick}; call sound_start
    la a0, tune; call sound_play
1:  call trap_wait
    call timer_take; add s0, s0, a0
    andi t0, s0, 31; bnez t0, 1b
    la a0, effect; call sound_play
    j 1b
.data
        .byte 7
tune:   sound_begin 0, SOUND_TRIANGLE, 9, 20
        sound_note SOUND_A4, 100
        sound_note SOUND_REST, 40
        sound_note SOUND_C4, 60
        sound_again
effect: sound_begin 3, SOUND_NOISE, 15
        sound_note 900, 20
        sound_note 500, 40
        sound_end
"""


def heard(m, voice):
    return [(n.hertz, n.start // MS, (n.end - n.start) // MS) for n in m.notes if n.voice == voice]


def test_a_tune_goes_round_while_an_effect_plays_once():
    m = Machine(assemble(PROGRAM.format(tick=20 * MS)))
    m.run(seconds=1.01)
    assert heard(m, 0)[:4] == [(440, 0, 80), (262, 140, 40), (440, 200, 80), (262, 340, 40)]
    assert [note[:2] for note in heard(m, 3)] == [(900, 640), (500, 660)]
    assert {(n.wave, n.volume) for n in m.notes} == {("triangle", 9), ("noise", 15)}
    assert m.regs["s0"] == 50


def test_a_tune_keeps_its_pace_with_any_tick_and_past_the_carry():
    m = Machine(assemble(PROGRAM.format(tick=37 * MS)))
    m.run(seconds=440)
    starts = [start for hertz, start, _ in heard(m, 0) if hertz == 440]
    assert len(starts) == 2200 and all(-1 <= at - 200 * n < 37 for n, at in enumerate(starts))


def test_stopping_a_voice_drops_its_score():
    m = Machine(assemble(PROGRAM.format(tick=20 * MS)))
    m.run(seconds=0.0505)
    m.call("sound_stop", 0)
    m.run(seconds=1)
    assert heard(m, 0) == [(440, 0, 50)]


def test_the_interrupt_and_the_program_do_not_race():
    assert check(assemble(PROGRAM.format(tick=20 * MS)), seconds=2) == []


def test_the_pitches_are_those_of_a_piano():
    names = assemble('.include "sound.inc"\nnop').symbols
    keys = ["C", "CS", "D", "DS", "E", "F", "FS", "G", "GS", "A", "AS", "B"]
    for number in range(24, 84):
        hertz = names[f"SOUND_{keys[number % 12]}{number // 12}"]
        assert hertz == pytest.approx(440 * 2 ** ((number - 57) / 12), abs=0.51)


BEGIN = "sound_begin 0, SOUND_SAW, 9, 20\n"


@pytest.mark.parametrize(
    ("score", "message"),
    [
        ("sound_begin 4, SOUND_SAW, 1", "a voice is 0, 1, 2 or 3"),
        ("sound_begin -1, SOUND_SAW, 1", "a voice is 0, 1, 2 or 3"),
        ("sound_begin 0, 12, SOUND_SAW", "the wave comes second"),
        ("sound_begin 0, SOUND_SAW, 16", "a volume is"),
        ("sound_begin 0, SOUND_SAW, 1, 256", "a gap is"),
        ("sound_note 440, 100", "starts with sound_begin"),
        (BEGIN + "sound_note 440, 20", "longer than its score's gap"),
        (BEGIN + "sound_notes 0, C4, D4", "longer than its score's gap"),
        (BEGIN + "sound_again", "at least one note"),
        (BEGIN + "sound_notes 21, C4\n" + BEGIN, "has no sound_end"),
    ],
)
def test_a_wrong_score_is_refused(score, message):
    with pytest.raises(AssemblyError, match=f"error: .*{message}"):
        assemble(f'.include "sound.inc"\nnop\n.data\n{score}')


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("200000", "20", "in cycles"),
        ("call sound_start", "call timer_start", "call sound_start"),
        ("la a0, effect; call sound_play", "la a0, tune; call sound_stop", "takes a voice"),
    ],
)
def test_a_wrong_call_says_so(right, wrong, message):
    m = Machine(assemble(PROGRAM.format(tick=20 * MS).replace(right, wrong)))
    assert m.run(seconds=1).exit_code == 1 and message in m.console


def test_a_routine_used_like_a_macro_is_told_to_be_called():
    with pytest.raises(AssemblyError, match="write `call sound_play`"):
        assemble('.include "sound.inc"\nsound_play')


def test_the_example_plays_its_tune(boot):
    m = boot(FOLDER / "examples" / "melody.s")
    assert m.run(seconds=5).exit_code == 0
    assert (len(m.notes), heard(m, 0)[:2]) == (14, [(294, 0, 140), (392, 160, 140)])


def test_c_plays_a_note(tmp_path):
    text = """#include "sound.h"
    int main(void) { sound_note(2, SOUND_SAW, SOUND_LOUDEST, 440, 30); return SOUND[2].time; }"""
    m = Machine(load_rom(build_with_kit(tmp_path, text)))
    assert (m.run().exit_code, m.notes[0][:4]) == (30, (2, 440, 15, "saw"))
