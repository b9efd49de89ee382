"""User mode, PMP, the PLIC and the UART of `virt`, against QEMU 7.2 with no supervisor mode.

Where QEMU is wrong, or the privileged specification allows both, a case is `Ruled`.
"""

from itertools import product
from random import Random

import pytest

from tests.vm.virt.probe import FIELD, Ruled, compare
from vm.causes import FS, MIE, MPIE, MPP, MPRV, SD, TW
from vm.isa import READ_ONLY_CSRS

MODES = ("try", "user")
NOWHERE = 0x400
R, W, X, TOR, NA4, NAPOT, LOCK = 1, 2, 4, 8, 16, 24, 128
RIGHTS = (0, R, R | W, X, R | X, R | W | X)  # W without R is reserved


def test_traps_and_modes(tmp_path):
    tried = [
        "nop",
        "ebreak",
        "unimp",
        ".word 0xffffffff",
        ".half 0, 1",
        ".half 0x9002, 1",  # c.ebreak
        ".half 1; ecall; .half 1",
        "fence; fence.i",
        f"li a0, {NOWHERE}; lw a0, 4(a0)",
        f"li a0, {NOWHERE}; sh a0, 2(a0)",
        f"li a0, {NOWHERE}; jr a0",
        *(f"csrr a0, {name}" for name in ("mstatus", "mepc", "mhartid", "pmpcfg0", "0x7c0")),
        *(f"csrr a0, {name}" for name in ("sstatus", "stvec", "0x005")),
        "csrwi mscratch, 1",
        "sret",
    ]
    cases = [
        f"csr w, mstatus, {status}; {mode}; {text}; done"
        for text, mode, status in product(tried, MODES, (0, MIE | MPIE))
    ]
    cases.append("user; mret; done")
    # QEMU runs this even with no supervisor mode, whose instruction it is.
    cases += [Ruled(f"{mode}; sfence.vma; done", (2, 0x12000073)) for mode in MODES]
    # What `mret` makes of each mstatus. In user mode, looking at it traps.
    for bits in product((0, MIE), (0, MPIE), (0, MPP), (0, MPRV), (0, TW)):
        status = sum(bits)
        text = (
            f"try; csr w, mstatus, {status}; la a0, 1f; csrw mepc, a0; mret; unimp\n"
            "1: csrr a0, mstatus; see; done"
        )
        if status & (MPRV | MPP) == MPRV:  # QEMU 7.2 forgets to clear MPRV
            text = Ruled(f"{text}; lw a0, -4(s0); addi s0, s0, -16; see", (status & (TW | MPIE),))
        cases.append(text)
    # Vectors are for interrupts only.
    cases.append("csrsi mtvec, 1; user; done; csrci mtvec, 1")
    compare(tmp_path, cases)


def test_interrupts_and_wfi(tmp_path):
    quiet = "put sw, MSIP, 0; put sw, MTIMECMP + 4, -1"
    sources = ("put sw, MSIP, 1", "put sw, MTIMECMP + 4, 0")
    cases = [
        # User mode cannot keep a machine's interrupt out, whatever mstatus says.
        f"csr w, mie, {enabled}; {raised}; see_csr mip; {mode}; {opened}; nop; done; {quiet}"
        for enabled in (0, 0x8, 0x80, 0x88)
        for raised in (*sources, "; ".join(sources))
        for mode, opened in (("try", ""), ("try", "csrsi mstatus, 8"), ("user", ""))
    ]
    for mode in MODES:
        cases.append(
            f"csr w, mstatus, {TW}; csr w, mie, {8 * (mode == 'try')}; {sources[0]}\n"
            f"{mode}; wfi; done; {quiet}"
        )
    # The moment at which the timer comes differs, so keep only mcause.
    cases.append(
        "rdtime a0; addi a0, a0, 2000; li a1, MTIMECMP; sw a0, 0(a1); sw zero, 4(a1)\n"
        f"csr w, mie, MIE_TIMER; user; 1: j 1b; done; addi s0, s0, -12; {quiet}"
    )
    compare(tmp_path, cases)


def test_user_mode_may_not_sleep_as_on_qemu_s_usual_cpu(tmp_path):
    """That has supervisor mode, and kernels are written for it."""
    notes = compare(tmp_path, ["user; wfi; done"], cpu="rv32")
    assert notes[0][0] == 2


