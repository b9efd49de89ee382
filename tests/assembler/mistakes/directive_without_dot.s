main:
    word 5
    ret

# error on line 2: unknown instruction `word`
# help: did you mean `.word`?
