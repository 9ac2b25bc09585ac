/* A column of numbers or dates as the times of edges. */
#ifndef HUBTAIL_IO_TIMES_H
#define HUBTAIL_IO_TIMES_H

#include "io/date.h"
#include "io/table.h"

/* A time is a double and a rest, in that order of weight. The rest is what the double misses of
 * an integer past 2^53, or else the nanoseconds after the last whole microsecond. */
struct hubtail_exact_times {
    double *values;
    int16_t *rests;
};

/* A cell that a message may need later. Its line is 0 if there is none. */
typedef struct {
    uint64_t line;
    hubtail_excerpt cell;
} hubtail_witness;

/* Set the first three fields, and leave the others as zeros. */
typedef struct {
    size_t column;
    size_t cells; /* how many, from `column` on, may together be one date */
    hubtail_date_order order;

    hubtail_time_kind kind;
    size_t count;
    double *values;         /* dates are in microseconds until the end */
    int16_t *rests;         /* NULL while all are 0 */
    hubtail_open_day *open; /* the same */
    size_t values_capacity, rests_capacity, open_capacity;
    bool short_years, hyphens;
    hubtail_open_day last_open;
    hubtail_witness against[HUBTAIL_NUM_DATE_ORDERS]; /* the first date that an order cannot read */
    hubtail_witness differs[HUBTAIL_NUM_DATE_ORDERS]; /* and that the other two read differently */
} hubtail_times;

/* Adds the time of each row that has both its `ends`. */
hubtail_status hubtail_times_add(hubtail_times *times, const hubtail_rows *rows,
                                 const uint32_t *ends, hubtail_error *err);

/* Settles the order of days and months, and hands the times over to the input. */
hubtail_status hubtail_times_finish(hubtail_times *times, const hubtail_table *table,
                                    hubtail_timed_input *input, hubtail_error *err);

void hubtail_times_clear(hubtail_times *times);

/* The parts of the above for dates, in date_column.c. */
void hubtail_times_find_cells(hubtail_times *times, const hubtail_rows *rows);
hubtail_status hubtail_times_read_date(hubtail_times *times, const hubtail_rows *rows, size_t row,
                                       hubtail_date *date, hubtail_error *err);
hubtail_status hubtail_times_settle_dates(hubtail_times *times, const hubtail_table *table,
                                          hubtail_error *err);

/* In exact_times.c. Turns the values into ranks, and returns what those stand for; or NULL if
 * memory runs out. */
hubtail_exact_times *hubtail_times_rank(hubtail_times *times);
void hubtail_exact_times_free(hubtail_exact_times *exact);

/* One of network.times as a number, or seconds from 1970, to the precision of a double. */
double hubtail_time_value(const hubtail_timed_input *input, double time);

#endif
