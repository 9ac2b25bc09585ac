#include "analyses/cascade/read/columns.h"

#include "io/table/beside.h"

#define NONE HUBTAIL_NO_COLUMN

enum {
    TREES = 1 << HUBTAIL_CASCADE_TREES,
    OFFSPRING = 1 << HUBTAIL_CASCADE_OFFSPRING,
    SIZES = 1 << HUBTAIL_CASCADE_SIZES,
    LENGTHS = 1 << HUBTAIL_CASCADE_LENGTHS,
    GENERATIONS = 1 << HUBTAIL_CASCADE_GENERATIONS,
    ANY_KIND = TREES | OFFSPRING | SIZES | LENGTHS | GENERATIONS
};

typedef struct {
    bool given;
    unsigned kinds;
    const char *option, *purpose;
} kind_rule;

static bool names_a_column(const char *asked)
{
    return asked && !hubtail_column_declined(asked);
}

/* The kinds that every option goes with, as bits; or 0, with a message. */
static unsigned kinds_allowed(const hubtail_cascade_read_options *o, hubtail_error *err)
{
    bool totals = o->kind == HUBTAIL_CASCADE_GENERATIONS;
    const kind_rule rules[] = {
        {o->parent && !totals, TREES, "--parent", "trees"},
        {o->child && !totals, TREES, "--child", "trees"},
        {o->tree, TREES, "--tree", "trees"},
        {o->no_parent, TREES, "--no-parent", "trees"},
        {o->first_parent, TREES, "--first-parent", "trees"},
        {names_a_column(o->onset), TREES, "--onset", "trees"},
        {o->end, TREES, "--end", "trees"},
        {o->kind == HUBTAIL_CASCADE_TREES, TREES, "--as trees", "trees"},
        {names_a_column(o->index_cases), SIZES, "--index-cases", "sizes"},
        {names_a_column(o->ongoing), SIZES | LENGTHS, "--ongoing", "sizes and lengths"},
        {names_a_column(o->detection_column), SIZES, "--detection-column", "sizes"},
        {o->kind == HUBTAIL_CASCADE_OFFSPRING, OFFSPRING, "--as offspring", "offspring counts"},
        {o->kind == HUBTAIL_CASCADE_SIZES, SIZES, "--as sizes", "sizes"},
        {o->kind == HUBTAIL_CASCADE_LENGTHS, LENGTHS, "--as lengths", "lengths"},
        {totals, GENERATIONS, "--as generations", "totals in two columns, --parent and --child"},
        {o->column, OFFSPRING | SIZES | LENGTHS, "--column", NULL},
        {o->count, ANY_KIND & ~TREES, "--count", NULL}};
    unsigned kinds = ANY_KIND;
    for (const kind_rule *b = rules; b < rules + sizeof rules / sizeof *rules; b++) {
        for (const kind_rule *a = rules; a < b && b->given; a++)
            if (a->given && !(a->kinds & b->kinds)) {
                hubtail_set_message(err, "%-s is for %-s, and does not go with %-s", a->option,
                                    a->purpose, b->option);
                return 0;
            }
        kinds &= b->given ? b->kinds : ANY_KIND;
    }
    return kinds;
}

hubtail_status hubtail_cascade_kind_asked(const hubtail_cascade_read_options *o,
                                          hubtail_cascade_kind *kind, hubtail_error *err)
{
    if ((unsigned)o->kind > HUBTAIL_CASCADE_GENERATIONS)
        return hubtail_fail(err, HUBTAIL_EINVAL, "the kind of cascades is not a known one");
    if ((unsigned)o->date_order >= HUBTAIL_NUM_DATE_ORDERS)
        return hubtail_fail(err, HUBTAIL_EINVAL, "the order of dates is not a known one");
    if (names_a_column(o->detection_column) && o->fit && o->fit->detection.p > 0)
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "--detection-column and --detection both give the chance of detection; "
                            "leave it out of one");
    unsigned kinds = kinds_allowed(o, err);
    if (!kinds)
        return HUBTAIL_EINVAL;
    *kind = kinds & (kinds - 1) ? HUBTAIL_CASCADE_AUTO : __builtin_ctz(kinds);
    return HUBTAIL_OK;
}

static bool any_has_role(const hubtail_table *t, hubtail_role role)
{
    for (size_t column = 0; column < t->width; column++)
        if (hubtail_column_has_role(t, column, role))
            return true;
    return false;
}

static bool is_taken(const size_t *columns, size_t column)
{
    for (size_t i = 0; i < HUBTAIL_CASCADE_COLUMNS; i++)
        if (columns[i] == column)
            return true;
    return false;
}

/* The only column with a name of this role, unless it is already taken. */
static size_t named(const hubtail_table *t, hubtail_role role, const size_t *taken)
{
    size_t column;
    hubtail_column_find(t, NULL, NULL, role, &column, NULL);
    return is_taken(taken, column) ? NONE : column;
}

