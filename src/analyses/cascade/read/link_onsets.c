/* From the onsets in the rows to those of the cases, and the end up to which they were watched. */
#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "analyses/cascade/read/links.h"
#include "core/memory.h"
#include "core/parallel.h"

/* The columns are the child's and then the parent's, against the order of the ends. */
static uint32_t case_at(const hubtail_links *links, size_t row, size_t column)
{
    return links->ends[2 * row + HUBTAIL_CHILD_END - column];
}

static double time_at(const hubtail_links *links, size_t row, size_t column)
{
    const hubtail_onset_list *list = &links->onset_list;
    double time = list->times.values[hubtail_links_file_row(links, row) * list->width + column];
    return links->onsets.dates ? time / HUBTAIL_SECONDS_A_DAY : time;
}

/* The line of the first row that dates this case. */
static uint64_t line_of_onset(const hubtail_links *links, uint32_t node)
{
    for (size_t row = 0; row < links->rows; row++)
        for (size_t column = 0; column < links->onset_list.width; column++)
            if (case_at(links, row, column) == node && !isnan(time_at(links, row, column)))
                return hubtail_links_line(links, row);
    return hubtail_links_line(links, hubtail_links_find_row(links, HUBTAIL_PARENT_END, node));
}

static hubtail_status refuse_two_onsets(const hubtail_links *links, size_t row, size_t column,
                                        hubtail_error *err)
{
    uint32_t node = case_at(links, row, column);
    uint64_t line = hubtail_links_line(links, row);
    bool dates = links->onsets.dates;
    return hubtail_table_fail(
        links->table, line, err,
        "\"%s\" has two onsets: %s on line %" PRIu64 " and %s on line %" PRIu64 "; correct one",
        hubtail_links_name(links, node).text,
        hubtail_onset_text(links->onsets.times[node], dates).text, line_of_onset(links, node),
        hubtail_onset_text(time_at(links, row, column), dates).text, line);
}

static hubtail_status date_cases(const hubtail_links *links, double *times, hubtail_error *err)
{
    const size_t width = links->onset_list.width;
    for (size_t node = 0; node < links->nodes; node++)
        times[node] = NAN;
    for (size_t row = 0; row < links->rows; row++)
        for (size_t column = 0; column < width; column++) {
            uint32_t node = case_at(links, row, column);
            double time = time_at(links, row, column);
            if (node == HUBTAIL_NO_NODE || isnan(time))
                continue;
            if (times[node] != time && !isnan(times[node]))
                return refuse_two_onsets(links, row, column, err);
            times[node] = time;
        }
    /* In a row without a child, the row's case is the parent. */
    size_t rows = width == 1 && links->info->missing_children ? links->rows : 0;
    for (size_t row = 0; row < rows; row++) {
        uint32_t parent = links->ends[2 * row];
        if (case_at(links, row, 0) == HUBTAIL_NO_NODE && parent != HUBTAIL_NO_NODE &&
            isnan(times[parent]))
            times[parent] = time_at(links, row, 0);
    }
    return HUBTAIL_OK;
}

typedef struct {
    size_t dated;
    bool whole;
    double first, last[3]; /* the latest is last[0] */
} onset_span;

static onset_span span_of(const hubtail_onsets *onsets)
{
    onset_span span = {0, true, INFINITY, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < onsets->size; i++) {
        double time = onsets->times[i];
        if (isnan(time))
            continue;
        span.dated++;
        span.whole = span.whole && time == floor(time);
        span.first = MIN(span.first, time);
        for (size_t place = 3; place > 0 && time > span.last[place - 1]; place--) {
            span.last[MIN(place, 2)] = span.last[place - 1];
            span.last[place - 1] = time;
        }
    }
    return span;
}

/* Midnights in some zone are whole days apart but for summer time, and a few dates may have come
 * with a time of day. If nine in ten lie within an hour of one time of day, all are moved to it. */
static void snap_to_days(hubtail_onsets *onsets, onset_span span)
{
    enum { QUARTERS = 96, HOUR = 4, LEAST_DATED = 10 };
    size_t counts[QUARTERS] = {0}, most = 0;
    for (size_t i = 0; i < onsets->size; i++) {
        double quarters = onsets->times[i] * QUARTERS;
        int64_t whole = isnan(quarters) ? 0 : (int64_t)(quarters + copysign(0.5, quarters));
        if (fabs(quarters - (double)whole) < 1e-5)
            counts[(whole % QUARTERS + QUARTERS) % QUARTERS]++;
    }
    for (size_t quarter = 0; quarter < QUARTERS; quarter++)
        most = counts[quarter] > counts[most] ? quarter : most;
    size_t near = counts[most] + counts[(most + HOUR) % QUARTERS] +
                  counts[(most + QUARTERS - HOUR) % QUARTERS];
    if (span.dated < LEAST_DATED || near < span.dated - span.dated / 10 ||
        span.last[0] - span.first < 2)
        return;
    double time_of_day = (double)most / QUARTERS;
    for (size_t i = 0; i < onsets->size; i++)
        onsets->times[i] = floor(onsets->times[i] - time_of_day + 1.01 / 24) + time_of_day;
}

/* A mistyped year would move the end far out, and make a growing outbreak look finished. */
static hubtail_status refuse_stragglers(const hubtail_links *links, onset_span span,
                                        hubtail_error *err)
{
    enum { LEAST_OTHERS = 10, LEAST_GAP = 90 };
    for (size_t late = 2; late > 0 && links->onsets.dates && span.whole; late--) {
        double others_end = span.last[late], gap = span.last[late - 1] - others_end;
        if (span.dated < LEAST_OTHERS + late || gap <= fmax(LEAST_GAP, others_end - span.first))
            continue;
        uint32_t node = 0;
        while (links->onsets.times[node] != span.last[0])
            node++;
        return hubtail_table_fail(
            links->table, line_of_onset(links, node), err,
            "the onset of \"%s\", %s, is %.0f days after %s, by when all %s had begun, so the "
            "outbreak would look finished; correct the date, or go on by giving the last day that "
            "was watched with --end",
            hubtail_links_name(links, node).text, hubtail_onset_text(span.last[0], true).text,
            span.last[0] - others_end, hubtail_onset_text(others_end, true).text,
            late == 1 ? "other cases" : "other cases but one");
    }
    return HUBTAIL_OK;
}

