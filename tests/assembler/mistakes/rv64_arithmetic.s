main:
    addiw a0, a0, 1
    ret

# error on line 2: is RV64 only
# help: leave out the `w`
