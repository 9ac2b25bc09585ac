/* Partial observation against the paper's own procedure: send, sample and reconstruct. */
#include "check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <gsl/gsl_statistics_double.h>

#include <hubtail/summary.h>

#include "core/random/random.h"
#include "laws.h"

enum { MOST_NODES = 600000, MOST_CHILDREN = 60 };
enum { SEEN_SIZE, SEEN_HEIGHT, ONE_CHILD, TRUE_SIZE, TRUE_WIDTH, NUM_MEASURES };

static const double Q = 0.03331968, RATE = 0.00131384; /* the fit to the paper's table */

/* Returns false if the true tree is too large to hold, and so to be seen in the window. */
static bool send_sample_reconstruct(const double *root, const double *mass, double rate,
                                    hubtail_rng *rng, double measures[NUM_MEASURES])
{
    static uint32_t parent[MOST_NODES + MOST_CHILDREN], depth[MOST_NODES + MOST_CHILDREN];
    static uint8_t seen_children[MOST_NODES + MOST_CHILDREN];
    uint32_t size = 1, level_start = 0;
    memset(measures, 0, NUM_MEASURES * sizeof *measures);
    for (uint32_t node = 0; node < size; node++) {
        if (size > MOST_NODES)
            return false;
        double u = hubtail_rng_uniform(rng);
        for (size_t k = 0; k + 1 < MOST_CHILDREN && (u -= (node ? mass : root)[k]) > 0; k++) {
            parent[size] = node;
            depth[size++] = depth[node] + 1;
        }
        level_start = depth[node] == depth[level_start] ? level_start : node;
        measures[TRUE_WIDTH] = fmax(measures[TRUE_WIDTH], node + 1 - level_start);
        seen_children[node] = 0;
    }
    measures[TRUE_SIZE] = size;
    for (uint32_t node = size; node-- > 0;) {
        if (seen_children[node] == 0 && hubtail_rng_uniform(rng) >= rate)
            continue;
        measures[SEEN_SIZE]++;
        measures[SEEN_HEIGHT] = fmax(measures[SEEN_HEIGHT], depth[node]);
        measures[ONE_CHILD] += seen_children[node] == 1;
        seen_children[parent[node]] += node > 0;
    }
    measures[ONE_CHILD] /= fmax(1, measures[SEEN_SIZE]);
    return true;
}

static void compare_with_literal(hubtail_law law, const hubtail_law *root, double rate,
                                 hubtail_interval window, size_t wanted)
{
    enum { TREES = 4000 };
    double mass[MOST_CHILDREN], *literal = calloc(wanted, NUM_MEASURES * sizeof *literal),
                                tries = 0;
    assert_ok(hubtail_law_masses(&law, MOST_CHILDREN, mass, NULL));
    double root_mass[MOST_CHILDREN];
    assert_ok(hubtail_law_masses(root ? root : &law, MOST_CHILDREN, root_mass, NULL));
    hubtail_rng rng;
    hubtail_rng_init(&rng, 5, HUBTAIL_STREAM_TEST, 0);
    for (double *row = literal; row < literal + wanted * NUM_MEASURES; tries++)
        if (send_sample_reconstruct(root_mass, mass, rate, &rng, row) &&
            row[SEEN_SIZE] >= window.low && row[SEEN_SIZE] <= window.high)
            row += NUM_MEASURES;

    hubtail_simulate_options options = {
        .size = window, .trees = TREES, .observe = rate, .root_law = root};
    hubtail_simulation *fast = NULL;
    static hubtail_simulation_summary summary;
    assert_ok(hubtail_simulate(&law, &options, NULL, &fast, NULL));
    assert_ok(hubtail_simulation_summarise(&law, &options, fast, NULL, &summary, NULL));
    assert_close(summary.reach * exp(fast->probability.log_window), (double)wanted / tries,
                 4 / sqrt((double)wanted));
    const double *columns[NUM_MEASURES] = {
        fast->statistics[HUBTAIL_SIZE], fast->statistics[HUBTAIL_HEIGHT],
        fast->statistics[HUBTAIL_ONE_CHILD_FRACTION], fast->true_size, fast->true_width};
    for (size_t i = 0; i < NUM_MEASURES; i++) {
        double sd = gsl_stats_sd(columns[i], 1, TREES),
               error = sqrt(1.0 / (double)wanted + 1.0 / TREES);
        assert_near(gsl_stats_mean(columns[i], 1, TREES),
                    gsl_stats_mean(literal + i, NUM_MEASURES, wanted), 4 * sd * error);
        assert_near(sd, gsl_stats_sd(literal + i, NUM_MEASURES, wanted), 5 * sd * error);
    }
    hubtail_simulation_free(fast);
    free(literal);
}

