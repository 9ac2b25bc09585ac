#include "io/values/lookalikes.h"

#include <glib.h>

#include "io/values/convert.h"
#include "io/values/number.h"

/* A long text has more than 8 bytes. */
static bool is_ascii(hubtail_id id)
{
    if (id.kind == HUBTAIL_ID_INTEGER || id.kind == HUBTAIL_ID_NEGATIVE)
        return true;
    uint64_t all = id.kind == HUBTAIL_ID_SHORT_TEXT ? id.bits : 0;
    for (size_t i = 0; i < id.length; i += 8)
        all |= hubtail_load_word(id.text + MIN(i, id.length - 8));
    return !(all & 0x8080808080808080);
}

/* A no-break space ends with the byte A0, and the accents that follow their letter start with CC.
 */
char *hubtail_plain_text(hubtail_id id)
{
    if (id.kind == HUBTAIL_ID_MISSING || is_ascii(id))
        return NULL;
    size_t length;
    const char *bytes = hubtail_id_bytes(&id, &length);
    if (!memchr(bytes, '\xA0', length) && !memchr(bytes, '\xCC', length))
        return NULL;
    GString *plain = g_string_new_len(bytes, (gssize)length);
    g_string_replace(plain, "\u00A0", " ", 0);
    g_autofree char *text = g_strstrip(g_string_free(plain, false));
    return g_utf8_validate(text, -1, NULL) ? g_utf8_normalize(text, -1, G_NORMALIZE_NFC)
                                           : g_steal_pointer(&text);
}

static bool has_lookalike(const hubtail_ids *ids, uint32_t label)
{
    g_autofree char *plain = hubtail_plain_text(hubtail_ids_get(ids, label));
    uint32_t found = plain ? hubtail_ids_find(ids, hubtail_id_of_text(plain)) : label;
    return found != HUBTAIL_NO_NODE && found != label;
}

uint32_t hubtail_next_lookalike(const hubtail_ids *ids, uint32_t from)
{
    for (uint32_t label = from; ids->largest == UINT64_MAX && label < ids->count; label++)
        if (!is_ascii(hubtail_ids_get(ids, label)) && has_lookalike(ids, label))
            return label;
    return HUBTAIL_NO_NODE;
}

hubtail_status hubtail_refuse_lookalike(const hubtail_table *table, uint64_t line,
                                        const hubtail_ids *ids, uint32_t label, hubtail_error *err)
{
    hubtail_id id = hubtail_ids_get(ids, label);
    size_t length;
    const char *bytes = hubtail_id_bytes(&id, &length);
    return hubtail_table_fail(
        table, line, err, "\"%s\" differs from another id only by %s; write both the same way",
        hubtail_label_excerpt(ids, label).text,
        memmem(bytes, length, "\u00A0", 2) ? "a no-break space"
                                           : "an accent that is stored apart from its letter");
}

hubtail_status hubtail_check_lookalikes(const hubtail_table *table, const hubtail_ids *ids,
                                        hubtail_error *err)
{
    uint32_t label = hubtail_next_lookalike(ids, 0);
    return label == HUBTAIL_NO_NODE ? HUBTAIL_OK
                                    : hubtail_refuse_lookalike(table, 0, ids, label, err);
}
