/* How a network grew, as JSON and as text. */
#ifndef HUBTAIL_ATTACH_REPORT_H
#define HUBTAIL_ATTACH_REPORT_H

#include <hubtail/api/call_data.h>
#include <hubtail/output.h>
#include <hubtail/read_attach.h>
#include <hubtail/report.h>

HUBTAIL_BEGIN_API

/* Describes the result of hubtail_attach(), given the options that it had, which may be NULL. */
hubtail_report *hubtail_attach_report(const hubtail_timed_input *input,
                                      const hubtail_attach_options *options,
                                      const hubtail_attach_result *result);

/* Adds "kernel", "aging", "fitness", "coefficients" and "windows", as far as their models were
 * fitted. Like the report, it reads none of the network's arrays. */
void hubtail_attach_figures(hubtail_report *report, const hubtail_timed_input *input,
                            const hubtail_attach_result *result);

/* Writes a CSV of node,degree,choices,expected,fitness,low,high, with a row for each candidate.
 * A node goes by its id if the input kept those, and otherwise by its number. `label` is NULL, or
 * gives the text to write for an id that is a number. HUBTAIL_EINVAL unless the
 * joint model was fitted. O(candidates). */
hubtail_status hubtail_write_nodes(const hubtail_timed_input *input,
                                   const hubtail_attach_result *result, hubtail_label_fn *label,
                                   void *user, hubtail_output *output, const hubtail_run *run,
                                   hubtail_error *err);

HUBTAIL_END_API
#endif
