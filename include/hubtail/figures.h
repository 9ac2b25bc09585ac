/* A report's figures. Each is described once, as series, scales and labels; from that it is drawn
 * or exported. Each kind of report has a function that adds its figures. */
#ifndef HUBTAIL_FIGURES_H
#define HUBTAIL_FIGURES_H

#include <hubtail/report.h>

HUBTAIL_BEGIN_API

typedef enum {
    HUBTAIL_IMAGE_SVG,
    HUBTAIL_IMAGE_PDF,
    HUBTAIL_IMAGE_PNG, /* at 300 dots an inch */
    HUBTAIL_IMAGE_JSON /* the description itself, for drawing with something else */
} hubtail_image_format;

/* By the path's extension; HUBTAIL_EINVAL for any other. */
hubtail_status hubtail_image_format_of(const char *path, hubtail_image_format *format,
                                       hubtail_error *err);

/* Such as "ccdf"; NULL past the last. */
const char *hubtail_report_figure_name(const hubtail_report *report, size_t index);

/* Writes the figures as one image, in two columns and lettered if there are several. `names` is a
 * list such as "ccdf,density", or NULL for all. Does not commit. */
hubtail_status hubtail_report_plot(const hubtail_report *report, const char *names,
                                   hubtail_image_format format, hubtail_output *output,
                                   hubtail_error *err);

/* The same in memory, which the caller releases with free(). A zero follows the last byte. */
hubtail_status hubtail_report_image(const hubtail_report *report, const char *names,
                                    hubtail_image_format format, char **bytes, size_t *size,
                                    hubtail_error *err);

/* Writes the whole report as one HTML file, which needs no network and no script: verdict, figures,
 * tables, warnings, methods and provenance. `names` is as above, and a report without figures is no
 * error. `command` is NULL, or shown as the way to reproduce the result. Does not commit. */
hubtail_status hubtail_report_write_html(const hubtail_report *report, const char *names,
                                         const char *command, hubtail_output *output,
                                         hubtail_error *err);

/* The same as a UTF-8 string, which the caller releases with free(). */
hubtail_status hubtail_report_html(const hubtail_report *report, const char *names,
                                   const char *command, char **string, hubtail_error *err);

HUBTAIL_END_API
#endif
