/* A survey of many networks, in files or in memory. That of files can be resumed. */
#ifndef HUBTAIL_SURVEY_FILES_H
#define HUBTAIL_SURVEY_FILES_H

#include <hubtail/read_network.h>
#include <hubtail/report.h>
#include <hubtail/survey.h>

HUBTAIL_BEGIN_API

/* Replaces each folder among `paths` with the regular files below it, in byte order. In folders it
 * passes over hidden names, and hubtail's own journals and reports. A file reached twice is listed
 * once. What cannot be read stays in the list, to fail in its turn. Both lists end with NULL.
 * HUBTAIL_EDATA if nothing is left. */
hubtail_status hubtail_list_files(const char *const *paths, char ***files, hubtail_error *err);

void hubtail_file_list_free(char **files);

/* Whether the regular file at `path` is one of `files`, under any name. NULL and "-" stand for
 * standard output. */
bool hubtail_is_listed(const char *path, const char *const *files);

typedef struct {
    hubtail_network_options read;
    hubtail_survey_options survey; /* needs hubtail_survey_options_init() */
    /* NULL, or a file that gains a line for each network finished. One already there is not
     * surveyed again, unless its content or name, the options, the seed or the method differ.
     * A release that leaves the categories' method as it was reuses the rows of earlier ones: the
     * verdict is always worked out afresh, from the degrees that a row holds.
     * HUBTAIL_EINVAL if it is listed, or holds anything but a journal. */
    const char *journal;
} hubtail_survey_files_options;

/* Surveys each file of a list that ends with NULL. One that fails has the message in its row, and
 * stops nothing; if all fail, that is HUBTAIL_EDATA, with the first message. `resumed` counts the
 * rows taken from the journal. Neither they nor the threads change the report. */
hubtail_status hubtail_survey_files(const char *const *files,
                                    const hubtail_survey_files_options *options,
                                    const hubtail_run *run, hubtail_report **report,
                                    size_t *resumed, hubtail_error *err);

/* A network in a file; or in memory, and then the path only names it and no journal keeps it. */
typedef struct {
    const char *path;
    const hubtail_frame *frame;           /* NULL, or a table that is read as the file would be */
    const hubtail_network_arrays *arrays; /* NULL, or a network that needs no options for reading */
} hubtail_survey_item;

/* The same for items. The row of arrays has no format or columns. */
hubtail_status hubtail_survey_items(const hubtail_survey_item *items, size_t count,
                                    const hubtail_survey_files_options *options,
                                    const hubtail_run *run, hubtail_report **report,
                                    size_t *resumed, hubtail_error *err);

/* Adds "verdicts" to such a report, "tail-exponents" if any network has an exponent, "categories",
 * and "exponents" if any network has a category. */
hubtail_status hubtail_survey_figures(hubtail_report *report, const hubtail_run *run,
                                      hubtail_error *err);

/* Writes such a report as CSV, one row a file, without committing. */
hubtail_status hubtail_write_survey_table(const hubtail_report *report, hubtail_output *output,
                                          hubtail_error *err);

HUBTAIL_END_API
#endif
