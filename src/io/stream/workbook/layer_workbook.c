/* One sheet of a workbook as CSV, with a line for each row. Every row must be as wide as the sheet,
 * whose own word on that is often wrong, so a first pass measures it. */
#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "io/stream/workbook/sheet.h"

typedef struct {
    hubtail_layer layer;
    hubtail_book book;
    hubtail_sheet sheet;
    uint32_t width;
    uint64_t cells_left;   /* so that the empty rows below them are not read again */
    hubtail_place written; /* the cell in which the text ends */
    char *text;
    size_t size, given, capacity;
} workbook_layer;

static char *repeat(char *out, char c, size_t count)
{
    return (char *)memset(out, c, count) + count;
}

static char *move_to(workbook_layer *w, char *out, hubtail_place place)
{
    if (place.row > w->written.row) {
        out = repeat(out, ',', w->width - w->written.column);
        out = repeat(out, '\n', place.row - w->written.row);
        w->written.column = 1;
    }
    out = repeat(out, ',', place.column - w->written.column);
    w->written = place;
    return out;
}

/* Quotes also keep text from passing for a comment or for the start of another format, and the
 * space, which is trimmed, keeps it from naming the separator. */
static char *put_quoted(char *out, const char *text)
{
    out = stpcpy(out, g_ascii_strncasecmp(text, "sep=", 4) == 0 ? "\" " : "\"");
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1)
        out = stpcpy(mempcpy(out, text, quote - text), "\"\"");
    return stpcpy(stpcpy(out, text), "\"");
}

static hubtail_status add_cell(workbook_layer *w, hubtail_error *err)
{
    const hubtail_sheet *s = &w->sheet;
    hubtail_status status = hubtail_sheet_next(&w->sheet, err);
    if (status != HUBTAIL_OK)
        return status;
    size_t gaps = s->place.row - w->written.row + 2 * (size_t)w->width;
    if (!hubtail_reserve(&w->text, &w->capacity, w->size + gaps + 2 * strlen(s->text) + 8, 1))
        return hubtail_layer_no_memory(w->layer.origin, err);
    char *out = move_to(w, w->text + w->size, s->place);
    out = s->is_string || strchr(s->text, ',') ? put_quoted(out, s->text) : stpcpy(out, s->text);
    if (--w->cells_left == 0)
        out = move_to(w, out, (hubtail_place){s->place.row + 1, 1});
    w->size = out - w->text;
    return HUBTAIL_OK;
}

static hubtail_status read_workbook(hubtail_layer *layer, char *block, size_t *size,
                                    hubtail_error *err)
{
    workbook_layer *w = (workbook_layer *)layer;
    hubtail_status status = HUBTAIL_OK;
    if (w->given == w->size)
        w->given = w->size = 0;
    while (!w->given && w->size < HUBTAIL_SOURCE_BLOCK / 2 && w->cells_left && status == HUBTAIL_OK)
        status = add_cell(w, err);
    if (status != HUBTAIL_OK)
        return status;
    *size = MIN(HUBTAIL_SOURCE_BLOCK, w->size - w->given);
    memcpy(block, w->text + w->given, *size);
    w->given += *size;
    layer->ended = !w->cells_left && w->given == w->size;
    return hubtail_layer_count(layer, *size, err);
}

static hubtail_status measure(workbook_layer *w, size_t index, hubtail_error *err)
{
    hubtail_sheet s;
    hubtail_status status = hubtail_sheet_open(&s, &w->book, index, err);
    while (status == HUBTAIL_OK && (status = hubtail_sheet_next(&s, err)) == HUBTAIL_OK && s.text) {
        w->width = MAX(w->width, s.place.column);
        w->cells_left++;
        if (!*s.text)
            status = hubtail_sheet_refuse(&s,
                                          "the formula has not been worked out; open the workbook "
                                          "in a spreadsheet, recalculate it and save it",
                                          err);
    }
    hubtail_part_close(&s.part);
    if (status == HUBTAIL_OK && !w->cells_left)
        return hubtail_fail(err, HUBTAIL_EDATA, "%s: the sheet \"%s\" is empty",
                            w->layer.origin->name, hubtail_string_at(&w->book.names, index));
    return status;
}

static void clear_workbook(hubtail_layer *layer)
{
    workbook_layer *w = (workbook_layer *)layer;
    hubtail_part_close(&w->sheet.part);
    hubtail_book_clear(&w->book);
    free(w->text);
}

hubtail_status hubtail_push_workbook(hubtail_layer **top, const hubtail_dialect *dialect,
                                     hubtail_error *err)
{
    workbook_layer *w = hubtail_layer_push(top, sizeof *w, (*top)->origin);
    if (!w)
        return hubtail_layer_no_memory((*top)->origin, err);
    w->layer.read = read_workbook;
    w->layer.clear = clear_workbook;
    w->book.package.layer = &w->layer;
    w->book.decimal_mark = dialect->decimal == HUBTAIL_DECIMAL_COMMA ? ',' : '.';
    w->written = (hubtail_place){1, 1};
    size_t index = 0;
    hubtail_status status = hubtail_book_read(&w->book, err);
    if (status == HUBTAIL_OK)
        status = hubtail_choose_sheet(&w->book, dialect->sheet, &index, err);
    if (status == HUBTAIL_OK)
        status = measure(w, index, err);
    return status == HUBTAIL_OK ? hubtail_sheet_open(&w->sheet, &w->book, index, err) : status;
}
