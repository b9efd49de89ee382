main:
    ret
    .bss
    .word 5

# error on line 4: can only reserve space
# help: `.data`
