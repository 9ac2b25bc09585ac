/* Any analysis by name, with its options as text: what the command and the packages are built on.
 *
 *     hubtail_call *call;
 *     hubtail_call_new("fit", &call, &err);
 *     hubtail_call_add_path(call, "edges.csv", &err);
 *     hubtail_call_set(call, "degree", "in", &err);
 *     hubtail_call_run(call, NULL, &err);
 *     hubtail_report_string(hubtail_call_report(call), HUBTAIL_FORMAT_JSON, &json, &err);
 *     hubtail_call_commit(call, &err);
 *     hubtail_call_free(call);
 *
 * A call is for one thread at a time, and runs once. It copies every string. */
#ifndef HUBTAIL_API_CALL_H
#define HUBTAIL_API_CALL_H

#include <hubtail/report.h>

HUBTAIL_BEGIN_API

/* What an option's text may be. The first two take none. */
typedef enum {
    HUBTAIL_OPTION_FLAG,
    HUBTAIL_OPTION_SWITCH, /* on, off by its opposite, or else as the data say */
    HUBTAIL_OPTION_WORD,   /* one of `words` */
    HUBTAIL_OPTION_WORDS,  /* some of `words`, with commas between */
    HUBTAIL_OPTION_COUNT,  /* a whole number, such as 1000 or 1e6 */
    HUBTAIL_OPTION_NUMBER,
    HUBTAIL_OPTION_RANGE, /* X or LOW:HIGH; an end that is left out keeps its default */
    HUBTAIL_OPTION_TEXT,
    HUBTAIL_OPTION_COLUMN, /* a name, or a number from 1 */
    HUBTAIL_OPTION_INPUT,  /* may name a file to read, which no output may replace */
    HUBTAIL_OPTION_OUTPUT  /* the path of a file to write */
} hubtail_option_type;

typedef struct hubtail_option hubtail_option;

/* The one description of an option, from which come its parsing, its checks and its help.
 * `more` suits every front: {name} is an option, which each spells its own way, and backquotes
 * mark text to be typed. */
struct hubtail_option {
    const char *name;
    hubtail_option_type type;
    size_t field;          /* where the library keeps the value */
    const char *value;     /* what stands for the text in the help, such as N; NULL shows `words` */
    const char *help;      /* one line, with no full stop */
    const char *more;      /* NULL, or sentences that follow it in a manual; see below */
    const char *initial;   /* the default, as a text that it takes; "on" for a flag that is on */
    const char *otherwise; /* or in words, if no such text gives it */
    const char *opposite, *opposite_help; /* the name that turns a flag or a switch off */
    const char *words;                    /* as "a|b|c"; for a text or an input, the usual ones */
    unsigned first;       /* the number of the first word, or the place of its bool */
    double least, most;   /* of a count, or the `most` of a number; 0 is no limit */
    bool positive;        /* a number must be above 0 */
    const char *needs;    /* as "a|b": options of which one must be given too */
    const char *excludes; /* likewise, of which none may be */
    char letter;          /* of the command's short form */
    bool command_only, package_only;
    const char *keyword; /* in a package; NULL for the name with _ in place of - */
    /* NULL, or what stores the text in place of the type's own parser. */
    hubtail_status (*parse)(const hubtail_option *option, const char *text, void *field,
                            hubtail_error *err);
};

typedef struct {
    const char *name;    /* one word or two */
    const char *operand; /* "" for none, "FILE" for one, "PATH..." for one or more */
    const char *summary, *example;
    const char *figures; /* the names of all that it can draw, as "ccdf, density" */
    const char *more;    /* sentences on what it does, written as an option's are */
} hubtail_analysis;

/* Both are NULL past the last. The first options are the analysis's own, and the rest are common.
 */
const hubtail_analysis *hubtail_analysis_at(size_t index);
const hubtail_option *hubtail_option_at(const hubtail_analysis *analysis, size_t index);

/* Messages name options as the command does. This is how a package writes them instead: with
 * {"=", "True", "False", "'"}, --min-size 2 is min_size=2, --undirected is directed=False, and
 * --as sizes is kind='sizes'. Users' text is never altered. */
typedef struct {
    const char *equals, *on, *off, *quote;
} hubtail_spelling;

/* Respells the message of an error that the library has filled in. */
void hubtail_error_spell(hubtail_error *err, const hubtail_spelling *spelling);

/* Respells hubtail_report_warning(), and the advice in the text and in the HTML element. The JSON
 * and the one-file report stay as they are. Borrows the spelling, as does the call below. */
void hubtail_report_spell(hubtail_report *report, const hubtail_spelling *spelling);

typedef struct hubtail_call hubtail_call;

hubtail_status hubtail_call_new(const char *analysis, hubtail_call **call, hubtail_error *err);

/* By an option's name or its opposite. The text is NULL for a flag or a switch. */
hubtail_status hubtail_call_set(hubtail_call *call, const char *name, const char *text,
                                hubtail_error *err);

/* Adds an operand. "-" is standard input. */
hubtail_status hubtail_call_add_path(hubtail_call *call, const char *path, hubtail_error *err);

/* Makes the call write its report as the command does: to the option `output`, or to a standard
 * stream. The words, which end with NULL, are those after the analysis's name, for an HTML report
 * to show. */
void hubtail_call_set_command_line(hubtail_call *call, const char *const *words);

/* Before the run: respells the call's messages and its report. */
void hubtail_call_set_spelling(hubtail_call *call, const hubtail_spelling *spelling);

/* Checks the options together, and opens the outputs as drafts. hubtail_call_run() does it too. */
hubtail_status hubtail_call_open(hubtail_call *call, hubtail_error *err);

/* The paths of the drafts, for a signal handler to unlink; NULL past the last. */
enum { HUBTAIL_MAX_OUTPUTS = 5 };
const char *hubtail_call_draft(const hubtail_call *call, size_t index);

/* Reads and analyses, and fills the drafts of tables and figures. The option `threads` overrules
 * the run's, and `quiet` its progress. */
hubtail_status hubtail_call_run(hubtail_call *call, const hubtail_run *run, hubtail_error *err);

/* These are for a call that has run, and their results last as long as it does. */
const hubtail_report *hubtail_call_report(const hubtail_call *call);
/* What to tell the user beside the report: "warning: ..." or a plain note. NULL past the last. */
const char *hubtail_call_message(const hubtail_call *call, size_t index);
/* Gives the report its figures, unless it has them. It reads no input again. */
hubtail_status hubtail_call_add_figures(hubtail_call *call, const hubtail_run *run,
                                        hubtail_error *err);

/* Writes the report, if there is a command line, and sends on every byte of every output.
 * hubtail_call_commit() does it too. */
hubtail_status hubtail_call_flush(hubtail_call *call, hubtail_error *err);

/* Puts the drafts in their files' places. None is replaced until all are written, so the files on
 * the disk come from one run. */
hubtail_status hubtail_call_commit(hubtail_call *call, hubtail_error *err);

/* Deletes any drafts that were not committed. */
void hubtail_call_free(hubtail_call *call);

HUBTAIL_END_API
#endif
