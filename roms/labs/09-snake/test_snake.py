"""The checks of the Snake lab. They see the screen, the keys and the count of interrupts."""

from contextlib import contextmanager
from functools import lru_cache
from statistics import median

import pytest

from . import crashes, ticks
from .field import BODY, DIGITS, HEAD, SIDES, WALL
from .games import DAWDLE_STEPS, GROWING_STEPS, Games, Meal, play_level, read_score, won
from .letters import Letters
from .opening import KEYS
from .player import MS, Problem

MEASURED_STEPS = 40
PACE_TOLERANCE = 0.04
SPEED_UP = 1.06, 1.15  # both period / 1.1 and period * 0.9 lie well within
LATER_SPEED_UP = 1.03, 1.2  # a game that counts whole ticks cannot come so near each time
LEVELS = 3
LONGEST_START = 10
MOST_GAMES = 6

_played = {}  # by ROM; only the last is kept


@contextmanager
def playing(submission):
    """The submission's games. A problem fails the check, and is replayed for the report."""
    if submission.rom not in _played:
        _played.clear()
        _played[submission.rom] = Games(submission.boot)
    games = _played[submission.rom]
    games.boot = submission.boot
    try:
        yield games
    except Problem as problem:
        seed, keys, time = problem.replay
        m = submission.boot(seed=seed)
        for cycle, key in keys:
            m.run(until=cycle, check=False)
            m.press(key)
        m.run(until=time, check=False)
        raise AssertionError(str(problem)) from None


def expect(condition, where, message):
    if not condition:
        raise where.problem(message)


def steps_seen(games):
    """Levels 1 and 2 step by step; of a game that cannot be steered, its first step."""
    if len(games.opening.keys) < len(SIDES):
        return [games.opening.first_step.moment]
    if games.opening.first_step.moment.field.wall != WALL:  # obstacles would pass for the snake
        return games.level().steps
    return [now for level in first_two_levels(games) for now in level.steps]


def first_two_levels(games):
    """The rules hold on level 2 too, but its obstacles may keep the checks from winning it."""
    return [games.level(), games.level(2)] if games.level().won else [games.level()]


def meals_eaten(level):
    meals = [meal for meal in level.meals if meal.after]
    if not meals:
        raise level.problem or level.start.moment.problem("the first digit was a 9")
    return meals


@pytest.mark.points(5)
def test_border(submission):
    """The field has a border of `*`"""
    with playing(submission) as games:
        for now in steps_seen(games):
            field = now.field
            for cell in field.border:
                if now.view[cell] != WALL:
                    raise now.problem(
                        "expected an unbroken rectangle of `*` around the snake, but "
                        f"{field.place(cell)} shows `{chr(now.view[cell])}`"
                    )


@pytest.mark.points(5)
def test_head_and_body(submission):
    """The head is `S`, and a body of `s` follows it"""
    with playing(submission) as games:
        for now in steps_seen(games):
            for cell in now.snake:
                part, wanted = ("head", HEAD) if cell == now.head else ("body", BODY)
                expect(
                    now.view[cell] == wanted,
                    now,
                    f"expected `{chr(wanted)}` for the {part} at {now.field.place(cell)}, "
                    f"but it shows `{chr(now.view[cell])}`",
                )
            if now.length <= len(now.trail):
                strays = set(now.snake) - set(now.trail[-now.length :])
                expect(
                    not strays,
                    now,
                    "expected the body to lie where the head has just been, but there is an `s` "
                    f"at {now.field.place(min(strays, default=0))}",
                )
        expect(now.length > 1, now, "expected a body of `s`, but there was only ever the head")


@pytest.mark.points(8)
def test_keys(submission):
    """I, J, K and L steer up, left, down and right"""
    with playing(submission) as games:
        keys, first = games.opening.keys, games.opening.first_step.moment
        wrong = [side for side in SIDES if keys.get(side, "").lower() != KEYS[side]]
        for side in sorted(wrong, key=lambda side: side not in keys):
            other = f"; `{keys[side]}` did" if side in keys else " at its next step"
            raise first.problem(
                f"expected `{KEYS[side]}` to turn the snake {side}, but it did not{other}"
            )


