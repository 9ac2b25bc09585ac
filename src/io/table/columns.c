#include "io/table/columns.h"

#include <glib.h>
#include <string.h>

/* As folded by fold(). A * stands for any end, or any start. */
static const char *const role_names[HUBTAIL_NUM_ROLES] = {
    [HUBTAIL_ROLE_SOURCE] = "from source src citing sender parent* infector* node1 nodea id1",
    [HUBTAIL_ROLE_TARGET] =
        "to target dst destination cited receiver recipient child* infectee* node2 nodeb id2",
    [HUBTAIL_ROLE_USER] =
        "user customer reader author buyer shopper viewer listener reviewer rater visitor actor",
    [HUBTAIL_ROLE_ITEM] = ("item movie film product book paper article song track album artist "
                           "video business isbn asin"),
    [HUBTAIL_ROLE_CITING] = "citing citingpaper citingdoi citingpatent",
    [HUBTAIL_ROLE_CITED] = "cited citedpaper citeddoi citedpatent",
    [HUBTAIL_ROLE_VALUE] = "value values xvalue size sizes degree degrees offspring",
    [HUBTAIL_ROLE_COUNT] = "count counts frequency frequencies freq",
    [HUBTAIL_ROLE_LABEL] = "id node name label index rank case",
    [HUBTAIL_ROLE_DETAIL] = "weight weights layer layerid time timestamp date year",
    [HUBTAIL_ROLE_WEIGHT] = "weight weights",
    [HUBTAIL_ROLE_LAYER] = "layer layerid",
    [HUBTAIL_ROLE_TIME] = "time timestamp date datetime year createdat unixtime unixts",
    [HUBTAIL_ROLE_PARENT] = "parent* infector* infectedby",
    [HUBTAIL_ROLE_CHILD] = "child* infectee*",
    [HUBTAIL_ROLE_CASE] = "id node case patient",
    [HUBTAIL_ROLE_TREE] = "tree cascade cluster chain outbreak",
    [HUBTAIL_ROLE_OFFSPRING] = "offspring* children secondarycases",
    [HUBTAIL_ROLE_SIZE] = "size sizes finalsize clustersize chainsize outbreaksize cascadesize",
    [HUBTAIL_ROLE_INDEX_CASES] = "indexcases primarycases",
    [HUBTAIL_ROLE_LOW] = "low lower lowerbound loweredge lowerlimit min binlow binmin binstart",
    [HUBTAIL_ROLE_HIGH] = "high upper upperbound upperedge upperlimit max binhigh binmax binend",
    [HUBTAIL_ROLE_IMPORTS] = ("imported imports importedcases importations introductions nimported "
                              "nimports numimported nintroductions nindexcases seeds seedcases"),
    [HUBTAIL_ROLE_ONGOING] = "ongoing isongoing stillongoing underway censored iscensored",
    [HUBTAIL_ROLE_DETECTION] = "p detection pdetection pdetect detectionprobability",
    [HUBTAIL_ROLE_IDENTICAL] = "q identical",
    [HUBTAIL_ROLE_LENGTH] = "length lengths chainlength",
    [HUBTAIL_ROLE_QUANTITY] = "k x *degree *size *length",
    [HUBTAIL_ROLE_TALLY] =
        ("n number nodes nnodes numnodes numberofnodes nodecount vertices *clusters "
         "clustercount *chains *outbreaks *cascades *trees occurrences"),
    [HUBTAIL_ROLE_REMARK] = ("group period wave phase region month week day generation root height "
                             "depth mediandepth width onechildfraction virality"),
    [HUBTAIL_ROLE_CHANGE] = "delta change action event eventtype op operation type",
    [HUBTAIL_ROLE_INCREMENT] = "increment",
    [HUBTAIL_ROLE_STATE] = "replace tie linked connected exists present",
    [HUBTAIL_ROLE_REMOVED] = "removed isremoved deleted isdeleted",
    [HUBTAIL_ROLE_PART_OF_YEAR] = "quarter month week day",
    [HUBTAIL_ROLE_ALL_PARENTS] = "parents nparents numparents",
    [HUBTAIL_ROLE_ALL_CHILDREN] = "children nchildren numchildren",
};

static hubtail_folded_name fold(const char *text, size_t length)
{
    hubtail_folded_name name;
    size_t size = 0;
    for (size_t i = 0; i < length && size + 1 < sizeof name.text; i++) {
        if (size && (text[i] == '(' || text[i] == '['))
            break;
        if (g_ascii_isalnum(text[i]) || text[i] & 0x80)
            name.text[size++] = g_ascii_tolower(text[i]);
    }
    name.text[size] = '\0';
    return name;
}

static bool is_id_suffix(const char *rest)
{
    return !strcmp(rest, "id") || !strcmp(rest, "node") || !strcmp(rest, "nodeid") ||
           !strcmp(rest, "name");
}

