/* What an analysis gives the call: its options and a few functions. It has a row in analyses.c.
 *
 * Its state is one struct, the job, whose first member is the hubtail_call. So every function takes
 * the job, and an option's field is a place within it. */
#ifndef HUBTAIL_API_ANALYSIS_H
#define HUBTAIL_API_ANALYSIS_H

#include <glib.h>

#include <hubtail/api/call_data.h>
#include <hubtail/figures.h>

#include "core/error.h"

/* Rows leave out the members that they do not need. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

/* Rows that end with {0}, and the place from which their fields count. */
typedef struct {
    const hubtail_option *rows;
    size_t offset;
} hubtail_option_group;

enum { HUBTAIL_MAX_GROUPS = 10 };

typedef struct {
    hubtail_analysis about;
    size_t job_size;
    /* A row here hides a common one of the same name. */
    hubtail_option_group groups[HUBTAIL_MAX_GROUPS];
    /* Each but `run` may be NULL. */
    void (*init)(void *job);              /* sets the defaults, in a job of zeros */
    hubtail_status (*prepare)(void *job); /* checks what the rows cannot, before outputs open */
    hubtail_status (*run)(void *job);     /* sets the call's report, and writes its tables */
    hubtail_status (*add_figures)(void *job);
    /* For hubtail_call_column(), whose column starts as zeros. */
    hubtail_status (*column)(void *job, const char *table, size_t index,
                             hubtail_result_column *column);
    void (*clear)(void *job); /* after any of those, once the report is freed */
} hubtail_analysis_class;

/* What the option `output` takes. */
typedef enum {
    HUBTAIL_OUTPUT_REPORT,
    HUBTAIL_OUTPUT_TABLE_REPORT, /* a report that is a table, and so cannot make way for another */
    HUBTAIL_OUTPUT_ROWS,         /* a table, if it is given; the report stays on standard output */
    HUBTAIL_OUTPUT_STREAM /* a table, by default on standard output; a text goes to standard error
                           */
} hubtail_output_use;

struct hubtail_call {
    const hubtail_analysis_class *analysis;
    hubtail_run run;    /* this and `err` are for the analysis's functions */
    hubtail_error *err; /* may be NULL */

    /* Common options. */
    uint64_t seed, threads;
    bool json, quiet;
    const hubtail_spelling *spelling; /* NULL for the command's */
    const char *output_path, *plot_path, *html_path, *figure_names;
    const char *extra_path; /* the field for an option that writes one more table */

    /* An analysis may set these until it has been prepared. */
    hubtail_output_use output_use;
    bool drew_seed;
    bool silent;       /* the command prints no report */
    GPtrArray *inputs; /* borrowed paths that no output may replace */

    const char *const *paths; /* the operands, ending with NULL */
    GPtrArray *data;          /* for each operand, its hubtail_data or NULL */
    char **command_line;      /* NULL, unless the call is the command's */

    /* Each is NULL unless it was asked for. */
    hubtail_output *html, *plot, *extra, *rows, *summary;
    hubtail_image_format plot_format;
    hubtail_report *report;

    GArray *given;
    GPtrArray *operands, *messages, *warnings, *scratch;
    hubtail_frame frame;
    hubtail_spread_fn *spread;
    void *spread_user;
    enum {
        HUBTAIL_CALL_NEW,
        HUBTAIL_CALL_OPEN,
        HUBTAIL_CALL_RAN,
        HUBTAIL_CALL_FLUSHED,
        HUBTAIL_CALL_COMMITTED,
        HUBTAIL_CALL_FAILED
    } stage;
    bool has_figures;
};

const hubtail_analysis_class *hubtail_find_analysis(const char *name);

/* Also gives the place of its field in the job, unless `place` is NULL. */
const hubtail_option *hubtail_option_in(const hubtail_analysis_class *analysis, size_t index,
                                        size_t *place);

/* Whether the option of this name was set, either way. */
bool hubtail_call_has(const hubtail_call *call, const char *name);

/* Draws the call's seed, unless one was given. */
hubtail_status hubtail_call_draw_seed(hubtail_call *call);

static inline bool hubtail_call_draws(const hubtail_call *call)
{
    return call->plot || call->html;
}

__attribute__((format(printf, 2, 3))) void hubtail_call_say(hubtail_call *call, const char *format,
                                                            ...);

/* Those of the call's own report are said without this. */
void hubtail_call_say_warnings(hubtail_call *call, hubtail_report *report);

/* A column of this many numbers, which are copied unless `values` is NULL. */
hubtail_status hubtail_column_new(hubtail_call *call, const char *name, hubtail_cell_type type,
                                  size_t cells, const void *values, hubtail_result_column *column);

/* Leaves *joined as it is unless the call has a function that spreads the work. */
hubtail_status hubtail_call_spread(hubtail_call *call, const void *model, const void *options,
                                   void **joined);

#define hubtail_call_refuse(call, ...) hubtail_fail((call)->err, HUBTAIL_EINVAL, __VA_ARGS__)

#endif
