/* Results as JSON and as text: what the command prints. Neither depends on the locale. */
#ifndef HUBTAIL_REPORT_H
#define HUBTAIL_REPORT_H

#include <hubtail/degrees.h>
#include <hubtail/fit.h>
#include <hubtail/output.h>
#include <hubtail/read.h>

HUBTAIL_BEGIN_API

typedef struct hubtail_report hubtail_report;

typedef enum {
    HUBTAIL_FORMAT_TEXT, /* for a person to read, or CSV where the result is a table */
    HUBTAIL_FORMAT_JSON,
    HUBTAIL_FORMAT_HTML /* the text and its tables as one element, for a notebook */
} hubtail_format;

/* A sample and where it came from. */
typedef struct {
    hubtail_histogram *histogram;
    const char *path;               /* NULL if it came from no file */
    hubtail_sample_options options; /* as asked for */
    hubtail_sample_info info;       /* as found; all zeros means plain values */
    const hubtail_bins *bins;       /* NULL, or the bins whose `starts` the histogram is */
} hubtail_sample_input;

/* Describes the result of hubtail_fit() or hubtail_fit_bins(). options may be NULL for the
 * defaults. */
hubtail_report *hubtail_fit_report(const hubtail_sample_input *sample,
                                   const hubtail_fit_options *options,
                                   const hubtail_fit_result *result);

/* Adds ccdf and density; scan-ks and scan-exponent unless xmin was fixed; and hill unless the
 * sample is binned. The band takes options->resampled; if that is NULL, the same resamples are
 * drawn again. */
hubtail_status hubtail_fit_figures(hubtail_report *report, const hubtail_sample_input *sample,
                                   const hubtail_fit_options *options,
                                   const hubtail_fit_result *result, const hubtail_run *run,
                                   hubtail_error *err);

/* Borrows the histogram and `degrees` until it is freed. The text is one CSV table: the bins if
 * they were computed, or else the CCDF, or else the histogram. */
hubtail_report *hubtail_degrees_report(const hubtail_sample_input *sample,
                                       const hubtail_degrees_options *options,
                                       const hubtail_degrees *degrees);

/* Adds ccdf and density. */
hubtail_status hubtail_degrees_figures(hubtail_report *report, const hubtail_sample_input *sample,
                                       const hubtail_degrees_options *options,
                                       const hubtail_run *run, hubtail_error *err);

void hubtail_report_free(hubtail_report *report);

/* The JSON holds the warnings too; the text does not. NULL past the last. */
const char *hubtail_report_warning(const hubtail_report *report, size_t index);

/* Writes without committing. */
hubtail_status hubtail_report_write(const hubtail_report *report, hubtail_format format,
                                    hubtail_output *output, hubtail_error *err);

/* The same bytes as a UTF-8 string, which the caller releases with free(). */
hubtail_status hubtail_report_string(const hubtail_report *report, hubtail_format format,
                                     char **string, hubtail_error *err);

HUBTAIL_END_API
#endif
