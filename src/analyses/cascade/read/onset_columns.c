#include "analyses/cascade/read/onset_columns.h"

#include <glib.h>

#define NONE HUBTAIL_NO_COLUMN

/* What the words of a name say. The first four are in rising order of trust. */
enum { REPORT = 1, SPAN = 2, DATE = 4, ONSET = 8, OF_PARENT = 16, ONLY_OF_ONSET = 32, KNOWN = 64 };

/* The meanings of a name that is made of these words alone, or else 0. So "date_of_onset" is an
 * onset, while "date_of_death" and "onset_is_imputed" are not. */
static unsigned meaning_of(const char *name)
{
    static const struct {
        unsigned meaning;
        const char *words;
    } vocabulary[] = {
        {ONSET, "onset"},
        {REPORT, "report reported confirmation confirmed diagnosis notification"},
        {DATE, "date timestamp created posted"},
        {SPAN, "time day days second seconds minute minutes hour hours week weeks"},
        {OF_PARENT, "parent infector source"},
        {OF_PARENT | ONLY_OF_ONSET, "from primary index"},
        {ONLY_OF_ONSET, "to"},
        {0, "child infectee target secondary"},
        {0,
         "of at on in utc unix dt case symptom symptoms illness rash fever infection tweet post"}};
    if (!*name)
        return KNOWN;
    for (size_t i = 0; i < G_N_ELEMENTS(vocabulary); i++)
        for (const char *word = vocabulary[i].words; *word; word += *word == ' ') {
            size_t length = strcspn(word, " ");
            unsigned rest = strncmp(name, word, length) == 0 ? meaning_of(name + length) : 0;
            if (rest)
                return rest | vocabulary[i].meaning;
            word += length;
        }
    return 0;
}

typedef struct {
    size_t column, rival; /* the rival has as good a name */
    unsigned rank;
} candidate;

/* "to_onset" is an onset, but "time_to_onset" and "date_from" are not. */
static unsigned rank_of(unsigned meaning)
{
    if (meaning & ONLY_OF_ONSET && (meaning & SPAN || !(meaning & ONSET)))
        return 0;
    if (meaning & ONSET)
        return ONSET;
    if (meaning & REPORT)
        return meaning & DATE ? REPORT : 0;
    return meaning & DATE ? DATE : meaning & SPAN;
}

/* Writes the best named columns for the child and for the parent. Returns one that is named like
 * some other date, if there is any. */
static size_t rank_columns(const hubtail_table *t, const size_t *taken, candidate best[2])
{
    size_t other = NONE;
    for (size_t i = 0; i < t->width; i++) {
        if (i == taken[0] || i == taken[1] || i == taken[HUBTAIL_AT_TREE])
            continue;
        hubtail_folded_name name = hubtail_column_folded_name(t, i);
        unsigned meaning = meaning_of(name.text), rank = rank_of(meaning);
        candidate *c = &best[(meaning & OF_PARENT) != 0];
        if (rank > c->rank)
            *c = (candidate){i, NONE, rank};
        else if (rank && rank == c->rank)
            c->rival = i;
        else if (!rank && other == NONE && t->columns[i].dated)
            other = i;
    }
    return other;
}

static void guess(const hubtail_table *t, size_t *columns, hubtail_error *doubt)
{
    candidate best[] = {{NONE, NONE, 0}, {NONE, NONE, 0}}, *child = &best[0], *parent = &best[1];
    size_t other = rank_columns(t, columns, best);
    if (child->rank == REPORT && child->rival == NONE) /* it will do only for want of any other */
        child->rival = other;
    if (child->rank && child->rival == NONE) {
        columns[HUBTAIL_AT_ONSET] = child->column;
        if (parent->rank == child->rank && parent->rival == NONE)
            columns[HUBTAIL_AT_PARENT_ONSET] = parent->column;
    } else if (child->rank) {
        hubtail_set_message(doubt, "\"%s\" and \"%s\" could each be the onset",
                            hubtail_column_describe(t, child->column).name,
                            hubtail_column_describe(t, child->rival).name);
    } else if (parent->rank || other != NONE) {
        hubtail_set_message(doubt, "\"%s\" is not plainly each case's onset",
                            hubtail_column_describe(t, parent->rank ? parent->column : other).name);
    }
}

static hubtail_status find(const hubtail_table *t, const char *asked, size_t *columns, size_t place,
                           hubtail_error *err)
{
    size_t column;
    hubtail_status status =
        hubtail_column_find(t, asked, "--onset", HUBTAIL_NUM_ROLES, &column, err);
    for (size_t i = 0; i < HUBTAIL_CASCADE_COLUMNS && status == HUBTAIL_OK; i++)
        if (columns[i] == column)
            return hubtail_fail(err, HUBTAIL_EINVAL, "--onset names column %zu%s", column + 1,
                                i < HUBTAIL_AT_ONSET ? ", which holds ids" : " twice");
    if (status == HUBTAIL_OK)
        columns[place] = column;
    return status;
}

static hubtail_status find_asked(const hubtail_table *t, const char *asked, size_t *columns,
                                 hubtail_error *err)
{
    const char *comma = strchr(asked, ',');
    if (!comma ||
        hubtail_column_find(t, asked, "", HUBTAIL_NUM_ROLES, &(size_t){0}, NULL) == HUBTAIL_OK)
        return find(t, asked, columns, HUBTAIL_AT_ONSET, err);
    g_autofree char *first = g_strndup(asked, comma - asked);
    hubtail_status status = find(t, first, columns, HUBTAIL_AT_PARENT_ONSET, err);
    return status == HUBTAIL_OK
               ? find(t, comma + 1 + strspn(comma + 1, " "), columns, HUBTAIL_AT_ONSET, err)
               : status;
}

hubtail_status hubtail_onset_columns_find(const hubtail_table *table,
                                          const hubtail_cascade_read_options *options,
                                          size_t *columns, hubtail_error *doubt, hubtail_error *err)
{
    if (options->onset && !hubtail_column_declined(options->onset))
        return find_asked(table, options->onset, columns, err);
    if (!options->onset)
        guess(table, columns, doubt);
    if (options->end && columns[HUBTAIL_AT_ONSET] == NONE)
        return hubtail_columns_fail(
            table, "--end needs the cases' onsets: say which column holds them with --onset", err);
    return HUBTAIL_OK;
}
