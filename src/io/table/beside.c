#include "io/table/beside.h"

#include <glib.h>

#define NONE HUBTAIL_NO_COLUMN

bool hubtail_column_is_label(const hubtail_table *t, size_t column)
{
    return g_str_has_suffix(hubtail_column_folded_name(t, column).text, "id") ||
           hubtail_column_has_any(t, column,
                                  HUBTAIL_ROLE_BIT(LABEL) | HUBTAIL_ROLE_BIT(CASE) |
                                      HUBTAIL_ROLE_BIT(TREE) | HUBTAIL_ROLE_BIT(USER) |
                                      HUBTAIL_ROLE_BIT(ITEM));
}

static bool is_spare(const hubtail_table *t, const size_t *taken, size_t n, size_t column)
{
    for (size_t i = 0; i < n; i++)
        if (taken[i] == column)
            return false;
    return !t->columns[column].idle;
}

static bool is_id(const hubtail_table *t, size_t column)
{
    const hubtail_column *c = &t->columns[column];
    return (c->consecutive && c->most > 4) || hubtail_column_is_label(t, column);
}

/* Each cluster has one index case or more, and no more than it has cases. */
static bool could_be_index_cases(const hubtail_column *c, const hubtail_column *sizes)
{
    return !c->fractional && c->least >= 1 && c->least <= sizes->least && c->most <= sizes->most;
}

/* A row that has an id of its own is one thing, and no tally of many. */
static bool rows_have_ids(const hubtail_table *t, const size_t *taken, size_t n)
{
    for (size_t i = 0; i < t->width; i++) {
        const hubtail_column *c = &t->columns[i];
        if (c->distinct && (c->row_index || is_spare(t, taken, n, i)) &&
            (c->numeric ? is_id(t, i) : !c->flag))
            return true;
    }
    return false;
}

static bool is_explained(const hubtail_table *t, size_t column)
{
    return is_id(t, column) ||
           hubtail_column_has_any(t, column,
                                  HUBTAIL_ROLE_BIT(TIME) | HUBTAIL_ROLE_BIT(REMARK) |
                                      HUBTAIL_ROLE_BIT(LENGTH) | HUBTAIL_ROLE_BIT(INDEX_CASES) |
                                      HUBTAIL_ROLE_BIT(IMPORTS) | HUBTAIL_ROLE_BIT(ONGOING) |
                                      HUBTAIL_ROLE_BIT(DETECTION) | HUBTAIL_ROLE_BIT(IDENTICAL));
}

size_t hubtail_columns_beside(const hubtail_table *t, size_t *taken, size_t n, bool of_clusters)
{
    bool may_be_tally = taken[1] == NONE && !rows_have_ids(t, taken, n);
    size_t tally, doubt = NONE;
    hubtail_column_find(t, NULL, NULL, HUBTAIL_ROLE_TALLY, &tally, NULL);
    if (may_be_tally && tally != NONE && is_spare(t, taken, n, tally) &&
        t->columns[tally].numeric && !t->columns[tally].fractional) {
        taken[1] = tally;
        may_be_tally = false;
    }
    for (size_t i = t->width; i--;) {
        const hubtail_column *c = &t->columns[i];
        if (!is_spare(t, taken, n, i))
            continue;
        bool whole = c->numeric && !c->fractional;
        bool named_so =
            hubtail_column_has_any(t, i, HUBTAIL_ROLE_BIT(COUNT) | HUBTAIL_ROLE_BIT(TALLY));
        /* Beside values that only increase, fractions may be their shares. */
        bool counts = may_be_tally &&
                      ((whole && !c->flag) || (c->numeric && t->columns[taken[0]].increasing) ||
                       hubtail_column_has_role(t, i, HUBTAIL_ROLE_WEIGHT));
        bool of_cluster =
            of_clusters && (c->flag || (whole && could_be_index_cases(c, &t->columns[taken[0]])));
        bool unused_count = named_so && c->numeric && taken[1] == NONE && !is_id(t, i);
        if (unused_count || ((counts || of_cluster) && !is_explained(t, i)))
            doubt = i;
    }
    return doubt;
}
