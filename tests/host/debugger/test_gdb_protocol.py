"""The server's edges, through a socket: what no well-behaved GDB would send, and starting up."""

import random
import signal
import socket

import pytest

from host.debugger.gdb.files import gdb_command
from tests.host.desktop import Desktop
from tests.host.samples import DRAW, ECHO_INPUT, ECHO_KEYS, SLEEP_FOR_EVER, SPIN, exit_with
from tests.tools import posix_only
from vm.rom import Rom


class Client:
    def __init__(self, server):
        port = server.stderr.readline().split(b":")[1].split(b".")[0]
        server.stderr.readline()
        self.server = server
        self.socket = socket.create_connection(("127.0.0.1", int(port)), timeout=30)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def send(self, data):
        self.socket.sendall(b"$%s#%02x" % (data, sum(data) % 256))
        assert self.socket.recv(1) == b"+"

    def reply(self):
        packet = b""
        while packet[-3:-2] != b"#":
            packet += self.socket.recv(1) or pytest.fail("the server hung up")
        assert int(packet[-2:], 16) == sum(packet[1:-3]) % 256
        return self.reply() if packet[1:2] == b"O" and packet[1:3] != b"OK" else packet[1:-3]

    def ask(self, data):
        self.send(data)
        return self.reply()


@pytest.fixture
def connect(launch):
    clients = []

    def start(source, **options):
        clients.append(Client(launch("--gdb", 0, source=source, **options)))
        return clients[-1]

    yield start
    for client in clients:
        client.socket.close()


def test_malformed_packets_are_refused_and_change_nothing(connect):
    client = connect(SPIN)
    registers = client.ask(b"g")
    bad = (
        "m m1 mzz,4 m0,4 m-1,4 m100000000,4 mffffffff,8 M80000000,4:00 M80000000,1:0 M0,1:00 "
        "X80000000,2:a p21 pffffffff P20=01000080 P21=00000000 Pc41=ffffffff P1=12 G00 Z0,1,4 "
        "Z0,0,4 Z2,0,4 Z2,80000000,0 Z2,80000000,ffffffff Z0 qRcmd,1 cxyz "
        "qXfer:features:read:other.xml:0,9"
    )
    for packet in bad.split():
        assert client.ask(packet.encode()) == b"E01", packet
    for unknown in (b"", b"\xff", b"vMustReplyEmpty", b"qXfer:auxv:read::0,9"):
        assert client.ask(unknown) == b""
    assert client.ask(b"g") == registers


def test_damaged_packets_are_asked_for_again(connect):
    client = connect(SPIN)
    for damaged in (b"$g#00", b"noise$g#zz", b"$" + b"a" * 40_000):
        client.socket.sendall(damaged)
        assert client.socket.recv(1) == b"-"
    assert client.ask(b"p20") == b"00000080"
    client.socket.sendall(b"-")
    assert client.reply() == b"00000080"


def test_random_packets_all_get_an_answer(connect):
    client, choose = connect(SPIN), random.Random(1)
    names = [b"m", b"M", b"X", b"p", b"P", b"G", b"Z2,", b"Z0,", b"z3,", b"qRcmd,", b"q"]
    parts = [b"80000000", b"b8000", b"0", b"4", b"ff", b",", b",", b":", b"=", b"}", b"\xfe"]
    for _ in range(1000):
        client.ask(choose.choice(names) + b"".join(choose.choices(parts, k=choose.randrange(6))))
    assert client.ask(b"vKill;1") == b"OK"
    assert client.server.wait(30) == 0


def test_binary_writes_are_unescaped_and_long_reads_are_cut_to_a_packet(connect):
    client = connect(SPIN)
    assert client.ask(b"X80000100,5:}\x03}\x04}]\x03\n") == b"OK"
    assert client.ask(b"m80000100,5") == b"#$}\x03\n".hex().encode()
    assert 0 < len(client.ask(b"m80000000,ffffffff")) <= 0x4000


@pytest.mark.parametrize("source", [None, SPIN, ECHO_INPUT])
def test_a_dropped_connection_ends_the_run(connect, source):
    client = connect(source or SPIN)
    if source:
        client.send(b"c")
    client.socket.close()
    assert client.server.wait(30) == 0
    assert client.server.stderr.read().startswith(b"note: the connection to GDB was lost")


@posix_only
@pytest.mark.parametrize("source", [SPIN, ECHO_INPUT])
def test_ctrl_c_in_vmrun_ends_it(connect, source):
    client = connect(f"li a7, 1\necall\n{source}")
    client.send(b"c")
    assert client.server.stdout.read(1) == b"0"
    client.server.send_signal(signal.SIGINT)
    assert client.server.wait(30) == 130


def test_an_exit_code_whose_low_byte_is_0_is_no_success(connect):
    client = connect(exit_with(256))
    assert client.ask(b"c") == b"W01"
    assert client.server.wait(30) == 1


@pytest.mark.parametrize("first", ["", DRAW])
def test_with_no_window_an_endless_sleep_stops(connect, first):
    assert connect(first + SLEEP_FOR_EVER).ask(b"c") == b"S11"


def test_the_window_takes_keys_and_esc_breaks_in(connect):
    with Desktop() as desktop:
        client = connect(ECHO_KEYS, env=desktop.env)
        client.send(b"c")
        desktop.wait_for_window(client.server)
        desktop.xdotool("key a")
        assert client.server.stdout.readline() == b"97\n"
        desktop.xdotool("key Escape")
        assert client.reply() == b"S02"
        client.send(b"c")
        client.socket.sendall(b"\x03")
        assert client.reply() == b"S02"
        client.send(b"c")
        desktop.xdotool("key q")
        assert client.reply() == b"W07"
        assert client.server.wait(30) == 7


def test_a_port_in_use_is_named(vmrun):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        status, _, err = vmrun(f"--gdb {port}", SPIN)
    assert status == 2
    assert f"cannot listen for GDB on port {port}" in err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--gdb 65536", "is not a port"),
        ("--gdb :1234", "is not a port"),
        ("--gdb 0 --terminal", "cannot be combined with --terminal"),
        ("--gdb 0 --for 1s --seed 1 --record k", "cannot be combined with --for, --record\n"),
    ],
)
def test_wrong_options_are_refused_by_name(vmrun, options, message):
    status, _, err = vmrun(options, SPIN)
    assert status == 2
    assert message in err


def test_sources_stay_inside_their_folder(tmp_path):
    names = ("../../up.s", str(tmp_path / "whole.s"), "lib/in.inc", "..", "a\0b")
    rom = Rom(0, (), sources=dict.fromkeys(names, "nop"), file_bytes=b"")
    gdb_command(rom, "p.rom", tmp_path / "a", "127.0.0.1:0")
    saved = {path.relative_to(tmp_path / "a/sources").as_posix() for path in tmp_path.rglob("*.*")}
    assert saved == {"up.s", "whole.s", "lib/in.inc"}