def test_writable_bits(tmp_path):
    def written(name, value, mask=-1):
        return (
            f"csr s, mstatus, {FS}; csrr a1, {name}; csr w, {name}, {value}; csrr a0, {name}\n"
            f"csrw {name}, a1; li a1, {mask}; and a0, a0, a1; see"
        )

    random = Random(1)
    values = [-1, 0, *(random.getrandbits(32) for _ in range(3))]
    whole = ("mscratch", "mcause", "mtval", "fflags", "frm", "fcsr", "pmpaddr0", "pmpaddr14")
    cases = [written(name, value) for name in whole for value in values]
    cases += [written("misa", -1), written("tselect", -1)]
    cases += [written("mtvec", value) for value in (0x80001234, 0x80001001)]
    cases += [written("pmpcfg1", value) for value in (0x1F1B0D09, 0x00101807)]
    cases += [f"try; csrw {name}, zero; done" for name in READ_ONLY_CSRS]
    cases += [f"try; csrrs a0, {name}, zero; csrrci a0, {name}, 0; done" for name in READ_ONLY_CSRS]
    # QEMU keeps bits that serve modes and counters which it was told to leave out.
    for name, bits in {
        "mstatus": SD | TW | MPRV | FS | MPP | MPIE | MIE,
        "mie": 0x888,
        "mepc": 0xFFFFFFFE,
        "mcounteren": 7,
        "mcountinhibit": 5,
    }.items():
        cases += [written(name, value | MPP, bits) for value in values]
        cases.append(Ruled(written(name, -1), (bits,)))
    none = ("mip", "mstatush", "medeleg", "mideleg", "menvcfg", "menvcfgh", "mhpmevent3")
    cases += [Ruled(written(name, -1), (0,)) for name in none]
    # MPP holds only a mode that exists. Bits 5 and 6 of a PMP entry are reserved.
    for mode in (1, 2):
        legal = f"csr w, mstatus, {mode << 11}; csrr a0, mstatus; srli a0, a0, 11; andi a0, a0, 3"
        cases.append(Ruled(f"{legal}; li a1, 3; remu a0, a0, a1; see", (0,)))
    cases.append(Ruled(written("pmpcfg0", 0x61616161), (0x01010101,)))
    # fcsr is frm and fflags.
    cases.append(
        f"csr w, mstatus, {FS}; csr w, fcsr, 0x6a; see_csr frm; see_csr fflags\n"
        "csrwi frm, 1; csrsi fflags, 5; see_csr fcsr; csrw fcsr, zero"
    )
    compare(tmp_path, cases)


def test_counters(tmp_path):
    names = [name + half for name in ("cycle", "time", "instret") for half in ("", "h")]
    cases = [
        f"csrwi mcounteren, {allowed}; {mode}; csrr a0, {name}; done"
        for allowed, name, mode in product((0, 1, 2, 4, 7), names, MODES)
    ]
    cases += [f"user; {text}; done" for text in ("csrr a0, mcycle", "csrw cycle, zero")]
    for bit, name in ((1, "cycle"), (4, "instret")):
        moves = f"csrr a0, m{name}; .rept 50; nop; .endr; csrr a1, m{name}; sltu a0, a0, a1; see"
        cases.append(f"csrw m{name}, zero; csr w, m{name}h, 77; see_csr {name}h; {moves}")
        cases.append(f"csrwi mcountinhibit, {bit}; {moves}; csrwi mcountinhibit, 0")
        # It stops at its value, and goes on from there. On QEMU 7.2 it jumps ahead.
        text = (
            f"csr w, m{name}, 0x5000; csrwi mcountinhibit, {bit}; csrr a0, m{name}\n"
            f".rept 300; nop; .endr; csrwi mcountinhibit, 0; csrr a1, m{name}; sltu a2, a0, a1\n"
            f"srli a0, a0, 8; see; srli a1, a1, 8; see a1; see a2; see_csr m{name}h"
        )
        cases.append(Ruled(text, (0x50, 0x50, 1, 77)))
    compare(tmp_path, cases)