static hubtail_status read_end(hubtail_links *links, onset_span span, hubtail_error *err)
{
    const char *text = links->options->end;
    hubtail_onsets *onsets = &links->onsets;
    hubtail_times typed = {.kind = links->onset_list.times.kind,
                           .packing = links->onset_list.times.packing,
                           .order = links->info->date_order ? links->info->date_order
                                                            : links->options->date_order};
    hubtail_status status = hubtail_times_join_text(&typed, text, err);
    double end = status == HUBTAIL_OK ? *typed.values : NAN;
    hubtail_times_clear(&typed);
    if (status == HUBTAIL_EINVAL)
        return hubtail_fail(err, status, "--end takes, like the onsets, %s, not \"%s\"",
                            onsets->dates ? "a date such as 2024-03-31" : "a number",
                            hubtail_cell_excerpt(hubtail_cell_of(text)).text);
    if (onsets->dates) {
        end /= HUBTAIL_SECONDS_A_DAY;
        if (span.whole)
            end = floor(end);
        else if (end == floor(end) && !strchr(text, ':'))
            end = nextafter(end + 1, end);
    }
    onsets->end = end;
    if (end < span.first)
        return hubtail_table_fail(links->table, 0, err,
                                  "--end %s is before every case: the first onset is %s",
                                  hubtail_cell_excerpt(hubtail_cell_of(text)).text,
                                  hubtail_onset_text(span.first, onsets->dates).text);
    return status;
}

/* A column such as the date of each outbreak says nothing of its cases. */
static bool never_varies_along_links(const hubtail_onsets *onsets)
{
    bool any = false;
    for (size_t i = 0; i < onsets->size; i++) {
        uint32_t parent = onsets->parents[i];
        double delay = parent == HUBTAIL_NO_PARENT ? NAN : onsets->times[i] - onsets->times[parent];
        if (fabs(delay) > 0)
            return false;
        any |= delay == 0;
    }
    return any;
}

/* Goes on without dates, unless they were asked for. */
static hubtail_status pass_over(hubtail_links *links, const char *why, hubtail_error *err)
{
    hubtail_column_used *used = &links->info->columns[HUBTAIL_AT_ONSET];
    if (links->options->onset || links->options->end)
        return hubtail_table_fail(links->table, 0, err,
                                  "column %zu %s, so it cannot give the onsets for %-s",
                                  used->number, why, links->options->onset ? "--onset" : "--end");
    hubtail_set_message(&links->info->unused_onsets, "\"%s\" %s", used->name, why);
    return HUBTAIL_OK;
}

static hubtail_status find_onsets(hubtail_links *links, hubtail_error *err)
{
    const hubtail_cascade_read_options *o = links->options;
    hubtail_onset_list *list = &links->onset_list;
    if (!list->any_time && !(o->onset && *list->fault.message))
        return pass_over(links, "holds no times", err);
    hubtail_status status = hubtail_onset_cells_settle(list, links->table, err);
    if (status != HUBTAIL_OK)
        return status;
    links->info->date_order = list->times.order;
    links->onsets = (hubtail_onsets){.size = links->nodes,
                                     .parents = links->parents,
                                     .times = hubtail_allocate(links->nodes, sizeof(double)),
                                     .unlinked = o->unlinked,
                                     .dates = list->times.kind == HUBTAIL_TIME_DATES,
                                     .paired = list->width == 2,
                                     .end = NAN};
    status = links->onsets.times ? date_cases(links, links->onsets.times, err)
                                 : hubtail_links_no_memory(links, err);
    if (status != HUBTAIL_OK || hubtail_task_cancelled())
        return status;
    onset_span span = span_of(&links->onsets);
    if (links->onsets.dates && !span.whole) {
        snap_to_days(&links->onsets, span);
        span = span_of(&links->onsets);
    }
    if (!span.dated)
        return pass_over(links, "holds no case's time", err);
    if (!o->onset && !o->end && never_varies_along_links(&links->onsets))
        return pass_over(links, "is the same for every parent and child", err);
    return o->end ? read_end(links, span, err) : refuse_stragglers(links, span, err);
}

hubtail_status hubtail_links_find_onsets(hubtail_links *links, hubtail_error *err)
{
    const hubtail_cascade_read_options *o = links->options;
    hubtail_cascade_info *info = links->info;
    hubtail_error fault;
    hubtail_status status = find_onsets(links, &fault);
    hubtail_times_clear(&links->onset_list.times);
    if (status == HUBTAIL_EDATA && !o->fit && !o->onset && !o->end)
        info->unused_onsets = fault;
    else if (status != HUBTAIL_OK)
        return hubtail_fail(err, status, "%-s%-s", fault.marked,
                            status == HUBTAIL_EDATA && !o->onset && !o->end
                                ? "; --onset none leaves the times out"
                                : "");
    if (*info->unused_onsets.message) {
        free(g_steal_pointer(&links->onsets.times));
        info->columns[HUBTAIL_AT_ONSET] = info->columns[HUBTAIL_AT_PARENT_ONSET] =
            (hubtail_column_used){0};
        info->date_order = HUBTAIL_DATE_ORDER_AUTO;
    }
    return HUBTAIL_OK;
}