/* What follows "parent" in parent_tweet_id names it, and in parent_score says something of it. */
static bool names_the_same(const char *rest)
{
    return g_str_has_suffix(rest, "id") || g_str_has_suffix(rest, "idstr") ||
           hubtail_cell_is_among(hubtail_cell_of(rest),
                                 "s|ren|ids|case|caseno|casenumber|patient|code|key|no|num|number|"
                                 "ref|label|index|idx|post|tweet|comment|message");
}

typedef enum { NO_FIT, IN_PART, WHOLLY } name_fit;

static name_fit fit_of(const hubtail_folded_name *name, hubtail_role role)
{
    bool holds_ids = role <= HUBTAIL_ROLE_CITED || role == HUBTAIL_ROLE_LABEL ||
                     (role >= HUBTAIL_ROLE_PARENT && role <= HUBTAIL_ROLE_TREE);
    size_t size = strlen(name->text);
    for (const char *word = role_names[role]; *word; word += strspn(word, " ")) {
        bool any_start = *word == '*';
        word += any_start;
        size_t length = strcspn(word, "* "), from = any_start && size > length ? size - length : 0;
        if (strncmp(name->text + from, word, length) == 0) {
            const char *rest = name->text + from + length;
            if (!*rest || (holds_ids && is_id_suffix(rest)))
                return from ? IN_PART : WHOLLY;
            if (word[length] == '*' && (!holds_ids || names_the_same(rest)))
                return IN_PART;
        }
        word += length + (word[length] == '*');
    }
    return NO_FIT;
}

hubtail_folded_name hubtail_column_folded_name(const hubtail_table *table, size_t column)
{
    const char *text = table->columns[column].name;
    return fold(text, text ? strlen(text) : 0);
}

static bool same_name(hubtail_folded_name name, const char *other)
{
    return *name.text && strcmp(name.text, fold(other, strlen(other)).text) == 0;
}

static bool is_position(const char *asked)
{
    return *asked && !asked[strspn(asked, "0123456789")];
}

bool hubtail_is_column_name(hubtail_cell cell, const hubtail_table_options *options)
{
    hubtail_folded_name name = fold(cell.text, cell.length);
    for (size_t i = 0; i < options->num_names; i++)
        if (options->names[i] && !is_position(options->names[i]) &&
            !hubtail_column_declined(options->names[i]) && same_name(name, options->names[i]))
            return true;
    for (hubtail_role role = 0; role < HUBTAIL_ROLE_IMPORTS; role++)
        if (fit_of(&name, role))
            return true;
    return false;
}

static bool text_has_role(const char *text, hubtail_role role)
{
    if (!text)
        return false;
    hubtail_folded_name name = fold(text, strlen(text));
    return fit_of(&name, role);
}

bool hubtail_column_is_derived(const hubtail_table *table, size_t column)
{
    static const char *const signs[] = {"cumul", "cumfreq", "cumsum",  "cumcount", "cum_",
                                        "cdf",   "least",   "percent", "%",        ">",
                                        "<",     "\u2265",  "min_",    "min "};
    const char *name = table->columns[column].name;
    g_autofree char *lower = g_ascii_strdown(name ? name : "", -1);
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (strstr(lower, signs[i]))
            return true;
    return false;
}

/* A name that only starts like a role's does not make dates or fractions into ids. */
static name_fit column_fit(const hubtail_table *table, size_t column, hubtail_role role)
{
    const hubtail_column *c = &table->columns[column];
    if (!c->name)
        return NO_FIT;
    hubtail_folded_name name = hubtail_column_folded_name(table, column);
    name_fit fit = fit_of(&name, role);
    if (fit &&
        (role == HUBTAIL_ROLE_COUNT || role == HUBTAIL_ROLE_TALLY ||
         role == HUBTAIL_ROLE_QUANTITY) &&
        hubtail_column_is_derived(table, column))
        return NO_FIT;
    return fit == IN_PART && role < HUBTAIL_ROLE_IMPORTS && (c->dated || c->fractional) ? NO_FIT
                                                                                        : fit;
}

bool hubtail_column_has_role(const hubtail_table *table, size_t column, hubtail_role role)
{
    return column_fit(table, column, role);
}

bool hubtail_column_has_any(const hubtail_table *table, size_t column, uint64_t roles)
{
    for (; roles; roles &= roles - 1)
        if (column_fit(table, column, __builtin_ctzll(roles)))
            return true;
    return false;
}

static bool have_roles(const char *one, const char *other, hubtail_role a, hubtail_role b)
{
    return (text_has_role(one, a) && text_has_role(other, b)) ||
           (text_has_role(one, b) && text_has_role(other, a));
}

bool hubtail_names_imply_direction(const char *source, const char *target)
{
    return have_roles(source, target, HUBTAIL_ROLE_CITING, HUBTAIL_ROLE_CITED);
}

bool hubtail_names_imply_two_modes(const char *source, const char *target)
{
    return have_roles(source, target, HUBTAIL_ROLE_USER, HUBTAIL_ROLE_ITEM);
}

