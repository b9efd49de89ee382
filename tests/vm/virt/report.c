/* An ordinary C program: it reads numbers from a file, sorts them, and writes a report. */
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int compare(const void *a, const void *b)
{
    return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b);
}

int main(void)
{
    FILE *in = fopen("numbers.txt", "r");
    double *numbers = NULL, next;
    int count = 0;
    while (fscanf(in, "%lf", &next) == 1) {
        numbers = realloc(numbers, ++count * sizeof *numbers);
        numbers[count - 1] = next;
    }
    fclose(in);
    qsort(numbers, count, sizeof *numbers, compare);

    FILE *out = fopen("report.txt", "w");
    for (int i = 0; i < count; i++) {
        double x = numbers[i];
        fprintf(out, "%12.5g %a %.9f\n", x, sqrt(fabs(x)), sinf(x) / 3);
    }
    fclose(out);
    out = fopen("report.txt", "a");
    fprintf(out, "%d numbers\n", count);
    fclose(out);
    out = fopen("report.txt", "r+");
    fputs("#", out);
    fclose(out);

    char *line = malloc(80);
    for (in = fopen("report.txt", "r"); fgets(line, 80, in);)
        printf("> %s", line);
    if (!fopen("missing.txt", "r"))
        printf("missing.txt: %s\n", strerror(errno));
    exit(count);
}
