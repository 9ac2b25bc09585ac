/* Which column is which: by the user's word, or by the usual names. */
#ifndef HUBTAIL_IO_TABLE_COLUMNS_H
#define HUBTAIL_IO_TABLE_COLUMNS_H

#include "io/table/table.h"

/* A new role is one more here and one more row of names in columns.c. A name may have several. */
typedef enum {
    HUBTAIL_ROLE_SOURCE,
    HUBTAIL_ROLE_TARGET,
    HUBTAIL_ROLE_USER, /* this and the next are the two kinds of node in two-mode data */
    HUBTAIL_ROLE_ITEM,
    HUBTAIL_ROLE_CITING,
    HUBTAIL_ROLE_CITED, /* the roles up to here are ends of edges */
    HUBTAIL_ROLE_VALUE,
    HUBTAIL_ROLE_COUNT,
    HUBTAIL_ROLE_LABEL,  /* names a row, and measures nothing */
    HUBTAIL_ROLE_DETAIL, /* of an edge, and so not one of its ends */
    HUBTAIL_ROLE_WEIGHT,
    HUBTAIL_ROLE_LAYER,
    HUBTAIL_ROLE_TIME,
    HUBTAIL_ROLE_PARENT,
    HUBTAIL_ROLE_CHILD,
    HUBTAIL_ROLE_CASE, /* in a table with one row for each */
    HUBTAIL_ROLE_TREE,
    HUBTAIL_ROLE_OFFSPRING,
    HUBTAIL_ROLE_SIZE,
    HUBTAIL_ROLE_INDEX_CASES,
    HUBTAIL_ROLE_LOW, /* this and the next are the edges of a bin */
    HUBTAIL_ROLE_HIGH,
    /* The names from here on are too like data to show that a row is a header. */
    HUBTAIL_ROLE_IMPORTS,
    HUBTAIL_ROLE_ONGOING,
    HUBTAIL_ROLE_DETECTION,
    HUBTAIL_ROLE_IDENTICAL,
    HUBTAIL_ROLE_LENGTH,
    HUBTAIL_ROLE_QUANTITY, /* a value, where it is beside a count */
    HUBTAIL_ROLE_TALLY,    /* a count, where the rows have no ids */
    HUBTAIL_ROLE_REMARK,   /* a group, or a tree's shape, which changes no fit */
    HUBTAIL_ROLE_CHANGE,   /* this and the next three may remove an edge */
    HUBTAIL_ROLE_INCREMENT,
    HUBTAIL_ROLE_STATE,
    HUBTAIL_ROLE_REMOVED,
    HUBTAIL_ROLE_PART_OF_YEAR,
    HUBTAIL_ROLE_ALL_PARENTS, /* this and the next are the totals of a generation */
    HUBTAIL_ROLE_ALL_CHILDREN,
    HUBTAIL_NUM_ROLES
} hubtail_role;

#define HUBTAIL_NO_COLUMN SIZE_MAX

/* Whether a cell is a usual name, or one that the user asked for. */
bool hubtail_is_column_name(hubtail_cell cell, const hubtail_table_options *options);

bool hubtail_column_has_role(const hubtail_table *table, size_t column, hubtail_role role);

#define HUBTAIL_ROLE_BIT(name) ((uint64_t)1 << HUBTAIL_ROLE_##name)
bool hubtail_column_has_any(const hubtail_table *table, size_t column, uint64_t roles);

/* Whether the name says that the column is cumulative, a percentage or a lower limit. */
bool hubtail_column_is_derived(const hubtail_table *table, size_t column);

/* The column's name in lower case, without spaces, punctuation, or a unit in brackets. */
typedef struct {
    char text[128];
} hubtail_folded_name;
hubtail_folded_name hubtail_column_folded_name(const hubtail_table *table, size_t column);

/* The column that `asked` names or numbers. If that is NULL, the only one with a name of this role,
 * or HUBTAIL_NO_COLUMN; "infector" wins over "infector_age". `option` is for the message:
 * "--source". */
hubtail_status hubtail_column_find(const hubtail_table *table, const char *asked,
                                   const char *option, hubtail_role role, size_t *column,
                                   hubtail_error *err);

/* Whether an option's value is "none", which passes over a column. `asked` may be NULL. */
bool hubtail_column_declined(const char *asked);

/* How many columns are not idle, and the first of them other than `taken`. */
size_t hubtail_columns_in_use(const hubtail_table *table);
size_t hubtail_column_other_than(const hubtail_table *table, size_t taken);

/* Of two columns, one name is enough. With none, they come in the usual order. */
void hubtail_columns_complete_pair(const hubtail_table *table, bool take_first_two, size_t pair[2]);

/* For the report; `column` may be HUBTAIL_NO_COLUMN. */
hubtail_column_used hubtail_column_describe(const hubtail_table *table, size_t column);

/* Fails with a list of the columns, this advice, and the first rows. */
void hubtail_columns_message(const hubtail_table *table, const char *advice, hubtail_error *err);
#define hubtail_columns_fail(table, advice, err)                                                   \
    (hubtail_columns_message(table, advice, err), HUBTAIL_EDATA)

#endif
