#include "io/values/id_lists.h"

#include <glib.h>

#include "io/values/convert.h"
#include "io/values/number.h"

enum { MOST_IDS = 1 << 16, LONGEST = 255 };

#define MARKS ",;|/&"

/* Splits the text at these marks. Each part must have a digit or be an id, and one must be an id.
 */
static bool is_list(const hubtail_ids *ids, const char *text, const char *marks, bool need_digits,
                    bool need_ids)
{
    size_t parts = 0, known = 0;
    for (const char *at = text; *(at += strspn(at, " ['\"]" MARKS));) {
        char padded[LONGEST + 9] = {0};
        size_t length = strcspn(at, marks);
        hubtail_cell part = {.text = memcpy(padded, at, length), .length = length};
        at += length;
        while (part.length && strchr(" '\"]", part.text[part.length - 1]))
            part.length--;
        if (hubtail_cell_is_among(part, "and|or"))
            continue;
        hubtail_id id = hubtail_id_of_cell(part);
        bool is_id = id.kind != HUBTAIL_ID_MISSING && hubtail_ids_find(ids, id) != HUBTAIL_NO_NODE;
        if (hubtail_cell_has_digit(part) ? need_ids && !is_id : need_digits || !is_id)
            return false;
        parts++;
        known += is_id;
    }
    return parts > 1 && known;
}

hubtail_status hubtail_check_id_lists(const hubtail_table *table, const hubtail_ids *ids,
                                      hubtail_error *err)
{
    if (table->anyway || ids->largest < UINT64_MAX)
        return HUBTAIL_OK;
    for (uint32_t label = 0; label < MIN(ids->count, MOST_IDS); label++) {
        hubtail_id id = hubtail_ids_get(ids, label);
        if (id.kind != HUBTAIL_ID_SHORT_TEXT && id.kind != HUBTAIL_ID_LONG_TEXT)
            continue;
        size_t length;
        const char *bytes = hubtail_id_bytes(&id, &length);
        char text[LONGEST + 9];
        length = MIN(length, LONGEST);
        memset((char *)memcpy(text, bytes, length) + length, 0, 9);
        if (!strpbrk(text, " " MARKS))
            continue;
        /* 1,250 is as likely one number. "New York" is one name, whatever other ids there are. */
        bool number = hubtail_cell_is_number((hubtail_cell){.text = text, .length = length});
        if (is_list(ids, text, MARKS, false, number) || is_list(ids, text, " " MARKS, true, number))
            return hubtail_table_fail(table, 0, err,
                                      "\"%s\" seems to be several ids in one cell; give each a row "
                                      "of its own, or give --anyway if it is one id",
                                      hubtail_label_excerpt(ids, label).text);
    }
    return HUBTAIL_OK;
}
