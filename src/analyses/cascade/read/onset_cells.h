/* The onsets in the rows of a table: numbers or dates, with gaps, in one column or two. */
#ifndef HUBTAIL_ANALYSES_CASCADE_READ_ONSET_CELLS_H
#define HUBTAIL_ANALYSES_CASCADE_READ_ONSET_CELLS_H

#include "io/values/times.h"

/* A cell by itself, as any thread can read it. */
typedef struct {
    double value; /* a number, microseconds, or NaN */
    hubtail_open_day open;
    uint8_t kind; /* a hubtail_time_kind, which is 0 for a missing time */
    bool bad, short_year, hyphens;
} hubtail_onset_cell;

/* Set the first two fields and times.order, and leave the rest as zeros. */
typedef struct {
    const size_t *columns;
    size_t width;        /* how many of those: 0, 1 or 2 */
    hubtail_times times; /* row by row */
    bool any_time;
    hubtail_error fault; /* the first, after which no more times are kept */
} hubtail_onset_list;

/* Writes list->width cells for each row. */
void hubtail_onset_cells_convert(const hubtail_onset_list *list, const hubtail_rows *rows,
                                 hubtail_onset_cell *cells);

/* Fails only for want of memory: a cell that is no time goes to list->fault. */
hubtail_status hubtail_onset_cells_add(hubtail_onset_list *list, const hubtail_rows *rows,
                                       const hubtail_onset_cell *cells, hubtail_error *err);

/* After the last row, reports any fault, and leaves numbers, or dates as seconds from 1970. */
hubtail_status hubtail_onset_cells_settle(hubtail_onset_list *list, const hubtail_table *table,
                                          hubtail_error *err);

/* An onset of a hubtail_onsets, for people. A date is given to the second. */
hubtail_time_text hubtail_onset_text(double time, bool is_date);

#endif
