"""The sound device, and the notes that a machine lists."""

import pytest

from tests.addresses import SOUND
from tests.vm.programs import finish, start
from tick32 import MachineFault
from vm.sound import SoundNote, changes_in

MS = 10_000


def setting(voice, **words):
    offsets = {"hertz": 0, "volume": 4, "wave": 8, "time": 12}
    return "".join(
        f"li s0, SOUND; li t0, {value}; sw t0, {16 * voice + offsets[name]}(s0)\n"
        for name, value in words.items()
    )


def sleep(ms):
    return f"li a0, {ms}; li a7, 32; ecall\n"


def test_the_registers_start_at_0_and_keep_only_their_bits(either_core):
    assert start("nop").read_bytes(SOUND, 64) == bytes(64)
    m = finish(setting(3, hertz=-1, volume=0x1F, wave=7, time=50) + sleep(20))
    assert [m.read_word(SOUND + 48 + 4 * n) for n in range(4)] == [0xFFFFFFFF, 15, 3, 30]
    assert m.read_bytes(SOUND, 48) == bytes(48)


def test_a_note_is_stamped_with_the_cycle_of_its_store(either_core):
    m = finish(
        setting(2, hertz=440, volume=9, wave=2)
        + """li t0, 1; li s1, 4
        1: rdcycle s2; sw t0, 44(s0); rdcycle s3
        2: lw t1, 44(s0); bnez t1, 2b
        rdcycle s4; addi s1, s1, -1; bnez s1, 1b"""
    )
    began = m.regs["s2"] + 1
    assert (len(m.notes), m.notes[-1]) == (4, SoundNote(2, 440, 9, "saw", began, began + MS))
    assert 0 < m.regs["s4"] - m.notes[-1].end < 10


def test_no_change_is_lost_when_they_come_fast(either_core):
    bend = "li t0, 100; 1: sw t0, 0(s0); addi t0, t0, 1; li t1, 300; bne t0, t1, 1b"
    m = finish(setting(0, volume=1, time=1) + bend)
    assert [change.hertz for change in changes_in(m.board.tones.kept())] == [0, *range(100, 300)]


def test_a_change_splits_a_note_and_0_ends_it():
    m = finish(
        setting(0, hertz=200, volume=5, time=1000) + setting(1, hertz=50, volume=1, time=70)
        + sleep(10) + setting(0, hertz=300, volume=6, wave=1)
        + sleep(20) + setting(0, hertz=300) + sleep(5) + setting(0, time=0)
    )  # fmt: skip
    assert [(*note[:4], note.start // MS, note.end // MS) for note in m.notes] == [
        (0, 200, 5, "square", 0, 10),
        (1, 50, 1, "square", 0, 70),
        (0, 300, 6, "triangle", 10, 35),
    ]


@pytest.mark.parametrize(
    ("hertz", "volume", "heard"),
    [(19, 9, 0), (20, 9, 1), (20_000, 9, 1), (20_001, 9, 0), (99, 16, 0)],
)
def test_only_what_can_be_heard_is_listed(hertz, volume, heard):
    assert len(finish(setting(0, hertz=hertz, volume=volume, time=9)).notes) == heard


def test_going_back_takes_the_notes_back():
    m = start(setting(0, hertz=100, volume=1) + "1:" + setting(0, time=5) + sleep(10) + "j 1b")
    m.run(cycles=25 * MS)
    saved, early = m.snapshot(), m.notes
    m.run(seconds=1)
    late = m.notes
    m.restore(saved)
    assert (m.notes, len(early)) == (early, 3)
    m.run(seconds=1)
    assert m.notes == late


@pytest.mark.parametrize(
    ("access", "message"),
    [("sb t0, 4(s0)", "use `lw` or `sw` at 0xffff0044"), ("sw t0, 64(s0)", "past the last voice")],
)
def test_a_wrong_access_is_explained(access, message):
    with pytest.raises(MachineFault, match=message):
        finish(f"li s0, SOUND; {access}")


def test_virt_has_no_sound():
    with pytest.raises(MachineFault, match="--machine tick32"):
        start(setting(0, time=1), machine="virt").run()