/* Fills an empty place by the first role, or by the second where no column has the first. */
static void fill(const hubtail_table *t, size_t *columns, size_t place, hubtail_role first,
                 hubtail_role second)
{
    if (columns[place] == NONE)
        columns[place] = named(t, any_has_role(t, first) ? first : second, columns);
}

static hubtail_status find_asked(const hubtail_table *t, const char *const *asked,
                                 const char *const *options, size_t *columns, hubtail_error *err)
{
    hubtail_status status = HUBTAIL_OK;
    for (size_t i = 0; i < HUBTAIL_CASCADE_COLUMNS; i++) {
        columns[i] = NONE;
        if (asked[i] && status == HUBTAIL_OK)
            status =
                hubtail_column_find(t, asked[i], options[i], HUBTAIL_NUM_ROLES, &columns[i], err);
        for (size_t j = 0; j < i && status == HUBTAIL_OK; j++)
            if (asked[i] && columns[i] == columns[j])
                status = hubtail_fail(err, HUBTAIL_EINVAL, "%s and %s name the same column",
                                      options[j], options[i]);
    }
    return status;
}

#define EACH(...) ((const char *[HUBTAIL_CASCADE_COLUMNS]){__VA_ARGS__})

static const char *unless_declined(const char *asked)
{
    return names_a_column(asked) ? asked : NULL;
}

static bool lists_cases(const hubtail_table *t, size_t column)
{
    return hubtail_column_has_role(t, column, HUBTAIL_ROLE_CASE) ||
           hubtail_column_has_role(t, column, HUBTAIL_ROLE_LABEL);
}

static hubtail_status find_links(const hubtail_table *t, const hubtail_cascade_read_options *o,
                                 hubtail_cascade_columns *found, hubtail_error *err)
{
    size_t *columns = found->columns;
    hubtail_status status = find_asked(t, EACH(o->parent, o->child, unless_declined(o->tree)),
                                       EACH("--parent", "--child", "--tree"), columns, err);
    if (status != HUBTAIL_OK)
        return status;
    fill(t, columns, 0, HUBTAIL_ROLE_PARENT, HUBTAIL_ROLE_SOURCE);
    fill(t, columns, 1, HUBTAIL_ROLE_CHILD, HUBTAIL_ROLE_TARGET);
    if (!o->child && t->width > 2 && columns[1] != NONE &&
        hubtail_column_has_role(t, columns[1], HUBTAIL_ROLE_OFFSPRING))
        columns[1] = NONE; /* beside a case and its parent, "children" counts them */
    else if (columns[1] == NONE && any_has_role(t, HUBTAIL_ROLE_CHILD))
        return hubtail_columns_fail(t, "say which is the child with --child", err);
    fill(t, columns, 1, HUBTAIL_ROLE_CASE, HUBTAIL_ROLE_LABEL);
    if (!o->tree) {
        columns[2] = named(t, HUBTAIL_ROLE_TREE, columns);
        if (columns[2] == NONE && t->width > 3 && any_has_role(t, HUBTAIL_ROLE_TREE))
            return hubtail_columns_fail(t, "say which is the tree with --tree, or give --tree none",
                                        err);
    }
    if (columns[2] == NONE)
        hubtail_columns_complete_pair(t, false, columns);
    if (columns[0] == NONE || columns[1] == NONE)
        return hubtail_columns_fail(t,
                                    "a link takes two: give --parent and --child, and --tree if "
                                    "ids start again in each tree",
                                    err);
    found->one_row_a_case = lists_cases(t, columns[1]);
    return HUBTAIL_OK;
}

/* Without --column, no other may be left that could change the answer. */
static hubtail_status check_others(const hubtail_table *t, hubtail_cascade_columns *found,
                                   hubtail_error *err)
{
    size_t *columns = found->columns, cluster = named(t, HUBTAIL_ROLE_TREE, columns);
    bool clusters = found->kind != HUBTAIL_CASCADE_OFFSPRING;
    size_t doubt = hubtail_columns_beside(t, columns, HUBTAIL_CASCADE_COLUMNS, clusters);
    hubtail_error advice;
    if (t->anyway)
        return HUBTAIL_OK;
    if (doubt != NONE)
        hubtail_set_message(
            &advice,
            "column %zu could change the answer: %-s%-sor give --column %zu to pass over it",
            doubt + 1,
            columns[1] == NONE ? "give it to --count if it says how often each row occurs, " : "",
            clusters ? "give it to --index-cases if it counts them, or to --ongoing if it is 1 or "
                       "TRUE for a cluster that is still under way, "
                     : "",
            columns[0] + 1);
    else if (clusters && cluster != NONE && !t->columns[cluster].distinct && columns[1] == NONE)
        hubtail_set_message(&advice,
                            "the ids in column %zu repeat, as when each case has a row; keep one "
                            "row for each cluster, or give --column %zu if each row is one",
                            cluster + 1, columns[0] + 1);
    else
        return HUBTAIL_OK;
    return hubtail_columns_fail(t, advice.marked, err);
}

