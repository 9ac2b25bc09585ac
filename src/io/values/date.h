/* Text to dates, the same in every locale and time zone. */
#ifndef HUBTAIL_IO_VALUES_DATE_H
#define HUBTAIL_IO_VALUES_DATE_H

#include <hubtail/read.h>

#include "io/table/cell.h"

enum { HUBTAIL_LONGEST_DATE = 80, HUBTAIL_SECONDS_A_DAY = 86400 };
enum { HUBTAIL_DAY_OF_1970 = 719163 }; /* as GDate counts, from 1 January of the year 1 */

/* The three numbers of a day such as 01/02/03, as written. All zeros is no such day. */
typedef struct {
    uint8_t first, second;
    uint16_t third;
} hubtail_open_day;

typedef struct {
    int64_t seconds; /* from 1970 in UTC, or from the start of an open day */
    uint32_t nanoseconds;
    hubtail_open_day open;
    bool short_year, hyphens;
} hubtail_date;

/* A date without a zone is in UTC. A year of two digits is from 1969 to 2068, as in POSIX. */
bool hubtail_parse_date(hubtail_cell cell, hubtail_date *date);

/* When the day starts, if there is such a day in this order. */
bool hubtail_open_day_start(hubtail_open_day day, hubtail_date_order order, int64_t *seconds);

/* When the Monday of this week of ISO 8601 starts, if the year has such a week. */
bool hubtail_week_start(unsigned year, unsigned week, int64_t *seconds);

#endif
