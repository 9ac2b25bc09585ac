/* What the sheets of a workbook share: their list, their strings and their styles. */
#ifndef HUBTAIL_IO_STREAM_WORKBOOK_BOOK_H
#define HUBTAIL_IO_STREAM_WORKBOOK_BOOK_H

#include "io/stream/workbook/number_formats.h"
#include "io/stream/workbook/package.h"

typedef struct {
    char *bytes;
    size_t *starts;
    size_t count, size, bytes_capacity, starts_capacity;
} hubtail_strings;

static inline const char *hubtail_string_at(const hubtail_strings *strings, size_t index)
{
    return strings->bytes + strings->starts[index];
}

typedef struct {
    char text[256];
} hubtail_part_path;

typedef struct {
    uint32_t format_id;
    hubtail_number_format format;
} hubtail_style;

typedef struct {
    hubtail_style *each;
    size_t count, capacity;
} hubtail_styles;

/* Start it as all zeros, and set the package's layer and the decimal mark. */
typedef struct {
    hubtail_package package;
    char decimal_mark; /* to write numbers with */
    hubtail_part_path path;
    hubtail_strings names, ids, states; /* of the sheets */
    hubtail_strings shared;
    hubtail_styles styles;
    bool from_1904;
    bool uncalculated; /* its writer asks that the formulas be worked out when it is opened */
} hubtail_book;

/* Clear it even after a failure. */
hubtail_status hubtail_book_read(hubtail_book *book, hubtail_error *err);
void hubtail_book_clear(hubtail_book *book);

hubtail_status hubtail_book_find_sheet(const hubtail_book *book, size_t index,
                                       hubtail_part_path *path, hubtail_error *err);

hubtail_status hubtail_read_styles(const hubtail_package *package, const char *path,
                                   hubtail_styles *styles, hubtail_error *err);

#endif
