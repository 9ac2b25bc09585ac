/* The table reader behind every command. It works out a file's layout from the first rows, and
 * then streams the rest in batches: by hubtail_read_rows() on several threads, or else so:
 *
 *     hubtail_rows rows;
 *     while ((status = hubtail_table_next(table, &rows, err)) == HUBTAIL_OK && rows.count)
 *         ... hubtail_rows_numbers(), _counts() or _ids() of io/values/convert.h, a column at a
 * time
 *
 * io/table/columns.h finds the columns. */
#ifndef HUBTAIL_IO_TABLE_TABLE_H
#define HUBTAIL_IO_TABLE_TABLE_H

#include "core/error.h"
#include "io/stream/source.h"
#include "io/table/format.h"
#include "io/table/split.h"

enum { HUBTAIL_MAX_ROW_BYTES = 1 << 22, HUBTAIL_MAX_COLUMNS = 1 << 14, HUBTAIL_BATCH_ROWS = 1024 };

/* The flags describe the first rows only. */
typedef struct {
    char *name;         /* NULL where the header gives none */
    bool row_index;     /* the unnamed first column of R and pandas */
    bool idle;          /* that, or empty, and so never chosen unasked */
    bool numeric;       /* most cells that are not missing are numbers */
    bool fractional;    /* some number is not whole */
    bool dated;         /* the first cell that is not missing is a date */
    bool flag;          /* each cell that is not missing says yes or no */
    bool changes;       /* each is a sign, or a word that adds or removes */
    bool distinct;      /* none of those comes twice */
    bool constant;      /* there are several cells, all the same */
    bool increasing;    /* all cells are numbers, and strictly increase */
    bool consecutive;   /* by one, from 0 or 1 */
    bool largest_first; /* they differ, and none is above the first, as with a tail's counts */
    double least, most; /* of the numbers */
} hubtail_column;

#define HUBTAIL_REMOVING_WORDS                                                                     \
    "remove|removed|removal|delete|deleted|del|drop|dropped|dissolve|dissolved|dissolution|leave|" \
    "unfollow|unfriend|unlink|disconnect|down"

typedef struct {
    /* The columns that the user asked for, which help to find the header. NULL and "none" are
     * passed over. */
    const char *const *names;
    size_t num_names;
    /* Settles whether rows such as 1,5 are one number or two. */
    enum { HUBTAIL_EXPECT_ANY, HUBTAIL_EXPECT_ONE, HUBTAIL_EXPECT_SEVERAL } expect;
    hubtail_dialect dialect;
} hubtail_table_options;

typedef struct {
    char *name; /* of the file, for messages */
    hubtail_file_format format;
    char separator;
    char decimal_mark; /* 0 until a number shows it */
    bool named;        /* there is a header */
    bool doubtful;     /* there is none, but the first row is all words and could be one */
    bool square;       /* the first rows look like an adjacency matrix */
    bool anyway;       /* this and the next are the dialect's */
    const char *no_node;
    size_t width;
    hubtail_column *columns;
    uint64_t first_line;  /* of the header, or else of the first row */
    char first_rows[100]; /* for a message, in the file's own bytes */

    /* The rest is for the reader itself. The text is whole lines up to `end`, and then the start
     * of one more up to `size`. */
    const hubtail_run *run;
    hubtail_source *source;             /* of a file */
    struct hubtail_frame_reader *frame; /* in place of that and of the text */
    uint64_t line;                      /* where the scan stands */
    uint64_t total_line;                /* of the latest row, if it is labelled as a total */
    bool finished;
    char *buffer, *text, *scratch;
    size_t end, size, buffer_capacity, scratch_capacity;
    uint32_t *marks;
    size_t marks_capacity;
    hubtail_scan scan;
    struct csv_parser parser;
    hubtail_cell *cells;
    size_t max_rows;
    uint64_t lines[HUBTAIL_BATCH_ROWS];
} hubtail_table;

/* Up to HUBTAIL_BATCH_ROWS rows, which last until the next batch is read. */
typedef struct {
    hubtail_table *table;
    size_t count;
    const hubtail_cell *cells; /* row by row; read them through io/values/convert.h */
    const uint64_t *lines;     /* where each row starts, from 1 */
} hubtail_rows;

hubtail_status hubtail_table_open(const char *path, const hubtail_table_options *options,
                                  const hubtail_run *run, hubtail_table **table,
                                  hubtail_error *err);

/* The two halves of that, for a reader that peeks at the text between them to see whether it is a
 * table. A frame has no text. */
hubtail_status hubtail_table_open_file(const char *path, const hubtail_dialect *dialect,
                                       const hubtail_run *run, hubtail_table **table,
                                       hubtail_error *err);
hubtail_status hubtail_table_peek(hubtail_table *table, const char **text, hubtail_error *err);
hubtail_status hubtail_table_read_head(hubtail_table *table, const hubtail_table_options *options,
                                       hubtail_error *err);

/* The next batch, without comments and blank rows. Its count is 0 at the end of the file. */
hubtail_status hubtail_table_next(hubtail_table *table, hubtail_rows *rows, hubtail_error *err);

/* The parts of that, for read_rows.c, which reads the source itself. The count is 0 when the table
 * needs more text, or is finished. */
hubtail_status hubtail_table_next_at_hand(hubtail_table *table, hubtail_rows *rows,
                                          hubtail_error *err);

typedef struct {
    const char *start;
    size_t size;
    bool last;
} hubtail_text;

/* NULL stands for the next block of the source. */
hubtail_status hubtail_table_add_text(hubtail_table *table, const hubtail_text *text,
                                      hubtail_error *err);

/* Moves past rows of one line each, which have these places in the batch. */
void hubtail_table_number_lines(hubtail_table *table, size_t first, size_t count);

void hubtail_table_close(hubtail_table *table);

__attribute__((format(printf, 4, 5))) void hubtail_table_message(const hubtail_table *table,
                                                                 uint64_t line, hubtail_error *err,
                                                                 const char *format, ...);

/* Fails with HUBTAIL_EDATA and "FILE, line N: ...". A line of 0 is left out. */
#define hubtail_table_fail(table, line, err, ...)                                                  \
    (hubtail_table_message(table, line, err, __VA_ARGS__), HUBTAIL_EDATA)

/* The same with HUBTAIL_ELIMIT. */
#define hubtail_table_refuse(table, line, err, ...)                                                \
    (hubtail_table_message(table, line, err, __VA_ARGS__), HUBTAIL_ELIMIT)

#define hubtail_table_no_memory(table, err)                                                        \
    hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to read %s", (table)->name)

#endif
