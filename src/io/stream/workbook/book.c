#include "io/stream/workbook/book.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "io/stream/file_signature.h"
#include "io/stream/workbook/part.h"

/* A search among the links from one part to others, by an id or else by the end of a type. */
typedef struct {
    hubtail_part part;
    const char *folder, *id, *type;
    hubtail_part_path *found;
} link_reader;

static hubtail_status start_link(hubtail_part *part, G_GNUC_UNUSED const char *name,
                                 const char **attributes)
{
    link_reader *r = (link_reader *)part;
    const char *target = hubtail_attribute(attributes, "Target");
    if (!*target || (r->id ? strcmp(hubtail_attribute(attributes, "Id"), r->id) != 0
                           : !g_str_has_suffix(hubtail_attribute(attributes, "Type"), r->type)))
        return HUBTAIL_OK;
    if (strlen(r->folder) + strlen(target) >= sizeof r->found->text)
        return hubtail_package_damaged(part->package, part->err, "%s has too long a path",
                                       part->path);
    g_autofree char *path = g_canonicalize_filename(target, r->folder);
    g_strlcpy(r->found->text, path + strspn(path, "/"), sizeof r->found->text);
    return HUBTAIL_OK;
}

/* From the book's main part, or from the package while that is not known. The path is empty if
 * there is no such link. */
static hubtail_status follow_link(const hubtail_book *book, const char *id, const char *type,
                                  hubtail_part_path *found, hubtail_error *err)
{
    const char *from = book->path.text, *slash = strrchr(from, '/');
    int length = slash ? (int)(slash + 1 - from) : 0;
    g_autofree char *folder = g_strdup_printf("/%.*s", length, from);
    g_autofree char *links = g_strdup_printf("%s_rels/%s.rels", folder + 1, from + length);
    link_reader r = {{&book->package, links, .start = start_link}, folder, id, type, found};
    *found->text = '\0';
    return hubtail_part_read_once(&r.part, err);
}

hubtail_status hubtail_book_find_sheet(const hubtail_book *book, size_t index,
                                       hubtail_part_path *path, hubtail_error *err)
{
    hubtail_status status =
        follow_link(book, hubtail_string_at(&book->ids, index), NULL, path, err);
    if (status == HUBTAIL_OK && !*path->text)
        return hubtail_package_damaged(&book->package, err, "it lacks sheet %zu", index + 1);
    return status;
}

static bool add_string(hubtail_strings *s, const char *text)
{
    size_t size = strlen(text) + 1;
    if (!hubtail_reserve(&s->bytes, &s->bytes_capacity, s->size + size, 1) ||
        !hubtail_reserve(&s->starts, &s->starts_capacity, s->count + 1, sizeof *s->starts))
        return false;
    memcpy(s->bytes + s->size, text, size);
    s->starts[s->count++] = s->size;
    s->size += size;
    return true;
}

typedef struct {
    hubtail_part part;
    hubtail_book *book;
} book_reader;

static bool is_set(const char **attributes, const char *name)
{
    const char *value = hubtail_attribute(attributes, name);
    return strcmp(value, "1") == 0 || strcmp(value, "true") == 0;
}

static hubtail_status start_in_book(hubtail_part *part, const char *name, const char **attributes)
{
    hubtail_book *book = ((book_reader *)part)->book;
    if (part->depth == 1 && strcmp(name, "workbook") != 0)
        return hubtail_refuse_document(part->package->layer->origin->name, part->err);
    book->from_1904 |= strcmp(name, "workbookPr") == 0 && is_set(attributes, "date1904");
    book->uncalculated |= strcmp(name, "calcPr") == 0 && is_set(attributes, "fullCalcOnLoad");
    if (part->depth != 3 || strcmp(name, "sheet") != 0 ||
        (add_string(&book->names, hubtail_attribute(attributes, "name")) &&
         add_string(&book->ids, hubtail_attribute(attributes, "id")) &&
         add_string(&book->states, hubtail_attribute(attributes, "state"))))
        return HUBTAIL_OK;
    return hubtail_package_no_memory(part->package, part->err);
}

static hubtail_status read_main_part(hubtail_book *book, hubtail_error *err)
{
    hubtail_part_path path;
    hubtail_status status = follow_link(book, NULL, "/officeDocument", &path, err);
    if (status != HUBTAIL_OK)
        return status;
    if (!*path.text || g_str_has_suffix(path.text, ".bin"))
        return hubtail_refuse_document(book->package.layer->origin->name, err);
    book->path = path;
    book_reader r = {{&book->package, path.text, .start = start_in_book}, book};
    return hubtail_part_read_once(&r.part, err);
}

static hubtail_status end_in_strings(hubtail_part *part, const char *name)
{
    if (strcmp(name, "si") != 0 ||
        add_string(&((book_reader *)part)->book->shared, hubtail_part_take_text(part)))
        return HUBTAIL_OK;
    return hubtail_package_no_memory(part->package, part->err);
}

/* Some writers link to the strings although there are none. */
static hubtail_status read_strings(hubtail_book *book, hubtail_error *err)
{
    hubtail_part_path path;
    hubtail_status status = follow_link(book, NULL, "/sharedStrings", &path, err);
    book_reader r = {{&book->package, path.text, .end = end_in_strings, .optional = true}, book};
    return status == HUBTAIL_OK && *path.text ? hubtail_part_read_once(&r.part, err) : status;
}

hubtail_status hubtail_book_read(hubtail_book *book, hubtail_error *err)
{
    hubtail_part_path styles;
    hubtail_status status = hubtail_package_load(&book->package, err);
    if (status == HUBTAIL_OK)
        status = read_main_part(book, err);
    if (status == HUBTAIL_OK)
        status = follow_link(book, NULL, "/styles", &styles, err);
    if (status == HUBTAIL_OK && *styles.text)
        status = hubtail_read_styles(&book->package, styles.text, &book->styles, err);
    return status == HUBTAIL_OK ? read_strings(book, err) : status;
}

void hubtail_book_clear(hubtail_book *book)
{
    hubtail_strings *lists[] = {&book->names, &book->ids, &book->states, &book->shared};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        free(lists[i]->bytes);
        free(lists[i]->starts);
    }
    free(book->styles.each);
    free(book->package.bytes);
}
