/* Work on one large tree or law polls as it goes, and can be stopped at any poll. */
#include "check.h"
#include "fast_clock.h"
#include "polls.h"

#include <math.h>
#include <stdlib.h>

#include <hubtail/cascade_check.h>
#include <hubtail/cascade_fit.h>
#include <hubtail/read_cascades.h>

#include "analyses/cascade/laws/fourier.h"
#include "analyses/cascade/simulate/tree_layout.h"
#include "core/cancel_checks.h"

enum { STRIDES = 3, NODES = STRIDES * HUBTAIL_STRIDE + 5 };

typedef struct {
    hubtail_law law;
    double size, observe;
    size_t least_polls;
} one_tree;

static hubtail_status expect_whole(void *user, uint64_t index, hubtail_tree tree,
                                   hubtail_error *err)
{
    (void)index, (void)err;
    assert_int_equal(tree.size, ((const one_tree *)user)->size);
    return HUBTAIL_OK;
}

static hubtail_status simulate(const void *input, const hubtail_run *run)
{
    one_tree wanted = *(const one_tree *)input;
    hubtail_simulate_options options = {.size = {wanted.size, wanted.size},
                                        .trees = 1,
                                        .observe = wanted.observe,
                                        .virality = true,
                                        .on_tree = expect_whole,
                                        .user = &wanted};
    hubtail_simulation *simulation = NULL;
    hubtail_status status = hubtail_simulate(&wanted.law, &options, run, &simulation, NULL);
    hubtail_simulation_free(simulation);
    return status;
}

/* Each tree takes at least six passes, and a seen one many draws. */
static void one_large_tree(void **state)
{
    (void)state;
    const one_tree trees[] = {
        {{.family = HUBTAIL_LAW_NBINOM, .parameters = {0.8, 0.5}}, NODES, 0, 7 * STRIDES},
        {{.family = HUBTAIL_LAW_BINOMIAL, .parameters = {3, 0.3}}, NODES, 0, 6 * STRIDES},
        {{.weights = (double[]){1, 1}, .num_weights = 2}, NODES, 0, 6 * STRIDES},
        {{.weights = (double[]){5, 3, 2}, .num_weights = 3}, 30000, 0.5, 100},
        {{.family = HUBTAIL_LAW_ZIPF, .parameters = {2.5}}, HUBTAIL_STRIDE + 5, 0, 50},
    };
    for (size_t i = 0; i < COUNT(trees); i++)
        assert_polls(simulate, &trees[i], trees[i].least_polls);
}

static hubtail_status as_task(const void *task, const hubtail_run *run)
{
    return hubtail_parallel_for(run, "task", 1, 1, *(hubtail_task *const *)task, NULL, NULL);
}

static hubtail_status draw_chain(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    (void)context, (void)worker, (void)item;
    static uint32_t first_child[NODES + 1];
    for (uint32_t node = 0; node <= NODES; node++)
        first_child[node] = node + (node < NODES);
    hubtail_drawing drawing = {0};
    hubtail_status status = hubtail_drawing_init(&drawing, (hubtail_tree){NODES, first_child}, err);
    hubtail_drawing_release(&drawing);
    return status;
}

static hubtail_status transform(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    (void)context, (void)worker, (void)item, (void)err;
    static double zeros[2 * HUBTAIL_FOURIER_PIECE];
    return hubtail_fourier_transform(zeros, COUNT(zeros)) ? HUBTAIL_OK : HUBTAIL_ECANCELLED;
}

static void a_long_drawing_or_transform(void **state)
{
    (void)state;
    assert_polls(as_task, &(hubtail_task *){draw_chain}, 6 * STRIDES);
    assert_polls(as_task, &(hubtail_task *){transform}, 6);
}

static int64_t pairs[NODES][2];

static hubtail_status take_pairs(const void *options, const hubtail_run *run)
{
    hubtail_cascade_input input = {0};
    hubtail_status status = hubtail_take_pairs(pairs[0], NODES, options, run, &input, NULL);
    hubtail_cascade_input_clear(&input);
    return status;
}

/* Those of the reading are of no interest here, and would crowd out the rest. */
static bool count_later_poll(void *user, const char *stage, uint64_t done, uint64_t total)
{
    const hubtail_run *run = user;
    return *stage == 'r' || run->progress(run->user, stage, done, total);
}

static hubtail_status link_pairs(const void *options, const hubtail_run *run)
{
    hubtail_run counted = *run;
    return take_pairs(options, &(hubtail_run){1, count_later_poll, &counted});
}

static hubtail_status make_forest(const void *parents, const hubtail_run *run)
{
    hubtail_forest *forest = NULL;
    hubtail_status status = hubtail_forest_new(parents, NODES, 0, run, &forest, NULL);
    hubtail_forest_free(forest);
    return status;
}

