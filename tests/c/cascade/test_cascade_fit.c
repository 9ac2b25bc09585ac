/* Whole cascade fits, on planted laws and on degenerate data. */
#include "check.h"

#include <math.h>
#include <stdlib.h>

#include <hubtail/cascade_fit.h>

#include "analyses/cascade/laws/law.h"

enum { NB = HUBTAIL_MODEL_NEGATIVE_BINOMIAL, MAX_NODES = 400000 };
typedef hubtail_cascade_fit_options options;
typedef hubtail_cascade_fit_result result;

static uint32_t parents[MAX_NODES];

static hubtail_cascades *cascades_of(size_t n)
{
    hubtail_forest *forest;
    hubtail_cascades *cascades;
    assert_ok(hubtail_forest_new(parents, n, 0, NULL, &forest, NULL));
    assert_ok(hubtail_cascades_from_forest(forest, NULL, &cascades, NULL));
    return cascades;
}

typedef struct {
    hubtail_closed_law root, other;
    uint32_t trees, min_size, cap; /* a tree is cut short at the cap */
} planted;

/* Grows trees case by case, and keeps those that are large enough. */
static hubtail_cascades *grow(planted plan, uint64_t seed)
{
    hubtail_rng rng;
    hubtail_rng_init(&rng, seed, HUBTAIL_STREAM_TEST, 0);
    uint32_t n = 0;
    for (uint32_t kept = 0; kept < plan.trees;) {
        uint32_t root = n, end = plan.cap ? root + plan.cap : MAX_NODES - 1;
        parents[n++] = HUBTAIL_NO_PARENT;
        for (uint32_t node = root; node < n; node++) {
            int children = (int)hubtail_closed_draw(node == root ? plan.root : plan.other, &rng);
            for (; children > 0 && n < end; children--)
                parents[n++] = node;
        }
        assert_true(n < MAX_NODES - 1 - plan.cap);
        if (n - root >= plan.min_size)
            kept++;
        else
            n = root;
    }
    return cascades_of(n);
}

static hubtail_cascades *sizes_of(const double *sizes, const uint64_t *counts, size_t n)
{
    hubtail_cascades *cascades;
    assert_ok(hubtail_cascades_from_sizes(sizes, NULL, counts, n, &cascades, NULL));
    return cascades;
}

static hubtail_cascades *counts_of(const uint64_t *counts, size_t n)
{
    hubtail_cascades *cascades;
    assert_ok(hubtail_cascades_from_offspring((double[]){0, 1, 2, 3}, counts, n, &cascades, NULL));
    return cascades;
}

/* Frees the cascades. */
static result fit(hubtail_cascades *cascades, options chosen)
{
    result found;
    assert_ok(hubtail_cascade_fit(cascades, &chosen, NULL, &found, NULL));
    hubtail_cascades_free(cascades);
    return found;
}

static bool covers(hubtail_ranged_estimate estimate, double truth)
{
    return estimate.interval.low <= truth && truth <= estimate.interval.high;
}

static void corrected_intervals_cover_and_plain_ones_do_not(void **state)
{
    (void)state;
    const hubtail_closed_law law = {0.5, 0.5};
    int R = 0, k = 0, share = 0, plain = 0, roots_differ = 0;
    for (int seed = 0; seed < 300; seed++) {
        result found = fit(grow((planted){law, law, 100, 10, 0}, seed), (options){.min_size = 10});
        R += covers(found.corrected[NB].R, 0.5);
        k += covers(found.corrected[NB].k, 0.5);
        share += covers(found.top_share, 0.19289); /* P(X > 0) - 0.2 R / 1 */
        plain += covers(found.plain[NB].R, 0.5);
        roots_differ += found.roots.outcome == HUBTAIL_ROOTS_DIFFER;
    }
    assert_in_range(R, 273, 295);
    assert_in_range(k, 273, 295);
    assert_in_range(share, 273, 295);
    assert_int_equal(plain, 0);
    assert_in_range(roots_differ, 4, 27);
}

static void root_p_values_are_uniform_under_one_law(void **state)
{
    (void)state;
    const hubtail_closed_law law = {0.7, 0.8};
    for (uint32_t min_size = 1; min_size <= 3; min_size++) {
        double p[100];
        for (size_t seed = 0; seed < COUNT(p); seed++)
            p[seed] = fit(grow((planted){law, law, 400, min_size, 0}, seed), (options){0}).roots.p;
        assert_true(uniformity_p(p, COUNT(p)) > 1e-3);
    }
}

static void a_planted_root_law_is_found(void **state)
{
    (void)state;
    const planted plans[] = {{{2, 1.5}, {0.4, 0.3}, 8000, 2, 0},
                             {{2, 1.5}, {0.4, 0.3}, 8000, 4, 0},
                             {{2, 1.5}, {0.4, 0.3}, 8000, 2, 30}};
    for (size_t i = 0; i < COUNT(plans); i++) {
        hubtail_roots_fit roots =
            fit(grow(plans[i], i), (options){.censor_at = plans[i].cap}).roots;
        assert_int_equal(roots.outcome, HUBTAIL_ROOTS_DIFFER);
        assert_close(roots.root_R.value, 2, 0.1);
        assert_close(roots.root_k.value, 1.5, 0.2);
        assert_close(roots.other_R.value, 0.4, 0.05);
        assert_close(roots.other_k.value, 0.3, 0.1);
    }
}

