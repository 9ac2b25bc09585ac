#include <hubtail/survey.h>

#include <math.h>

#include "check.h"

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
    assert_int_equal(survey->num_sequences, 5);
    hubtail_survey_free(survey);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(categories_turn_at_their_thresholds),
        cmocka_unit_test(a_malformed_network_is_refused),
        cmocka_unit_test(a_network_without_edges_has_no_category),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
