/* One run of a subcommand, and what all subcommands share. A subcommand is a function that calls
 * cli_begin(), then the library, then cli_print_after(), and has a row in main.c. */
#ifndef CLI_CALL_H
#define CLI_CALL_H

#include <hubtail/figures.h>

#include "options.h"

typedef struct cli_call cli_call;
typedef hubtail_status cli_function(cli_call *call);

typedef struct {
    const char *name; /* one word or two */
    cli_function *run;
    const char *operand; /* "" for none, "FILE" for one, "PATH..." for one or more */
    const char *summary, *example;
    const char *figures; /* the names of all that it can draw, as "ccdf, density" */
} cli_command;

struct cli_call {
    const cli_command *command;
    char **argv; /* from the last word of the command's name */
    hubtail_error err;

    /* A subcommand may set these before cli_begin(). */
    bool draws_seed;          /* unless --seed gives one */
    bool writes_rows;         /* -o takes one row a tree, and the report stays on standard output */
    const char *other_input;  /* an option's target: may name a file, which no output may replace */
    const char *second_input; /* likewise */
    const char *html_path;    /* unless --report gives another */

    /* Set by cli_begin(). */
    cli_arguments arguments;
    hubtail_run run;
    const char *output_path, *plot_path; /* as -o and --plot gave them, or NULL */
    hubtail_output *output;
    /* Each is NULL unless asked for. */
    hubtail_output *rows;  /* the table that takes -o from the report */
    hubtail_output *extra; /* that of --write-trees, --write-fitness or --write-nodes */
    hubtail_output *plot, *html;
    hubtail_image_format plot_format;
    const char *figure_names;
    uint64_t seed;
    hubtail_format format;
    bool seed_given, quiet;
};

cli_function cli_fit, cli_degrees, cli_survey, cli_grow, cli_attach, cli_cascade_fit, cli_demo,
    cli_cascade_simulate, cli_cascade_check;

/* Parses the subcommand's options (either table may be NULL) with the common ones, checks the
 * operands and opens the output. After --help or --version it ends the process. */
hubtail_status cli_begin(cli_call *call, const cli_option *options, const cli_option *more);

/* Opens call->output, and those of --plot and --report. For cli_begin(). */
hubtail_status cli_open_outputs(cli_call *call);

/* Commits the outputs if `status` is HUBTAIL_OK, and frees them. For cli_end(). */
hubtail_status cli_close_outputs(cli_call *call, hubtail_status status);

/* Opens call->rows or call->extra, unless path is NULL. If that is standard output, the report
 * moves to standard error. */
hubtail_status cli_open_table(cli_call *call, const char *path, hubtail_output **table);

/* Opens call->extra, unless path is NULL, beside an output that is itself a table. */
hubtail_status cli_open_extra(cli_call *call, const char *path);

/* Makes the output call->rows, and sends the report to this path, or to standard error if the rows
 * go there. */
hubtail_status cli_report_aside(cli_call *call, const char *path);

/* Rows for the options of every command that reads a table, which fill in a hubtail_dialect. */
// clang-format off
#define CLI_DIALECT_OPTIONS(dialect)                                                               \
    {"header", cli_choice, &(dialect)->header, NULL, "The first row names the columns (detected)", \
     HUBTAIL_HEADER},                                                                              \
    {"no-header", cli_choice, &(dialect)->header, NULL, "The first row is data",                   \
     HUBTAIL_NO_HEADER},                                                                           \
    {"decimal", cli_keyword, &(dialect)->decimal, "point|comma", "The decimal mark (detected)",    \
     HUBTAIL_DECIMAL_POINT},                                                                       \
    {"encoding", cli_string, &(dialect)->encoding, "NAME", "Of the text, such as cp1252 (UTF-8)"}, \
    {"member", cli_string, &(dialect)->member, "NAME", "The file to read from an archive"}

/* Those of every command that tells two kinds of node apart, which fill in a hubtail_modes. */
#define CLI_MODES_OPTIONS(modes)                                                                   \
    {"bipartite", cli_choice, modes, NULL, "Sources and targets are two kinds of node (detected)", \
     HUBTAIL_TWO_MODES},                                                                           \
    {"no-bipartite", cli_choice, modes, NULL, "They are one kind", HUBTAIL_ONE_MODE}
// clang-format on

/* As cli_begin(), with the reader's options, which go into a cleared `sample`. */
hubtail_status cli_begin_with_sample(cli_call *call, const cli_option *options,
                                     hubtail_sample_input *sample);

/* Reads the operand. The caller frees sample->histogram. */
hubtail_status cli_read_sample(cli_call *call, hubtail_sample_input *sample);

/* Shows the report's warnings, unless the call is quiet. */
void cli_warn(const cli_call *call, const hubtail_report *report);

/* Whether the report needs its figures. */
bool cli_wants_figures(const cli_call *call);

/* Writes the plot and the HTML report, where they were asked for. */
hubtail_status cli_illustrate(cli_call *call, const hubtail_report *report);

/* Writes the report, its figures and its warnings, if `status`, that of adding the figures, is
 * HUBTAIL_OK. Frees the report in any case. */
hubtail_status cli_print_after(cli_call *call, hubtail_report *report, hubtail_status status);

/* Commits all the outputs or reports the failure, frees the call and returns the exit status. */
int cli_end(cli_call *call, hubtail_status status);

/* These write to standard output. */
hubtail_status cli_print_text(cli_call *call, const char *text);
hubtail_status cli_print_version(cli_call *call);

#endif
