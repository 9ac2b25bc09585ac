/* A workbook stores dates as numbers, and only a cell's format tells the two apart. */
#ifndef HUBTAIL_IO_STREAM_WORKBOOK_NUMBER_FORMATS_H
#define HUBTAIL_IO_STREAM_WORKBOOK_NUMBER_FORMATS_H

#include "io/values/format_number.h"

#include <hubtail/core.h>

typedef struct {
    bool date;     /* or a time of day, but not a duration */
    uint8_t zeros; /* of a format such as 00000, which pads whole numbers */
} hubtail_number_format;

hubtail_number_format hubtail_built_in_format(uint32_t id);
hubtail_number_format hubtail_custom_format(const char *code);

/* The text for a finite number, which reads back as that number or as the date that it shows. */
hubtail_number_text hubtail_show_date(double days, bool from_1904);
hubtail_number_text hubtail_show_number(double x, int zeros, char decimal_mark);

#endif