def test_the_state_of_floating_point(tmp_path):
    tried = [
        "fadd.s ft0, ft1, ft2",
        "fmadd.d ft0, ft1, ft2, ft3",
        "fmv.w.x ft0, zero",
        "fmv.x.w a0, ft0",
        "fclass.d a0, ft0",
        "flw ft0, 0(a1)",
        "fsd ft0, 0(a1)",
        ".half 0x6180, 1",  # c.flw fs0, 0(a1)
        ".half 0xa180, 1",  # c.fsd fs0, 0(a1)
        "csrr a0, fcsr",
        "csrwi fflags, 0",
        "csrwi frm, 0",
        "fld ft0, 8(zero)",
        "add a0, a0, a0",
    ]
    cases = [
        f"li a1, {FIELD}; csr w, mstatus, {state << 13}; {mode}; {text}; done"
        for text, state, mode in product(tried, range(4), MODES)
    ]
    for rounding in range(8):
        cases.append(
            f"csr w, mstatus, {FS}; csrwi frm, {rounding}; try; fadd.s ft0, ft1, ft2; done\n"
            f"try; fadd.s ft0, ft1, ft2, rtz; fsgnj.s ft0, ft1, ft2; done; csrwi frm, 0\n"
            f"try; .word {0x00208053 | rounding << 12}; done"
        )
    compare(tmp_path, cases)


def test_misaligned_accesses(tmp_path):
    def filled(at):
        return f"csr w, mstatus, {FS}; li a1, {at}; li a2, 0x8192a3b4; fmv.w.x ft0, a2\n" + "".join(
            f"put sw, {(at & ~7) + 4 * n}, {0x84838281 + 0x04040404 * n}; " for n in range(4)
        )

    cases = []
    for at in (*range(FIELD + 1, FIELD + 8), FIELD - 1, FIELD - 3):  # the last cross a page
        looks = "; ".join(f"see_at lw, {(at & ~7) + 4 * n}" for n in range(4))
        cases += [f"{filled(at)} {load} a0, 0(a1); see" for load in ("lh", "lhu", "lw")]
        cases += [
            f"{filled(at)} {access}; {looks}"
            for access in (
                "sh a2, 0(a1)",
                "sw a2, 0(a1)",
                "fsd ft0, 0(a1)",
                "flw ft0, 0(a1); fsw ft0, 1(a1)",
                "fld ft0, 0(a1); fsd ft0, -1(a1)",
            )
        ]
    for at, mode in product((FIELD + 1, FIELD + 2, NOWHERE), MODES):
        cases.append(f"li a1, {at}; {mode}; lr.w a0, (a1); done")
        # An atomic that can store raises a store's exception. QEMU 7.2 raises a load's.
        for atomic in ("amoadd.w", "amoswap.w"):
            text = f"li a1, {at}; {mode}; {atomic} a0, a0, (a1); done"
            cases.append(Ruled(text, (7 if at == NOWHERE else 6, at)))
    # QEMU lets an `sc.w` with no reservation fail before it looks at the address.
    cases.append(Ruled(f"li a1, {FIELD + 2}; try; sc.w a0, a0, (a1); done", (6, FIELD + 2)))
    for between in ("", "sc.w a0, a2, (a1)", "addi a1, a1, 64", "lw a0, (a1)"):
        cases.append(
            f"{filled(FIELD)} lr.w a0, (a1); {between}; sc.w a0, a1, (a1); see; see_at lw, {FIELD}"
        )
    compare(tmp_path, cases)


def random_entries(random, lock):
    """Entries 0 to 7, crowded into 64 bytes so as to overlap; and whether any is locked."""
    lines, settings = [], 0
    for number in range(8):
        kind = random.choice([0, TOR, TOR, NA4, NAPOT, NAPOT] if number else [0, NA4, NAPOT])
        address = FIELD // 4 + random.randrange(16)
        if kind == NAPOT:
            ones = random.randrange(4)
            address = address >> ones + 1 << ones + 1 | (1 << ones) - 1
        lines.append(f"csr w, pmpaddr{number}, {address}")
        settings |= (kind | random.choice(RIGHTS) | LOCK * (random.random() < lock)) << 8 * number
    lines += [f"csr w, pmpcfg0, {settings % 2**32}", f"csr w, pmpcfg1, {settings >> 32}"]
    return "; ".join(lines), any(byte & LOCK for byte in settings.to_bytes(8, "little"))


