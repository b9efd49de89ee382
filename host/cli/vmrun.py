"""The `vmrun` command."""

import argparse
import gc
import math
import os
from collections.abc import Sequence
from functools import partial

from host.base.quantities import parse_time, quoted
from host.base.signals import ending_like_ctrl_c
from host.cli.common import make_parser, option_type, run_command
from host.cli.machine_options import (
    add_machine_options,
    add_program,
    parse_options,
    prepare_machine,
    refuse_screen_options,
)
from host.run.pacer import MAX_SPEED, MIN_SPEED
from vm.base.errors import OptionError

_MAX_SCALE = 16
_MAX_PORT = 65535

_DESCRIPTION = """\
Run a program on Tick32. A window opens when the program first touches the
screen or the keyboard; press F1 there for its keys.

TIME is machine time with a unit: 1.5s, 20ms, 100us or 5000cycles."""

_EXAMPLES = """
    vmrun snake.rom                       play a bundled game
    vmrun snake.rom --set start_level=3   change one of its settings
    vmrun snake.rom --record game.keys    play, and save the game; --keys replays it
    vmrun hello.s                         assemble a source and run it
    vmrun kernel.elf --machine virt       run what was built for QEMU, and type at it
    vmrun sum.asm --machine rars -- a.txt 3
                                          run a RARS program, with two arguments
    vmrun paint.asm --machine rars --bitmap 64x32@0x10010000
                                          show its Bitmap Display
    vmrun sum.s --headless --limit 5s     fail if it does not finish
    vmrun snake.rom --headless --for 1s --screenshot -
                                          print the screen as text
    vmrun snake.rom --headless --for 1s --timeline snake.svg --profile
                                          see where the time goes
"""


def main(argv: Sequence[str] | None = None) -> int:
    gc.set_threshold(50_000)  # or searching for garbage would take a tenth of the start
    parser = _make_parser()
    args = parse_options(parser, argv)
    if args.program is not None:
        if args.gdb is not None:
            _refuse_what_gdb_replaces(parser, args)
        body = partial(_run if args.gdb is None else _serve_gdb, args)
        return ending_like_ctrl_c(partial(run_command, body))
    if args != parser.parse_args([]):
        parser.error("name a PROGRAM to run, such as snake.rom")
    return run_command(_list_bundled)


def _make_parser() -> argparse.ArgumentParser:
    parser = make_parser("vmrun", _DESCRIPTION, _EXAMPLES)
    parser.usage = "vmrun [PROGRAM [SOURCE...]] [options] [-- ARGUMENT...]"
    add_program(parser, if_none="; with none, list the bundled ROMs")
    time = option_type(parse_time)
    running = parser.add_argument_group("running")
    add = running.add_mutually_exclusive_group().add_argument
    add("--headless", action="store_true", help="no display, and full speed")
    add("--terminal", action="store_true", help="play in the terminal, not in a window")
    add = running.add_argument
    add("--for", dest="stop_at", metavar="TIME", type=time, help="stop after TIME, as a success")
    add("--limit", metavar="TIME", type=time, help="stop after TIME, as a failure (status 124)")
    add(
        "--speed",
        metavar="X",
        type=option_type(_parse_speed),
        default=1.0,
        help="the pace of live play: 0.5 is half speed",
    )
    add(
        "--scale",
        metavar="N",
        type=option_type(_parse_scale),
        help="enlarge the window, PNG screenshots and GIFs N times",
    )
    add("--mute", action="store_true", help="start with the sound off; F7 turns it on")
    add(
        "--gdb",
        metavar="PORT",
        type=option_type(_parse_port),
        help="wait for GDB on this port of 127.0.0.1; 0 picks a free one",
    )
    add = parser.add_argument_group("results (- is standard output)").add_argument
    add("--screenshot", metavar="FILE", help="save the last screen: .png as pixels, else as text")
    add("--report", metavar="FILE", help="save how the run ended, as JSON")
    add("--record", metavar="FILE", help="save a key script that repeats this run exactly")
    add("--gif", metavar="FILE", help="save the run as an animation")
    add("--wav", metavar="FILE", help="save the run's sound")
    add("--timeline", metavar="FILE", help="draw code, handlers and sleep as lanes: .svg or .json")
    add("--profile", action="store_true", help="say where the cycles went, on standard error")
    add("--trace", metavar="FILE", help="log each instruction and trap, with its cycle and line")
    add(
        "--expect",
        metavar="FILE",
        help="compare the last screen, or else the console, with a golden .txt or .png (status 1)",
    )
    add_machine_options(parser, usual_seed="random in live play, else 1")
    return parser


