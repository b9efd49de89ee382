"""The Snake grader passes honest games of all kinds, and fails each rule that is broken."""

import re
import shutil
from pathlib import Path

import pytest

from host.course.grading import grade_submission
from host.course.lab import find_lab
from tests.course.labs import LabFiles
from tests.tools import slow_after
from tick32 import Machine, load_keys, load_rom

LAB = find_lab("snake")
REFERENCE = Path(__file__).parent / "solutions" / "09-snake" / "snake.s"
BUNDLED = LAB.folder.parents[1] / "snake"
LETTERS = ["letter_i", "letter_d", "letter_w", "letter_x"]


def replace_in(path, changes):
    text = path.read_text(encoding="utf-8")
    for old, new in changes:
        assert text.count(old) == 1, f"{old!r} is in {path.name} {text.count(old)} times"
        text = text.replace(old, new)
    path.write_text(text, encoding="utf-8")


def changed(folder, changes):
    path = Path(shutil.copy(REFERENCE, folder))
    replace_in(path, changes)
    return path


def lost(grade, but=()):
    failures = {r.name.removeprefix("test_"): r.message for r in grade.results if not r.passed}
    return {name: message for name, message in failures.items() if name not in but}


def equ(**values):
    text = REFERENCE.read_text(encoding="utf-8")
    return [
        (re.search(rf"^\.equ {name},.*$", text, re.MULTILINE)[0], f".equ {name}, {value}")
        for name, value in values.items()
    ]


def code(lines):
    return "".join(f"    {line}\n" for line in lines.split("; "))


def at(label, lines):
    """Add instructions just after a label."""
    return f"\n{label}:\n", f"\n{label}:\n{code(lines)}"


WALL_TEST = "    beq     a1, t0, die                 # a wall\n"
BODY_TEST = "    beq     a1, t0, die                 # the body\n"
REVERSE_TEST = "    beqz    t1, die                     # reversed\n"
GROW = "    addi    s5, s5, 1\n"
NEXT_DIGIT = "    addi    s4, s4, 1\n"
GATES = "    li      t0, MIE_TIMER | MIE_KEYBOARD\n"
OPEN_GATES = "    csrs    mie, t0\n"
CLEAR = (
    "li t0, SCREEN; li t1, SCREEN + ROWS * DOWN; 1: sb zero, 0(t0); addi t0, t0, 2; bne t0, t1, 1b"
)
FREEZE = "csrw mie, zero; 9: wfi; j 9b"


def nap(ticks):
    return (
        f"addi s6, s6, {ticks}; 2: wfi; csrsi mstatus, MSTATUS_MIE; csrci mstatus, MSTATUS_MIE; "
        "lw t0, ticks; bne t0, s6, 2b"
    )


def write(text, place):
    return "; ".join(
        f"li t0, {place} + {2 * i}; li t1, {ord(c)}; sb t1, 0(t0)" for i, c in enumerate(text)
    )


# An S that runs along the top row until space is pressed.
TITLE = (
    "li s0, SCREEN; 3: sb zero, 0(s0); addi s0, s0, 2; andi s0, s0, -65; li t0, 'S'; sb t0, 0(s0); "
    f"{nap(1)}; beqz s11, 3b"
)
NOTE_SPACE = (
    "    li      t1, 'i'\n",
    code("addi t1, t0, -' '; seqz t1, t1; or s11, s11, t1; li t1, 'i'"),
)