static void censoring_recovers_a_supercritical_law(void **state)
{
    (void)state;
    /* A geometric law dies out with chance 1 / R. */
    const hubtail_closed_law law = {1.6, 1};
    for (uint32_t min_size = 1; min_size <= 3; min_size += 2) {
        hubtail_cascades *trees = grow((planted){law, law, 3000, min_size, 50}, 1);
        const double *each = hubtail_forest_statistic(trees->forest, HUBTAIL_SIZE);
        hubtail_cascades *inputs[] = {sizes_of(each, NULL, 3000), trees};
        for (size_t i = 0; i < 2; i++) {
            result found = fit(inputs[i], (options){.censor_at = 50});
            assert_int_equal(found.verdict, HUBTAIL_SPREAD_SUPERCRITICAL);
            assert_true(covers(found.corrected[NB].R, 1.6) && covers(found.corrected[NB].k, 1));
            assert_true(covers(found.extinction, 1 / 1.6));
            assert_close(found.corrected[HUBTAIL_MODEL_GEOMETRIC].R.value, 1.6, 0.05);
            assert_true(found.extinction.interval.low > 0 && found.extinction.interval.high < 1);
        }
    }
}

static void the_dual_law_gives_the_same_finite_trees(void **state)
{
    (void)state;
    result found = fit(sizes_of((double[]){1, 2, 9}, (uint64_t[]){30, 4, 2}, 3), (options){0});
    hubtail_closed_law law = {found.plain[NB].R.value, found.plain[NB].k.value};
    hubtail_closed_law dual = {found.dual_R, law.k};
    assert_true(dual.mean > 1);
    for (int size = 1; size < 30; size += 7)
        assert_close(hubtail_closed_log_size(dual, size, 1) - log1p(-hubtail_closed_survival(dual)),
                     hubtail_closed_log_size(law, size, 1), 1e-9);
}

static void the_micromodel_fits_table_1(void **state)
{
    (void)state;
    result found = fit(counts_of((uint64_t[]){60, 2326, 53, 3}, 4), (options){.contacts = 30});
    assert_close(found.contacts.q.value, 0.03331968, 1e-6);
    assert_close(found.contacts.rate.value, 0.00131384, 1e-5);
    assert_near(found.contacts.rate.interval.low, 0.00090, 5e-6);
    assert_near(found.contacts.rate.interval.high, 0.00187, 5e-6);
    assert_close(found.contacts.true_cases * 2817 / 2442, 55000, 0.02);
    assert_int_equal(found.verdict, HUBTAIL_SPREAD_CANNOT_TELL);
    assert_close(found.mean_offspring, 2441.0 / 2442, 1e-15);
}

/* With every case sampled, the seen trees are binomial ones. */
static void the_micromodel_allows_for_selection_and_censoring(void **state)
{
    (void)state;
    const planted plans[] = {{{0.5, -10}, {0.5, -10}, 2000, 6, 0},
                             {{1.3, -10}, {1.3, -10}, 2000, 2, 25}};
    for (size_t i = 0; i < COUNT(plans); i++) {
        hubtail_contacts_fit found =
            fit(grow(plans[i], 0), (options){.censor_at = plans[i].cap, .contacts = 10}).contacts;
        assert_false(found.uncorrected || found.fits_badly);
        assert_close(found.q.value, plans[i].root.mean / 10, 0.03);
        assert_true(found.rate.value > 0.8);
    }
}

static void true_trees_agree_with_their_exact_mean(void **state)
{
    (void)state;
    const hubtail_closed_law law = {0.95, -2};
    result one, two;
    hubtail_cascades *trees = grow((planted){law, law, 3, 500, 0}, 0);
    const options chosen = {.min_size = 1, .contacts = 30};
    assert_ok(hubtail_cascade_fit(trees, &chosen, &(hubtail_run){.threads = 1}, &one, NULL));
    assert_ok(hubtail_cascade_fit(trees, &chosen, &(hubtail_run){.threads = 2}, &two, NULL));
    hubtail_cascades_free(trees);
    assert_memory_equal(&one.contacts, &two.contacts, sizeof one.contacts);
    hubtail_ranged_estimate size = one.contacts.true_size;
    assert_close((size.interval.low + size.interval.high) / 2, size.value, 0.01);
}

