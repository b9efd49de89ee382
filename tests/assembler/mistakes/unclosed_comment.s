main:
    /* begin here
    ret

# error on line 2: never ends
# help: `*/`