HONEST = {
    "tiny and fast, freezes": [
        *equ(WIDTH=14, HEIGHT=12, STEP_MS=50, START_LENGTH=4, TOP=0, LEFT_EDGE=0),
        at("die", FREEZE),
    ],
    "huge and slow, clears the screen": [
        *equ(COLUMNS=80, ROWS=30, TOP=1, LEFT_EDGE=0, WIDTH=80, HEIGHT=29, STEP_MS=1000),
        *equ(STATUS="SCREEN", START_HEADING="LEFT", START_LENGTH=10),
        at("die", f"{CLEAR}; {FREEZE}"),
    ],
    "a moving title, a pause between levels and a message": [
        *equ(STEP_MS=373, START="CORNER + DOWN + RIGHT", START_HEADING="RIGHT"),
        (OPEN_GATES, OPEN_GATES + code(TITLE)),
        NOTE_SPACE,
        at("level_won", f"{write('SUCCESS 2', 'CORNER + 5 * DOWN + 8')}; {nap(12)}"),
        at("die", f"{write('YOU LOSE: SCORE 12 ssS', 'CORNER + 7 * DOWN + 4')}; {FREEZE}"),
    ],
    "one snake through all levels, capitals, and a new game at once": [
        ("    j       new_level\n", code("li s4, '1'; call draw_posts; call place_digit; j wait")),
        ("    li      t0, MOST_POSTS\n", "draw_posts:\n    li      t0, MOST_POSTS\n"),
        *((f"t1, '{key}'", f"t1, '{key.upper()}'") for key in "ijkl"),
        at("die", "j new_level"),
        *equ(WIDTH=18, STEP_MS=400),
    ],
    "draws its head on what it hit, and waits for space after a level": [
        *equ(WIDTH=17, STEP_MS=650),
        NOTE_SPACE,
        at("level_won", f"li s11, 0; 4: {nap(1)}; beqz s11, 4b"),
        at("die", f"li t0, 's'; sb t0, 0(s0); add s0, s0, s1; li t0, 'S'; sb t0, 0(s0); {FREEZE}"),
    ],
}

WRAP = (
    "bne a1, t0, 1f; mv a0, s0; 2: sub a0, a0, s1; lbu a1, 0(a0); bne a1, t0, 2b; "
    "add a0, a0, s1; lbu a1, 0(a0); 1:"
)
POLL_KEY = "li t0, KEY_STATUS; lw t0, 0(t0); andi t0, t0, KEY_STATUS_READY; bnez t0, on_key"

# Short routes and few steps to a minute make a game cheap to play.
SMALL = equ(WIDTH=14, HEIGHT=12, STEP_MS=990)

# For each: the changes, the checks that it loses, and a part of the first one's message.
WRONG = {
    "a border of #": (
        [("t2, '*'\n    beqz", "t2, '#'\n    beqz"), at("move", "li t0, '#'; beq a1, t0, die")],
        "border more_levels",
        "row 2, column 19 shows `#`",
    ),
    "a gap in the border": (
        [at("field_drawn", write(" ", "CORNER + (HEIGHT - 1) * DOWN + RIGHT"))],
        "border",
        "row 13, column 20 shows ` `",
    ),
    "a body of o": (
        [("'s'\n    beq", "'o'\n    beq"), ("'s'\n    sb", "'o'\n    sb")],
        "head_and_body",
        "expected `s` for the body",
    ),
    "a head of @": (
        [("t0, 'S'", "t0, '@'"), ("t1, 'S'", "t1, '@'")],
        "head_and_body",
        "expected `S` for the head",
    ),
    "W, A, S and D": (
        [(f"t1, '{old}'", f"t1, '{new}'") for old, new in zip("ijkl", "wasd", strict=True)],
        "keys",
        "expected `i` to turn the snake up, but it did not; `w` did",
    ),
    "a key makes a step": (
        [at("steer", "lw t0, ticks; addi t0, t0, 1; sw t0, ticks, t1")],
        "constant_pace",
        "when a key was pressed",
    ),
    "a key restarts the timer": (
        [at("steer", "rdtime t0; lw t1, period; add t0, t0, t1; li t1, MTIMECMP; sw t0, 0(t1)")],
        "constant_pace",
        "with a key pressed during every step",
    ),
    "stumbles at each digit": (
        [at("eat", nap(1))],
        "constant_pace",
        "but this one took",
    ),
    "wraps round": ([(WALL_TEST, code(WRAP))], "wall_kills", "it went on moving"),
    "waits at a wall": (
        [(WALL_TEST, code("beq a1, t0, wait"))],
        "wall_kills more_levels",
        "went on when a key turned it",
    ),
    "goes through the bottom": (
        [(WALL_TEST, code("li t1, CORNER + (HEIGHT - 1) * DOWN; bgeu a0, t1, move") + WALL_TEST)],
        "wall_kills",
        "ran down into the border",
    ),
    "crosses itself": ([(BODY_TEST, "")], "body_kills", "ran into its own body"),
    "ignores reversing": (
        [(REVERSE_TEST, code("bnez t1, 1f; mv t0, s1; 1:"))],
        "reversing_kills",
        "reversed it: expected the game to end",
    ),
    "a lone head may reverse": ([(REVERSE_TEST, "")], "reversing_kills", "was 1 long"),
    "odd digits only": (
        [(NEXT_DIGIT, code("addi s4, s4, 2"))],
        "digits_in_order",
        "expected the digit 2, but 3 came",
    ),
    "ignores the seed": (
        [("    lw      s7, 0(t0)\n", "")],
        "digits_at_random",
        "the same places",
    ),
    "digits on the snake": (
        [("' '\n    bne     t1, t2, place_digit", "'*'\n    beq     t1, t2, place_digit")],
        "digits_on_free_cells",
        "on top of the snake",
    ),
    "grows by two": ([(GROW, GROW * 2)], "growth", "from 1 to 2, but it is 3"),
    "never grows": (
        [(GROW, ""), *equ(START_LENGTH=6)],
        "growth",
        "from 6 to 7, but it is 6",
    ),
    "no faster": (
        [("    sub     t0, t0, t1\n", "")],
        "next_level_is_faster",
        "expected 900 ms on level 2",
    ),
    "a fifth faster": ([("t1, 11\n", "t1, 6\n")], "next_level_is_faster", "but it took 82"),
    "polls the keyboard": (
        [
            (GATES, code("li t0, MIE_TIMER")),
            ("    j       handled\n", code(f"{POLL_KEY}; j handled")),
        ],
        "keyboard_interrupt",
        "none came",
    ),
    "sleeps by ecall": (
        [
            (GATES, code("csrsi mstatus, MSTATUS_MIE; li t0, MIE_KEYBOARD")),
            at("sleep", "lw a0, period; li t0, CYCLES_PER_MS; divu a0, a0, t0"),
            ("    wfi\n", code("li a7, ECALL_SLEEP; ecall; j step")),
        ],
        "timer_interrupt",
        "moved without one",
    ),
    "the same points at any speed": (
        [("    sub     s10, s10, t0\n", "")],
        "points_for_speed",
        "scored 1800, so expected less",
    ),
    "two layouts": (equ(MOST_POSTS=2), "more_levels", "it looks like level 1"),
    "ends with a fault": (
        [at("die", "csrw mtvec, zero; lw t0, 0(zero)")],
        "wall_kills body_kills reversing_kills more_levels",
        "stopped with a fault",
    ),
}


# Letters for the reference. They come and go by counts of steps.
OFFER = """
    lw t0, letter_due; blt s6, t0, 9f; lw t1, letter_at; beqz t1, 8f
    li t0, ' '; sb t0, 0(t1); call letter_went; j 9f
8:  addi t0, s6, STAY; sw t0, letter_due, t1; mv a2, s4; mv a3, s10
    srli t0, s7, 20; li t1, KINDS; remu t0, t0, t1; la t1, kinds; add t1, t1, t0; lbu s4, 0(t1)
    call place_digit; sw t0, letter_at, t1; mv s4, a2; mv s10, a3
9:
"""
EAT_LETTER = """
    lw t0, letter_at; bne a0, t0, 9f; call letter_went; lw t2, period
    li t0, 'I'; bne a1, t0, 1f; li t0, 3; divu t0, t2, t0; sub t2, t2, t0
1:  li t0, 'D'; bne a1, t0, 1f; add t2, t2, t2
1:  sw t2, period, t0
    li t0, 'X'; bne a1, t0, 1f; beq s2, s3, 1f
    la t0, ring; add t0, t0, s3; lw t0, 0(t0); li t1, ' '; sb t1, 0(t0)
    addi s3, s3, 4; andi s3, s3, RING_BYTES - 1; beq t0, s0, die
1:  li t0, 'W'; bne a1, t0, 9f; li t0, ' '; sb t0, 0(a0); mv a2, s4; mv a3, s10; li s4, ' '
2:  call place_digit; mv a0, t0; li t1, CLEAR_AHEAD
3:  add t0, t0, s1; lbu t2, 0(t0); bne t2, s4, 2b; addi t1, t1, -1; bnez t1, 3b
    mv s4, a2; mv s10, a3
9:
"""
LETTER_WENT = "sw zero, letter_at, t0; addi t0, s6, GAP; sw t0, letter_due, t1; ret"
OWN_SPEED = "lw t0, own_period; sw t0, period, t1"


