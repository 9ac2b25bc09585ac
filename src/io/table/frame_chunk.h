/* Some rows of a frame's column that lie together in memory, in any of the layouts of a
 * hubtail_frame_column or of Arrow. A value means what its text would mean in a file. */
#ifndef HUBTAIL_IO_TABLE_FRAME_CHUNK_H
#define HUBTAIL_IO_TABLE_FRAME_CHUNK_H

#include "data/ids.h"
#include "io/values/date.h"

typedef enum {
    HUBTAIL_CHUNK_SIGNED,
    HUBTAIL_CHUNK_UNSIGNED,
    HUBTAIL_CHUNK_BITS,
    HUBTAIL_CHUNK_FLOATS,
    HUBTAIL_CHUNK_DURATIONS, /* the types up to here are numbers */
    HUBTAIL_CHUNK_DATES,
    HUBTAIL_CHUNK_CLOCKS, /* times of day */
    HUBTAIL_CHUNK_DECIMALS,
    HUBTAIL_CHUNK_TEXTS, /* the values are where each starts, and then where the last ends */
    HUBTAIL_CHUNK_VIEWS, /* each value holds a short text, or points into one of several buffers */
    HUBTAIL_CHUNK_NULLS,
    HUBTAIL_CHUNK_UNREADABLE
} hubtail_chunk_type;

typedef struct {
    const uint8_t *bytes;
    uint64_t first;
} hubtail_bits;

typedef struct hubtail_chunk {
    hubtail_chunk_type type;
    uint64_t rows;
    const char *values; /* which need not be aligned */
    unsigned bytes;     /* of a value */
    ptrdiff_t stride;
    hubtail_bits bits;                      /* the values, if they are bits */
    hubtail_bits present[2];                /* by the column's word and by the table's, if given */
    const bool *missing;                    /* or NULL */
    const struct hubtail_chunk *dictionary; /* NULL, or the chunk whose rows the values number */
    int64_t ticks_a_day;
    int scale;        /* how many of a decimal's digits follow the point */
    const char *text; /* of texts; or what an unreadable value is, as in "a list" */
    bool terminated;  /* a zero byte follows each text */
    const void *const *buffers;
    const int64_t *buffer_sizes;
} hubtail_chunk;

/* What the `values` of a column of the kind HUBTAIL_FRAME_ARROW point to. No chunk is empty. */
typedef struct {
    uint64_t rows;
    const hubtail_chunk *chunks;
} hubtail_chunk_list;

/* The chunk that holds the values themselves. */
static inline const hubtail_chunk *hubtail_chunk_decoded(const hubtail_chunk *chunk)
{
    return chunk->dictionary ? chunk->dictionary : chunk;
}

/* How many of the n rows from `first` on come before one whose cell is empty. */
size_t hubtail_chunk_count_filled(const hubtail_chunk *chunk, uint64_t first, size_t n);

/* Each of these returns false unless the chunk's type gives the answer outright, and then the text
 * of the cells must settle it. Numbers are finite or NaN; ids go to every `step`th place. */
bool hubtail_chunk_numbers(const hubtail_chunk *chunk, uint64_t first, size_t n, double *values);
bool hubtail_chunk_ids(const hubtail_chunk *chunk, uint64_t first, size_t n, hubtail_id *ids,
                       size_t step);
bool hubtail_chunk_date(const hubtail_chunk *chunk, uint64_t row, hubtail_date *date);

enum { HUBTAIL_CELL_ROOM = 64 };

/* A row's value as a file would have it: borrowed, or else written in `room`. *cramped says that
 * the cell is a long one at the end of its buffer, and lacks the 8 bytes that may be read there. */
hubtail_cell hubtail_chunk_cell(const hubtail_chunk *chunk, uint64_t row,
                                char room[static HUBTAIL_CELL_ROOM], bool *cramped);

/* A float from here on is the nearest of several integers. */
static inline double hubtail_chunk_exact_below(const hubtail_chunk *chunk)
{
    unsigned bytes = hubtail_chunk_decoded(chunk)->bytes;
    return bytes == 8 ? 0x1p53 : bytes == 4 ? 0x1p24 : 0x1p11;
}

#endif
