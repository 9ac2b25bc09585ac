#include "analyses/attach/read/history_end.h"

#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "core/sort.h"

static bool is_share(const char *text)
{
    return g_str_has_suffix(text, "%");
}

/* NaN unless the text is one number, and then this ending. */
static double number_before(const char *text, const char *ending)
{
    char *end;
    double value = g_ascii_strtod(text, &end);
    return end > text && strcmp(end + strspn(end, " "), ending) == 0 ? value : NAN;
}

static hubtail_status refuse(const char *text, const char *expected, hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_EINVAL, "--history takes %s, not \"%s\"", expected,
                        hubtail_cell_excerpt(hubtail_cell_of(text)).text);
}

hubtail_status hubtail_history_end_read(hubtail_timed_input *input, hubtail_times *times,
                                        hubtail_error *err)
{
    const char *text = input->options.history;
    double number = number_before(text, is_share(text) ? "%" : "");
    if (is_share(text))
        return number >= 0 && number < 100 ? HUBTAIL_OK
                                           : refuse(text, "a share from 0% to below 100%", err);
    if (!times->kind)
        return number >= 0 && number == floor(number)
                   ? HUBTAIL_OK
                   : refuse(text, "a share such as 20% or, with no times, a row's number", err);
    times->order = times->order ? times->order : input->options.date_order;
    hubtail_status status = hubtail_times_join_text(times, text, err);
    return status != HUBTAIL_EINVAL ? status
           : times->kind == HUBTAIL_TIME_DATES
               ? refuse(text, "a share such as 20% or, like the times, a date such as 2024-03-31",
                        err)
               : refuse(text, "a share such as 20% or, like the times, a number", err);
}

static bool is_edge(const hubtail_timed_edges *network, size_t row)
{
    return network->ends[2 * row + 1] != HUBTAIL_NO_TARGET;
}

static double time_of_row(const hubtail_timed_edges *network, size_t row)
{
    return network->times ? network->times[row] : (double)row + 1;
}

/* The time of the edge that completes the share. Those that tie with it are history too. */
static hubtail_status end_at_share(hubtail_timed_edges *network, double percent,
                                   const hubtail_run *run, hubtail_error *err)
{
    uint64_t *keys = hubtail_allocate(network->edges, sizeof *keys);
    if (!keys)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to sort the times");
    size_t n = 0;
    for (size_t row = 0; row < network->edges; row++)
        if (is_edge(network, row))
            keys[n++] = hubtail_key_of_double(time_of_row(network, row));
    hubtail_status status = hubtail_parallel_sort(keys, NULL, n, run, err);
    size_t taken = (size_t)round(percent * (double)n / 100);
    network->has_history = taken > 0;
    if (status == HUBTAIL_OK && taken)
        network->history_end = hubtail_double_of_key(keys[taken - 1]);
    free(keys);
    return status;
}

hubtail_status hubtail_history_end_settle(hubtail_timed_input *input, size_t num_times,
                                          const hubtail_run *run, hubtail_error *err)
{
    hubtail_timed_edges *network = &input->network;
    const char *text = input->options.history;
    hubtail_status status = HUBTAIL_OK;
    network->has_history = true;
    if (is_share(text))
        status = end_at_share(network, number_before(text, "%"), run, err);
    else
        network->history_end =
            network->times ? network->times[num_times - 1] : number_before(text, "");
    if (status != HUBTAIL_OK || !network->has_history)
        return status;
    uint64_t *taken = &input->info.history_edges;
    for (size_t row = 0; row < network->edges; row++)
        *taken += is_edge(network, row) && time_of_row(network, row) <= network->history_end;
    if (*taken + input->info.entry_rows < network->edges)
        return HUBTAIL_OK;
    return hubtail_fail(err, HUBTAIL_EDATA,
                        "--history \"%s\" takes in all %" PRIu64 " edges, and leaves none to score",
                        hubtail_cell_excerpt(hubtail_cell_of(text)).text, *taken);
}
