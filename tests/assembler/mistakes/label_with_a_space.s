main:
my loop:
    ret

# error on line 2: unknown instruction `my`
# fix: my_loop:
