"""A game's title screen, which the page shows until Python is ready."""

import json
from functools import cache

from host.base.programs import load_rom
from host.web.catalog import GAMES
from host.web.screens import screen_json
from vm.machine import Machine

_SECONDS = 0.3


@cache
def poster(game: str) -> bytes:
    machine = Machine(load_rom(GAMES[game][0]), seed=1)
    machine.run(seconds=_SECONDS)
    return json.dumps(screen_json(machine.screen)).encode()
