#include "io/values/odd_ids.h"

#include <glib.h>

#include "io/values/convert.h"
#include "io/values/number.h"

enum { LONGEST = 255 };

#define MARKS ",;|&"

/* Splits the text at these marks. Each part must have a digit or be an id, and one must be an id.
 */
static bool is_list(const hubtail_ids *ids, const char *text, const char *marks, bool need_digits,
                    bool need_ids)
{
    size_t parts = 0, known = 0;
    for (const char *at = text; *(at += strspn(at, " /['\"]" MARKS));) {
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

typedef enum { NO_LIST, MAYBE_LIST, LIST } likeness;

/* A slash also builds paths, and 1,250 is as likely one number, so their parts must all be ids.
 * Names that are joined by a comma, as in "Athens, Georgia", are lists only if many are so. */
static likeness judge(const hubtail_ids *ids, hubtail_cell cell)
{
    const char *text = cell.text;
    if (!strpbrk(text, " /" MARKS))
        return NO_LIST;
    if (is_list(ids, text, " " MARKS, true, hubtail_cell_is_number(cell)) ||
        (g_ascii_isalpha(*text) && is_list(ids, text, " /", true, true)) ||
        is_list(ids, text, ";|", false, false))
        return LIST;
    return !hubtail_cell_is_number(cell) && is_list(ids, text, MARKS, false, false) ? MAYBE_LIST
                                                                                    : NO_LIST;
}

hubtail_status hubtail_check_id_lists(const hubtail_table *table, const hubtail_ids *ids,
                                      hubtail_error *err)
{
    if (table->anyway || ids->largest < UINT64_MAX)
        return HUBTAIL_OK;
    const size_t count = MIN(ids->count, HUBTAIL_IDS_SEARCHED);
    for (uint32_t label = 0, doubts = 0; label < count; label++) {
        hubtail_id id = hubtail_ids_get(ids, label);
        if (id.kind != HUBTAIL_ID_SHORT_TEXT && id.kind != HUBTAIL_ID_LONG_TEXT)
            continue;
        size_t length;
        const char *bytes = hubtail_id_bytes(&id, &length);
        char text[LONGEST + 9];
        length = MIN(length, LONGEST);
        memset((char *)memcpy(text, bytes, length) + length, 0, 9);
        likeness found = judge(ids, (hubtail_cell){.text = text, .length = length});
        if (found == LIST || (found == MAYBE_LIST && ++doubts > count / 20))
            return hubtail_table_fail(table, 0, err,
                                      "\"%s\" seems to be several ids in one cell; give each a row "
                                      "of its own, or give --anyway if it is one id",
                                      hubtail_label_excerpt(ids, label).text);
    }
    return HUBTAIL_OK;
}

bool hubtail_says_unknown(hubtail_id id)
{
    if (id.kind != HUBTAIL_ID_SHORT_TEXT && id.kind != HUBTAIL_ID_LONG_TEXT)
        return false;
    char letters[24] = {0};
    size_t length, size = 0;
    const char *bytes = hubtail_id_bytes(&id, &length);
    for (size_t i = length; i--;) /* a digit is most often last */
        if (g_ascii_isdigit(bytes[i]) || bytes[i] & 0x80 || length >= sizeof letters)
            return false;
    for (size_t i = 0; i < length; i++)
        if (g_ascii_isalpha(bytes[i]))
            letters[size++] = g_ascii_tolower(bytes[i]);
    return g_str_has_prefix(letters, "unknown") ||
           (size ? hubtail_cell_is_among((hubtail_cell){.text = letters, .length = size},
                                         "none|null|nil|na|unk|missing|deleted|removed|anonymous|"
                                         "undefined|notknown|notavailable|deleteduser|ref")
                 : length && strchr("?-.", *bytes));
}
