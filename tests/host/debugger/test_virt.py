"""vmdbg on `virt`: user mode, PMP, the UART and the PLIC."""

import itertools
import re

import pytest

from host.debugger.engine.interrupts import interrupts_of
from host.scripts.reading import parse_keys
from tests.host.debugger.driving import Driven
from tests.host.debugger.programs import CALLS, ECHO, KERNEL
from tick32 import Machine, assemble
from vm.causes import EXTERNAL

SEMIHOSTED = """\
_start: li   a0, 4
        la   a1, text
        jal  call
        li   a0, 0x18
        li   a1, 0x20026
call:   slli zero, zero, 31
        ebreak
        srai zero, zero, 7
        ret
.data
text:   .string "said\\n"
"""


@pytest.fixture
def on_virt(vmdbg):
    def run(program, commands):
        return vmdbg(program, *commands.split("; "), options=["--machine", "virt"])

    return run


def frames(out):
    return re.findall(r"(?m)^(?:#\d+ +| +<)(\w+)", out)


def test_a_backtrace_goes_through_a_trap_into_the_task_that_made_it(on_virt):
    out = on_virt(KERNEL, "catch ecall; c; bt; c; bt; c; bt; rc; bt").out
    tasks = ["first", "second", "first", "second"]
    trap = ["handler", "environment", "give_way", "bump"]
    assert frames(out) == [name for task in tasks for name in (*trap, task)]
    assert out.count("Entered the handler: environment call (ecall) from user mode") == 4


def test_next_and_finish_wait_for_their_own_task(on_virt):
    out = on_virt(KERNEL, "tb give_way; c; n; p count; bt; fin; fin; bt; rn; p count").out
    assert frames(out) == ["back", "bump", "first", "first"]
    assert re.findall(r"count = (\d)", out) == ["2", "0"]


@pytest.mark.parametrize(
    ("commands", "shown"),
    [
        ("u enter; si", "user mode\n"),
        ("u enter; si", "mode machine -> user"),
        ("catch trap; c", "machine mode, in a handler\n"),
        ("catch trap; c; i r mstatus", "MPP=user FS="),
        ("u work; i r", "priv     0x00000000 user\n"),
        ("watch $priv; c; c", "$priv went from user to machine, in give_way"),
        ("watch $pmpcfg0; c", "went from 0x0 to 0x1f"),
        ("watch count; c", "count went from 0 to 1, in bump"),
        ("rwatch count; c", "count was read"),
        ("awatch count; c; c; rc", "count is about to go from 1 to 2"),
        ("u work; i interrupts", "In user mode, interrupts are on"),
        ("i pmp", "user mode nothing"),
        ("u bump; set $pmpcfg0 = 0x1d; si", "The address was 0x800000a0 <count>. `info pmp`"),
    ],
)
def test_what_is_shown(on_virt, commands, shown):
    status, out, err = on_virt(KERNEL, commands)
    assert (status, err) == (0, "") and shown in out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("screen", "has no screen"),
        ("p screen[0][0]", "has no screen"),
        ("p KEY_HELD", "has no KEY_HELD"),
        ("catch keyboard", "timer, external, software"),
        ("set $priv = 0", "`mret` changes the mode"),
    ],
)
def test_what_virt_lacks_is_said(on_virt, command, message):
    assert message in on_virt("nop\n", command).err


@pytest.mark.parametrize("command", ["p $pmpcfg0", "i r priv", "info pmp"])
def test_what_only_virt_has_is_said(vmdbg, command):
    assert "--machine virt" in vmdbg(CALLS, command).err


