main:
    li a0, ‘a’
    ret

# error on line 2: left single quotation mark
# help: a plain `'`
