/* Makes each semihosting call by hand, and prints what it gives. */
#include <stdio.h>
#include <string.h>

enum { OPEN = 1, CLOSE, WRITEC, WRITE0, WRITE, READ, READC, ISERROR, ISTTY, SEEK, FLEN = 12,
       TMPNAM, REMOVE, RENAME, ERRNO = 19, CMDLINE = 21, HEAPINFO, TICKFREQ = 49 };

long sys_semihost(long number, const void *parameter);
#define CALL(number, ...) sys_semihost(number, (long[]){__VA_ARGS__})
#define NAME(text) (long)text, sizeof text - 1

static char buffer[64];

static long show(const char *what, long result)
{
    printf("%s: %ld, errno %ld\n", what, result, sys_semihost(ERRNO, 0));
    return result;
}
#define SHOW(...) show(#__VA_ARGS__, CALL(__VA_ARGS__))

static long open_file(const char *name, long mode)
{
    printf("%s in mode %ld, ", name, mode);
    return show("open", CALL(OPEN, (long)name, mode, strlen(name)));
}

static void read_some(long file, long length)
{
    memset(buffer, '.', sizeof buffer);
    SHOW(READ, file, (long)buffer, length);
    for (int i = 0; i < 20; i++)
        printf("%02x", buffer[i]);
    printf("\n");
}

static void each_mode(void)
{
    for (long mode = 0; mode <= 12; mode++) {
        long file = open_file("modes", 4);
        SHOW(WRITE, file, NAME("0123456789"));
        SHOW(CLOSE, file);
        file = open_file("modes", mode);
        SHOW(FLEN, file);
        read_some(file, 3);
        SHOW(SEEK, file, 10);
        SHOW(WRITE, file, NAME("ab"));
        SHOW(SEEK, file, 1);
        read_some(file, 20);
        SHOW(CLOSE, file);
        SHOW(REMOVE, NAME("modes"));
        SHOW(CLOSE, open_file("modes", mode));
    }
}

static void names(void)
{
    long writer = open_file("first", 6), reader = open_file("./first", 0);
    SHOW(SEEK, writer, 4);
    SHOW(FLEN, writer);
    SHOW(WRITE, writer, NAME("after a gap"));
    SHOW(RENAME, NAME("first"), NAME("second"));
    SHOW(RENAME, NAME("first"), NAME("third"));
    SHOW(RENAME, NAME("second"), NAME("second"));
    SHOW(RENAME, NAME("given.txt"), NAME("second"));
    SHOW(WRITE, writer, NAME("!"));
    read_some(reader, 20);
    read_some(reader, 20);
    SHOW(ISTTY, reader);
    SHOW(CLOSE, writer);
    SHOW(CLOSE, writer);
    SHOW(ISTTY, writer);
    read_some(open_file("second", 0), 20);
    open_file("second/below", 4);
    open_file("given.txt", 0);
    open_file("folder", 4);
    open_file("", 0);
    read_some(open_file("folder//inner.txt", 0), 20);
    SHOW(REMOVE, NAME("nothing"));
}

static void features(void)
{
    open_file(":semihosting-features", 4);
    long file = open_file(":semihosting-features", 1);
    SHOW(FLEN, file);
    read_some(file, 8);
    SHOW(SEEK, file, 4);
    read_some(file, 1);
    SHOW(WRITE, file, NAME("x"));
    SHOW(CLOSE, file);
}

int main(void)
{
    each_mode();
    names();
    features();
    show("write0", sys_semihost(WRITE0, "text, "));
    show("writec", sys_semihost(WRITEC, "cd"));
    SHOW(WRITE, open_file(":tt", 4), NAME("to the console\n"));
    read_some(open_file(":tt", 0), 20);
    SHOW(ISERROR, -1);
    SHOW(ISERROR, 1);
    SHOW(TMPNAM, (long)buffer, 1, 2);
    SHOW(TMPNAM, (long)buffer, 1, sizeof buffer);
    SHOW(CMDLINE, (long)buffer, 0);
    SHOW(CMDLINE, (long)buffer, sizeof buffer);
    SHOW(HEAPINFO, (long)buffer);
    show("ticks a second", sys_semihost(TICKFREQ, 0));
    return 0;
}
