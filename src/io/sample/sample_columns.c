#include "io/sample/sample_columns.h"

#include <glib.h>

#include "io/table/beside.h"

#define NONE HUBTAIL_NO_COLUMN /* above every column, so MIN() picks one that was found */

hubtail_status hubtail_sample_kind_asked(const hubtail_sample_options *o, hubtail_sample_kind *kind,
                                         hubtail_error *err)
{
    if ((unsigned)o->kind > HUBTAIL_SAMPLE_BINS || (unsigned)o->direction > HUBTAIL_UNDIRECTED ||
        (unsigned)o->degree > HUBTAIL_DEGREE_OUT || (unsigned)o->modes > HUBTAIL_ONE_MODE)
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "the kind, direction, degree or number of modes is not a known one");
    if (o->kind == HUBTAIL_SAMPLE_BINS)
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "--as bins is for hubtail fit: this needs single values, not bins");
    const char *for_edges = o->source                            ? "--source"
                            : o->target                          ? "--target"
                            : o->direction == HUBTAIL_DIRECTED   ? "--directed"
                            : o->direction == HUBTAIL_UNDIRECTED ? "--undirected"
                            : o->degree                          ? "--degree"
                            : o->modes == HUBTAIL_TWO_MODES      ? "--bipartite"
                            : o->modes == HUBTAIL_ONE_MODE       ? "--no-bipartite"
                            : o->side                            ? "--side"
                            : o->kind == HUBTAIL_SAMPLE_EDGES    ? "--as edges"
                                                                 : NULL;
    const char *for_values = o->kind == HUBTAIL_SAMPLE_VALUES   ? "--as values"
                             : o->kind == HUBTAIL_SAMPLE_COUNTS ? "--as counts"
                             : o->count                         ? "--count"
                             : o->column                        ? "--column"
                                                                : NULL;
    if (for_edges && for_values)
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "%-s is for an edge list, and does not go with %-s", for_edges,
                            for_values);
    if (o->count && o->kind == HUBTAIL_SAMPLE_VALUES)
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "--count is for a histogram, and does not go with --as values");
    if (o->degree && o->direction == HUBTAIL_UNDIRECTED)
        return hubtail_fail(err, HUBTAIL_EINVAL, "--degree in and out do not go with --undirected");
    if (o->degree && o->side)
        return hubtail_fail(err, HUBTAIL_EINVAL, "--degree in and out do not go with --side");
    *kind = for_edges ? HUBTAIL_SAMPLE_EDGES : o->count ? HUBTAIL_SAMPLE_COUNTS : o->kind;
    return HUBTAIL_OK;
}

typedef struct {
    size_t source, target, value, count;
} known_columns;

static bool is_detail(const hubtail_table *t, size_t column)
{
    return t->columns[column].fractional || hubtail_column_has_role(t, column, HUBTAIL_ROLE_DETAIL);
}

/* The ends of edges are ids of one kind. The middle cell of "a pp b" only links the others. */
static bool could_be_ends(const hubtail_table *t, size_t first, size_t second)
{
    const hubtail_column *a = &t->columns[first], *b = &t->columns[second];
    return !is_detail(t, first) && !is_detail(t, second) && a->numeric == b->numeric &&
           !(b->constant && !b->numeric && hubtail_columns_in_use(t) > 2);
}

/* pandas' value_counts() saves the values as an index, which two of these signs give away. */
static bool may_be_indexed_by_values(const hubtail_table *t, size_t column)
{
    const hubtail_column *index = t->columns;
    return index->row_index && index->numeric && !t->columns[column].fractional &&
           !index->consecutive + t->columns[column].largest_first +
                   hubtail_column_has_role(t, column, HUBTAIL_ROLE_COUNT) >=
               2;
}

/* Values go up with gaps, and their counts start high. Ids do not go together with counts so. */
static bool has_shape_of_histogram(const hubtail_table *t, size_t values, size_t counts)
{
    return t->columns[values].increasing && !t->columns[values].consecutive &&
           t->columns[counts].largest_first && !hubtail_column_is_label(t, values) &&
           !hubtail_column_is_derived(t, values) &&
           !hubtail_column_has_role(t, values, HUBTAIL_ROLE_DETAIL);
}