def _parse_speed(text: str) -> float:
    try:
        speed = float(text.lower().strip("x"))
    except ValueError:
        speed = math.nan
    if not MIN_SPEED <= speed <= MAX_SPEED:
        raise OptionError(f"{quoted(text)} is not a speed from {MIN_SPEED:g} to {MAX_SPEED:g}")
    return speed


def _parse_scale(text: str) -> int:
    if text not in map(str, range(1, _MAX_SCALE + 1)):
        raise OptionError(f"{quoted(text)} is not a whole number from 1 to {_MAX_SCALE}")
    return int(text)


def _parse_port(text: str) -> int:
    if not (text.isdecimal() and len(text) <= len(str(_MAX_PORT)) and int(text) <= _MAX_PORT):
        raise OptionError(f"{quoted(text)} is not a port: give only a number, 0 to {_MAX_PORT}")
    return int(text)


def _refuse_what_gdb_replaces(parser: argparse.ArgumentParser, args: argparse.Namespace) -> None:
    """Bounds and results mean nothing in a run that can go backwards and be changed."""
    machine_options = argparse.ArgumentParser()
    add_machine_options(machine_options)
    allowed = {"program", "more", "args", "gdb", "headless", "scale", "mute"}
    allowed |= vars(machine_options.parse_args([])).keys()
    refused = [
        "--for" if name == "stop_at" else f"--{name}"
        for name, value in vars(args).items()
        if name not in allowed and value != parser.get_default(name)
    ]
    if refused:
        parser.error(f"--gdb cannot be combined with {', '.join(refused)}")


def _serve_gdb(args: argparse.Namespace) -> int:
    from host.debugger.gdb.server import Server

    prepared = prepare_machine(args, random_seed=not args.headless, reads_pipe=True)
    refuse_screen_options(prepared, args, "scale")
    server = Server(prepared.boot(), prepared.script.end, args.headless, args.scale, args.mute)
    return server.run(args.program, args.gdb)


def _list_bundled() -> int:
    from roms import BUNDLED

    width = max(map(len, BUNDLED))
    print("Bundled ROMs:")
    for name, (_, description) in BUNDLED.items():
        print(f"  {name:{width}}  {description}")
    print(f"\nPlay one with `vmrun {next(iter(BUNDLED))}`. For the options, see `vmrun --help`.")
    return 0


def _run(args: argparse.Namespace) -> int:
    # Imported here, so that --help is quick and Ctrl-C is caught while they load.
    from host.base.console import Console
    from host.cli.results import Results
    from host.display import open_display
    from host.display.interface import DisplayError
    from host.run.loop import RunLoop, RunPlan

    console = Console()
    results = Results(args, console)
    prepared = prepare_machine(
        args, random_seed=not args.headless, on_files=lambda it: results.spare_sources(it.paths)
    )
    rom, script, boot, arguments = prepared
    refuse_screen_options(prepared, args, "screenshot", "gif", "scale")
    if args.wav and not rom.machine.has_sound:
        raise OptionError(
            f"--wav needs a sound device, and the {rom.machine.name} machine has none"
        )
    results.check_for(prepared)

    def on_lost(error: DisplayError) -> None:
        os._exit(run_command(partial(results.save_after, loop, error)))

    display = partial(open_display, rom.name, args.scale, args.terminal, console, on_lost)
    plan = RunPlan(
        stop_at=args.stop_at,
        limit=args.limit,
        script=script,
        open_display=None if args.headless else display,
        speed=args.speed,
        is_muted=args.mute,
        screenshot_scale=args.scale or 1,
        on_frame=results.animation.add if results.animation else None,
        on_fault=partial(results.offer_replay, arguments),
        listeners=results.time_outputs.listeners if results.time_outputs else (),
    )
    if rom.machine.has_serial_input:
        from host.run.serial import SerialLoop

        loop: RunLoop = SerialLoop(boot, plan, console, is_recorded=bool(args.record))
    else:
        loop = RunLoop(boot, plan, console)
    try:
        outcome = loop.run()
    except DisplayError:  # the run could not start, so older files stay
        raise
    except BaseException as failure:
        results.save_after(loop, failure)
    results.save(loop, outcome)
    return results.verdict(loop.machine, outcome)


if __name__ == "__main__":
    raise SystemExit(main())
