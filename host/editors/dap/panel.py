"""What an editor needs to show the screen and play the sound: Tick32's own events."""

from host.editors.dap.debuggee import Debuggee
from host.editors.dap.wire import Details, Json, Wire
from host.web.screens import palette_json, screen_json
from host.web.service.status import brief_status
from vm.screen import Screen


class ScreenPanel:
    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._is_watched = self._has_drawn = self._is_quiet = False
        self._screen: Screen | None = None
        self._status: Json = {}

    def watch(self, arguments: Details) -> Json:
        self._is_watched, self._screen = arguments.need("on", bool), None
        return {"palette": palette_json()}

    def update(self, debuggee: Debuggee) -> None:
        if (status := brief_status(debuggee)) != self._status:
            self._status = status
            self._wire.event("tick32/status", **status)
        self._has_drawn |= status["usesScreen"]
        if not self._is_watched:
            return
        if self._has_drawn and (screen := debuggee.machine.screen) != self._screen:
            self._screen, address = screen, debuggee.machine.board.at.SCREEN
            self._wire.event("tick32/screen", **screen_json(screen), address=address)
        if not debuggee.is_muted and (sound := debuggee.sound()):
            was_quiet, self._is_quiet = self._is_quiet, not (sound["notes"] or sound["held"])
            if not (was_quiet and self._is_quiet):
                self._wire.event("tick32/sound", **sound)