static void every_kind_of_law_matches_the_literal_procedure(void **state)
{
    (void)state;
    const hubtail_law laws[] = {LAW(POISSON, 0.9), LAW(NBINOM, 0.85, 0.7), LAW(BINOMIAL, 3, 0.31),
                                WEIGHTS(6, 1, 0, 2, 0, 0.2), WEIGHTS(1, 9)};
    const hubtail_law roots[] = {LAW(NBINOM, 2, 3), WEIGHTS(1, 0, 0, 2, 1)};
    for (size_t i = 0; i < COUNT(laws); i++) {
        compare_with_literal(laws[i], NULL, 0.15, (hubtail_interval){3, 25}, 4000);
        compare_with_literal(laws[i], NULL, 1, (hubtail_interval){3, 25}, 1000);
        compare_with_literal(laws[i], &roots[i % 2], 0.15, (hubtail_interval){1, 25}, 2000);
    }
}

static void the_papers_micromodel_matches_the_literal_procedure(void **state)
{
    (void)state;
    compare_with_literal((hubtail_law)LAW(BINOMIAL, 30, Q), NULL, RATE,
                         (hubtail_interval){2442, 3250}, 25);
}

static void the_papers_micromodel_has_the_known_figures(void **state)
{
    (void)state;
    const hubtail_law law = LAW(BINOMIAL, 30, Q);
    const double masses[] = {0.02457, 0.95165, 0.02341, 0.00037};
    hubtail_seen_law *seen = NULL;
    assert_ok(hubtail_seen_law_new(&law, RATE, &seen, NULL));
    for (size_t k = 0; k < COUNT(masses); k++)
        assert_near(seen->law.weights[k], masses[k], 5e-6);
    hubtail_seen_law_free(seen);

    hubtail_simulate_options options = {.size = {2442, 3250}, .trees = 4000, .observe = RATE};
    hubtail_simulation *simulation = NULL;
    assert_ok(hubtail_simulate(&law, &options, NULL, &simulation, NULL));
    assert_close(gsl_stats_mean(simulation->true_size, 1, 4000), 55000, 0.02);
    assert_close(gsl_stats_mean(simulation->true_width, 1, 4000), 278, 0.02);
    hubtail_simulation_free(simulation);
}

static void bad_rates_and_zipf_laws_are_refused(void **state)
{
    (void)state;
    hubtail_seen_law *seen;
    hubtail_error err;
    assert_fails(hubtail_seen_law_new(&(hubtail_law)LAW(POISSON, 1), 1.5, &seen, &err),
                 HUBTAIL_EINVAL, &err, "not 1.5");
    assert_fails(hubtail_seen_law_new(&(hubtail_law)LAW(ZIPF, 3), 0.5, &seen, &err), HUBTAIL_EINVAL,
                 &err, "zipf");
    assert_fails(hubtail_seen_law_new(&(hubtail_law)WEIGHTS(1, [5000] = 1), 0.5, &seen, &err),
                 HUBTAIL_ELIMIT, &err, "4096 weights");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_law_matches_the_literal_procedure),
        cmocka_unit_test(the_papers_micromodel_matches_the_literal_procedure),
        cmocka_unit_test(the_papers_micromodel_has_the_known_figures),
        cmocka_unit_test(bad_rates_and_zipf_laws_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
