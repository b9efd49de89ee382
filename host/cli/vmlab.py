"""vmlab: the course. Students start and check labs; instructors grade them."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from host.base.shell import shell_line
from host.base.signals import ending_like_ctrl_c
from host.cli import vmlab_mutants
from host.cli.common import make_parser, run_command
from vm.base.errors import OptionError
from vm.base.text import printable

_EXAMPLES = {
    "list": ["vmlab list"],
    "start": ["vmlab start 1", "vmlab start timer my-timer"],
    "check": ["vmlab check", "vmlab check my-timer --all", "vmlab check --lab ../labs/stopwatch"],
    "new": [
        "vmlab new my-lab",
        "vmlab new my-lab --machine rars --provided common.s --solution ../answers/sum.s",
    ],
    "mutants": ["vmlab mutants my-lab solution"],
    "grade": [
        "vmlab grade timer submissions.zip -o grades",
        "vmlab grade 5 /autograder/submission --gradescope /autograder/results/results.json",
    ],
}
_LAB_HELP = "a number or a name from `vmlab list`, or the folder of a lab"
_EXPLAINED = 3  # failures; more would push the first one off the terminal
_BELOW_FULL_MARKS = _NOT_ALL_GRADED = 1


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_args(argv)
    if options.command is None:
        parser.print_help()
        return 0
    return ending_like_ctrl_c(lambda: run_command(lambda: options.command(options)))


def _parser() -> argparse.ArgumentParser:
    parser = make_parser(
        "vmlab",
        "A course on assembly and interrupts: start a lab, check your work, write a lab, or grade.",
        "\n".join(examples[0] for examples in _EXAMPLES.values()),
    )
    parser.set_defaults(command=None)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def add(name: str, command: object, summary: str) -> argparse.ArgumentParser:
        description, examples = f"{summary[0].upper()}{summary[1:]}.", "\n".join(_EXAMPLES[name])
        added = commands.add_parser(name, help=summary, description=description, examples=examples)
        added.set_defaults(command=command)
        return added

    add("list", _list, "list the labs")

    start = add("start", _start, "copy a lab's handout and starter code, overwriting nothing")
    start.add_argument("lab", metavar="LAB", help=_LAB_HELP)
    start.add_argument("folder", metavar="DIR", nargs="?", help="default: a new folder here")

    check = add("check", _check, "run a lab's checks on your work; exits with 1 below full marks")
    check.add_argument(
        "work", metavar="DIR", nargs="?", default=".", help="your folder or source (default: here)"
    )
    check.add_argument("--lab", help=f"{_LAB_HELP} (default: the one that DIR was started from)")
    check.add_argument(
        "--all", action="store_true", help=f"explain every failure, not the first {_EXPLAINED}"
    )

    new = add("new", _new, "start a lab of your own, or fill in its expected outputs")
    new.add_argument("folder", metavar="DIR", type=Path, help="the lab's folder")
    new.add_argument(
        "--solution",
        metavar="PATH",
        type=Path,
        help="your source or folder, which gives each case its expected output. It is not copied",
    )
    new.add_argument("--update", action="store_true", help="replace expected outputs that differ")
    new.add_argument("--machine", metavar="NAME", help="for a new lab.toml (default: tick32)")
    new.add_argument(
        "--provided",
        metavar="FILE",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        help="for a new lab.toml: your harness or data, to copy into the starter",
    )

    mutants = add("mutants", vmlab_mutants.run, "see which wrong answers a lab's checks miss")
    vmlab_mutants.add_arguments(mutants)

    grade = add("grade", _grade, "grade a class, and write a CSV and feedback for each student")
    grade.add_argument("lab", metavar="LAB", help=_LAB_HELP)
    grade.add_argument(
        "submissions",
        metavar="SUBMISSIONS",
        type=Path,
        help="a folder or a zip file, with a file or a folder for each student",
    )
    where = grade.add_mutually_exclusive_group()
    where.add_argument(
        "-o", dest="output", metavar="DIR", type=Path, help="for the results (default: grades-LAB)"
    )
    where.add_argument(
        "--gradescope",
        metavar="FILE",
        type=Path,
        help="grade SUBMISSIONS as one student's work, and write Gradescope's results.json",
    )
    grade.add_argument(
        "-j", dest="jobs", metavar="N", type=int, help="how many cores to use (default: all)"
    )
    return parser


def _list(options: argparse.Namespace) -> int:
    from host.course.lab import bundled_labs

    for lab in bundled_labs():
        print(f"{int(lab.folder.name.partition('-')[0]):2}  {lab.name:10} {lab.title}")
    print("\nBegin one with its number or its name, as in `vmlab start 1`.")
    return 0


def _start(options: argparse.Namespace) -> int:
    from host.course.lab import find_lab
    from host.course.workspace import remember, start

    lab = find_lab(options.lab)
    default = lab.folder.name if lab.is_bundled else f"{lab.name}-work"
    folder = Path(options.folder or default)
    new, kept = start(lab, folder)
    print(printable(f"{lab.title}, in {folder}:"))
    for path in sorted([*new, *kept]):
        remark = "" if path in new else " (already there, and left as it is)"
        print(printable(f"  {path}{remark}"))
    check = ["vmlab", "check"] + ([] if remember(lab, folder) else ["--lab", str(lab.folder)])
    program = lab.programs[0]
    steps = [["vmrun", *(program if "/" in program[0] else program[:1])], check]
    if "/" in program[0]:  # a tick32.toml counts only beside the source
        for option in ("machine", "dialect", "start"):
            steps[0] += [f"--{option}", value] if (value := getattr(lab, option)) else []
    if any(case.args or case.files for check in lab.checks for case in check.cases):
        del steps[0]  # it would lack its arguments. The feedback has a command for each case
    if folder.resolve() != Path.cwd():
        steps.insert(0, ["cd", str(folder)])
    sources = printable(", ".join(lab.sources))
    print(f"\nRead handout.md and edit {sources}. To try it, and to see your points:")
    print(*(printable(f"  {shell_line(step)}") for step in steps), sep="\n")
    return 0


def _check(options: argparse.Namespace) -> int:
    from host.course.feedback import report, write_replays
    from host.course.grading import grade_submission
    from host.course.lab import find_bundled, find_lab
    from host.course.workspace import lab_of, remember

    work = Path(options.work)
    if not os.path.exists(work):
        hint = "\nhelp: go to your folder for that lab, and run `vmlab check` there"
        raise OptionError(f"there is no folder {work}{hint if find_bundled(options.work) else ''}")
    lab = find_lab(options.lab) if options.lab else lab_of(work)
    grade = grade_submission(lab, work)
    folder = work if work.is_dir() else work.parent
    if options.lab and work.is_dir():
        remember(lab, folder)
    try:
        write_replays(grade, folder)
    finally:
        print(report(lab, grade, None if options.all else _EXPLAINED), end="", flush=True)
    if folder.resolve() != Path.cwd() and any(result.scripts for result in grade.results):
        print(printable(f"Run the commands above from the folder {folder}."))
    return 0 if grade.has_full_marks else _BELOW_FULL_MARKS


def _new(options: argparse.Namespace) -> int:
    from host.course.cases.drafting import draft_lab, record_solution

    folder, solution = options.folder, options.solution
    if options.update and not solution:
        raise OptionError("--update needs --solution, to take the outputs from")
    for line in draft_lab(folder, solution, options.machine, options.provided):
        print(printable(line))
    if not solution:
        return 0
    lines, has_full_marks = record_solution(folder, solution, options.update)
    print(*lines, sep="\n")
    return 0 if has_full_marks else _BELOW_FULL_MARKS


def _grade(options: argparse.Namespace) -> int:
    from host.course.classroom import grade_class, grade_for_gradescope
    from host.course.lab import find_lab

    if options.jobs is not None and options.jobs < 1:
        raise OptionError(f"-j takes a number of cores, 1 or more, not {options.jobs}")
    lab = find_lab(options.lab)
    if not os.path.exists(options.submissions):
        raise OptionError(f"there is no folder or file {options.submissions}")
    if options.gradescope:
        is_graded = grade_for_gradescope(lab, options.submissions, options.gradescope)
        return 0 if is_graded else _NOT_ALL_GRADED
    output = options.output or Path(f"grades-{lab.name}")
    return 0 if grade_class(lab, options.submissions, output, options.jobs) else _NOT_ALL_GRADED


if __name__ == "__main__":
    sys.exit(main())
