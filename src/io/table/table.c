/* A table's file, its head, and the text at hand. batches.c turns that into rows. */
#include "io/table/table.h"

#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "io/stream/newick_signature.h"
#include "io/table/frame_table.h"
#include "io/table/layout.h"

enum { BATCH_CELLS = 4096 };

void hubtail_table_message(const hubtail_table *table, uint64_t line, hubtail_error *err,
                           const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    hubtail_error cause;
    hubtail_vset_message(&cause, format, arguments);
    va_end(arguments);
    if (line)
        hubtail_set_message(err, "%s, line %" PRIu64 ": %-s", table->name, line, cause.marked);
    else
        hubtail_set_message(err, "%s: %-s", table->name, cause.marked);
}

static hubtail_status refuse_zero_byte(const hubtail_table *t, const char *zero, hubtail_error *err)
{
    uint64_t line = t->line + hubtail_count_lines(t->text, zero);
    return hubtail_table_fail(t, line, err,
                              "a zero byte: the file is not text, or is damaged; "
                              "save it as CSV in UTF-8, or give --encoding UTF-16LE if it is that");
}

/* A CR at the very end may be half of a CR LF, so it waits for the next block. */
static void find_last_line_end(hubtail_table *t)
{
    if (t->finished && t->size && !hubtail_is_line_end(t->text[t->size - 1]))
        t->text[t->size++] = '\n';
    memset(t->text + t->size, 0, HUBTAIL_TEXT_MARGIN - 1);
    t->end = t->size - (!t->finished && t->text[(ptrdiff_t)t->size - 1] == '\r');
    while (t->end && !hubtail_is_line_end(t->text[t->end - 1]))
        t->end--;
}

/* Joined files have a byte-order mark each. One may have begun in the block before. */
static void drop_byte_order_marks(hubtail_table *t, size_t from)
{
    char *end = t->text + t->size;
    char *out = hubtail_find_byte_order_mark(t->text + from - MIN(from, 2), end);
    if (!out)
        return;
    for (const char *in = out; in < end;)
        if (end - in >= 3 && memcmp(in, "\uFEFF", 3) == 0)
            in += 3;
        else
            *out++ = *in++;
    t->size = out - t->text;
}

/* Takes the given text, or without one reads a block. */
static hubtail_status append_block(hubtail_table *t, const hubtail_text *given, hubtail_error *err)
{
    bool first = !t->buffer;
    size_t kept = t->size, got = given ? given->size : HUBTAIL_SOURCE_BLOCK;
    size_t room = kept + got + 2 * HUBTAIL_TEXT_MARGIN;
    if (!hubtail_reserve(&t->buffer, &t->buffer_capacity, room, 1) ||
        !hubtail_reserve(&t->scratch, &t->scratch_capacity, room, 1))
        return hubtail_table_no_memory(t, err);
    t->text = t->buffer + HUBTAIL_TEXT_MARGIN;
    t->text[-1] = '\n';
    if (given)
        memcpy(t->text + kept, given->start, got);
    hubtail_status status =
        given ? HUBTAIL_OK : hubtail_source_read(t->source, t->text + kept, &got, err);
    if (status != HUBTAIL_OK)
        return status;
    t->size += got;
    drop_byte_order_marks(t, kept);
    t->finished = given ? given->last : hubtail_source_ended(t->source);
    find_last_line_end(t);
    const char *foreign = first ? hubtail_foreign_format(t->text) : NULL;
    if (first && hubtail_is_newick(t->text) && strchr(t->text, ';'))
        foreign = "these are Newick trees, which only cascade fit and cascade check read";
    if (foreign)
        return hubtail_table_fail(t, 0, err, "%s", foreign);
    const char *zero = memchr(t->text, '\0', t->size);
    return zero ? refuse_zero_byte(t, zero, err) : HUBTAIL_OK;
}

static hubtail_status too_long(const hubtail_table *t, const char *what, hubtail_error *err)
{
    return hubtail_table_refuse(t, t->line, err, "%s longer than the limit of %d MiB", what,
                                HUBTAIL_MAX_ROW_BYTES >> 20);
}

static void keep_from(hubtail_table *t, const char *from)
{
    t->size -= from - t->text;
    memmove(t->text, from, t->size);
    find_last_line_end(t);
}

/* Finds where the cells end. */
static hubtail_status start_scan(hubtail_table *t, hubtail_error *err)
{
    size_t count;
    if (!hubtail_reserve(&t->marks, &t->marks_capacity, t->end + 64 + 8, sizeof *t->marks))
        return hubtail_table_no_memory(t, err);
    hubtail_find_marks(t->text, t->end, t->separator, t->marks, &count);
    t->scan = (hubtail_scan){t->text, t->text, t->marks, t->marks + count};
    return HUBTAIL_OK;
}

