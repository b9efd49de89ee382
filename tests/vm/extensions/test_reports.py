"""The faults that come with the extensions and with `virt` name their cause and its cure."""

import pytest

from tests.vm.gnu import BARE, build_text
from tests.vm.programs import start
from tick32 import Machine, load_rom
from vm.explain.faults import describe_place, report_place


def entry(number, address, settings):
    place = f"la t0, {address}; srli t0, t0, 2; csrw pmpaddr{number}, t0"
    return f"{place}; li t0, {settings << 8 * number}; csrs pmpcfg0, t0;"


ENTER = "la t0, 1f; csrw mepc, t0; li t0, 0x1800; csrc mstatus, t0; mret; 1:\n"
CODE = entry(0, "last", 0xD)
USER = f"{CODE} {ENTER}"
FLOATS_OFF = "li t0, 0x6000; csrc mstatus, t0;"
HANDLER = "la t0, handler; csrw mtvec, t0;"
UART_ON = "li t0, UART; li t1, 1; sb t1, 1(t0); li t0, 0x800; csrw mie, t0;"
ENABLE = "li t0, 0x0c002000; li t1, 1 << 10; sw t1, (t0);"
PRIORITY = "li t0, 0x0c000028; li t1, 1; sw t1, (t0);"
THRESHOLD = "li t0, 0x0c200000; li t1, 1; sw t1, (t0);"
SEMIHOSTING = "slli zero, zero, 31; ebreak; srai zero, zero, 7"
END = "\nhandler: mret\nlast:\n.data; .balign 8\nsecret: .word 1\nafter: .word 2, 3"

# A program, its report's code, and some of the words.
ON_VIRT = [
    (f"{ENTER} nop", "pmp-denied", "no PMP entry is on", "csrw pmpaddr0"),
    (f"{USER} lw a0, secret", "pmp-denied", "<secret>, which no PMP entry grants", "entry 0 (0x0"),
    (
        f"{entry(1, 'after', 0x9)} {USER} sw a0, secret, t1", "pmp-denied",
        "PMP entry 1 forbids storing in user mode", "allows loading\n", "set 0x200 in pmpcfg0",
    ),
    (
        f"{entry(1, 'after', 0x9)} {USER} la t1, secret; amoadd.w a0, a0, (t1)", "pmp-denied",
        "`amoadd.w` changes a word at", "forbids storing",
    ),
    (f"{entry(1, 'after', 0x9)} {USER} fld fa0, secret, t1", "pmp-denied", "edge of PMP entry 1"),
    (f"{entry(0, 'last', 0xB)} {ENTER} nop", "pmp-denied", "entry 0 forbids running code"),
    (f"{entry(2, 'secret', 0x91)} sw a0, secret, t1", "pmp-denied", "machine mode", "locked"),
    (f"{CODE} li t0, 1 << 17; csrw mstatus, t0; lw a0, secret", "pmp-denied", "MPRV"),
    (f"{HANDLER} {USER} lw a0, secret", "pmp-denied", "no PMP entry grants", "traps again"),
    (f"{USER} csrr a0, mstatus", "privileged", "may not use the CSR `mstatus`", "`ecall`"),
    (f"{USER} rdtime a0", "privileged", "csrsi mcounteren, 2"),
    (f"{USER} wfi", "privileged", "user mode may not use `wfi`"),
    (f"{HANDLER} {USER} mret", "privileged", "user mode may not use `mret`"),
    (f"{USER} {SEMIHOSTING}", "ebreak", "only machine mode"),
    (f"{USER} ecall", "no-services", "a trap handler serves it"),
    (f"{HANDLER} {USER} ecall", "handled-call", "add 4 to mepc"),
    ("li a7, 10; ecall", "no-services", "li t1, 0x5555", "--machine tick32"),
    (f"{FLOATS_OFF} fadd.s fa0, fa0, fa0", "floats-off", "`fadd.s` needs", "csrs mstatus, t0"),
    (f"{FLOATS_OFF} c.fldsp fa0, 0(sp); c.nop", "floats-off", "`fld` needs"),
    (f"{HANDLER} {FLOATS_OFF} frflags a0", "floats-off", "the CSR `fflags`"),
    ("csrwi frm, 5; fmul.d fa0, fa0, fa0", "bad-rounding-mode", "5 is no rounding mode"),
    ("la t1, secret + 2; lr.w a0, (t1)", "misaligned-access", "aligned word on every machine"),
    ("c.unimp; c.nop", "unimp"),
    ("csrw stvec, t0", "unknown-csr", "`stvec`", "out of scope"),
    ("nop; .word 0x10200073", "out-of-scope", "`sret`"),
    ("nop; .word 0x12000073", "out-of-scope", "`sfence.vma`"),
    (f"{HANDLER} li t0, 0x800; csrw mstatus, t0; mret", "out-of-scope", "supervisor mode: mstatus"),
    (f"li t0, 1 << 31; csrw satp, t0; {ENTER} nop", "out-of-scope", "paging"),
    (f"{HANDLER} li t0, 0x10001000; lw a0, (t0)", "bad-address", "disks", "out of scope"),
    ("li t0, 0x30008004; sw a0, (t0)", "bad-address", "QEMU has a device"),
    (f"{USER} li t0, 0x10001000; sw a0, (t0)", "pmp-denied", "forbids storing"),
    ("li t0, SCREEN; sh a0, (t0)", "bad-address", "--machine tick32"),
    (f"li a0, 0x77; {SEMIHOSTING}", "unknown-service", "semihosting: a0 holds 0x77"),
    ("wfi", "endless-sleep", "nor the PLIC", "0x5555"),
    ("li t0, 0x800; csrw mie, t0; wfi", "endless-sleep", "UART_IER"),
    (f"{UART_ON} wfi", "endless-sleep", "PLIC_ENABLE"),
    (f"{UART_ON} {ENABLE} wfi", "endless-sleep", "priority in the PLIC is 0"),
    (f"{UART_ON} {ENABLE} {PRIORITY} {THRESHOLD} wfi", "endless-sleep", "PLIC_THRESHOLD"),
    (f"{UART_ON} {ENABLE} {PRIORITY} wfi", "no-key-coming"),
]  # fmt: skip

