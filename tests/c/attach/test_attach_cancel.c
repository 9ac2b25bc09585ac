/* A cancel is heard soon, and is safe, at any point of the work. */
#include "check.h"
#include "fast_clock.h"
#include "polls.h"

#include <math.h>

#include "slow_attach.h"

enum { NODES = 35000, EDGES = 2 * NODES };

static double VALUES[NODES];

/* The rows are in reverse, 100 to a time, and node 0 makes one in 100. */
static hubtail_timed_edges network_of(uint32_t edges, bool directed)
{
    static uint32_t ends[2 * EDGES];
    static double times[EDGES];
    hubtail_rng rng;
    hubtail_rng_init(&rng, 0, HUBTAIL_STREAM_TEST, 0);
    for (size_t edge = 0, row = edges - 1; edge < edges; edge++, row--) {
        ends[2 * row] = edge % 100 ? (uint32_t)edge / 2 : 0;
        ends[2 * row + 1] = (uint32_t)hubtail_rng_below(&rng, edge / 2 + 1);
        times[row] = floor((double)edge / 100);
        VALUES[edge / 2] = (double)hubtail_rng_below(&rng, 5);
    }
    return (hubtail_timed_edges){edges / 2, edges, ends, times, .directed = directed};
}

static uint64_t polls_of(const hubtail_timed_edges *network, const hubtail_attach_options *options,
                         uint64_t last)
{
    listener heard = {0, last};
    hubtail_run run = {.threads = 1, .progress = count_poll, .user = &heard};
    hubtail_attach_result *result = NULL;
    assert_int_equal(hubtail_attach(network, options, &run, &result, NULL),
                     last ? HUBTAIL_ECANCELLED : HUBTAIL_OK);
    hubtail_attach_result_free(result);
    return heard.polls;
}

/* Polls are sparsest in the preparation, so each of the first is tried. */
static void check_cancels(hubtail_attach_options options, bool directed, uint64_t first)
{
    hubtail_timed_edges network = network_of(EDGES, directed);
    options.offset = NAN;
    uint64_t all = polls_of(&network, &options, 0);
    assert_true(all > first);
    for (uint64_t last = first; last <= all; last += last < first + 80 ? 1 : all / 5)
        assert_int_equal(polls_of(&network, &options, last), last);
}

static void any_poll_stops_the_degree_models(void **state)
{
    (void)state;
    check_cancels((hubtail_attach_options){.models = {true, true, true, true}, .hold_out = true},
                  false, 1);
}

static void any_poll_stops_the_models_of_features(void **state)
{
    (void)state;
    const hubtail_feature features[] = {{HUBTAIL_FEATURE_ATTRIBUTE, "value", VALUES},
                                        {HUBTAIL_FEATURE_SAME_GROUP, "group", VALUES},
                                        {HUBTAIL_FEATURE_FOF, "fof", NULL}};
    hubtail_attach_options options = options_for(HUBTAIL_ATTACH_LOGIT, features, COUNT(features));
    options.models[HUBTAIL_ATTACH_LATENT] = true;
    check_cancels(options, true, 150);
    options.negatives = 3;
    check_cancels(options, true, 151);
}

static hubtail_status attach_all_ways(const void *network, const hubtail_run *run)
{
    const hubtail_feature degree = {HUBTAIL_FEATURE_DEGREE, "degree", NULL};
    hubtail_attach_options options = options_for(HUBTAIL_ATTACH_LOGIT, &degree, 1);
    options.hold_out = options.models[HUBTAIL_ATTACH_JOINT] = true;
    options.fitness = HUBTAIL_FITNESS_LAW_AUTO;
    options.aging = HUBTAIL_AGING_AUTO;
    options.negatives = 5;
    hubtail_attach_result *result = NULL;
    hubtail_status status = hubtail_attach(network, &options, run, &result, NULL);
    if (status == HUBTAIL_OK) /* or the later stages went untried */
        assert_true(result->joint.effects.fitness && result->joint.effects.aging_terms &&
                    result->logit_effects.fitness && result->held_out && result->num_windows);
    hubtail_attach_result_free(result);
    return status;
}

static void any_poll_stops_fitness_and_aging(void **state)
{
    (void)state;
    static slow_network made;
    hubtail_rng rng;
    hubtail_rng_init(&rng, 0, HUBTAIL_STREAM_TEST, 1);
    random_network(&made, 150, 900, WITH_ENTRIES | WITH_FITNESS | WITH_AGING | WITH_BUSY_NODE,
                   &rng);
    assert_polls(attach_all_ways, &made.network, 100);
}

/* Only a long pass polls on the way, and a cancel then leaves its lists half made. */
static void any_poll_stops_a_long_joint_fit(void **state)
{
    (void)state;
    hubtail_attach_options options = options_for(HUBTAIL_ATTACH_POWER, NULL, 0);
    hubtail_timed_edges network = network_of(EDGES, false);
    uint64_t before = polls_of(&network, &options, 0);
    options.models[HUBTAIL_ATTACH_JOINT] = true;
    options.aging = HUBTAIL_AGING_AUTO;
    check_cancels(options, false, before / 2);
}

/* Uniform choice takes over 20 passes, and each has two more polls in the larger network. */
static void long_passes_poll_on_the_way(void **state)
{
    (void)state;
    const hubtail_attach_options options = {.offset = NAN, .windows = 1};
    hubtail_timed_edges network = network_of(EDGES, false);
    uint64_t large = polls_of(&network, &options, 0);
    network = network_of(EDGES / 4, false);
    uint64_t in_replay = (EDGES - EDGES / 4) / 1024;
    assert_true(large - polls_of(&network, &options, 0) >= in_replay + 40);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_poll_stops_the_degree_models),
        cmocka_unit_test(any_poll_stops_the_models_of_features),
        cmocka_unit_test(any_poll_stops_fitness_and_aging),
        cmocka_unit_test(any_poll_stops_a_long_joint_fit),
        cmocka_unit_test(long_passes_poll_on_the_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