def random_access(random, has_locks):
    access, size = random.choice(
        [("lbu", 1), ("lh", 2), ("lw", 4), ("fld", 8), ("sb", 1), ("sh", 2), ("sw", 4), ("jalr", 2)]
    )
    at = FIELD + random.randrange(0, 64, size if access == "jalr" or random.random() < 0.7 else 1)
    mode = random.choice(["user", "user", "try", f"try; csr s, mstatus, {MPRV}"])
    register = {"fld": "ft0", "jalr": "ra"}.get(access, "a0")
    # The field is full of `c.jr ra`, and a store writes what is there already.
    text = (
        f"li a1, {at}; li a0, {0x82808280 if at % 2 else 0x80828082}; csr w, mstatus, {FS}\n"
        f"{mode}; {access} {register}, 0(a1); done"
    )
    # A CPU may take a wide access in pieces, of which none lies across an entry's edge.
    is_split = mode == "try" and not has_locks and at % 4 + size > 4
    return Ruled(text, (11, 0)) if is_split else text


@pytest.mark.parametrize("seed", range(2))
def test_random_protection(tmp_path, seed):
    random = Random(seed)
    cases = ["; ".join(f"put sw, {FIELD + 4 * n}, 0x80828082" for n in range(20)) + "; see zero"]
    names = ["pmpcfg0", "pmpcfg1", *(f"pmpaddr{n}" for n in range(8))]
    has_locks = False
    for turn in range(30):
        # A lock lasts until reset, so they come late, and pile up.
        entries, locks = random_entries(random, lock=0.15 * (turn >= 20))
        has_locks |= locks
        cases.append(entries + "".join(f"; see_csr {name}" for name in names))
        cases += [random_access(random, has_locks) for _ in range(20)]
    causes = {words[0] for words in compare(tmp_path, cases)}
    assert causes >= {1, 5, 7, 8, 11}


SOURCE = "PLIC_PRIORITY + 4 * PLIC_SOURCE_UART"
UART_BIT = 1 << 10
PENDING = "see_at lw, PLIC_PENDING; see_csr mip"
CLAIM = "see_at lw, PLIC_CLAIM"
COMPLETE = "put sw, PLIC_CLAIM, PLIC_SOURCE_UART"
STATUS = "see_at lbu, UART + UART_LSR; see_at lbu, UART + UART_IIR"
TAKE = "see_at lbu, UART + UART_DATA"
LOOPBACK = 0x10


def uart(**registers):
    return "; ".join(f"put sb, UART + UART_{name}, {value}" for name, value in registers.items())


def plic(priority=1, threshold=0, enabled=UART_BIT):
    return (
        f"put sw, PLIC_ENABLE, {enabled}; put sw, PLIC_THRESHOLD, {threshold}; "
        f"put sw, {SOURCE}, {priority}"
    )


def looped(text):
    """With the UART sending to itself, and all as it was afterwards."""
    drain = "li a0, UART; .rept 17; lbu a1, UART_DATA(a0); .endr; lbu a1, UART_LSR(a0)"
    forget = f"{plic()}; {COMPLETE}; li a0, PLIC_CLAIM; lw a0, 0(a0); {COMPLETE}; {plic(0, 0, 0)}"
    return f"{uart(MCR=LOOPBACK)}\n{text}\n{uart(IER=0, FCR=0)}; {drain}; {uart(MCR=0)}; {forget}"


