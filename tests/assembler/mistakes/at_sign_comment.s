main:
    @ begin here
    ret

# error on line 2: not `@`
# help: a comment starts with `#`
