main:
    ret
    .data
    .string "hi"
    .word 5

# warning on line 5: not a multiple of 4
# help: `.align 2`
