#include <hubtail/survey.h>

#include <math.h>

#include "analyses/survey/arrays.h"
#include "analyses/survey/reduce.h"
#include "analyses/survey/verdict.h"
#include "check.h"
#include "data/hash.h"
#include "fast_clock.h"
#include "polls.h"

static void categories_turn_at_their_thresholds(void **state)
{
    (void)state;
    static const struct {
        hubtail_survey_tally tally; /* tested, N, P, PT, PTAN */
        hubtail_category highest;
    } cases[] = {
        {{0, 0, 0, 0, 0}, HUBTAIL_CATEGORY_NONE},
        {{20, 9, 9, 9, 9}, HUBTAIL_CATEGORY_NOT_SCALE_FREE},
        {{3, 1, 1, 1, 1}, HUBTAIL_CATEGORY_NOT_SCALE_FREE},
        {{20, 10, 9, 9, 9}, HUBTAIL_CATEGORY_SUPER_WEAK},
        {{20, 0, 10, 9, 0}, HUBTAIL_CATEGORY_WEAKEST},
        {{20, 20, 10, 10, 9}, HUBTAIL_CATEGORY_WEAK},
        {{20, 10, 10, 10, 10}, HUBTAIL_CATEGORY_STRONG},
        {{20, 18, 18, 18, 18}, HUBTAIL_CATEGORY_STRONG},
        {{20, 20, 20, 20, 17}, HUBTAIL_CATEGORY_STRONG},
        {{20, 19, 18, 18, 18}, HUBTAIL_CATEGORY_STRONGEST},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        bool met[HUBTAIL_NUM_CATEGORIES];
        assert_int_equal(hubtail_categorize(&cases[i].tally, met), cases[i].highest);
        assert_int_equal(met[HUBTAIL_CATEGORY_SUPER_WEAK], cases[i].tally.n >= 10);
    }
}

static hubtail_verdict verdict_by_initial(char initial)
{
    hubtail_verdict verdict = 0;
    while (*hubtail_verdict_name(verdict) != initial)
        verdict++;
    return verdict;
}

static void a_verdict_takes_a_majority(void **state)
{
    (void)state;
    static const struct {
        const char *sequences; /* by their verdicts' initials; the later have longer tails */
        char verdict;
        int leading;
    } cases[] = {{"", 't', -1},     {"tt", 't', -1}, {"p", 'p', 0},   {"ptt", 'p', 0},
                 {"pn", 'n', 1},    {"ppn", 'p', 1}, {"pun", 'u', 1}, {"ppuu", 'u', 3},
                 {"purna", 'r', 2}, {"ran", 'a', 1}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        hubtail_survey_sequence sequences[5] = {0};
        hubtail_survey survey = {.sequences = sequences};
        for (size_t j = 0; cases[i].sequences[j]; j++, survey.num_sequences++) {
            sequences[j].judged = true;
            sequences[j].fit.tail.verdict = verdict_by_initial(cases[i].sequences[j]);
            sequences[j].fit.tail.n_tail = 100 + (double)j;
        }
        assert_ok(hubtail_judge_survey(&survey, NULL, NULL));
        assert_int_equal(survey.verdict, verdict_by_initial(cases[i].verdict));
        assert_int_equal(survey.leading ? survey.leading - sequences : -1, cases[i].leading);
    }
}

static void a_malformed_network_is_refused(void **state)
{
    (void)state;
    const uint32_t ends[] = {0, 1}, layers[] = {2};
    const double weights[] = {NAN};
    const uint8_t sides[] = {1, 1};
    const struct {
        hubtail_full_network network;
        const char *words;
    } cases[] = {
        {{.nodes = 1, .edges = 1, .ends = ends}, "a node that"},
        {{.nodes = 2, .edges = 1, .ends = ends, .weights = weights}, "not finite"},
        {{.nodes = 2, .edges = 1, .ends = ends, .layers = layers, .num_layers = 2}, "a layer that"},
        {{.nodes = 2, .edges = 1, .ends = ends, .sides = sides}, "side 0 to side 1"},
    };
    hubtail_survey *survey;
    hubtail_error err;
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_fails(hubtail_survey_network(&cases[i].network, NULL, NULL, &survey, &err),
                     HUBTAIL_EDATA, &err, cases[i].words);
    const hubtail_full_network many = {.nodes = 2, .layers = layers, .num_layers = 10001};
    assert_fails(hubtail_survey_network(&many, NULL, NULL, &survey, &err), HUBTAIL_ELIMIT, &err,
                 "10001 layers");
}

