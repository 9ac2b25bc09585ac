/* Work that follows the nodes, and not the edges, polls too. */
#include "check.h"

#include <string.h>

#include <hubtail/degree_law.h>
#include <hubtail/grow_files.h>

#include "core/cancel_checks.h"
#include "fast_clock.h"
#include "polls.h"
#include "slow_growth.h"

static bool stop_in(void *stage_to_stop, const char *stage, uint64_t done, uint64_t total)
{
    return strcmp(stage, stage_to_stop) != 0 || done > total / 2;
}

static void each_stage_can_be_stopped_in_its_first_half(void **state)
{
    (void)state;
    hubtail_grow_options model = growth_of(3000000, 1);
    model.edge_probability = 0;
    hubtail_run run = {.threads = 1, .progress = stop_in, .user = "counting degrees"};
    hubtail_histogram *degrees;
    assert_int_equal(hubtail_grow_degrees(&model, &run, &degrees, NULL), HUBTAIL_ECANCELLED);

    hubtail_output *output = NULL;
    assert_ok(hubtail_output_open("/dev/null", NULL, &output, NULL));
    uint64_t edges;
    run.user = "listing nodes";
    assert_int_equal(hubtail_write_edges(&model, (hubtail_edge_file){HUBTAIL_EDGES_GRAPHML, false},
                                         output, &run, &edges, NULL, NULL),
                     HUBTAIL_ECANCELLED);
    run.user = "listing fitness";
    assert_int_equal(hubtail_write_fitness(&model, output, &run, NULL), HUBTAIL_ECANCELLED);
    hubtail_output_free(output);
}

static hubtail_status settle(const void *model, const hubtail_run *run)
{
    hubtail_grow_options settled;
    return hubtail_grow_settle(model, run, &settled, NULL);
}

/* Counts only the polls before the first block. */
static bool poll_at_start(void *user, const char *stage, uint64_t done, uint64_t total)
{
    const hubtail_run *run = user;
    return strcmp(stage, "starting graph") != 0 || run->progress(run->user, stage, done, total);
}

static hubtail_status start(const void *model, const hubtail_run *run)
{
    hubtail_run counted = *run;
    return hubtail_grow(model, &(hubtail_edge_sink){0}, &(hubtail_run){1, poll_at_start, &counted},
                        NULL);
}

static void a_large_start_is_checked_and_built_in_strides(void **state)
{
    (void)state;
    hubtail_grow_options model = growth_of(801, 800);
    assert_polls(start, &model, 6);
    model.closure = 0.5;
    assert_polls(start, &model, 14);

    enum { EDGES = 2 * HUBTAIL_STRIDE };
    static uint32_t path[2 * EDGES];
    for (uint32_t end = 0; end < COUNT(path); end++)
        path[end] = (end + 1) / 2;
    model = growth_of(EDGES + 1, 1);
    model.start = (hubtail_start_graph){EDGES + 1, EDGES, path};
    model.power = 0.5;
    assert_polls(settle, &model, 10);
    assert_polls(start, &model, 16);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_stage_can_be_stopped_in_its_first_half),
        cmocka_unit_test(a_large_start_is_checked_and_built_in_strides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