def test_the_plic(tmp_path):
    asking = uart(IER=1, DATA=65)
    cases = [f"see_at lw, {SOURCE}; see_at lw, PLIC_ENABLE; see_at lw, PLIC_THRESHOLD; {CLAIM}"]
    for register, value in product((SOURCE, "PLIC_PRIORITY + 4", "PLIC_THRESHOLD"), (7, 9, -1, 0)):
        cases.append(f"put sw, {register}, {value}; see_at lw, {register}")
    cases.append(f"put sw, PLIC_PENDING, -1; {PENDING}")
    for priority, threshold, enabled in product((0, 1, 3, 7), (0, 1, 3, 7), (0, 2, UART_BIT)):
        setting = plic(priority, threshold, enabled)
        cases.append(looped(f"{setting}; {asking}; {PENDING}; {CLAIM}; {PENDING}"))
        cases.append(looped(f"{asking}; {PENDING}; {setting}; {PENDING}"))
    for steps in (
        [CLAIM, CLAIM],
        [CLAIM, TAKE, COMPLETE, CLAIM],
        [CLAIM, COMPLETE, CLAIM],
        [CLAIM, TAKE, asking, CLAIM, COMPLETE, CLAIM],
        [CLAIM, TAKE, asking, "put sw, PLIC_CLAIM, 3", COMPLETE],
        [TAKE, CLAIM],
        [uart(IER=0), uart(IER=1)],
        [COMPLETE, CLAIM],
    ):
        cases.append(looped(f"{plic()}; {asking}; " + "; ".join(f"{s}; {PENDING}" for s in steps)))
    for mode in ("user", "try; csrsi mstatus, 8"):
        cases.append(looped(f"{plic()}; {asking}; csr w, mie, MIE_EXTERNAL; {mode}; nop; done"))
    cases.append(looped(f"{plic()}; {asking}; csr w, mie, MIE_EXTERNAL; wfi; {PENDING}"))
    cases += [f"li a0, PLIC_ENABLE; try; {op} a1, 0(a0); done" for op in ("lbu", "lh", "sb")]
    compare(tmp_path, cases)


def test_the_uart(tmp_path):
    def sending(count):
        return "; ".join(uart(DATA=65 + n) for n in range(count))

    cases = [f"see_at lbu, UART + {offset}" for offset in range(1, 8)]
    for offset, value in product((1, 3, 4, 7), (0xFF, 0x5A, 0)):
        cases.append(f"put sb, UART + {offset}, {value}; see_at lbu, UART + {offset}")
    # With the top bit of LCR set, the first two registers hold the speed.
    cases.append(
        f"{uart(LCR=0x83, DATA=3, IER=1)}; {TAKE}; see_at lbu, UART + 1\n"
        f"{uart(LCR=3)}; see_at lbu, UART + 1; {STATUS}"
    )
    for fifo, enabled in product((0, 1), range(4)):
        start = f"{uart(FCR=fifo, IER=enabled)}; {STATUS}; {STATUS}"
        cases.append(looped(f"{start}; {sending(1)}; {STATUS}; {TAKE}; {STATUS}; {STATUS}"))
    for fifo, count in ((0, 2), (1, 3), (1, 16), (1, 17)):
        taking = f"{TAKE}; {STATUS}; " * min(count, 16 if fifo else 1)
        cases.append(looped(f"{uart(FCR=fifo, IER=5)}; {sending(count)}; {STATUS}; {taking}"))
    why = "see_at lbu, UART + UART_IIR"
    cases.append(looped(f"{uart(IER=4)}; {sending(2)}; {why}; {PENDING}; {STATUS}; {STATUS}"))
    cases.append(f"put sb, UART + UART_LSR, -1; {STATUS}")
    for again in (0, 1, 3, 5):
        cases.append(looped(f"{uart(FCR=1)}; {sending(2)}; {uart(FCR=again)}; {STATUS}"))
    for steps in (
        [STATUS, uart(IER=2), uart(IER=0), uart(IER=2)],
        [CLAIM, STATUS, COMPLETE, uart(DATA=65), CLAIM],
    ):
        ready = f"{plic()}; {uart(IER=2)}; {PENDING}; "
        cases.append(looped(ready + "; ".join(f"{step}; {PENDING}" for step in steps)))
    cases += [looped(f"{uart(MCR=LOOPBACK | lines)}; see_at lbu, UART + 6") for lines in (0, 5, 10)]
    compare(tmp_path, cases)


def test_input_by_polling_and_by_interrupt(tmp_path):
    typed = b"\0\r\n\x7f\x80\xff and more than the sixteen bytes of a queue"
    poll = f"li a0, UART; 1: lbu a1, UART_LSR(a0); andi a1, a1, 1; beqz a1, 1b; {TAKE}"
    sleep = (
        f"{plic()}; {uart(IER=1)}; csr w, mie, MIE_EXTERNAL\n"
        f"1: wfi; csrr a0, mip; beqz a0, 1b; {CLAIM}; {STATUS}; {TAKE}; {COMPLETE}"
    )
    cases = [(poll, sleep)[n >= 20] for n in range(len(typed))]
    notes = compare(tmp_path, [*cases, f"{STATUS}; {uart(IER=0)}"], typed)
    assert bytes(words[-1] for words in notes[:-1]) == typed