/* A column of chances is taken unasked only by a fit that has a use for it. */
static void find_chances(const hubtail_table *t, const hubtail_cascade_read_options *o,
                         hubtail_cascade_columns *found)
{
    if (!o->fit)
        return;
    bool wanted = o->fit->detection.kind > HUBTAIL_DETECTION_COMPLETE && o->fit->detection.p == 0;
    if (!o->detection_column)
        *(wanted ? &found->columns[HUBTAIL_AT_DETECTION] : &found->unused_detection) =
            named(t, HUBTAIL_ROLE_DETECTION, found->columns);
    if (o->fit->identical == 0)
        found->unused_identical = named(t, HUBTAIL_ROLE_IDENTICAL, found->columns);
}

static void find_beside_sizes(const hubtail_table *t, const hubtail_cascade_read_options *o,
                              hubtail_cascade_columns *found)
{
    size_t *columns = found->columns, imports = named(t, HUBTAIL_ROLE_IMPORTS, columns);
    if (!o->index_cases)
        columns[2] = named(t, HUBTAIL_ROLE_INDEX_CASES, columns);
    if (!o->index_cases && columns[2] == NONE && imports != NONE && t->columns[imports].numeric)
        columns[2] = imports;
    find_chances(t, o, found);
}

static hubtail_status find_totals(const hubtail_table *t, const hubtail_cascade_read_options *o,
                                  hubtail_cascade_columns *found, hubtail_error *err)
{
    size_t *columns = found->columns;
    hubtail_status status = find_asked(t, EACH(o->child, o->count, o->parent),
                                       EACH("--child", "--count", "--parent"), columns, err);
    if (status != HUBTAIL_OK)
        return status;
    fill(t, columns, 0, HUBTAIL_ROLE_ALL_CHILDREN, HUBTAIL_ROLE_CHILD);
    fill(t, columns, 1, HUBTAIL_ROLE_COUNT, HUBTAIL_ROLE_COUNT);
    fill(t, columns, 2, HUBTAIL_ROLE_ALL_PARENTS, HUBTAIL_ROLE_PARENT);
    size_t pair[] = {columns[2], columns[0]};
    if (columns[1] == NONE)
        hubtail_columns_complete_pair(t, false, pair);
    columns[2] = pair[0];
    columns[0] = pair[1];
    if (columns[0] == NONE || columns[2] == NONE)
        return hubtail_columns_fail(
            t, "say which hold the totals of parents and of children with --parent and --child",
            err);
    return HUBTAIL_OK;
}

static hubtail_status find_numbers(const hubtail_table *t, const hubtail_cascade_read_options *o,
                                   hubtail_cascade_columns *found, hubtail_error *err)
{
    static const struct {
        hubtail_role role;
        const char *advice;
    } values[] = {
        [HUBTAIL_CASCADE_OFFSPRING] = {HUBTAIL_ROLE_OFFSPRING,
                                       "say which holds the offspring counts with --column"},
        [HUBTAIL_CASCADE_SIZES] = {HUBTAIL_ROLE_SIZE, "say which holds the sizes with --column"},
        [HUBTAIL_CASCADE_LENGTHS] = {HUBTAIL_ROLE_LENGTH,
                                     "say which holds the lengths with --column"}};
    size_t *columns = found->columns;
    hubtail_status status =
        find_asked(t,
                   EACH(o->column, o->count, unless_declined(o->index_cases),
                        unless_declined(o->ongoing), unless_declined(o->detection_column)),
                   EACH("--column", "--count", "--index-cases", "--ongoing", "--detection-column"),
                   columns, err);
    if (status != HUBTAIL_OK)
        return status;
    fill(t, columns, 0, values[found->kind].role, HUBTAIL_ROLE_VALUE);
    if (!o->count)
        columns[1] = named(t, HUBTAIL_ROLE_COUNT, columns);
    if (found->kind != HUBTAIL_CASCADE_OFFSPRING && !o->ongoing)
        columns[HUBTAIL_AT_ONGOING] = named(t, HUBTAIL_ROLE_ONGOING, columns);
    if (found->kind == HUBTAIL_CASCADE_SIZES)
        find_beside_sizes(t, o, found);
    size_t in_use = hubtail_columns_in_use(t);
    if (columns[0] == NONE && columns[2] == NONE && in_use <= 2) {
        size_t first = hubtail_column_other_than(t, columns[1]);
        if (first != NONE &&
            (in_use == 1 || (t->columns[first].numeric && !hubtail_column_is_label(t, first))))
            columns[0] = first;
    }
    if (columns[0] == NONE)
        return hubtail_columns_fail(t, values[found->kind].advice, err);
    size_t other = hubtail_column_other_than(t, columns[0]);
    if (!t->named && in_use == 2 && !o->column && !is_taken(columns, other) &&
        t->columns[columns[0]].increasing && t->columns[other].largest_first)
        columns[1] = other;
    return o->column ? HUBTAIL_OK : check_others(t, found, err);
}

