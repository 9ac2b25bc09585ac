/* A table in memory. Set as the `frame` of a hubtail_dialect, it takes the place of any reader's
 * file and gives the result of the same table as CSV. The path then only names it in messages,
 * which count the header as line 1, and the rest of the dialect does not apply. A reader borrows
 * the columns where they lie, and changes nothing in them. */
#ifndef HUBTAIL_FRAME_H
#define HUBTAIL_FRAME_H

#include <hubtail/core.h>

HUBTAIL_BEGIN_API

typedef enum {
    HUBTAIL_FRAME_INTEGERS,  /* int64_t */
    HUBTAIL_FRAME_UNSIGNED,  /* uint64_t */
    HUBTAIL_FRAME_DOUBLES,   /* NaN is missing */
    HUBTAIL_FRAME_DATES,     /* int64_t ticks from 1970 in UTC; INT64_MIN is missing */
    HUBTAIL_FRAME_TEXTS,     /* one after another, each ending in a zero byte; "" is missing */
    HUBTAIL_FRAME_DURATIONS, /* int64_t ticks, read as a number of days; INT64_MIN is missing */
    HUBTAIL_FRAME_ARROW /* made only by the functions below; it ignores the fields after `values` */
} hubtail_frame_kind;

typedef struct {
    const char *name; /* NULL, in every column, for a table with no header */
    hubtail_frame_kind kind;
    const void *values;
    const bool *missing; /* NULL, or which rows have no value, whatever `values` holds there */
    unsigned decimals;   /* a tick is a second, divided by 10 this many times: up to 9 */
    unsigned bytes;      /* of a number that is narrower than 8: 1, 2 or 4, or for floats 2 or 4 */
    ptrdiff_t stride;    /* bytes from one number or time to the next, or 0 if they are packed */
} hubtail_frame_column;

typedef struct {
    uint64_t rows;
    size_t width;
    const hubtail_frame_column *columns;
} hubtail_frame;

struct ArrowSchema;
struct ArrowArray;
struct ArrowArrayStream;

/* A frame over the buffers of the Arrow C data interface, with no copy of them. Arrays of structs
 * give a column for each field, and any others give one column without a name. A column may be
 * copied into another frame, under any name, for as long as this one lasts.
 *
 * It takes numbers, booleans, decimals, text, dates, times and durations, and dictionaries of them.
 * A column of another type is an error only for a reader that uses it. The Arrow structs are
 * consumed even on failure: each is left released, and hubtail_frame_free() releases what the frame
 * has kept. The stream is read to its end. Time is linear in the columns times the batches. */
hubtail_status hubtail_frame_of_arrow_stream(struct ArrowArrayStream *stream,
                                             const hubtail_run *run, hubtail_frame **frame,
                                             hubtail_error *err);
hubtail_status hubtail_frame_of_arrow_array(struct ArrowSchema *schema, struct ArrowArray *array,
                                            hubtail_frame **frame, hubtail_error *err);

/* Only for a frame that one of those made. */
void hubtail_frame_free(hubtail_frame *frame);

/* Numbers `count` texts 0, 1, 2, ... in order of first appearance. They lie one after another, each
 * under 4 GiB and ending in a zero byte. Unlike a reader's ids they are only compared, byte for
 * byte, so none is missing. HUBTAIL_ELIMIT if over 10^9 differ. Time is linear in the bytes. */
hubtail_status hubtail_number_texts(const char *texts, size_t count, const hubtail_run *run,
                                    uint32_t *numbers, hubtail_error *err);

HUBTAIL_END_API
#endif
