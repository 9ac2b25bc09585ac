/* Which sheet to read. */
#include <glib.h>

#include "io/stream/archive_members.h"
#include "io/stream/workbook/sheet.h"
#include "io/table/cell.h"

static void list(hubtail_members *sheets, const hubtail_book *book, size_t index)
{
    hubtail_cell name = hubtail_cell_of(hubtail_string_at(&book->names, index));
    hubtail_members_list(sheets, hubtail_cell_excerpt(name).text);
}

/* Lists every sheet, unless some are listed already. */
static hubtail_status refuse(const hubtail_book *book, hubtail_members *sheets, const char *asked,
                             hubtail_error *err)
{
    const char *file = book->package.layer->origin->name;
    const bool several = sheets->listed;
    for (size_t i = 0; !several && i < book->names.count && !sheets->full; i++)
        list(sheets, book, i);
    const char *more = sheets->full ? " and more" : "";
    if (several)
        return hubtail_fail(err, HUBTAIL_EDATA,
                            "%s: several sheets hold data; say which with --sheet NAME, or for a "
                            "node table with --node-sheet: %s%s",
                            file, sheets->names, more);
    if (asked)
        return hubtail_fail(err, HUBTAIL_EDATA,
                            "%s: there is no sheet \"%s\"; the workbook has %s%s", file, asked,
                            sheets->names, more);
    return hubtail_fail(err, HUBTAIL_EDATA,
                        "%s: no visible sheet holds data; the workbook has %s%s", file,
                        sheets->names, more);
}

/* Excel lets no two names differ only in letter case. */
static hubtail_status find_asked(const hubtail_book *book, const char *asked, size_t *index,
                                 hubtail_error *err)
{
    for (*index = 0; *index < book->names.count; ++*index)
        if (g_ascii_strcasecmp(hubtail_string_at(&book->names, *index), asked) == 0)
            return HUBTAIL_OK;
    uint32_t number;
    if (!hubtail_parse_index(asked, &number) || !number || number > book->names.count)
        return refuse(book, &(hubtail_members){0}, asked, err);
    *index = number - 1;
    return HUBTAIL_OK;
}

static hubtail_status holds_data(const hubtail_book *book, size_t index, bool *holds,
                                 hubtail_error *err)
{
    hubtail_sheet sheet;
    hubtail_status status = hubtail_sheet_open(&sheet, book, index, err);
    if (status == HUBTAIL_OK)
        status = hubtail_sheet_next(&sheet, err);
    *holds = sheet.text;
    hubtail_part_close(&sheet.part);
    return status;
}

hubtail_status hubtail_choose_sheet(const hubtail_book *book, const char *asked, size_t *index,
                                    hubtail_error *err)
{
    if (!book->names.count)
        return hubtail_package_damaged(&book->package, err, "%s lists no sheet", book->path.text);
    if (asked)
        return find_asked(book, asked, index, err);
    hubtail_members sheets = {0};
    for (size_t i = 0; i < book->names.count && !sheets.full; i++) {
        const char *state = hubtail_string_at(&book->states, i);
        bool holds = false, visible = !*state || g_str_equal(state, "visible");
        hubtail_status status = visible ? holds_data(book, i, &holds, err) : HUBTAIL_OK;
        if (status != HUBTAIL_OK)
            return status;
        if (holds)
            list(&sheets, book, *index = i);
    }
    return sheets.listed == 1 ? HUBTAIL_OK : refuse(book, &sheets, NULL, err);
}