/* Values and their counts, in either order. */
static bool could_be_histogram(const hubtail_column *a, const hubtail_column *b)
{
    return (a->increasing && !b->increasing) || (a->largest_first && b->increasing);
}

/* Two unnamed columns are links if they hold ids of one kind, and nothing else. */
static bool looks_like_links(const hubtail_table *t)
{
    if (t->named)
        return any_has_role(t, HUBTAIL_ROLE_PARENT) || any_has_role(t, HUBTAIL_ROLE_SOURCE) ||
               (any_has_role(t, HUBTAIL_ROLE_TARGET) && !any_has_role(t, HUBTAIL_ROLE_OFFSPRING));
    if (hubtail_columns_in_use(t) != 2)
        return false;
    size_t first = hubtail_column_other_than(t, NONE);
    const hubtail_column *a = &t->columns[first],
                         *b = &t->columns[hubtail_column_other_than(t, first)];
    return !could_be_histogram(a, b) && !(a->numeric && !b->numeric);
}

static bool holds_numbers(const hubtail_table *t, hubtail_role role)
{
    size_t column;
    hubtail_column_find(t, NULL, NULL, role, &column, NULL);
    return column != NONE && t->columns[column].numeric;
}

static hubtail_cascade_kind guess_kind(const hubtail_table *t,
                                       const hubtail_cascade_read_options *o)
{
    bool offspring = any_has_role(t, HUBTAIL_ROLE_OFFSPRING),
         sizes = any_has_role(t, HUBTAIL_ROLE_SIZE) || any_has_role(t, HUBTAIL_ROLE_INDEX_CASES),
         lengths = any_has_role(t, HUBTAIL_ROLE_LENGTH);
    size_t column;
    if (o->column &&
        hubtail_column_find(t, o->column, "", HUBTAIL_NUM_ROLES, &column, NULL) == HUBTAIL_OK) {
        offspring = hubtail_column_has_role(t, column, HUBTAIL_ROLE_OFFSPRING);
        sizes = hubtail_column_has_role(t, column, HUBTAIL_ROLE_SIZE);
        lengths = hubtail_column_has_role(t, column, HUBTAIL_ROLE_LENGTH);
    }
    if (names_a_column(o->ongoing))
        return lengths && !sizes ? HUBTAIL_CASCADE_LENGTHS : HUBTAIL_CASCADE_SIZES;
    if (!o->column && holds_numbers(t, HUBTAIL_ROLE_ALL_PARENTS) &&
        holds_numbers(t, HUBTAIL_ROLE_ALL_CHILDREN) && !any_has_role(t, HUBTAIL_ROLE_CASE))
        return o->count || any_has_role(t, HUBTAIL_ROLE_COUNT) ? HUBTAIL_CASCADE_GENERATIONS
                                                               : HUBTAIL_CASCADE_AUTO; /* or ids */
    bool paired = any_has_role(t, HUBTAIL_ROLE_PARENT) || any_has_role(t, HUBTAIL_ROLE_TARGET);
    if (!o->column && !o->count && looks_like_links(t) && (paired || !(offspring || sizes)))
        return HUBTAIL_CASCADE_TREES;
    if (offspring == sizes)
        return lengths && !sizes ? HUBTAIL_CASCADE_LENGTHS : HUBTAIL_CASCADE_AUTO;
    return sizes ? HUBTAIL_CASCADE_SIZES : HUBTAIL_CASCADE_OFFSPRING;
}

hubtail_status hubtail_cascade_columns_find(const hubtail_table *table,
                                            const hubtail_cascade_read_options *options,
                                            hubtail_cascade_kind asked,
                                            hubtail_cascade_columns *found, hubtail_error *err)
{
    *found = (hubtail_cascade_columns){.kind = asked ? asked : guess_kind(table, options),
                                       .unused_detection = NONE,
                                       .unused_identical = NONE};
    if (!found->kind)
        return hubtail_columns_fail(
            table,
            "say what the rows are: --as offspring, --as sizes, --as lengths, "
            "--as generations, or --as trees with --parent and --child",
            err);
    return (found->kind == HUBTAIL_CASCADE_TREES ? find_links
            : found->kind == HUBTAIL_CASCADE_GENERATIONS
                ? find_totals
                : find_numbers)(table, options, found, err);
}