@pytest.mark.points(6)
def test_constant_pace(submission):
    """The snake keeps a constant pace"""
    with playing(submission) as games:
        level = games.level()
        expect_no_step_from_a_key(games.resume(games.opening.first_step))
        player = games.resume(level.start)
        pace = player.pace(MEASURED_STEPS)

        def expect_pace(found, when):
            expect(
                abs(found / pace - 1) <= PACE_TOLERANCE,
                player,
                f"a step took {pace:.0f} ms at the start of level 1, but {found:.0f} ms {when}",
            )

        start = player.now.replay.time
        for _ in range(MEASURED_STEPS):
            step = player.now.routes.idle_step()
            player.wait(round(pace * MS / 4))
            if step == player.now.heading:
                player.press(player.keys[player.now.field.side(step)])
            player.step(step)
        typed = (player.now.replay.time - start) / MEASURED_STEPS / MS
        expect_pace(typed, "with a key pressed during every step")

        if level.meals:
            player.restore(level.meals[-1].start)
            expect_pace(player.pace(MEASURED_STEPS), f"after {len(level.meals) - 1} digits")

        for level in first_two_levels(games):
            usual = median(now.interval for now in level.steps) / MS
            for now in level.steps[2:]:
                took = now.interval / MS
                expect(
                    abs(took - usual) <= leeway(usual),
                    now,
                    f"a step usually takes {usual:.0f} ms, but this one took {took:.0f}",
                )

        start = games.level().start
        ticks.expect_no_tick_slept_through(games.resume(start), round(leeway(pace) * MS))
        ticks.expect_pace_after_overflow(games, start, pace)


def leeway(pace):
    """In ms. A step may come one frame early or late, and is noticed a little after it is drawn."""
    return pace * 0.3 + 20


def expect_no_step_from_a_key(player):
    heading = player.now.heading
    player.step(heading)
    plain = player.now.interval / MS
    player.press(player.keys[player.now.field.side(heading)])
    player.step(heading)
    typed = player.now.interval / MS
    expect(
        typed > plain / 3,
        player,
        f"a step took {plain:.0f} ms, but only {typed:.0f} ms when a key was pressed: "
        "a key wakes the CPU too, so move only when a tick has come",
    )


@pytest.mark.points(6)
def test_wall_kills(submission):
    """Running into the border ends the game"""
    with playing(submission) as games:
        level = games.level()
        with_body = level.meals[:2][-1].start if level.meals else level.start
        for side in SIDES:
            crashes.hit_border(games.resume(with_body), side)


@pytest.mark.points(6)
def test_body_kills(submission):
    """Running into the body ends the game"""
    with playing(submission) as games:
        crashes.hit_body(games.grown(5))


@pytest.mark.points(5)
def test_reversing_kills(submission):
    """Reversing ends the game, at any length"""
    with playing(submission) as games:
        level = games.level()
        for saved in (level.start, *(meal.start for meal in level.meals[1:4])):
            crashes.reverse(games.resume(saved))
        for side in SIDES:
            crashes.reverse(games.resume(level.start), side)


@pytest.mark.points(7)
def test_digits_in_order(submission):
    """The digits 1 to 9 come one at a time, in order"""
    with playing(submission) as games:
        for level, where in zip(first_two_levels(games), ("", " on level 2"), strict=False):
            for wanted, meal in zip(DIGITS.decode(), level.meals, strict=False):
                expect(
                    meal.digit == wanted,
                    meal.start.moment,
                    f"expected the digit {wanted}{where}, but {meal.digit} came",
                )
            for now in level.steps:
                if len(now.digits) > 1:
                    shown = " and ".join(chr(now.view[cell]) for cell in now.digits)
                    raise now.problem(f"expected one digit at a time, but the field shows {shown}")
            has_enough = any(now.digits for now in level.steps) if where else level.meals[8:]
            if not has_enough:
                raise level.problem


