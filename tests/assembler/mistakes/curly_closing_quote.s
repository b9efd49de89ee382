main:
    .data
    .string "hello”

# error on line 3: never ends
# help: right double quotation mark