/* The only sensible reading, if there is one. A count that goes by a weaker name is filled in. */
static hubtail_sample_kind guess_kind(const hubtail_table *t, const hubtail_sample_options *options,
                                      known_columns *known)
{
    size_t in_use = hubtail_columns_in_use(t), end = MIN(known->source, known->target);
    size_t first = hubtail_column_other_than(t, NONE), second = hubtail_column_other_than(t, first);
    if (options->column) {
        bool counted =
            known->count != NONE &&
            (in_use == 2 || hubtail_column_has_role(t, known->value, HUBTAIL_ROLE_VALUE));
        return counted ? HUBTAIL_SAMPLE_COUNTS : HUBTAIL_SAMPLE_VALUES;
    }
    if ((known->source != NONE && known->target != NONE) || (t->format.edges && !t->named))
        return HUBTAIL_SAMPLE_EDGES;
    if (in_use == 1)
        return end != NONE || may_be_indexed_by_values(t, first) ? HUBTAIL_SAMPLE_AUTO
                                                                 : HUBTAIL_SAMPLE_VALUES;
    if (known->value != NONE && known->count != NONE)
        return HUBTAIL_SAMPLE_COUNTS;
    if (end != NONE || !t->named)
        return in_use == 2 && MIN(known->value, known->count) == NONE &&
                       could_be_ends(t, first, second)
                   ? HUBTAIL_SAMPLE_EDGES
                   : HUBTAIL_SAMPLE_AUTO;
    size_t taken[] = {known->value, known->count};
    if (known->value == NONE)
        hubtail_column_find(t, NULL, NULL, HUBTAIL_ROLE_QUANTITY, taken, NULL);
    if (taken[0] == NONE && known->count != NONE &&
        has_shape_of_histogram(t, hubtail_column_other_than(t, known->count), known->count))
        taken[0] = hubtail_column_other_than(t, known->count);
    if (taken[0] == NONE || hubtail_columns_beside(t, taken, 2, false) != NONE ||
        (known->value == NONE && (taken[1] == NONE || in_use > 2)))
        return HUBTAIL_SAMPLE_AUTO;
    known->value = taken[0];
    known->count = taken[1];
    return taken[1] == NONE ? HUBTAIL_SAMPLE_VALUES : HUBTAIL_SAMPLE_COUNTS;
}

static hubtail_status find_known(const hubtail_table *t, const hubtail_sample_options *o,
                                 known_columns *known, hubtail_error *err)
{
    const struct {
        const char *asked, *option;
        hubtail_role role;
        size_t *column;
    } wanted[] = {{o->source, "--source", HUBTAIL_ROLE_SOURCE, &known->source},
                  {o->target, "--target", HUBTAIL_ROLE_TARGET, &known->target},
                  {o->column, "--column", HUBTAIL_ROLE_VALUE, &known->value},
                  {o->count, "--count", HUBTAIL_ROLE_COUNT, &known->count}};
    for (size_t i = 0; i < 4; i++) {
        hubtail_status status = hubtail_column_find(t, wanted[i].asked, wanted[i].option,
                                                    wanted[i].role, wanted[i].column, err);
        if (status != HUBTAIL_OK)
            return status;
    }
    for (size_t i = 0; i < 4; i++) /* the user's word beats the other half's usual name */
        if (!wanted[i].asked && wanted[i ^ 1].asked && *wanted[i].column == *wanted[i ^ 1].column)
            *wanted[i].column = NONE;
    return HUBTAIL_OK;
}

/* Names such as user and item stand for the ends only as a pair. Where one end is known, it must be
 * one of the pair. */
static void find_pair(const hubtail_table *t, hubtail_role source, hubtail_role target,
                      known_columns *known)
{
    size_t a, b;
    hubtail_column_find(t, NULL, NULL, source, &a, NULL);
    hubtail_column_find(t, NULL, NULL, target, &b, NULL);
    size_t given = MIN(known->source, known->target);
    if (a == NONE || b == NONE || (given != NONE && given != a && given != b))
        return;
    if (known->source == NONE)
        known->source = given == a ? b : a;
    if (known->target == NONE)
        known->target = given == b ? a : b;
}

static hubtail_status accept_graph(const hubtail_table *t, const hubtail_sample_options *o,
                                   hubtail_sample_kind asked, hubtail_sample_columns *found,
                                   hubtail_error *err)
{
    if (o->source || o->target || o->column || (asked && asked != HUBTAIL_SAMPLE_EDGES))
        return hubtail_table_fail(t, 0, err, "this is a network in %s, not a table; leave out %-s",
                                  hubtail_network_format_name(t->format.kind),
                                  o->source || o->target ? "--source and --target"
                                                         : "--as, --column and --count");
    *found = (hubtail_sample_columns){HUBTAIL_SAMPLE_EDGES, {0, 1}};
    return HUBTAIL_OK;
}