def test_info_pmp_says_what_the_machine_then_does(on_virt):
    source = "_start: nop\n.balign 16\nkernel: .space 16\n"
    addresses = "set $pmpaddr0 = 0x200001ff; set $pmpaddr1 = 0x04000000; set $pmpaddr2 = 1"
    out = on_virt(source, f"{addresses}; set $pmpcfg0 = 0x0b139d; i pmp").out
    assert out.splitlines()[4:] == [
        "entry  first       last        user  machine  starts at",
        "0      0x80000000  0x80000fff  r-x   r-x      _start (locked)",
        "1      0x10000000  0x10000003  rw-   rwx",
        "2      none                    rw-   rwx      it covers no address",
        "       elsewhere               ---   rwx",
        "The first entry that holds an address decides.",
    ]


def test_keys_reach_the_uart_and_come_again_after_going_back(on_virt):
    commands = r'c; press ctrl-a; type "hi\n"; catch external; c 2; rc; d; c'
    status, out, _ = on_virt(ECHO, commands)
    assert status == 0
    assert out.count("Entered the handler: external interrupt") == 2
    assert "\x01H\nCatchpoint" in out and "\nI\nThe program exited" in out  # H is printed once
    assert "-> 0x0c200004" in out  # the PLIC's addresses are in hex


def test_a_shut_plic_is_named_with_the_byte_that_it_holds_back(on_virt):
    out = on_virt(ECHO, "u sleep; press a; i int; set *PLIC_THRESHOLD = 3; i int").out
    assert "external: fires now." in out
    assert "though a byte waits at the UART.\n  - the UART's priority, 1, is not above" in out


def test_a_semihosting_call_is_no_breakpoint_and_prints_once(on_virt):
    out = on_virt(SEMIHOSTED, "c; rc; c; b call; rc 2; si; si; rsi; rsi; d; c").out
    assert out.count("exited with code 0") == 3 and out.splitlines().count("said") == 1
    assert "ran an `ebreak`" not in out


def test_a_semihosting_call_on_the_wrong_machine_names_the_right_one(vmdbg):
    assert (
        "`ebreak`.\nIt is a semihosting call, which `--machine virt`" in vmdbg(SEMIHOSTED, "c").out
    )
    assert "semihosting" not in vmdbg("nop\nebreak\nnop\n", "c").out


def test_going_back_restores_a_reservation(on_virt):
    source = "la a0, word\nlr.w a1, (a0)\ntry: sc.w a2, a0, (a0)\nsc.w a3, a0, (a0)\nend: nop\n"
    commands = "u end; p $a2; p $a3; watch word; rc; p word; d; set $a2 = 7; u end; p $a2"
    out = on_virt(source + ".data\nword: .word 5\n", commands).out
    assert re.findall(r"(?m)^\S+ = (\d+)$", out) == ["0", "1", "5", "7", "0"]


@pytest.mark.parametrize("opened", list(itertools.product([False, True], repeat=5)))
def test_the_verdict_on_the_uart_comes_true(opened):
    device, plic, mie, mstatus, is_user = opened
    source = "_start: mret\nspin: j spin\nhandler: j handler"
    rom = assemble(source, machine="virt")
    machine, at = Machine(rom, keys=parse_keys("500cycles press a")), rom.machine.at
    machine.write_bytes(at.UART + 1, bytes([device]))
    machine.write_word(at.PLIC + 40, 1)
    machine.write_word(at.PLIC + 0x2000, plic << 10)
    for name, value in {
        "mie": EXTERNAL.bit * mie,
        "mstatus": 0x80 * mstatus | 0x1800 * (not is_user),
        "mtvec": rom.symbols["handler"],
        "mepc": rom.symbols["spin"],
        "pmpaddr0": -1,
        "pmpcfg0": 0x1F,
    }.items():
        machine.csrs[name] = value
    machine.step()
    prospect = interrupts_of(Driven(machine)).prospects[0]
    machine.run(until=600)
    assert (prospect.code == "fires") == (machine.interrupts["external"] == 1)
    gates = {"device": device, "plic": plic, "mie": mie, "mstatus": mstatus or is_user}
    assert set(prospect.shut) == {gate for gate, is_open in gates.items() if not is_open}
    assert ("cycle 500" in prospect.verdict) == (device and plic and mie)