@pytest.mark.points(4)
def test_digits_at_random(submission):
    """The digits come at random places"""
    with playing(submission) as games:
        levels = list(games.first_levels(3))
        places = [[meal.cell for meal in meals_eaten(level)] for level in levels]
        last = levels[-1].steps[-1]
        common = min(map(len, places))
        expect(
            len({tuple(cells[:common]) for cells in places}) > 1,
            last,
            "with three different seeds the digits came at the same places: start from SEED",
        )
        cells = [cell for game in places for cell in game]
        rows, columns = zip(*(divmod(cell, last.field.width) for cell in cells), strict=True)
        expect(
            len(set(cells)) > len(cells) / 3 and min(len(set(rows)), len(set(columns))) > 1,
            last,
            f"expected digits all over the field, but {len(cells)} of them came on only "
            f"{len(set(cells))} cells, in {len(set(rows))} rows and {len(set(columns))} columns",
        )


@pytest.mark.points(4)
def test_digits_on_free_cells(submission):
    """The digits come only on free cells"""
    with playing(submission) as games:
        traps = 0
        for level in games.first_levels(MOST_GAMES):
            meals_eaten(level)
            for meal, following in zip(level.meals, [*level.meals[1:], None], strict=True):
                if meal.after and meal.digit != "9":
                    expect_free_place(meal)
                    traps += bool(following) and set_trap(games, meal, following.cell)
            if traps >= 2:
                break
        for meal in first_two_levels(games)[-1].meals:
            if meal.after[1:]:
                expect_free_place(meal)


def expect_free_place(meal):
    """The next digit must be in sight, and not where the body or a wall was."""
    before, field = meal.before, meal.before.field
    for now in meal.after[:2]:
        walls = [cell for cell in field.cells if before.view[cell] == field.wall]
        taken = dict.fromkeys(walls, "a wall") | dict.fromkeys(
            now.trail[-before.length :], "the snake"
        )
        for cell, what in taken.items():
            if now.view[cell] in DIGITS:
                raise now.problem(f"a digit came on top of {what}, at {field.place(cell)}")
        if now.digits:
            return
    raise now.problem(
        f"no digit was in sight a step after the {meal.digit} was eaten: "
        "is it under the snake, or outside the field?"
    )


def set_trap(games, meal, next_cell):
    """Eat a digit again, this time with the body lying where the next one came."""
    before = meal.before
    if not 0 < before.field.distance(meal.cell, next_cell) < before.length - 1:
        return False
    player = games.resume(meal.start)
    try:
        player.step(player.approach([next_cell]))
        player.approach([meal.cell])
        again = Meal(meal.digit, meal.cell, meal.start, player.now)
        player.step(meal.cell - player.now.head)
        again.after.append(player.now)
        player.idle()
        again.after.append(player.now)
    except Problem:
        return False
    expect_free_place(again)
    return next_cell in player.now.trail[-before.length :]


@pytest.mark.points(6)
def test_growth(submission):
    """Each digit makes the snake one longer"""
    with playing(submission) as games:
        level = games.level()
        length = level.start.moment.length
        for meal in meals_eaten(level):
            expect(
                meal.before.length == length,
                meal.before,
                f"the length went from {length} to {meal.before.length} with nothing eaten",
            )
            now = meal.after[-1]
            expect(
                now.length == length + 1,
                now,
                f"expected the {meal.digit} to take the length from {length} to {length + 1}, "
                f"but it is {now.length}",
            )
            length += 1
        if level.won:
            expect_later_growth(games.level(2), max(length + 1, LONGEST_START))


def expect_later_growth(level, longest_start):
    """The snake may be the old one, or a new one that is still coming out for three digits."""
    for eaten, meal in enumerate(level.meals):
        length = meal.before.length
        expect(
            length <= longest_start + eaten,
            meal.before,
            f"on level 2 the snake has eaten {eaten} digits, but it is {length} long already",
        )
        if eaten >= 3 and meal.after[GROWING_STEPS:]:
            now = meal.after[-1]
            expect(
                now.length == length + 1,
                now,
                f"on level 2, expected the {meal.digit} to take the length from {length} to "
                f"{length + 1}, but it is {now.length}",
            )


