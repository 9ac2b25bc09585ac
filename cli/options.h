/* A subcommand's options, as a table that ends with {0}:
 *
 *     {"replicates", cli_count, &options.replicates, "N", "Samples for the p-value (2500)"},
 */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <hubtail/core.h>

/* Rows leave out the members that they do not need. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

typedef struct cli_option cli_option;

/* Stores what `text` means in option->target, or returns what was expected in its place. */
typedef const char *cli_parser(const cli_option *option, const char *text);

struct cli_option {
    const char *name;
    cli_parser *parse;
    void *target;      /* options with the same target exclude each other */
    const char *value; /* as --help shows it; NULL for an option that takes none */
    const char *help;
    unsigned constant; /* for cli_choice and cli_keyword */
    char letter;       /* of the short form */
};

/* The parsers, with the types of their targets. */
cli_parser cli_flag;       /* bool */
cli_parser cli_choice;     /* an enum: takes no value, and stores the constant */
cli_parser cli_keyword;    /* an enum: the value is "a|b|c", numbered from the constant */
cli_parser cli_string;     /* const char * */
cli_parser cli_count;      /* uint64_t; accepts 1e6 */
cli_parser cli_positive;   /* the same, from 1 */
cli_parser cli_number;     /* double */
cli_parser cli_above_zero; /* the same, above 0 */
cli_parser cli_range;      /* hubtail_interval: X or LOW:HIGH; an end left out keeps its default */

/* What --help says around the options. */
typedef struct {
    const char *usage, *summary, *figures, *example;
} cli_help;

/* What parsing allocates; the targets of cli_string point into it. */
typedef struct {
    char **operands; /* NULL if there are none, and otherwise ends with NULL */
    char *help;      /* set if --help was given, in which case no option was stored */
    char **texts;
    const char **names; /* of the texts' options */
    size_t num_texts;
} cli_arguments;

/* `tables` ends with NULL. Free the arguments even after a failure. */
hubtail_status cli_parse(char **argv, const cli_option *const *tables, const cli_help *help,
                         cli_arguments *arguments, hubtail_error *err);

/* Whether the option of this name, which takes a value, was given. */
bool cli_given(const cli_arguments *arguments, const char *name);

void cli_arguments_free(cli_arguments *arguments);

/* Writes the message and returns HUBTAIL_EINVAL. */
__attribute__((format(printf, 2, 3))) hubtail_status cli_usage_error(hubtail_error *err,
                                                                     const char *format, ...);

#endif
