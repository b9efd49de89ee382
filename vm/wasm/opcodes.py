"""The WebAssembly instructions that we use, named as in its specification.

It is a stack machine: `I32_ADD` pops two numbers and pushes their sum. `_S` is signed and `_U`
unsigned. Instructions that have operands of their own are functions in encoder.py.
"""

I32, I64, F32, F64 = b"\x7f", b"\x7e", b"\x7d", b"\x7c"  # the types of values
NO_VALUE = b"\x40"  # the type of a block that leaves none

BLOCK, LOOP, IF, ELSE, END = b"\x02", b"\x03", b"\x04", b"\x05", b"\x0b"
BR, BR_IF, BR_TABLE, RETURN = b"\x0c", b"\x0d", b"\x0e", b"\x0f"
CALL, CALL_INDIRECT = b"\x10", b"\x11"
SELECT = b"\x1b"
LOCAL_GET, LOCAL_SET, LOCAL_TEE, GLOBAL_GET = b"\x20", b"\x21", b"\x22", b"\x23"
I32_CONST, I64_CONST = b"\x41", b"\x42"
F32_CONST, F64_CONST = b"\x43", b"\x44"

I32_LOAD, I64_LOAD, F32_LOAD, F64_LOAD = b"\x28", b"\x29", b"\x2a", b"\x2b"
F64_STORE = b"\x39"
I32_LOAD8_S, I32_LOAD8_U, I32_LOAD16_S, I32_LOAD16_U = b"\x2c", b"\x2d", b"\x2e", b"\x2f"
I32_STORE, I64_STORE, I32_STORE8, I32_STORE16 = b"\x36", b"\x37", b"\x3a", b"\x3b"

I32_EQZ, I32_EQ, I32_NE = b"\x45", b"\x46", b"\x47"
I32_LT_S, I32_LT_U, I32_GT_S, I32_GT_U = b"\x48", b"\x49", b"\x4a", b"\x4b"
I32_LE_S, I32_LE_U, I32_GE_S, I32_GE_U = b"\x4c", b"\x4d", b"\x4e", b"\x4f"
I64_EQ, I64_NE = b"\x51", b"\x52"
I64_LT_S, I64_GT_S, I64_LE_S, I64_GE_S = b"\x53", b"\x55", b"\x57", b"\x59"

I32_ADD, I32_SUB, I32_MUL = b"\x6a", b"\x6b", b"\x6c"
I32_DIV_S, I32_DIV_U, I32_REM_S, I32_REM_U = b"\x6d", b"\x6e", b"\x6f", b"\x70"
I32_AND, I32_OR, I32_XOR = b"\x71", b"\x72", b"\x73"
I32_SHL, I32_SHR_S, I32_SHR_U, I32_ROTR = b"\x74", b"\x75", b"\x76", b"\x78"

I64_ADD, I64_SUB, I64_MUL, I64_DIV_S, I64_REM_S = b"\x7c", b"\x7d", b"\x7e", b"\x7f", b"\x81"
I64_AND, I64_OR, I64_XOR, I64_SHL, I64_SHR_S = b"\x83", b"\x84", b"\x85", b"\x86", b"\x87"

I32_WRAP_I64, I64_EXTEND_I32_S, I64_EXTEND_I32_U = b"\xa7", b"\xac", b"\xad"

# For each of F32 and F64, in that order.
FLOAT_EQ = (b"\x5b", b"\x61")
FLOAT_LT, FLOAT_GT, FLOAT_LE = (b"\x5d", b"\x63"), (b"\x5e", b"\x64"), (b"\x5f", b"\x65")
FLOAT_ABS, FLOAT_NEG, FLOAT_SQRT = (b"\x8b", b"\x99"), (b"\x8c", b"\x9a"), (b"\x91", b"\x9f")
FLOAT_ADD, FLOAT_SUB = (b"\x92", b"\xa0"), (b"\x93", b"\xa1")
FLOAT_MUL, FLOAT_DIV = (b"\x94", b"\xa2"), (b"\x95", b"\xa3")
FLOAT_MIN, FLOAT_MAX = (b"\x96", b"\xa4"), (b"\x97", b"\xa5")
FLOAT_COPYSIGN = (b"\x98", b"\xa6")
FLOAT_CONVERT_I32_S, FLOAT_CONVERT_I32_U = (b"\xb2", b"\xb7"), (b"\xb3", b"\xb8")

F64_CEIL, F64_FLOOR, F64_TRUNC, F64_NEAREST = b"\x9b", b"\x9c", b"\x9d", b"\x9e"
I32_TRUNC_F64_S, I32_TRUNC_F64_U = b"\xaa", b"\xab"
F32_DEMOTE_F64, F64_PROMOTE_F32 = b"\xb6", b"\xbb"
I32_REINTERPRET_F32, I64_REINTERPRET_F64 = b"\xbc", b"\xbd"