static hubtail_status cut_forest(const void *onsets, const hubtail_run *run)
{
    hubtail_cascades *cascades = NULL;
    hubtail_status status = hubtail_cascades_from_onsets(onsets, run, &cascades, NULL);
    hubtail_cascades_free(cascades);
    return status;
}

static hubtail_status check(const void *cascades, const hubtail_run *run)
{
    hubtail_check_result result;
    return hubtail_cascade_check(cascades, &(hubtail_check_options){.replicates = 40}, run, &result,
                                 NULL);
}

static void one_large_forest(void **state)
{
    (void)state;
    static uint32_t parents[NODES];
    static double times[NODES];
    for (uint32_t node = 0; node < NODES; node++) {
        times[node] = node % 3 ? (double)node : NAN;
        parents[node] = node ? (node - 1) / 2 : HUBTAIL_NO_PARENT;
        pairs[node][0] = node ? (int64_t)parents[node] : -1;
        pairs[node][1] = node;
    }
    assert_polls(make_forest, parents, 6 * STRIDES);
    assert_polls(link_pairs, NULL, 12 * STRIDES);
    assert_polls(cut_forest, &(hubtail_onsets){NODES, parents, times, .end = 9}, 5 * STRIDES);
}

/* One draw of the exact test rearranges them all. */
static void many_small_trees(void **state)
{
    (void)state;
    enum { SIZE = 6, CASES = HUBTAIL_STRIDE / SIZE * SIZE + 2 * SIZE };
    for (int64_t node = 0; node < CASES; node++) {
        pairs[node][0] = node % SIZE ? node - node % SIZE + (node % SIZE - 1) / 2 : HUBTAIL_NO_ID;
        pairs[node][1] = node;
    }
    hubtail_cascade_input input;
    assert_ok(hubtail_take_pairs(pairs[0], CASES, NULL, NULL, &input, NULL));
    listener heard = {0};
    assert_ok(check(input.cascades, &(hubtail_run){1, count_poll, &heard}));
    assert_in_range(heard.polls, 2 * 40, SIZE_MAX);
    heard = (listener){0, heard.polls - 1};
    assert_int_equal(check(input.cascades, &(hubtail_run){1, count_poll, &heard}),
                     HUBTAIL_ECANCELLED);
    hubtail_cascade_input_clear(&input);
}

static hubtail_status fit(const void *cascades, const hubtail_run *run)
{
    hubtail_cascade_fit_result result;
    return hubtail_cascade_fit(cascades, NULL, run, &result, NULL);
}

static void many_distinct_sizes(void **state)
{
    (void)state;
    static double sizes[5000];
    for (size_t i = 0; i < COUNT(sizes); i++)
        sizes[i] = (double)i + 2;
    hubtail_cascades *cascades;
    assert_ok(hubtail_cascades_from_sizes(sizes, NULL, NULL, COUNT(sizes), &cascades, NULL));
    assert_polls(fit, cascades, 20);
    hubtail_cascades_free(cascades);
}

static hubtail_status fit_in_part(const void *cascades, const hubtail_run *run)
{
    hubtail_cascade_fit_result result;
    const hubtail_cascade_fit_options options = {.censor_at = 9, .last_generation = 2};
    return hubtail_cascade_fit(cascades, &options, run, &result, NULL);
}

static void many_dated_cases(void **state)
{
    (void)state;
    enum { SIZE = 7, CASES = (HUBTAIL_STRIDE / SIZE + 2) * SIZE };
    static uint32_t parents[CASES];
    static double times[CASES];
    for (uint32_t node = 0, place = 0; node < CASES; place = ++node % SIZE) {
        parents[node] = place ? node - place + (place - 1) / 2 : HUBTAIL_NO_PARENT;
        times[node] = node % 10 ? (double)(node / SIZE % 20 + 2 * place + node % 3) : NAN;
    }
    for (size_t dated = 0; dated < 2; dated++) {
        hubtail_cascades *cascades;
        assert_ok(hubtail_cascades_from_onsets(&(hubtail_onsets){CASES, parents, times, .end = NAN},
                                               NULL, &cascades, NULL));
        hubtail_cascades seen = *cascades;
        seen.onsets = dated ? seen.onsets : NULL;
        assert_polls(fit_in_part, &seen, 10);
        hubtail_cascades_free(cascades);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_large_tree),      cmocka_unit_test(a_long_drawing_or_transform),
        cmocka_unit_test(one_large_forest),    cmocka_unit_test(many_small_trees),
        cmocka_unit_test(many_distinct_sizes), cmocka_unit_test(many_dated_cases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
