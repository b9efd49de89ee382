"""What a program can ask of the world outside the machine."""

from vm.core.state import RUNNING
from vm.services.call import NeedsInput, Served, ServiceFault, ServiceState
from vm.services.numbered import serve_ecall

__all__ = ["NeedsInput", "ServiceFault", "ServiceState", "serve"]


def serve(board: Served) -> None:
    """Carry out the call that the core stopped at."""
    board.state.stop = RUNNING
    serve_ecall(board)