hubtail_status hubtail_table_add_text(hubtail_table *t, const hubtail_text *text,
                                      hubtail_error *err)
{
    keep_from(t, t->scan.at);
    if (t->size > HUBTAIL_MAX_ROW_BYTES)
        return too_long(t, t->end ? "a quote is not closed, or its row is" : "the line is", err);
    hubtail_status status = append_block(t, text, err);
    return status == HUBTAIL_OK ? start_scan(t, err) : status;
}

hubtail_status hubtail_table_peek(hubtail_table *t, const char **text, hubtail_error *err)
{
    *text = "";
    return t->frame ? HUBTAIL_OK : hubtail_source_peek(t->source, text, err);
}

hubtail_status hubtail_table_read_head(hubtail_table *t, const hubtail_table_options *options,
                                       hubtail_error *err)
{
    if (t->frame)
        return hubtail_frame_read_head(t, options, err);
    hubtail_status status;
    size_t rows = 0;
    for (size_t counted = 0; rows < HUBTAIL_HEAD_ROWS;) {
        status = append_block(t, NULL, err);
        if (status != HUBTAIL_OK)
            return status;
        bool last = t->finished || t->size > HUBTAIL_MAX_ROW_BYTES;
        if (last || t->size >= 2 * counted) { /* each count starts from the top */
            rows = hubtail_layout_count_rows(t);
            counted = t->size;
        }
        if (last)
            break;
    }
    if (!t->finished && rows == 0)
        return too_long(t, "the first line, or the comments above it, are", err);
    if (hubtail_source_is_workbook(t->source)) {
        t->separator = ',';
        t->decimal_mark = t->decimal_mark ? t->decimal_mark : '.';
    }
    const char *first_row;
    status = hubtail_layout_find(t, options, &first_row, err);
    if (status != HUBTAIL_OK)
        return status;
    t->max_rows = CLAMP(BATCH_CELLS / t->width, 1, HUBTAIL_BATCH_ROWS);
    t->cells = hubtail_allocate(t->max_rows * t->width, sizeof *t->cells);
    keep_from(t, first_row);
    return t->cells ? start_scan(t, err) : hubtail_table_no_memory(t, err);
}

static hubtail_status take_separator(hubtail_table *t, const char *asked, hubtail_error *err)
{
    static const char *const words[] = {"comma", "semicolon", "tab", "\\t", "space", "none"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (g_ascii_strcasecmp(asked, words[i]) == 0)
            t->separator = ",;\t\t \n"[i];
    if (*asked && !asked[1] && (g_ascii_ispunct(*asked) || hubtail_is_blank(*asked)) &&
        !strchr("\"#%", *asked))
        t->separator = *asked;
    if (t->separator)
        return HUBTAIL_OK;
    return hubtail_fail(err, HUBTAIL_EINVAL,
                        "--separator takes comma, semicolon, tab, space, none, or one mark of "
                        "punctuation other than a quote, # and %%, not \"%s\"",
                        hubtail_cell_excerpt(hubtail_cell_of(asked)).text);
}

hubtail_status hubtail_table_open_file(const char *path, const hubtail_dialect *dialect,
                                       const hubtail_run *run, hubtail_table **table,
                                       hubtail_error *err)
{
    hubtail_table *t = calloc(1, sizeof *t);
    if (!t)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to read a table");
    t->name = g_utf8_make_valid(strcmp(path, "-") == 0 ? "standard input" : path, -1);
    t->run = run;
    t->line = 1;
    if (dialect->decimal)
        t->decimal_mark = dialect->decimal == HUBTAIL_DECIMAL_COMMA ? ',' : '.';
    hubtail_splitter_init(&t->parser);
    t->anyway = dialect->anyway;
    t->no_node = dialect->no_node;
    hubtail_status status =
        dialect->separator ? take_separator(t, dialect->separator, err) : HUBTAIL_OK;
    if (status == HUBTAIL_OK)
        status = dialect->frame ? hubtail_frame_open(t, dialect->frame, err)
                                : hubtail_source_open(path, t->name, dialect, run, &t->source, err);
    if (status == HUBTAIL_OK)
        *table = t;
    else
        hubtail_table_close(t);
    return status;
}

hubtail_status hubtail_table_open(const char *path, const hubtail_table_options *options,
                                  const hubtail_run *run, hubtail_table **table, hubtail_error *err)
{
    hubtail_table *t = NULL;
    hubtail_status status = hubtail_table_open_file(path, &options->dialect, run, &t, err);
    if (status == HUBTAIL_OK)
        status = hubtail_table_read_head(t, options, err);
    if (status == HUBTAIL_OK)
        *table = t;
    else
        hubtail_table_close(t);
    return status;
}

void hubtail_table_close(hubtail_table *table)
{
    if (!table)
        return;
    hubtail_source_close(table->source);
    hubtail_frame_close(table->frame);
    csv_free(&table->parser);
    for (size_t i = 0; table->columns && i < table->width; i++)
        g_free(table->columns[i].name);
    free(table->columns);
    free(table->buffer);
    free(table->scratch);
    free(table->marks);
    free(table->cells);
    g_free(table->name);
    free(table);
}
