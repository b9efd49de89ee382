"""What a player is owed: time to look before anything moves, and a sight of every hit."""

import pytest

from tests.roms.centipede.scenes import (
    COLUMNS,
    TOP,
    VISITORS,
    WIDTH,
    Game,
    cell_at,
    empty_game,
    position,
    still_game,
    straight,
    symbol,
)
from tests.roms.rig import LOST, PLAYING

RED, DARK_GRAY, YELLOW = 4, 8, 14


def sparks(x, y):
    return {(x - 1, y + 1): "\\", (x + 1, y + 1): "/", (x - 1, y - 1): "/", (x + 1, y - 1): "\\"}


def points_shown(game):
    rows = (line[1 : WIDTH + 1] for line in game.m.screen.lines)
    text = "".join(c if c in "+0123456789" else " " for c in " ".join(rows))
    return sorted(text.replace("+", " +").split())


def cells_on_paper(game, color):
    papers = game.m.screen.attrs.flatten() >> 4
    return {cell_at(int(at)) for at in (papers == color).nonzero()[0]}


@pytest.mark.parametrize("start", ["game", "classic game", "life", "level"])
def test_the_field_stands_still_for_a_second_at_the_start_of_a(start):
    game = Game(start="game" not in start, arcade=int(start != "classic game"))
    if "game" in start:
        game.press("space")
    else:
        game.get_caught() if start == "life" else game.clear_level()
        game.rest()
    game.put_visitor("spider", None, clock=1)
    game.tick()
    screen = game.m.screen
    assert game.notice == "GET READY" and "═" not in screen.text and game.marks == {}
    assert game.find("▲") == [(12, 0)] and set(game.find("♠")) == set(game.mushrooms())
    game.tick(47)
    assert game.m.screen == screen and game["state"] == PLAYING
    game.tick(7)
    assert game.notice == "" and game.m.screen.lines[1] != screen.lines[1]
    assert game.colors(game.player) == symbol("COLOR_WHITE")


def test_while_getting_ready_the_player_may_move_and_pause_but_not_fire():
    game = Game(start=False)
    game.press("space", "left", "space", "p")
    game.tick(100)
    game.press("p")
    assert (game.find("▲"), game.notice) == ([(11, 0)], "GET READY")
    game.get_ready()
    assert game["bullet"] == 0


def test_space_held_while_getting_ready_fires_once_play_begins():
    game = Game(start=False, mushrooms=0)
    game.press("space")
    game.m.hold("space")
    game.get_ready()
    game.tick(3)
    assert game.find("↑")


def test_the_spider_enters_at_least_twelve_columns_from_the_player():
    game = still_game()
    for x in range(WIDTH):
        game.put_player((x, 5))
        game.put_visitor("spider", None, clock=1)
        game.tick()
        assert abs(game.find("Ω")[0][0] - x) >= 12


def test_the_scorpion_enters_at_either_side():
    game, columns = still_game(), set()
    for _ in range(12):
        game.put_visitor("scorpion", None, clock=1)
        game.tick()
        columns.add(game.find("§")[0][0])
    assert columns == {0, WIDTH - 1}


@pytest.mark.parametrize(
    ("target", "points"),
    [("mushroom", 1), ("body", 10), ("head", 100), ("two heads", 200), ("spider", 300)],
)
def test_a_hit_shows_a_burst_and_its_points_and_then_they_go(target, points):
    game, cell = still_game(), (10, 20)
    if target == "mushroom":
        game.put_mushroom(cell)
    elif target == "spider":
        game.put_visitor(target, cell)
    else:
        for _ in range(1 + (target == "two heads")):
            game.put_centipede(straight((11, 20), 2) if target == "body" else [cell])
    game.shoot(cell)
    game.freeze_centipedes()
    text = {(9 + index, 22): character for index, character in enumerate(f"+{points}")}
    assert game.marks == sparks(*cell) | text | ({cell: "*"} if target == "spider" else {})
    assert cells_on_paper(game, DARK_GRAY) == {cell}
    game.tick(8)
    assert game.marks == text and not cells_on_paper(game, DARK_GRAY)
    game.tick(22)
    assert game.marks == {} and f"HIT   +{points}\n" in game.m.screen.text


def test_without_arcade_mode_a_hit_has_a_burst_and_no_points():
    game = still_game(arcade=0)
    game.put_mushroom((10, 20))
    game.shoot((10, 20))
    assert game.marks == sparks(10, 20) and "+" not in game.m.screen.text


@pytest.mark.parametrize("cell", [(0, TOP), (24, TOP), (0, TOP - 1), (0, 1), (24, 1)])
def test_at_an_edge_the_points_are_whole_and_the_frame_is_left_alone(cell):
    game = empty_game(arcade=1)
    game.put_centipede([(12, 20)])
    game.freeze_centipedes()
    game.tick()
    before = game.m.screen
    game.put_visitor("flea", cell)
    game.shoot(cell)
    game.freeze_centipedes()
    assert points_shown(game) == ["+200"]
    game.tick(30)
    for old, new in zip(before.lines, game.m.screen.lines, strict=True):
        assert old.ljust(COLUMNS)[: WIDTH + 3] == new.ljust(COLUMNS)[: WIDTH + 3]


