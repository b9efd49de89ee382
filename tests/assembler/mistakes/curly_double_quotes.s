main:
    .data
    .string “hello”

# error on line 3: left double quotation mark
# help: a plain `"`
