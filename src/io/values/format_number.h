/* Numbers as text, in any locale. */
#ifndef HUBTAIL_IO_VALUES_FORMAT_NUMBER_H
#define HUBTAIL_IO_VALUES_FORMAT_NUMBER_H

#include <stdint.h>

enum { HUBTAIL_NUMBER_BYTES = 40 };

/* Each needs HUBTAIL_NUMBER_BYTES of room, writes no terminator, and returns the number's end. */

char *hubtail_format_count(char *text, uint64_t count);

/* A finite x in the fewest digits that read back as x. */
char *hubtail_format_exact(char *text, double x);

/* For people. Whole numbers are exact and have thousands separators: 7,126. Others keep at least
 * `digits` significant digits: 2.721, 11,697 or 1.5e-07. */
char *hubtail_format_rounded(char *text, double x, int digits);

typedef struct {
    char text[HUBTAIL_NUMBER_BYTES + 1];
} hubtail_number_text;

/* The same as a string. */
hubtail_number_text hubtail_rounded(double x, int digits);

#endif
