        .data
        .globl  canvas
canvas: .space  8
