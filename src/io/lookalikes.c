#include "io/lookalikes.h"

#include <glib.h>

#include "io/convert.h"

static bool has_lookalike(const hubtail_ids *ids, uint32_t label)
{
    hubtail_id id = hubtail_ids_get(ids, label);
    if (id.kind == HUBTAIL_ID_INTEGER || id.kind == HUBTAIL_ID_NEGATIVE)
        return false;
    size_t length;
    const char *bytes = hubtail_id_bytes(&id, &length);
    if (!memchr(bytes, '\xA0', length))
        return false;
    g_autoptr(GString) plain = g_string_new_len(bytes, (gssize)length);
    return g_string_replace(plain, "\u00A0", " ", 0) &&
           hubtail_ids_find(ids, hubtail_id_of_text(g_strstrip(plain->str))) != HUBTAIL_NO_NODE;
}

uint32_t hubtail_next_lookalike(const hubtail_ids *ids, uint32_t from)
{
    for (uint32_t label = from; ids->largest == UINT64_MAX && label < ids->count; label++)
        if (has_lookalike(ids, label))
            return label;
    return HUBTAIL_NO_NODE;
}

hubtail_status hubtail_refuse_lookalike(const hubtail_table *table, uint64_t line,
                                        const hubtail_ids *ids, uint32_t label, hubtail_error *err)
{
    return hubtail_table_fail(
        table, line, err,
        "\"%s\" differs from another id only by a no-break space; write both the same way",
        hubtail_label_excerpt(ids, label).text);
}
