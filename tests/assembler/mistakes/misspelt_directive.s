main:
    .wrod 1
    ret

# error on line 2: unknown directive `.wrod`
# help: did you mean `.word`?
