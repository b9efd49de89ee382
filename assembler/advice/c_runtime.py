"""What to say when compiled C calls a library that is not here."""

import re

_LINK = "or link with GCC (`-nostdlib`, and `-lgcc` last) and run the ELF file"
_ADVICE = (
    (
        r"__\w*[sdt][fc]\w?\w?\d|__(fix|float)\w+",
        "GCC calls it for floating point that the CPU does not do. It is in libgcc, which is not "
        f"linked here: compile with `-march=rv32imfd -mabi=ilp32d`, {_LINK}",
    ),
    (
        r"__u?(mul|div|mod)si3",
        "GCC calls it when the CPU cannot multiply, and this one can: "
        "compile with `-march=rv32im -mabi=ilp32`",
    ),
    (
        r"__[a-z]+[sd]i\d",
        "GCC calls it for 64-bit arithmetic or for counting bits. It is in libgcc, which is not "
        f"linked here: define it yourself, {_LINK}",
    ),
    (
        r"mem(cpy|move|set|cmp)",
        "it is in the C library, which is not linked here. GCC also calls it by itself, to copy "
        "or clear an array or a struct: define it in one of your sources",
    ),
    (
        r"v?(f|s|sn)?(printf|scanf)|f?(puts|putc|gets|getc)|putchar|getchar|(m|c|re)alloc|free"
        r"|str(n?(len|cpy|cmp|cat)|r?chr|str|tol)|atoi|s?rand|qsort|abort|exit|__assert_func",
        "there is no C library here: define it in one of your sources, "
        "or on tick32 use an `ecall` service, with its number in `a7`",
    ),
)


def library_help(name: str, guess: str) -> str:
    """Advice if `name` belongs to libgcc or the C library, after the `guess` at a misspelling."""
    if len(name) > 32:
        return ""
    advice = next((advice for pattern, advice in _ADVICE if re.fullmatch(pattern, name)), "")
    return f"{guess} If not, {advice}" if guess and advice else advice
