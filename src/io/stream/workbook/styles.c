/* The number format of each style of cell. */
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "io/stream/workbook/book.h"
#include "io/stream/workbook/part.h"

typedef struct {
    hubtail_part part;
    hubtail_styles *styles, custom;
    bool in_formats, in_styles; /* other lists have elements of the same names */
} styles_reader;

static hubtail_status start(hubtail_part *part, const char *name, const char **attributes)
{
    styles_reader *r = (styles_reader *)part;
    if (part->depth == 2) {
        r->in_formats = strcmp(name, "numFmts") == 0;
        r->in_styles = strcmp(name, "cellXfs") == 0;
    }
    bool custom = r->in_formats && strcmp(name, "numFmt") == 0;
    if (!custom && !(r->in_styles && strcmp(name, "xf") == 0))
        return HUBTAIL_OK;
    hubtail_styles *list = custom ? &r->custom : r->styles;
    if (!hubtail_reserve(&list->each, &list->capacity, list->count + 1, sizeof *list->each))
        return hubtail_package_no_memory(part->package, part->err);
    hubtail_style *style = &list->each[list->count++];
    hubtail_parse_index(hubtail_attribute(attributes, "numFmtId"), &style->format_id);
    style->format = custom ? hubtail_custom_format(hubtail_attribute(attributes, "formatCode"))
                           : hubtail_built_in_format(style->format_id);
    return HUBTAIL_OK;
}

static int compare_ids(const void *a, const void *b)
{
    uint32_t x = ((const hubtail_style *)a)->format_id, y = ((const hubtail_style *)b)->format_id;
    return (x > y) - (x < y);
}

static void apply(hubtail_styles *custom, hubtail_styles *styles)
{
    qsort(custom->each, custom->count, sizeof *custom->each, compare_ids);
    for (size_t i = 0; i < styles->count; i++) {
        const hubtail_style *found =
            bsearch(&styles->each[i], custom->each, custom->count, sizeof *found, compare_ids);
        if (found)
            styles->each[i] = *found;
    }
}

hubtail_status hubtail_read_styles(const hubtail_package *package, const char *path,
                                   hubtail_styles *styles, hubtail_error *err)
{
    styles_reader r = {{package, path, .start = start}, .styles = styles};
    hubtail_status status = hubtail_part_read_once(&r.part, err);
    if (status == HUBTAIL_OK && r.custom.count)
        apply(&r.custom, styles);
    free(r.custom.each);
    return status;
}
