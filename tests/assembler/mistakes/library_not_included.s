main:
    li t0, MTIME
    ret

# error on line 2: `MTIME` is not defined
# help: `.include "machine.inc"`