def with_letters(kinds, *changes, stay=15, clear=3):
    """Steps take half a second. `changes` are to the code for the letters."""
    offer, eat = OFFER, EAT_LETTER
    for old, new in changes:
        assert (offer + eat).count(old) == 1
        offer, eat = offer.replace(old, new), eat.replace(old, new)
    data = f"""
        .equ GAP, 4; .equ STAY, {stay}; .equ CLEAR_AHEAD, {clear}; .equ KINDS, {len(kinds)}
        letter_at: .word 0; letter_due: .word GAP; own_period: .word 0; turn: .word 0
        kinds: .ascii "{kinds}"; .balign 4
    """
    return [
        *equ(WIDTH=14, HEIGHT=12, STEP_MS=500, START_LENGTH=2),
        (".data\n", f".data\n{data}\n"),
        ("    call    draw_status\n", f"{offer}\n    call    draw_status\n"),
        ("\nmove:\n", f"\nmove:\n{eat}"),
        ("\ndraw_field:\n", f"\nletter_went: {LETTER_WENT}\ndraw_field:\n"),
        at("new_level", "call letter_went; lw t0, period; sw t0, own_period, t1"),
        at("level_won", OWN_SPEED),
    ]


def on_level_2(lines):
    return code(f"beqz s9, 7f; {lines}; 7:")


# For each: the changes, one check that it loses, and a part of the message.
FINER_RULES = {
    "ignores reversing upwards": (
        [*SMALL, (REVERSE_TEST, code("bnez t1, 1f; li t1, UP; bne t0, t1, die; mv t0, s1; 1:"))],
        "reversing_kills",
        "heading down",
    ),
    "skips the 1 on level 2": (
        [*SMALL, ("    li      s4, '1'\n", code("addi s4, s9, '1'"))],
        "digits_in_order",
        "expected the digit 1 on level 2",
    ),
    "does not grow on level 2": (
        [*SMALL, (GROW, GROW + on_level_2("li s5, 0"))],
        "growth",
        "on level 2",
    ),
    "keeps the old tail on level 2": (
        [*SMALL, ("    li      s3, 0\n", "")],
        "growth",
        "on level 2",
    ),
    "is no faster on level 3": (
        [*SMALL, ("    lw      t0, period\n    li      t1, 11", "li t0, 9900000; li t1, 11")],
        "next_level_is_faster",
        "on level 3",
    ),
    "letters come late": (
        with_letters(
            "X",
            ("call letter_went; j", "call letter_went; addi t0, s6, 70; sw t0, letter_due, t1; j"),
        ),
        "letter_x",
        "at most 30 seconds",
    ),
    "letters go soon": (with_letters("X", stay=4), "letter_x", "went after about"),
    "letters stay long": (with_letters("X", stay=30), "letter_x", "is still there"),
    "letters come on the snake": (
        with_letters(
            "X",
            ("call place_digit; sw", "la t0, ring; add t0, t0, s3; lw t0, (t0); sb s4, (t0); sw"),
        ),
        "letter_x",
        "on a free cell",
    ),
    "letters take turns": (
        with_letters("WX", ("srli t0, s7, 20", "lw t0, turn; addi t0, t0, 1; sw t0, turn, t1")),
        "letter_x",
        "take turns",
    ),
    "X takes the head": (with_letters("X", ("; beq s2, s3, 1f", "")), "letter_x", "never take"),
    "W leaves one free cell": (with_letters("W", clear=1), "letter_w", "three free cells"),
    "I outlasts its level": (
        with_letters("I", ("1:  sw t2, period, t0", "1: sw t2, period, t0; sw t2, own_period, t0")),
        "letter_i",
        "to end with its level",
    ),
    "D wears off": (
        [*with_letters("D"), at("eat", OWN_SPEED)],
        "letter_d",
        "for the rest of the level",
    ),
}


def test_the_bundled_game_earns_all_the_extra_credit():
    grade = grade_submission(LAB, BUNDLED / "snake.s")
    assert lost(grade) == {}
    assert (grade.score, grade.maximum) == (112, 100)


