"""The four moves that GDB asks for, each ending where GDB expects it to."""

from host.debugger.engine.session import Halt, Session
from host.debugger.engine.stops import Stoppoint

_STARVED_AFTER = 1000  # interrupts in a row


class GdbSession(Session):
    """Tells a request to stop, from GDB or the window, from a signal that should end vmrun."""

    asked_to_stop = False
    _signalled = False

    def interrupt(self) -> None:
        self.asked_to_stop = True
        super().interrupt()

    def end_if_signalled(self) -> None:
        if self._signalled:
            raise KeyboardInterrupt

    def _on_ctrl_c(self, *details: object) -> None:
        self._signalled = True  # remembered, since the move may end for another reason first
        super()._on_ctrl_c(*details)


def move(session: Session, *, step: bool, backwards: bool) -> Halt:
    if backwards:
        halt = _step_back(session) if step else session.reverse_resume()
    else:
        halt = _step(session) if step else _resume(session)
    # RISC-V hardware stops short of a watched access, so GDB makes one more step by itself
    # before it looks. The engine has already crossed the access, and must give that step back.
    if watchpoint_of(halt):
        history = session.history
        if backwards:
            history.go_to_busy(history.busy + 1)
        else:
            history.step_back()
    return halt


def watchpoint_of(halt: Halt) -> Stoppoint | None:
    return next((hit.point for hit in halt.hits if hit.point.kind != "break"), None)


def _resume(session: Session) -> Halt:
    """GDB lifts a breakpoint that it wants to leave, so one that is still here counts."""
    session.stops.arm()
    hits = session.stops.breakpoints_here()
    return Halt("hit", tuple(hits)) if hits else session.resume()


def _step(session: Session) -> Halt:
    """One instruction, after any handlers that come first.

    GDB builds `next` and its way past a breakpoint from this, and knows nothing of interrupts.
    """
    for _ in range(_STARVED_AFTER):
        before = session.history.clock
        halt = session.stepi()
        entered = [frame for frame in session.calls.frames(1) if frame.cycle >= before]
        if halt.reason != "done" or not any(frame.is_interrupt for frame in entered):
            return halt
        if (halt := session.finish()).reason != "done":
            return halt
    return Halt("starved")


def _step_back(session: Session) -> Halt:
    for _ in range(_STARVED_AFTER):
        ended = session.calls.last_ended()
        halt = session.reverse_stepi()
        undid_mret = ended and ended[0].is_interrupt and ended[1] >= session.history.clock
        if halt.reason != "done" or not undid_mret:
            return halt
        if (halt := session.reverse_finish()).reason != "done":
            return halt
    return Halt("starved")