static bool names_bins(const hubtail_table *t)
{
    bool low = false, high = false, count = false;
    for (size_t i = 0; i < t->width; i++) {
        low |= hubtail_column_has_role(t, i, HUBTAIL_ROLE_LOW);
        high |= hubtail_column_has_role(t, i, HUBTAIL_ROLE_HIGH);
        count |= hubtail_column_has_role(t, i, HUBTAIL_ROLE_COUNT);
    }
    return low && high && count;
}

hubtail_status hubtail_sample_columns_find(const hubtail_table *t,
                                           const hubtail_sample_options *options,
                                           hubtail_sample_kind asked, hubtail_sample_columns *found,
                                           hubtail_error *err)
{
    static const char *const advice[] = {
        [HUBTAIL_SAMPLE_AUTO] =
            ("say which to use: --column for values, --column and --count for a "
             "histogram (--as counts), or --source and --target for edges (--as edges)"),
        [HUBTAIL_SAMPLE_VALUES] = "say which holds the values with --column",
        [HUBTAIL_SAMPLE_COUNTS] = "a histogram takes two: give --column and --count",
        [HUBTAIL_SAMPLE_EDGES] = "an edge takes two: give --source and --target"};
    if (t->format.graph)
        return accept_graph(t, options, asked, found, err);
    if (!options->kind && !options->column && !options->source && !options->target && names_bins(t))
        return hubtail_table_fail(t, t->first_line, err,
                                  "the header names bins and their counts, which only "
                                  "hubtail fit --as bins can analyse");
    known_columns known;
    hubtail_status status = find_known(t, options, &known, err);
    if (status != HUBTAIL_OK)
        return status;
    if (asked || known.value == NONE) { /* book,author,size is a table of sizes */
        find_pair(t, HUBTAIL_ROLE_CITING, HUBTAIL_ROLE_CITED, &known);
        find_pair(t, HUBTAIL_ROLE_USER, HUBTAIL_ROLE_ITEM, &known);
    }
    hubtail_sample_kind kind = asked ? asked : guess_kind(t, options, &known);
    bool edges = kind == HUBTAIL_SAMPLE_EDGES;
    size_t *pair = found->columns;
    found->kind = kind;
    pair[0] = edges ? known.source : known.value;
    pair[1] = edges ? known.target : known.count;
    if (kind == HUBTAIL_SAMPLE_VALUES) {
        pair[1] = NONE;
        if (pair[0] == NONE && hubtail_columns_in_use(t) == 1)
            pair[0] = hubtail_column_other_than(t, NONE);
    } else if (!edges && t->width == 2 && t->columns->row_index && pair[0] == NONE) {
        pair[0] = 0;
        pair[1] = 1;
    } else {
        hubtail_columns_complete_pair(t, edges && !t->named, pair);
    }
    for (size_t i = 0; !kind && i < t->width; i++)
        if (t->columns[i].numeric && hubtail_column_is_derived(t, i))
            return hubtail_columns_fail(
                t,
                "one seems to be cumulative or a percentage, and a fit needs how often each value "
                "occurs; work that out and give it to --count, or give --column for a list of "
                "values",
                err);
    bool unsure = (edges || !kind) && MIN(known.source, known.target) == NONE && !t->format.edges;
    if (unsure && t->square)
        return hubtail_columns_fail(t,
                                    "this looks like an adjacency matrix, which hubtail does not "
                                    "read; export its edge list, or give --source and --target if "
                                    "each row is an edge",
                                    err);
    if (unsure && edges && pair[1] != NONE && hubtail_columns_in_use(t) > 2 &&
        !could_be_ends(t, pair[0], pair[1]))
        pair[0] = NONE;
    if (!kind || pair[0] == NONE || pair[0] == pair[1] ||
        (pair[1] == NONE && kind != HUBTAIL_SAMPLE_VALUES))
        return hubtail_columns_fail(t, advice[kind], err);
    return HUBTAIL_OK;
}

hubtail_status hubtail_edge_columns_find(hubtail_table *t, const char *source, const char *target,
                                         size_t ends[2], hubtail_error *err)
{
    for (size_t i = 0; i < t->width; i++)
        t->columns[i].idle |= hubtail_column_has_role(t, i, HUBTAIL_ROLE_DETAIL);
    const hubtail_sample_options asked = {.source = source, .target = target};
    hubtail_sample_columns found = {0};
    hubtail_status status =
        hubtail_sample_columns_find(t, &asked, HUBTAIL_SAMPLE_EDGES, &found, err);
    ends[0] = found.columns[0];
    ends[1] = found.columns[1];
    return status;
}
