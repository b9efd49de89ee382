"""How assembly time grows with the source.

Each figure is the least processor time of three runs, and the two sizes alternate.
"""

import gc
import time

from tick32 import assemble

SIZES = (10_000, 100_000)
# Five lines each. `n` counts up, and `far` is a label 2,000 lines on.
WORKLOADS = {
    "mixed": "l{n}: la a0, l{far}\nlw a1, 4(a0)\nli a2, {n}\nadd a1, a1, a2\nbnez a1, l{n}",
    "branches": "l{n}: beqz a0, l{far}\nbnez a1, 1f\nbltz a2, l{n}\n1: bgez a3, l{next}\n.align 3",
    "macros": "l{n}: bump a0\nbump a1, 2\n.if {n} & 1\nbump a2\n.endif",
    "constants": ".equ c{n}, l{next} - l{n}\nl{n}: li a0, c{n}\n.data\n.word c{far}, 1\n.text",
}
MACRO = ".macro bump register, amount=1\naddi \\register, \\register, \\amount\n.endm\n"


def source(pattern, lines):
    count = lines // 5
    return MACRO + "\n".join(
        pattern.format(n=n, next=(n + 1) % count, far=(n + 400) % count) for n in range(count)
    )


def seconds(text):
    gc.collect()  # or this run would pay for the last one's garbage
    start = time.process_time()
    assemble(text)
    return time.process_time() - start


def main():
    print(f"{'':10} {SIZES[0]:>9,} {SIZES[1]:>9,}  ratio")
    for name, pattern in WORKLOADS.items():
        texts = [source(pattern, lines) for lines in SIZES]
        runs = [[seconds(text) for text in texts] for _ in range(3)]
        small, large = map(min, zip(*runs, strict=True))
        print(f"{name:10} {small:8.2f}s {large:8.2f}s {large / small:6.1f}", flush=True)
