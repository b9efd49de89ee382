"""Choosing where the snake goes, so that it dies only when a check wants it to."""

from collections.abc import Collection, Sequence

from .field import DIGITS, FREE, LETTERS, Field

_SLACK = 3  # steps for which a tail may stay behind, as the snake grows
_LONGEST_LOOK = 30
_MOST_TRIES = 2000


class Routes:
    """The ways on from one view. A route never crosses a digit or a letter but at its end."""

    def __init__(self, field: Field, view: bytes, trail: Sequence[int], heading: int) -> None:
        self._field, self._view = field, view
        self._head, self._heading = trail[-1], heading
        snake = field.snake(view)
        self._length = len(snake)
        self._free_after = dict.fromkeys(snake, len(snake) + _SLACK)
        for age, cell in enumerate(reversed(trail[-len(snake) :])):
            self._free_after[cell] = len(snake) - age + _SLACK - 1

    def to(self, goals: Collection[int]) -> list[int]:
        """The cells of a shortest route to a goal that the snake can leave again, or none."""
        came_from = {self._head: self._head}
        queue = [(self._head, self._heading, 1)]
        for cell, heading, time in queue:
            for step in self._onward(heading):
                near = cell + step
                if near in came_from:
                    continue
                is_open = self._open(near, time)
                if near in goals and (is_open or self._view[near] in DIGITS + LETTERS):
                    route = [near, cell]
                    while route[-1] != self._head:
                        route.append(came_from[route[-1]])
                    route = route[-2::-1]
                    if self._leads_on(route, step):
                        return route
                elif is_open:
                    came_from[near] = cell
                    queue.append((near, step, time + 1))
        return []

    def idle_step(self) -> int:
        """A safe step that keeps the snake near the middle; failing that, the least bad one."""
        field, head = self._field, self._head
        steps = [step for step in self._onward(self._heading) if self._open(head + step, 1)]
        steps.sort(key=lambda step: field.distance(head + step, field.middle))
        for step in steps:
            if self._leads_on([head + step], step):
                return step
        return steps[0] if steps else self._heading

    def _onward(self, heading: int) -> list[int]:
        turn = self._field.width if abs(heading) == 1 else 1
        return [heading, -turn, turn]

    def _open(self, cell: int, time: int) -> bool:
        if cell in self._free_after:
            return time > self._free_after[cell]
        return self._field.inside(cell) and self._view[cell] == FREE

    def _leads_on(self, route: list[int], heading: int) -> bool:
        """Whether the snake can go its own length further, after the route."""
        enough = len(route) + min(self._length + _SLACK, _LONGEST_LOOK)
        stack = [(route, heading)]
        for _ in range(_MOST_TRIES):
            if not stack:
                break
            path, heading = stack.pop()
            if len(path) >= enough:
                return True
            body = path[-self._length - _SLACK :]
            for step in reversed(self._onward(heading)):
                near = path[-1] + step
                if near not in body and self._open(near, len(path) + 1):
                    stack.append(([*path, near], step))
        return False