static void lone_cases_give_R_0_and_no_k(void **state)
{
    (void)state;
    result found = fit(sizes_of((double[]){1}, (uint64_t[]){100}, 1), (options){0});
    hubtail_offspring_fit poisson = found.plain[HUBTAIL_MODEL_POISSON], nb = found.plain[NB];
    assert_true(poisson.R.value == 0 && poisson.R.interval.low == 0);
    assert_close(poisson.R.interval.high, 3.841458820694124 / 200, 1e-5);
    assert_true(nb.R.value == 0 && isinf(nb.R.interval.high) && isnan(nb.k.value));
    assert_true(nb.k.interval.low == 0 && isinf(nb.k.interval.high));
    assert_true(found.extinction.value == 1 && isnan(found.top_share.value));
}

static void one_chain_or_star_cannot_tell_R(void **state)
{
    (void)state;
    enum { N = 1000 };
    for (int star = 0; star < 2; star++) {
        for (uint32_t node = 0; node < N; node++)
            parents[node] = node == 0 ? HUBTAIL_NO_PARENT : star ? 0 : node - 1;
        result found = fit(cascades_of(N), (options){0});
        assert_int_equal(found.verdict, HUBTAIL_SPREAD_CANNOT_TELL);
        assert_close(found.plain[NB].R.value, 0.999, 1e-12);
        assert_true(found.corrected[NB].R.value == 0);
        hubtail_interval k = found.corrected[NB].k.interval;
        assert_true(star ? k.low == 0 && k.high < 1 : k.low > 1 && isinf(k.high));
    }
}

/* On the ridge, every tree is a star whose root has a logarithmic law. */
static void a_supremum_on_the_ridge_is_its_limit(void **state)
{
    (void)state;
    const double sizes[] = {2, 3, 4, 5, 6};
    const uint64_t counts[] = {40, 20, 10, 4, 1};
    double limit = -INFINITY;
    for (int step = 1; step < 100000; step++) {
        double p = step * 1e-5, sum = 0;
        for (int j = 1; j <= 5; j++)
            sum += (double)counts[j - 1] * log(pow(p, j) / j / -log1p(-p));
        limit = fmax(limit, sum);
    }
    size_t n = 0;
    for (size_t i = 0; i < COUNT(sizes); i++)
        for (uint64_t tree = 0; tree < counts[i]; tree++)
            for (uint32_t root = n; n < root + (size_t)sizes[i]; n++)
                parents[n] = n == root ? HUBTAIL_NO_PARENT : root;
    hubtail_offspring_fit found = fit(cascades_of(n), (options){0}).corrected[NB];
    assert_close(found.loglik, limit, 1e-8);
    assert_true(found.R.value == 0 && found.k.value == 0 && found.R.interval.low == 0);
    assert_true(found.R.interval.high > 0 && found.R.interval.high < 0.1);
}

static void refuse(hubtail_cascades *cascades, options chosen, hubtail_status status,
                   const char *words)
{
    result found;
    hubtail_error err;
    assert_fails(hubtail_cascade_fit(cascades, &chosen, NULL, &found, &err), status, &err, words);
    hubtail_cascades_free(cascades);
}

static void options_that_do_not_suit_the_data_are_refused(void **state)
{
    (void)state;
    const double sizes[] = {3, 8};
    const uint64_t counts[] = {5, 2, 1};
    refuse(sizes_of(sizes, NULL, 2), (options){.min_size = 4}, HUBTAIL_EDATA, "size 3 was seen");
    refuse(sizes_of(sizes, NULL, 2), (options){.censor_at = 3}, HUBTAIL_EDATA, "every cascade");
    refuse(sizes_of(sizes, NULL, 2), (options){.censor_at = 1}, HUBTAIL_EINVAL, "must be above");
    refuse(sizes_of(sizes, NULL, 2), (options){.contacts = 9}, HUBTAIL_EDATA, "not sizes");
    refuse(sizes_of(sizes, NULL, 2), (options){.min_size = UINT64_MAX}, HUBTAIL_EINVAL, "2^53");
    refuse(counts_of(counts, 3), (options){.contacts = 1}, HUBTAIL_EDATA, "has 2 children");
    refuse(counts_of(counts, 3), (options){.censor_at = 5}, HUBTAIL_EDATA, "trees or sizes");
    refuse(counts_of(counts, 3), (options){.min_size = 2}, HUBTAIL_EDATA, "whole trees");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(corrected_intervals_cover_and_plain_ones_do_not),
        cmocka_unit_test(root_p_values_are_uniform_under_one_law),
        cmocka_unit_test(a_planted_root_law_is_found),
        cmocka_unit_test(censoring_recovers_a_supercritical_law),
        cmocka_unit_test(the_dual_law_gives_the_same_finite_trees),
        cmocka_unit_test(the_micromodel_fits_table_1),
        cmocka_unit_test(the_micromodel_allows_for_selection_and_censoring),
        cmocka_unit_test(true_trees_agree_with_their_exact_mean),
        cmocka_unit_test(lone_cases_give_R_0_and_no_k),
        cmocka_unit_test(one_chain_or_star_cannot_tell_R),
        cmocka_unit_test(a_supremum_on_the_ridge_is_its_limit),
        cmocka_unit_test(options_that_do_not_suit_the_data_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
