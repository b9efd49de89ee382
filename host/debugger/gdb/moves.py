"""The four moves that GDB asks for, each ending where GDB expects it to."""

from host.debugger.engine.session import Halt, Session
from host.debugger.engine.stops import Stoppoint


def end_if_signalled(session: Session) -> None:
    """Unlike a request to stop from GDB or the window, a signal ends vmrun."""
    if session.signalled:
        raise KeyboardInterrupt


def move(session: Session, *, step: bool, backwards: bool) -> Halt:
    if step:  # GDB builds `next` from this, and knows nothing of interrupts
        halt = (session.reverse_stepi if backwards else session.stepi)(hide_interrupts=True)
    elif backwards:
        halt = session.reverse_resume()
    else:  # GDB lifts a breakpoint that it wants to leave, so one that is still here counts
        halt = session.resume(leaving=False)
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
