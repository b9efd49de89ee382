"""The `vmrun` command."""

import argparse
import math
import os
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from host.cli.common import make_parser, option_type, run_command
from host.cli.machine_options import add_machine_options
from host.cli.outputs import check_outputs, write_output
from host.quantities import parse_time, quoted
from host.run.pacer import MAX_SPEED, MIN_SPEED
from vm.errors import OptionError
from vm.events import KeyScript

if TYPE_CHECKING:
    from host.run.outcome import Outcome
    from vm.machine import Machine

_MAX_SCALE = 16

_DESCRIPTION = """\
Run a program on Tick32. A window opens when the program first touches the
screen or the keyboard; press F1 there for its keys.

TIME is machine time with a unit: 1.5s, 20ms, 100us or 5000cycles."""

_EXAMPLES = """
    vmrun snake.rom                       play a bundled game
    vmrun snake.rom --set start_level=3   change one of its settings
    vmrun hello.s                         assemble a source and run it
    vmrun sum.s --headless --limit 5s     fail if it does not finish
    vmrun snake.rom --headless --for 1s --screenshot -
                                          print the screen as text
"""


def main(argv: Sequence[str] | None = None) -> int:
    parser = _make_parser()
    args = parser.parse_args(argv)
    if args.program is not None:
        return run_command(partial(_run, args))
    if args != parser.parse_args([]):
        parser.error("name a PROGRAM to run, such as snake.rom")
    return run_command(_list_bundled)


def _make_parser() -> argparse.ArgumentParser:
    parser = make_parser("vmrun", _DESCRIPTION, _EXAMPLES)
    parser.usage = "vmrun [PROGRAM] [options]"
    parser.add_argument(
        "program",
        metavar="PROGRAM",
        nargs="?",
        help="a ROM, an ELF executable or an assembly source; with none, list the bundled ROMs",
    )
    time = option_type(parse_time)
    add = parser.add_argument_group("running").add_argument
    add("--headless", action="store_true", help="no display, and full speed")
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
        help="enlarge the window and PNG screenshots N times",
    )
    add = parser.add_argument_group("results (- is standard output)").add_argument
    add("--screenshot", metavar="FILE", help="save the last screen: .png as pixels, else as text")
    add("--report", metavar="FILE", help="save how the run ended, as JSON")
    add_machine_options(parser)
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


def _list_bundled() -> int:
    from roms import BUNDLED

    width = max(map(len, BUNDLED))
    print("Bundled ROMs:")
    for name, (_, description) in BUNDLED.items():
        print(f"  {name:{width}}  {description}")
    print(f"\nPlay one with `vmrun {next(iter(BUNDLED))}`. For the options, see `vmrun --help`.")
    return 0


def _run(args: argparse.Namespace) -> int:
    # Imported here, so that --help is quick and Ctrl-C is caught while numpy loads.
    from host.display import open_window
    from host.key_script import load_keys
    from host.programs import load_rom
    from host.run.console import Console
    from host.run.loop import Plan, RunLoop
    from vm.machine import Machine

    check_outputs(
        {"--screenshot": args.screenshot, "--report": args.report},
        {"the program": args.program, "the key script": args.keys},
    )
    script = KeyScript() if args.keys is None else load_keys(args.keys)
    rom = load_rom(args.program, include=args.include, defines=args.defines)
    console = Console()
    if script.rom not in (None, rom.identity):
        console.tell(
            f"warning: {args.keys} is for the ROM {script.rom}, but {rom.name} is {rom.identity}, "
            "so the run may go differently"
        )
    seed = args.seed
    if seed is None and script.seed is None and not args.headless:
        seed = int.from_bytes(os.urandom(4))
    boot = partial(
        Machine,
        rom,
        seed=seed,
        settings=args.settings,
        keys=script,
        ram=args.ram,
        misaligned=args.misaligned,
    )
    plan = Plan(
        stop_at=args.stop_at,
        limit=args.limit,
        script=script,
        open_display=None if args.headless else partial(open_window, rom.name, args.scale),
        speed=args.speed,
        screenshot_scale=args.scale or 1,
    )
    loop = RunLoop(boot, plan, console)
    outcome = loop.run()
    if args.screenshot:
        write_output(args.screenshot, _screenshot(loop.machine, args.screenshot, args.scale or 1))
    if args.report:
        write_output(args.report, _report(loop.machine, outcome))
    return outcome.status


def _screenshot(machine: "Machine", path: str, scale: int) -> bytes:
    from host.display.pixels import to_png

    screen = machine.screen
    return to_png(screen, scale) if path.lower().endswith(".png") else screen.text.encode()


def _report(machine: "Machine", outcome: "Outcome") -> bytes:
    import json

    report = {
        "reason": outcome.reason,
        "exit_code": outcome.exit_code,
        "cycles": machine.cycles,
        "idle_cycles": machine.idle_cycles,
        "instructions": machine.instructions,
        "seed": machine.seed,
        "message": outcome.message,
    }
    return (json.dumps(report, indent=2) + "\n").encode()


if __name__ == "__main__":
    raise SystemExit(main())
