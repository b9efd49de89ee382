main:
.data:

# error on line 2: is a directive, not a label
# help: delete the colon
