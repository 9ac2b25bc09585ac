/* A call's inputs in memory, in the forms that the analyses take. */
#ifndef HUBTAIL_API_DATA_H
#define HUBTAIL_API_DATA_H

#include "api/analysis.h"

/* That of an option, or of the first operand for NULL. It is NULL if there is none in memory. */
const hubtail_data *hubtail_call_data(const hubtail_call *call, const char *option);

/* Refuses the first given of options such as "a|b", as "--a does not go with WHAT". */
hubtail_status hubtail_call_forbid(hubtail_call *call, const char *options, const char *what);
/* The same for all that say how to read a file or name its columns, except the `allowed`. */
hubtail_status hubtail_call_forbid_reading(hubtail_call *call, const char *allowed,
                                           const char *what);
/* Refuses any of these column options that is a name, and not an array. */
hubtail_status hubtail_call_need_array(hubtail_call *call, const char *options, const char *what);

/* As the options say, or else as the data do. It is an error to direct an undirected graph. */
hubtail_status hubtail_data_directed(hubtail_call *call, const hubtail_data *data,
                                     hubtail_direction asked, bool *directed);

/* Sets a reader's dialect to the operand as a frame, with the arrays of column options beside it.
 * Unless it is a table, `names` are those of its columns. It does nothing for a file. */
hubtail_status hubtail_call_frame(hubtail_call *call, const char *const *names,
                                  hubtail_dialect *dialect);
/* The same with other data in the operand's place. */
hubtail_status hubtail_data_frame(hubtail_call *call, const hubtail_data *data,
                                  const char *const *names, hubtail_dialect *dialect);

/* Memory that lasts until the call has run, or until it is dropped. NULL sets the error. */
void *hubtail_call_scratch(hubtail_call *call, size_t count, size_t size);
void hubtail_call_drop_scratch(hubtail_call *call);

/* The following borrow an array that has the form already, and otherwise convert into scratch. */

/* The column of some values, if they are int64_t and none is missing; or NULL. */
const int64_t *hubtail_data_integers(const hubtail_data *data);
bool hubtail_data_are_numbers(const hubtail_data *data);
/* A missing one is NaN. `what` names them in an error. */
hubtail_status hubtail_data_doubles(hubtail_call *call, const hubtail_data *data, const char *what,
                                    const double **values);
/* The same in a block of their own, which the caller releases with free(). */
hubtail_status hubtail_data_copy(hubtail_call *call, const hubtail_data *data, const char *what,
                                 const double **values);
/* The option `count`, for this many values; NULL if it was not given. */
hubtail_status hubtail_call_counts(hubtail_call *call, uint64_t size, const uint64_t **counts);
/* Numbers, or dates as seconds from 1970. NULL for text, or if doubles would lose digits. */
hubtail_status hubtail_data_times(hubtail_call *call, const hubtail_data *data,
                                  const double **times);

/* Each source and its target in turn, in 4 or 8 bytes. */
hubtail_status hubtail_data_ends(hubtail_call *call, const hubtail_edge_array *ends,
                                 size_t id_bytes, const void **ids);
/* One more than the greatest id, or UINT64_MAX if any is negative or past 2^31. */
hubtail_status hubtail_ends_span(hubtail_call *call, const hubtail_edge_array *ends,
                                 uint64_t *span);

/* The first operand, for a message. */
const char *hubtail_call_input_name(const hubtail_call *call);

#endif
