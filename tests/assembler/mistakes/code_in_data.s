main:
    ret
    .data
    nop

# warning on line 4: this instruction is in `.data`
# help: `.text`