typedef enum { BY_ROLE, BY_WHOLE_ROLE, BY_EXACT_NAME, BY_FOLDED_NAME } match_rule;

/* Returns how many columns match, and writes the last. */
static size_t match(const hubtail_table *table, match_rule rule, const char *asked,
                    hubtail_role role, size_t *column)
{
    size_t count = 0;
    for (size_t i = 0; i < table->width; i++) {
        const char *text = table->columns[i].name;
        if (!text)
            continue;
        if (rule == BY_ROLE         ? column_fit(table, i, role) != NO_FIT
            : rule == BY_WHOLE_ROLE ? column_fit(table, i, role) == WHOLLY
            : rule == BY_EXACT_NAME ? strcmp(text, asked) == 0
                                    : same_name(fold(text, strlen(text)), asked)) {
            *column = i;
            count++;
        }
    }
    return count;
}

hubtail_status hubtail_column_find(const hubtail_table *table, const char *asked,
                                   const char *option, hubtail_role role, size_t *column,
                                   hubtail_error *err)
{
    size_t count;
    if (!asked) {
        if (match(table, BY_ROLE, NULL, role, column) != 1 &&
            match(table, BY_WHOLE_ROLE, NULL, role, column) != 1)
            *column = HUBTAIL_NO_COLUMN;
        return HUBTAIL_OK;
    }
    if (is_position(asked) && !(table->frame && match(table, BY_EXACT_NAME, asked, role, column))) {
        *column = g_ascii_strtoull(asked, NULL, 10) - 1;
        count = *column < table->width;
    } else {
        count = match(table, BY_EXACT_NAME, asked, role, column);
        if (count == 0)
            count = match(table, BY_FOLDED_NAME, asked, role, column);
    }
    if (count == 1)
        return HUBTAIL_OK;
    hubtail_error advice;
    hubtail_set_message(&advice, "%-s %s matches %s of them; give a %snumber from 1", option,
                        hubtail_cell_excerpt(hubtail_cell_of(asked)).text,
                        count ? "several" : "none", count || !table->named ? "" : "name or a ");
    return hubtail_columns_fail(table, advice.marked, err);
}

bool hubtail_column_declined(const char *asked)
{
    return asked && g_ascii_strcasecmp(asked, "none") == 0;
}

size_t hubtail_columns_in_use(const hubtail_table *table)
{
    size_t count = 0;
    for (size_t i = 0; i < table->width; i++)
        count += !table->columns[i].idle;
    return count;
}

size_t hubtail_column_other_than(const hubtail_table *table, size_t taken)
{
    for (size_t i = 0; i < table->width; i++)
        if (!table->columns[i].idle && i != taken)
            return i;
    return HUBTAIL_NO_COLUMN;
}

void hubtail_columns_complete_pair(const hubtail_table *table, bool take_first_two, size_t pair[2])
{
    if (hubtail_columns_in_use(table) != 2 &&
        !(take_first_two && pair[0] == HUBTAIL_NO_COLUMN && pair[1] == HUBTAIL_NO_COLUMN))
        return;
    if (pair[0] == HUBTAIL_NO_COLUMN)
        pair[0] = hubtail_column_other_than(table, pair[1]);
    if (pair[1] == HUBTAIL_NO_COLUMN)
        pair[1] = hubtail_column_other_than(table, pair[0]);
}

hubtail_column_used hubtail_column_describe(const hubtail_table *table, size_t column)
{
    bool implied = table->format.graph && column < 2; /* the ends of its edges */
    hubtail_column_used used = {.number = implied ? 0 : column + 1};
    const char *name = used.number ? table->columns[column].name : NULL;
    if (name)
        g_strlcpy(used.name, hubtail_cell_excerpt(hubtail_cell_of(name)).text, sizeof used.name);
    return used;
}

void hubtail_columns_message(const hubtail_table *table, const char *advice, hubtail_error *err)
{
    enum { LONGEST_LIST = 300 };
    GString *list = g_string_new(table->width == 1 ? "the only column is " : "the columns are ");
    size_t i = 0;
    for (; table->named && i < table->width && list->len < LONGEST_LIST; i++) {
        const char *name = table->columns[i].name ? table->columns[i].name : "";
        g_string_append_printf(list, "%s\"%s\"", i ? ", " : "",
                               hubtail_cell_excerpt(hubtail_cell_of(name)).text);
    }
    if (!table->named)
        g_string_printf(list, "the table has %zu unnamed column%s", table->width,
                        table->width == 1 ? "" : "s");
    else if (i < table->width)
        g_string_append_printf(list, " and %zu more", table->width - i);
    g_autofree char *rows = g_utf8_make_valid(table->first_rows, -1);
    for (char *c = rows; *c; c++)
        *c = g_ascii_iscntrl(*c) ? ' ' : *c;
    hubtail_table_message(table, table->first_line, err, "%s; %-s%s%s", list->str, advice,
                          *rows ? ". The first rows are: " : "", rows);
    g_string_free(list, true);
}