def test_the_reference_earns_full_marks_and_the_handout_states_the_points():
    grade = grade_submission(LAB, REFERENCE)
    assert list(lost(grade)) == LETTERS
    assert (grade.score, grade.maximum) == (100, 100)
    handout = (LAB.folder / "handout.md").read_text(encoding="utf-8")
    stated = re.findall(r"\| (\d+) \|$", handout, re.MULTILINE)
    assert sorted(map(int, stated)) == sorted(result.points for result in grade.results)


def test_the_starter_runs_and_earns_only_what_the_library_gives():
    starter = LAB.starter / LAB.source
    assert Machine(load_rom(starter)).run(seconds=10).exit_code == 0
    grade = grade_submission(LAB, starter)
    passed = [result.name for result in grade.results if result.passed]
    assert passed == ["test_timer_interrupt", "test_keyboard_interrupt"]
    assert "did not turn the snake up" in lost(grade)["growth"]


@pytest.mark.parametrize("name", slow_after(1, HONEST))
def test_an_honest_variant_earns_full_marks(name, tmp_path):
    grade = grade_submission(LAB, changed(tmp_path, HONEST[name]))
    assert lost(grade, but=LETTERS) == {}


@pytest.mark.parametrize("name", WRONG)
@pytest.mark.slow
def test_a_broken_rule_loses_its_own_points(name, tmp_path):
    changes, checks, feedback = WRONG[name]
    failures = lost(grade_submission(LAB, changed(tmp_path, SMALL + changes)), but=LETTERS)
    assert list(failures) == checks.split(), failures
    assert feedback in failures[checks.split()[0]]


@pytest.mark.slow
def test_letters_that_do_the_wrong_thing_lose_only_their_points(tmp_path):
    folder = Path(shutil.copytree(BUNDLED, tmp_path / "snake"))
    swaps = [("'I', speed_up", "'I', warp"), ("'D', slow_down", "'D', speed_up")]
    swaps += [("'W', warp", "'W', shorten"), ("'X', shorten", "'X', slow_down")]
    replace_in(folder / "items.s", swaps)
    replace_in(folder / "snake.s", [("step_ms, 150", "step_ms, 300")])
    grade = grade_submission(LAB, folder)
    failures = lost(grade)
    assert list(failures) == LETTERS
    assert "in place of 300, but a step took 20" in failures["letter_d"]
    assert "expected the head to jump" in failures["letter_w"]
    assert "from 3 to 2, but it is 3" in failures["letter_x"]
    assert grade.score == 100


def test_one_letter_alone_earns_extra_credit(tmp_path):
    grade = grade_submission(LAB, changed(tmp_path, with_letters("X")))
    assert list(lost(grade)) == LETTERS[:3]
    assert grade.score == 103


def test_a_small_game_with_all_four_letters_earns_all_the_extra_credit(tmp_path):
    grade = grade_submission(LAB, changed(tmp_path, with_letters("IDWX")))
    assert lost(grade) == {}


@pytest.mark.parametrize("name", FINER_RULES)
@pytest.mark.slow
def test_a_finer_rule_is_checked_too(name, tmp_path):
    changes, check, feedback = FINER_RULES[name]
    LabFiles("snake").assert_caught(changed(tmp_path, changes), check, feedback)


@pytest.mark.parametrize("body", ["1: j 1b", "li a7, 10; ecall", "lw t0, 0(zero)"])
def test_a_program_with_no_snake_earns_nothing(body, tmp_path):
    path = tmp_path / "snake.s"
    path.write_text(code(body), encoding="utf-8")
    grade = grade_submission(LAB, path)
    assert grade.score == 0
    assert all(re.search("none moved|with a fault", message) for message in lost(grade).values())


def test_a_failure_comes_with_keys_that_lead_to_its_screen(tmp_path):
    path = changed(tmp_path, SMALL + WRONG["crosses itself"][0])
    (result,) = (r for r in grade_submission(LAB, path).results if r.name == "test_body_kills")
    script = tmp_path / result.replay
    script.write_text(result.scripts[result.replay], encoding="utf-8")
    m = Machine(load_rom(path), keys=load_keys(script))
    m.run_until(lambda m: result.screen in "\n".join(m.screen.lines), seconds=200)
    assert "*S" in result.screen.replace(" ", "").replace("s", "")
    assert m.interrupts["keyboard"] > 0