@pytest.mark.points(6)
def test_next_level_is_faster(submission):
    """After the 9, the next level is 10% faster"""
    with playing(submission) as games:
        first = games.resume(games.level().start).pace(MEASURED_STEPS)
        second = expect_faster(games, 2, first, SPEED_UP)
        if games.level(2).won:
            expect_faster(games, 3, second, LATER_SPEED_UP)


def expect_faster(games, level, before, bounds):
    """Gives the pace of that level."""
    player = games.after_level(level - 1)
    player.idle(2)
    pace = player.pace(MEASURED_STEPS)
    expect(
        bounds[0] <= before / pace <= bounds[1],
        player,
        f"a step took {before:.0f} ms on level {level - 1}, so expected {before / 1.1:.0f} ms on "
        f"level {level}, but it took {pace:.0f} ms",
    )
    return pace


@pytest.mark.points(6)
def test_timer_interrupt(submission):
    """The timer interrupt gives the pace"""
    with playing(submission) as games:
        player = games.resume(games.opening.first_step)
        for _ in range(2):
            before = player.machine.interrupts["timer"]
            player.step(player.now.heading)
            expect(
                player.machine.interrupts["timer"] > before,
                player,
                "expected a timer interrupt for every step, but the snake moved without one",
            )


@pytest.mark.points(6)
def test_keyboard_interrupt(submission):
    """The keyboard interrupt brings the keys"""
    with playing(submission) as games:
        player = games.resume(games.opening.first_step)
        side = player.now.field.side(player.now.heading)
        key = player.keys.get(side, KEYS[side])
        for which in ("first", "second"):
            before = player.machine.interrupts["keyboard"]
            player.press(key)
            player.watch_step()
            expect(
                player.machine.interrupts["keyboard"] > before,
                player,
                f"expected a keyboard interrupt for the {which} press of `{key}`, but none came",
            )


def check_letter(submission, letter):
    with playing(submission) as games:
        if problem := letters_of(games).problem(letter):
            raise problem


letters_of = lru_cache(maxsize=1)(Letters)


@pytest.mark.points(10, choice="options")
def test_letter_i(submission):
    """`I` gives 1.5 times the speed"""
    check_letter(submission, "I")


@pytest.mark.points(10, choice="options")
def test_letter_d(submission):
    """`D` gives half the speed"""
    check_letter(submission, "D")


@pytest.mark.points(10, choice="options")
def test_letter_w(submission):
    """`W` warps the snake"""
    check_letter(submission, "W")


@pytest.mark.points(10, choice="options")
def test_letter_x(submission):
    """`X` makes the snake one shorter"""
    check_letter(submission, "X")


@pytest.mark.points(10, choice="options")
def test_points_for_speed(submission):
    """Winning a level sooner scores more"""
    with playing(submission) as games:
        level = games.level()
        player = games.after_level(1)
        quick, quick_seconds = read_score(player), player.replay.time / MS / 1000
        expect(quick is not None, player, "expected the word SCORE and then a number on the screen")
        player = games.resume(won(play_level(games.resume(level.start), DAWDLE_STEPS)))
        slow, slow_seconds = read_score(player), player.replay.time / MS / 1000
        expect(
            slow is not None and quick > slow,
            player,
            f"level 1 won after {quick_seconds:.0f} s scored {quick}, so expected less "
            f"after {slow_seconds:.0f} s, but it scored {slow}",
        )


@pytest.mark.points(10, choice="options")
def test_more_levels(submission):
    """Three levels have different obstacles, which kill"""
    with playing(submission) as games:
        layouts = []
        for number in range(1, LEVELS + 1):
            player = games.after_level(number - 1) if layouts else games.resume(games.level().start)
            player.idle()
            now = player.now
            layout = now.field.find(now.view, bytes([now.field.wall]))
            if layout in layouts:
                raise now.problem(
                    f"expected new obstacles on level {number}, "
                    f"but it looks like level {layouts.index(layout) + 1}"
                )
            layouts.append(layout)
            crashes.hit_obstacle(player)