def test_quick_hits_keep_their_points_apart_and_the_oldest_give_way():
    game = still_game()
    for name in ("scorpion", "flea", "spider"):
        game.put_visitor(name, (10, 20))
        game.shoot((10, 20))
    assert points_shown(game) == ["+200", "+300", "+500"]
    for cell in [(5, 5), (15, 5)]:
        game.put_mushroom(cell)
        game.shoot(cell)
    assert points_shown(game) == ["+1", "+1", "+200", "+300"]


def test_on_a_full_field_the_flash_and_the_panel_show_the_hit():
    game = Game(mushrooms=950)
    game.shoot((10, 20))
    assert game.marks == {} and len(game.find("♠♣")) == 950
    assert cells_on_paper(game, DARK_GRAY) == {(10, 20)} and "HIT   +1\n" in game.m.screen.text


def test_a_mark_hides_nothing_and_has_an_ink_of_its_own():
    game = still_game()
    game.put_visitor("flea", (10, 20))
    game.shoot((10, 20))
    ink = int(game.colors((9, 22)))
    game.put_visitor("spider", (9, 22))
    game.put_centipede([(10, 20)])
    game.put_mushroom((9, 19))
    game.tick()
    assert [game.things[cell] for cell in [(9, 22), (10, 20), (9, 19)]] == list("Ω►♠")
    taken = [symbol(f"{name}_COLORS") for name in ("PLAYER", "BULLET", "HEAD", "ARMOR", "POISON")]
    taken += [symbol(f"{name.upper()}_COLORS") for name in VISITORS]
    for entry in range(symbol("levels"), symbol("levels_end"), symbol("LEVEL_BYTES")):
        taken += [game[entry + symbol(f"LEVEL_{name}_COLORS")] for name in ("BODY", "MUSHROOM")]
    assert ink * symbol("CELL_INK") not in taken


@pytest.mark.parametrize("lives", [3, 1])
@pytest.mark.parametrize(
    ("killer", "cell"), [("spider", (0, 0)), ("flea", (24, 5)), ("centipede", (12, 5))]
)
def test_a_fatal_touch_is_shown_and_its_killer_named(killer, cell, lives):
    game, (x, y) = still_game(), cell
    game["lives"] = lives
    game.put_player((x + 1, y) if x == 0 else (x - 1, y))
    game.put_centipede([cell]) if killer == "centipede" else game.put_visitor(killer, cell)
    game.press("left" if x == 0 else "right")
    game.tick(60)
    assert (game["state"] == LOST) == (lives == 1) and game.things[cell] == "▲"
    around = {cell_at(position((x + dx, y + dy))) for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
    assert cells_on_paper(game, RED) == around and game.marks.items() & sparks(x, y).items()
    assert f" {killer.upper()}" in game.m.screen.text.split("CAUGHT BY")[1].splitlines()[0]
    picture, colors = VISITORS.get(killer, "◄"), killer.upper() if killer in VISITORS else "HEAD"
    shown = game.m.screen
    at = "".join(shown.lines).index(f"{killer.upper()} {picture}") + len(killer) + 1
    assert int(shown.attrs.flat[at]) * symbol("CELL_INK") == symbol(f"{colors}_COLORS")


def legend():
    """The inks of each character in the title's legend, and of the player."""
    title = Game(start=False).m.screen
    inks = {}
    for character, ink in zip("".join(title.lines), title.attrs.flat, strict=True):
        if character in "▲►○◙♠¥Ω§":
            inks.setdefault(character, set()).add(int(ink))
    return inks


def test_the_flea_has_a_colour_of_its_own():
    inks = legend()
    assert [thing for thing in inks if inks[thing] & inks["¥"]] == ["¥"]


@pytest.mark.parametrize("level", range(1, 6))
def test_no_level_gives_a_thing_the_hue_that_the_legend_gives_another(level):
    game, inks = Game(start_level=level), legend()
    for thing in "○♠":
        hues = {game.colors(cell) % 8 for cell in game.find(thing)}
        others = {ink for other in inks if other != thing for ink in inks[other]}
        assert hues and not hues & {ink % 8 for ink in others - {YELLOW}}
        assert YELLOW not in {game.colors(cell) for cell in game.find(thing)}  # brown is not


def test_the_title_lists_only_what_the_mode_has():
    game = Game(start=False, arcade=0)
    extras = [*VISITORS.values(), "FLEA", "SPIDER", "SCORPION", "POISONED", "◙", "100", " 10 "]
    assert [word for word in extras if word in game.m.screen.text] == []
    assert all(word in game.m.screen.text for word in ("► HEAD", "○ BODY", "♠ TAKES 4 HITS"))
    game.press("a")
    assert all(word in game.m.screen.text for word in extras)


@pytest.mark.parametrize("y", [11, 12, 24, 25])
def test_no_banner_covers_the_last_hit(y):
    game = empty_game()
    game.put_centipede([(10, y)])
    game.shoot((10, y))
    assert game.notice == "WINNER" and "YOU SHOT EVERY SEGMENT" in game.m.screen.text
    assert game.things[10, y] == "♠" and cells_on_paper(game, DARK_GRAY) == {(10, y)}
