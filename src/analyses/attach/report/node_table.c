/* The CSV of each candidate's fitness. */
#include <hubtail/attach_report.h>

#include <math.h>

#include "analyses/attach/read/node_ids.h"
#include "core/error.h"
#include "core/parallel.h"
#include "io/values/format_number.h"
#include "render/text.h"

enum { BLOCK_BYTES = 1 << 14 };

static void append_count(GString *text, const char *before, uint64_t count)
{
    char digits[HUBTAIL_NUMBER_BYTES];
    g_string_append(text, before);
    g_string_append_len(text, digits, hubtail_format_count(digits, count) - digits);
}

static void append_id(GString *text, hubtail_id id, hubtail_label_fn *label, void *user)
{
    size_t length;
    const char *named = id.kind == HUBTAIL_ID_INTEGER && label ? label(user, id.bits) : NULL;
    if (named) {
        hubtail_append_csv_text(text, named, strlen(named));
    } else if (id.kind == HUBTAIL_ID_INTEGER || id.kind == HUBTAIL_ID_NEGATIVE) {
        append_count(text, id.kind == HUBTAIL_ID_NEGATIVE ? "-" : "", id.bits);
    } else {
        const char *bytes = hubtail_id_bytes(&id, &length);
        hubtail_append_csv_text(text, bytes, length);
    }
}

/* A number that is not finite leaves its cell empty. */
static void append_numbers(GString *text, const hubtail_attach_result *result, size_t candidate)
{
    const hubtail_node_fitness *node = &result->candidates[candidate];
    hubtail_interval interval = hubtail_fitness_interval(result, candidate);
    const double values[] = {node->expected, node->fitness, interval.low, interval.high};
    append_count(text, ",", node->degree);
    append_count(text, ",", node->choices);
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        char digits[HUBTAIL_NUMBER_BYTES];
        g_string_append_c(text, ',');
        if (isfinite(values[i]))
            g_string_append_len(text, digits, hubtail_format_exact(digits, values[i]) - digits);
    }
    g_string_append_c(text, '\n');
}

hubtail_status hubtail_write_nodes(const hubtail_timed_input *input,
                                   const hubtail_attach_result *result, hubtail_label_fn *label,
                                   void *user, hubtail_output *output, const hubtail_run *run,
                                   hubtail_error *err)
{
    if (!result->candidates)
        return hubtail_fail(err, HUBTAIL_EINVAL, "--write-nodes needs a fit of the joint model");
    hubtail_progress progress = {
        .run = run, .stage = "listing nodes", .total = result->num_candidates};
    g_autoptr(GString) text = g_string_new("node,degree,choices,expected,fitness,low,high\n");
    hubtail_status status;
    size_t i = 0;
    do {
        for (; i < result->num_candidates && text->len < BLOCK_BYTES; i++) {
            uint32_t node = result->candidates[i].node;
            append_id(text,
                      input->ids ? hubtail_node_id(input->ids, node) : (hubtail_id){.bits = node},
                      label, user);
            append_numbers(text, result, i);
        }
        status = hubtail_output_write(output, text->str, text->len, err);
        g_string_truncate(text, 0);
        if (status == HUBTAIL_OK)
            status = hubtail_progress_report(&progress, i, err);
    } while (status == HUBTAIL_OK && i < result->num_candidates);
    return status;
}
