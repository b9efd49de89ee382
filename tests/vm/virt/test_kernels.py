"""What kernels that were written for QEMU do as they start."""

import pytest

from tick32 import Machine, assemble

ASKS_FOR_SUPERVISOR = "li t0, MSTATUS_MPP; csrc mstatus, t0; li t0, 1 << 11; csrs mstatus, t0"


def boot(setting_up):
    source = f""".include "virt.inc"
    _start:  la t0, handler; csrw mtvec, t0; la t0, kernel; csrw mepc, t0
             {ASKS_FOR_SUPERVISOR}
             {setting_up}
             mret
    kernel:  ecall
    handler: csrr s0, mcause; wfi
    """
    machine = Machine(assemble(source, machine="virt"))
    return machine, machine.run(seconds=1, check=False)


@pytest.mark.parametrize(
    "later", ["", "csrsi mstatus, 8", "csrr t0, mstatus; ori t0, t0, 8; csrw mstatus, t0"]
)
def test_a_kernel_is_told_that_there_is_no_supervisor_mode(either_core, later):
    _, stop = boot(later)
    assert stop.reason == "fault" and "supervisor mode" in stop.message


@pytest.mark.parametrize(("change", "cause"), [("csrc", 8), ("csrs", 11)])
def test_a_kernel_may_look_for_supervisor_mode_and_then_choose_another(either_core, change, cause):
    allow_all = "li t0, -1; csrw pmpaddr0, t0; csrwi pmpcfg0, 0x1f"
    machine, _ = boot(f"{allow_all}; li t0, MSTATUS_MPP; {change} mstatus, t0")
    assert machine.regs["s0"] == cause
