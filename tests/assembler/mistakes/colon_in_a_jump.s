main:
    j main:
    ret

# error on line 2: unexpected `:`
# fix: j main
