/* The usual script for QEMU: all 128 MiB, with the stack at the very top. */
OUTPUT_ARCH("riscv")
ENTRY(_start)
MEMORY { ram (wxa!ri) : ORIGIN = 0x80000000, LENGTH = 128M }
SECTIONS
{
    .text : { *(.text.boot) *(.text .text.*) } > ram
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) } > ram
    .data : ALIGN(4096) { *(.sdata .sdata.* .data .data.*) } > ram
    .bss : ALIGN(4) { bss_start = .; *(.sbss .sbss.* .bss .bss.* COMMON) bss_end = .; } > ram
    PROVIDE(heap_start = ALIGN(4096));
    PROVIDE(stack_top = ORIGIN(ram) + LENGTH(ram));
}
