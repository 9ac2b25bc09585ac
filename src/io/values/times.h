/* A column of numbers or dates as the times of edges, or the entries of nodes. */
#ifndef HUBTAIL_IO_VALUES_TIMES_H
#define HUBTAIL_IO_VALUES_TIMES_H

#include "io/table/table.h"
#include "io/values/date.h"

/* A time is a double and a rest, in that order of weight. The rest is what the double misses of
 * an integer past 2^53, or else the nanoseconds after the last whole microsecond. */
struct hubtail_exact_times {
    double *values;
    int16_t *rests;
    double *elapsed; /* since the first, with the rests */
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
    unsigned packing; /* how dates were written as numbers, or 0 */
    uint32_t lengths; /* a bit for the length of each number's text */
    hubtail_open_day last_open;
    hubtail_witness against[HUBTAIL_NUM_DATE_ORDERS]; /* the first date that an order cannot read */
    hubtail_witness differs[HUBTAIL_NUM_DATE_ORDERS]; /* and that the other two read differently */
} hubtail_times;

bool hubtail_time_is_missing(const hubtail_times *times, const hubtail_rows *rows, size_t row);

/* Adds the time of each row that is `kept`. NULL keeps all. */
hubtail_status hubtail_times_add(hubtail_times *times, const hubtail_rows *rows, const bool *kept,
                                 hubtail_error *err);

/* For a reader that parses the cells itself. The value is a number, microseconds or NaN, and
 * `values` must have room for it. A day must have been weighed, which says if any order reads it.
 */
hubtail_status hubtail_times_append(hubtail_times *times, double value, hubtail_open_day day,
                                    hubtail_error *err);
bool hubtail_times_weigh_day(hubtail_times *times, hubtail_open_day day, uint64_t line,
                             hubtail_cell cell);

/* Whether two of the times were written alike. */
bool hubtail_times_same(const hubtail_times *times, size_t i, size_t j);

/* After the last row, settles the kind, and the order of days and months. The functions below need
 * that. */
hubtail_status hubtail_times_settle(hubtail_times *times, const hubtail_table *table,
                                    hubtail_error *err);

/* Appends other times of the same kind, so that all are ranked together. */
hubtail_status hubtail_times_join(hubtail_times *times, const hubtail_times *more,
                                  hubtail_error *err);

/* The same for one that a user typed. HUBTAIL_EINVAL, with no message, if it is no such time. */
hubtail_status hubtail_times_join_text(hubtail_times *times, const char *text, hubtail_error *err);

void hubtail_times_clear(hubtail_times *times);

/* The parts of the above for dates, in date_column.c. */
void hubtail_times_find_cells(hubtail_times *times, const hubtail_rows *rows);
hubtail_status hubtail_times_read_date(hubtail_times *times, const hubtail_rows *rows, size_t row,
                                       hubtail_date *date, hubtail_error *err);

/* In packed_dates.c. Makes dates of numbers such as 20240331, if all are such. */
hubtail_status hubtail_times_unpack(hubtail_times *times, const hubtail_table *table,
                                    hubtail_error *err);
bool hubtail_times_unpack_one(const hubtail_times *times, double *value); /* of that form */
bool hubtail_may_be_packed_date(double value);

/* In exact_times.c. Turns the values into ranks, and returns what those stand for; or NULL if
 * memory runs out. */
hubtail_exact_times *hubtail_times_rank(hubtail_times *times);
void hubtail_exact_times_free(hubtail_exact_times *exact);

/* Seconds from 1970 as an ISO date, or a number with all its digits. */
hubtail_time_text hubtail_time_text_of(double time, int16_t rest, bool is_date);

#endif