MEANT_FOR_VIRT = [
    "csrw pmpaddr0, t0",
    "csrw medeleg, zero",
    f"{HANDLER} csrw pmpcfg0, t0",
    "la t0, 1f; csrw mtvec, t0; csrw pmpcfg0, t0; 1: csrrw sp, mscratch, sp; sw ra, (sp); j 1b",
    SEMIHOSTING,
    f"{UART_ON} wfi",
    "li t0, UART; 1: lbu t1, 5(t0); andi t1, t1, 1; beqz t1, 1b",
    "li t1, 1; 1: sw t1, tohost, t0; j 1b; .data; tohost: .word 0; .text",
]


def report(machine):
    stop = machine.board.run(busy_cycles=20_000)
    return stop.message or describe_place(machine.board)


@pytest.mark.parametrize("case", ON_VIRT, ids=lambda case: f"{case[1]} {case[0][-24:]}")
def test_on_virt(case):
    source, code, *words = case
    machine = start(source + END, machine="virt")
    message = report(machine)
    assert (machine.board.diagnostics or report_place(machine.board))[0].code == code
    assert [word for word in words if word not in message] == []


@pytest.mark.parametrize("source", MEANT_FOR_VIRT, ids=lambda source: source[-24:])
def test_a_program_for_virt_is_sent_there(source):
    assert "`--machine virt`" in report(start(source + END))


@pytest.mark.parametrize("source", ["ebreak", "li t0, UART; 1: lbu t1, 5(t0); sb t1, (t0); j 1b"])
def test_others_are_not(source):
    assert "virt" not in report(start(source + END))


@pytest.mark.parametrize("ending", ["mret", "2: wfi; j 2b"])
def test_a_claim_that_is_never_completed(ending):
    take = f"li t0, 0x0c200004; lw t1, (t0); li t0, UART; lbu t1, (t0); {ending}"
    source = f"{HANDLER} {UART_ON} {ENABLE} {PRIORITY} csrsi mstatus, 8; 1: wfi; j 1b"
    machine = start(f"{source}\nhandler: {take}", machine="virt", stdin="ab")
    assert "claimed and never completed: write 10 back" in report(machine)


def test_an_interrupt_that_is_never_claimed():
    source = f"{HANDLER} {UART_ON} {ENABLE} {PRIORITY} csrsi mstatus, 8; 1: j 1b"
    assert "does the handler claim it" in report(start(source + END, machine="virt", stdin="a"))


@pytest.mark.parametrize("trap", ["li t0, 0x80; csrw mie, t0; csrsi mstatus, 8", "ecall", "ebreak"])
def test_a_handler_after_compressed_code(trap):
    message = report(start(f"{HANDLER} {trap}; c.nop{END}", machine="virt"))
    assert "`.balign 4` before the handler" in " ".join(message.split())


def test_a_handlers_first_instruction_in_place_of_its_address():
    message = report(start("lw t0, handler; csrw mtvec, t0; ebreak\nhandler: addi sp, sp, -16"))
    assert "which is no address: `la t0, handler`" in " ".join(message.split())


@pytest.mark.parametrize("machine", ["tick32", "virt"])
def test_a_kernel_that_expects_firmware(tmp_path, machine):
    source = ".globl _start\n_start: li a7, 0x4442434e; ecall\n"
    kernel = build_text(tmp_path, source, f"{BARE} -Wl,-Ttext=0x80200000", "a.s")
    assert "SBI firmware" in report(Machine(load_rom(kernel), machine=machine))


def test_a_function_is_named_rather_than_a_marker_at_its_address(tmp_path):
    source = ".globl _start\n.type f, @function\n_start: f: unimp\n.size f, 4\n"
    assert "<f>" in report(Machine(load_rom(build_text(tmp_path, source, BARE, "a.s"))))


def test_causes_allow_for_protection_only_where_there_is_some():
    assert "forbidden" in start("nop", machine="virt").rom.machine.describe_cause(1)
    assert "forbidden" not in start("nop").rom.machine.describe_cause(1)