static void a_network_without_edges_has_no_category(void **state)
{
    (void)state;
    const uint8_t sides[] = {0, 0};
    const double weights[] = {0};
    const hubtail_full_network network = {.nodes = 2, .weights = weights, .sides = sides};
    hubtail_survey *survey;
    assert_ok(hubtail_survey_network(&network, NULL, NULL, &survey, NULL));
    assert_int_equal(survey->category, HUBTAIL_CATEGORY_NONE);
    assert_int_equal(survey->verdict, HUBTAIL_VERDICT_TOO_LITTLE_DATA);
    assert_int_equal(survey->num_sequences, 5);
    hubtail_survey_free(survey);
}

static void any_poll_can_stop_a_survey(void **state)
{
    (void)state;
    enum { NODES = 400, EDGES = 1600 };
    uint32_t ends[2 * EDGES], layers[EDGES];
    double weights[EDGES];
    uint8_t sides[NODES] = {0};
    for (size_t i = 0; i < EDGES; i++) {
        ends[2 * i] = 2 * (hubtail_hash(2 * i) % (NODES / 2));
        ends[2 * i + 1] = 2 * (hubtail_hash(2 * i + 1) % (NODES / 2)) + 1;
        sides[ends[2 * i + 1]] = 1;
        layers[i] = i % 2;
        weights[i] = (double)i;
    }
    const hubtail_full_network network = {NODES,  EDGES, true, ends, weights,
                                          layers, 2,     NULL, sides};
    const hubtail_survey_options options = {.replicates = 1, .projection_limit = 1000000};
    hubtail_survey *survey = NULL;
    uint64_t polls = 0;
    while (!survey) {
        listener heard = {.stop_at = ++polls};
        hubtail_status status = hubtail_survey_network(
            &network, &options, &(hubtail_run){1, count_poll, &heard}, &survey, NULL);
        assert_int_equal(status, heard.polls < polls ? HUBTAIL_OK : HUBTAIL_ECANCELLED);
    }
    assert_true(polls > survey->tally.tested && survey->tally.tested > 0);
    hubtail_survey_free(survey);
}

static void a_long_loop_polls_and_stays_stopped(void **state)
{
    (void)state;
    listener heard = {.stop_at = 3};
    hubtail_reduction job = {.progress.run = &(hubtail_run){1, count_poll, &heard}};
    size_t steps = 0;
    while (hubtail_goes_on(&job, steps, SIZE_MAX))
        steps++;
    assert_int_equal(steps, 2 << 16);
    assert_false(hubtail_goes_on(&job, 0, 1));
}

static void arrays_are_borrowed_or_numbered(void **state)
{
    (void)state;
    const uint32_t ends[] = {7, 5, 5, 7};
    hubtail_network_arrays arrays = {
        {.nodes = 8, .edges = 2}, {ends, ends + 1}, {8, 8}, .id_bytes = 4};
    hubtail_numbered_network numbered;
    hubtail_error err;
    assert_ok(hubtail_number_network(&arrays, NULL, &numbered, NULL));
    assert_ptr_equal(numbered.network.ends, ends);
    arrays.bipartite = true;
    assert_fails(hubtail_number_network(&arrays, NULL, &numbered, &err), HUBTAIL_EINVAL, &err,
                 "sides");
    arrays.network.nodes = 0;
    assert_ok(hubtail_number_network(&arrays, NULL, &numbered, NULL));
    assert_memory_equal(numbered.network.ends, ((uint32_t[]){0, 2, 1, 3}), sizeof ends);
    assert_memory_equal(numbered.network.sides, ((uint8_t[]){0, 0, 1, 1}), 4);
    hubtail_numbered_network_free(&numbered);
    arrays.id_bytes = 2;
    assert_fails(hubtail_number_network(&arrays, NULL, &numbered, &err), HUBTAIL_EINVAL, &err,
                 "not 2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(categories_turn_at_their_thresholds),
        cmocka_unit_test(a_verdict_takes_a_majority),
        cmocka_unit_test(a_malformed_network_is_refused),
        cmocka_unit_test(a_network_without_edges_has_no_category),
        cmocka_unit_test(any_poll_can_stop_a_survey),
        cmocka_unit_test(a_long_loop_polls_and_stays_stopped),
        cmocka_unit_test(arrays_are_borrowed_or_numbered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
