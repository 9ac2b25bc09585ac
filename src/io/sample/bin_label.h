/* A bin as people write it: 10-19, [10,20), 100+, >= 100, under 5. */
#ifndef HUBTAIL_IO_SAMPLE_BIN_LABEL_H
#define HUBTAIL_IO_SAMPLE_BIN_LABEL_H

#include "io/table/cell.h"

typedef enum { HUBTAIL_END_UNSAID, HUBTAIL_END_INCLUDED, HUBTAIL_END_EXCLUDED } hubtail_end;

typedef struct {
    double low, high; /* low is 0 if not given, and high is infinite */
    hubtail_end low_end, high_end;
} hubtail_bin_label;

/* A lone number is both ends. `mark` is the decimal mark. */
bool hubtail_parse_bin_label(hubtail_cell cell, char mark, hubtail_bin_label *label);

/* Inf, infinity or its sign. */
bool hubtail_cell_is_infinity(hubtail_cell cell);

#endif
