/* The joint model against a listing of every candidate, with plain EM and brute quadrature. */
#include "check.h"

#include <stdlib.h>

#include "analyses/attach/joint/ledger.h"
#include "slow_growth.h"
#include "slow_joint.h"

static const hubtail_fitness_family LAWS[] = {
    HUBTAIL_FITNESS_LAW_GAMMA, HUBTAIL_FITNESS_LAW_LOGNORMAL, HUBTAIL_FITNESS_LAW_BOUNDED};
static const unsigned KINDS[] = {WITH_DIRECTION, 0, WITH_TWO_MODES,
                                 WITH_ENTRIES | WITH_LONE_ROWS | WITH_HISTORY | WITH_RUNS};

static slow_choices LIST;

static const hubtail_timed_edges *network_number(uint64_t number, uint32_t nodes, uint32_t rows,
                                                 unsigned traits)
{
    static slow_network made;
    hubtail_rng rng;
    hubtail_rng_init(&rng, 4, HUBTAIL_STREAM_TEST, number);
    random_network(&made, nodes, rows, traits | WITH_BUSY_NODE, &rng);
    return &made.network;
}

static hubtail_attach_options joint_options(hubtail_fitness_family law, double offset)
{
    hubtail_attach_options options = options_for(HUBTAIL_ATTACH_JOINT, NULL, 0);
    options.fitness = law;
    options.offset = offset;
    return options;
}

static slow_model model_of(const hubtail_attach_result *result)
{
    return (slow_model){result->joint.effects.law,
                        {[SLOW_BETA] = result->fits[HUBTAIL_ATTACH_JOINT].estimates[0].estimate,
                         [SLOW_SPREAD] = result->joint.effects.law.spread,
                         [SLOW_OFFSET] = result->joint.offset}};
}

static unsigned free_in(const hubtail_attach_result *result)
{
    const hubtail_node_effects *effects = &result->joint.effects;
    return 1U << SLOW_BETA |
           (unsigned)(effects->law.family != HUBTAIL_FITNESS_LAW_NONE) << SLOW_SPREAD |
           (unsigned)effects->free_offset << SLOW_OFFSET |
           (effects->aging_terms ? 1U << SLOW_POWER | 1U << SLOW_DECAY : 0);
}

static void check_range(hubtail_interval range, const slow_law *grid, double n, double exposure)
{
    for (int high = 0; high < 2; high++) { /* three digits of the end, or of the chance */
        double end = high ? range.high : range.low, chance = high ? 0.975 : 0.025;
        assert_true(slow_fitness_below(grid, n, exposure, end * 0.998) < chance + 4e-4);
        assert_true(slow_fitness_below(grid, n, exposure, end * 1.002) > chance - 4e-4);
    }
}

static void check_nodes(const hubtail_attach_result *result, const slow_span *span)
{
    double choices = 0;
    for (size_t i = 0; i < result->num_candidates; i++) {
        const hubtail_node_fitness *node = &result->candidates[i];
        assert_near(node->choices, span->choices[node->node], 0);
        assert_close(node->expected + 1e-3, span->exposure[node->node] + 1e-3, 1e-3);
        assert_close(node->fitness, span->fitness[node->node], 1e-3);
        choices += node->choices;
    }
    assert_near(choices, (double)LIST.events, 0);
}

/* The law has a mean of 1 and the reported variance, and gives the nodes their intervals. */
static void check_law(const hubtail_attach_result *result)
{
    slow_law grid = slow_law_of(result->joint.effects.law, 10000);
    hubtail_fitness_moments prior = slow_fitness_given(&grid, 0, 0);
    assert_close(prior.mean, 1, 1e-9);
    assert_close(result->joint.effects.variance, prior.variance, 1e-9);
    for (size_t i = 0; i < result->num_candidates; i += 4)
        check_range(hubtail_fitness_interval(result, i), &grid, result->candidates[i].choices,
                    result->candidates[i].expected);
    free(grid.points);
}

/* The bound is the error of interpolating each node's term. */
static void check_likelihood(const hubtail_attach_result *result, const slow_model *model,
                             slow_span *span)
{
    slow_fit_rates(&LIST, model, NULL, LIST.events, span);
    assert_near(result->fits[HUBTAIL_ATTACH_JOINT].loglik, span->loglik + LIST.clique_loglik, 2e-4);
    check_nodes(result, span);
    if (model->law.family != HUBTAIL_FITNESS_LAW_NONE)
        check_law(result);
}

/* The listing has this likelihood at the model, which is its peak. The error is a secant of the
 * profile and not its tangent, so that matches more loosely. */
static void check_peak(const hubtail_attach_result *result, const slow_model *model,
                       slow_span *span)
{
    const hubtail_attach_fit *fit = &result->fits[HUBTAIL_ATTACH_JOINT];
    check_likelihood(result, model, span);
    assert_int_equal(fit->parameters, __builtin_popcount(free_in(result)));
    assert_close(fit->aic, 2 * fit->parameters - 2 * fit->loglik, 1e-15);
    slow_model peak = *model;
    double se[SLOW_PARAMETERS];
    slow_newton_step(&LIST, LIST.events, free_in(result), &peak, se);
    for (size_t i = 0; i < SLOW_PARAMETERS; i++)
        assert_near(model->theta[i], peak.theta[i], 2e-3 * se[i]);
    assert_close(fit->estimates[0].se, se[SLOW_BETA], 0.05);
}

static void each_law_matches_the_listing(void **state)
{
    (void)state;
    for (size_t trial = 0; trial < COUNT(KINDS) * COUNT(LAWS); trial++) {
        const hubtail_timed_edges *network =
            network_number(trial, 50, 330, KINDS[trial / COUNT(LAWS)] | WITH_FITNESS);
        hubtail_attach_options options = joint_options(LAWS[trial % COUNT(LAWS)], 1.5);
        options.ties = trial % 2;
        hubtail_attach_result *result = attach(network, &options);
        assert_int_equal(result->joint.effects.law.family, options.fitness);
        assert_true(result->joint.effects.variance > 0.02);
        slow_list_choices(&LIST, network, &options);
        slow_model model = model_of(result);
        check_peak(result, &model, &(slow_span){0});
        hubtail_attach_result_free(result);
    }
}

static void two_groups_have_the_listings_likelihood(void **state)
{
    (void)state;
    for (size_t trial = 0; trial < COUNT(KINDS); trial++) {
        const hubtail_timed_edges *network =
            network_number(trial, 100, 700, KINDS[trial] | WITH_FITNESS);
        hubtail_attach_options options = joint_options(HUBTAIL_FITNESS_LAW_GROUPS, 1.5);
        hubtail_attach_result *result = attach(network, &options);
        assert_int_equal(result->joint.effects.law.family, options.fitness);
        slow_list_choices(&LIST, network, &options);
        slow_model model = model_of(result);
        check_likelihood(result, &model, &(slow_span){0});
        hubtail_attach_result_free(result);
    }
}

/* The earlier choices say what they do of each fitness, and keep their rates. */
static void held_out_events_are_scored_given_the_earlier_ones(void **state)
{
    (void)state;
    for (size_t trial = 0; trial < COUNT(KINDS); trial++) {
        const hubtail_timed_edges *network =
            network_number(trial, 50, 330, KINDS[trial] | WITH_FITNESS);
        hubtail_attach_options options = joint_options(LAWS[trial % COUNT(LAWS)], 1.5);
        options.hold_out = true;
        hubtail_attach_result *result = attach(network, &options);
        assert_close((double)result->held_out, 0.2 * (double)result->choices, 0.1);
        slow_list_choices(&LIST, network, &options);
        slow_model model = model_of(result);
        size_t earlier = LIST.events - result->held_out;
        for (int step = 0; step < 8; step++)
            slow_newton_step(&LIST, earlier, free_in(result), &model, (double[SLOW_PARAMETERS]){0});
        slow_span past, later;
        slow_fit_rates(&LIST, &model, NULL, earlier, &past);
        slow_fit_rates(&LIST, &model, &past, LIST.events, &later);
        /* The earlier fit stops within about 0.05 standard errors of its peak. */
        assert_near(result->fits[HUBTAIL_ATTACH_JOINT].held_out_loglik, later.loglik, 0.06);
        hubtail_attach_result_free(result);
    }
}

enum { AGES = 25 };

static void tally_ages(const slow_model *model, const slow_span *span, double *chosen, double *due)
{
    for (size_t event = 0; event < LIST.events; event++)
        for (size_t node = 0; node < LIST.nodes; node++) {
            double degree = LIST.degree[event][node], age = LIST.age[event][node];
            if (degree < 0)
                continue;
            chosen[(size_t)age] += node == LIST.target[event];
            due[(size_t)age] += span->rate[event] * span->fitness[node] * slow_aging(model, age) *
                                pow(degree + model->theta[SLOW_OFFSET], model->theta[SLOW_BETA]);
        }
}

/* A class is a run of ages, and has the geometric means of its expected choices. */
static void check_age_classes(const hubtail_joint_fit *joint, const slow_model *model,
                              const slow_span *span)
{
    double chosen[AGES] = {0}, due[AGES] = {0}, weights[AGES], most = 0;
    tally_ages(model, span, chosen, due);
    assert_in_range(joint->num_ages, 4, AGES);
    size_t age = 1;
    for (size_t i = 0; i < joint->num_ages; i++) {
        const hubtail_age_class *class = &joint->ages[i];
        double choices = 0, expected = 0, log_age = 0, log_weight = 0;
        for (;
             age < AGES && (i + 1 == joint->num_ages || expected + due[age] / 2 < class->expected);
             age++) {
            choices += chosen[age];
            expected += due[age];
            log_age += due[age] * log((double)age);
            log_weight += due[age] * log(slow_aging(model, (double)age));
        }
        assert_near((double)class->choices, choices, 0);
        assert_close(class->expected, expected, 1e-3);
        assert_close(class->age, exp(log_age / expected), 1e-3);
        most = fmax(most, weights[i] = exp(log_weight / expected));
    }
    for (size_t i = 0; i < joint->num_ages; i++)
        assert_close(joint->ages[i].weight, weights[i] / most, 1e-3);
}

/* With a few whole-number times, each age has a bin of its own. The result does not give the
 * curve's two parameters, so the listing finds them. */
static void aging_matches_the_listing(void **state)
{
    (void)state;
    const unsigned kinds[] = {WITH_DIRECTION | WITH_FITNESS, WITH_ENTRIES | WITH_LONE_ROWS,
                              WITH_TWO_MODES | WITH_HISTORY};
    for (size_t trial = 0; trial < COUNT(kinds); trial++) {
        hubtail_attach_options options =
            joint_options(trial ? HUBTAIL_FITNESS_LAW_NONE : HUBTAIL_FITNESS_LAW_GAMMA, 1);
        options.aging = HUBTAIL_AGING_AUTO;
        /* The first network that calls for just the terms that the listing has. */
        const hubtail_timed_edges *network;
        hubtail_attach_result *result = NULL;
        for (size_t number = 0; !result || result->joint.effects.aging_terms != 2 ||
                                result->joint.effects.head_start || result->joint.effects.bursts;
             number++) {
            assert_true(number < 10);
            hubtail_attach_result_free(result);
            network = network_number(number, 60, 400, kinds[trial] | WITH_AGING);
            result = attach(network, &options);
        }
        slow_list_choices(&LIST, network, &options);
        slow_model model = model_of(result);
        for (int step = 0; step < 5; step++)
            slow_newton_step(&LIST, LIST.events, 1 << SLOW_POWER | 1 << SLOW_DECAY, &model,
                             (double[SLOW_PARAMETERS]){0});
        slow_span span;
        check_peak(result, &model, &span);
        check_age_classes(&result->joint, &model, &span);
        hubtail_attach_result_free(result);
    }
}

typedef struct {
    hubtail_study study;
    hubtail_ages ages;
    hubtail_joint_record record;
    bool plain_ties;
} books;

static books *open_books(const hubtail_timed_edges *network, const hubtail_attach_options *options)
{
    books *b = calloc(1, sizeof *b);
    assert_non_null(b);
    hubtail_study *study = &b->study;
    assert_ok(hubtail_history_init(&study->history, network, options, NULL));
    assert_ok(hubtail_find_least_degree(&study->history, &study->least, NULL));
    assert_ok(hubtail_degree_record_init(&study->degrees, &study->history, NULL));
    assert_ok(hubtail_ages_init(&b->ages, &study->history, false, NULL));
    b->record = (hubtail_joint_record){.study = study,
                                       .history = &study->history,
                                       .ages = &b->ages,
                                       .first_choice = study->least.clique_end,
                                       .least_degree = study->least.after_clique,
                                       .unit = 1};
    assert_ok(hubtail_joint_record_init(&b->record, NULL));
    return b;
}

static void close_books(books *b)
{
    hubtail_joint_record_release(&b->record);
    hubtail_ages_release(&b->ages);
    hubtail_degree_record_release(&b->study.degrees);
    hubtail_history_release(&b->study.history);
    free(b);
}

enum { SIZE = HUBTAIL_FIRST_AGING + HUBTAIL_AGING_TERMS };
static const double THETA[SIZE] = {0.8, 0.3, 0.6, 0.5, -0.4, 0.1, 0.05, -0.1, 0.08, 0.06};

typedef struct {
    double value, gradient[HUBTAIL_PARAMETERS], exposure[SLOW_MAX_NODES];
    size_t exclusions;
} weighing;

static double fitness_of(uint32_t node)
{
    return 1.2 + sin(node);
}

/* One pass over the whole history, with one of the first `size` parameters nudged. */
static weighing weigh(books *b, size_t size, size_t which, double nudge)
{
    const hubtail_history *history = &b->study.history;
    hubtail_design *design;
    assert_ok(hubtail_ledger_new(&b->record, (hubtail_span){0, history->steps}, &design, NULL));
    double theta[HUBTAIL_PARAMETERS] = {0}, fitness[SLOW_MAX_NODES];
    for (size_t i = 0; i < size; i++)
        theta[i] =
            (b->plain_ties && (i == HUBTAIL_AT_ONCE || i == HUBTAIL_DISTINCT) ? 0 : THETA[i]) +
            (i == which ? nudge : 0);
    for (size_t node = 0; node < design->nodes; node++)
        fitness[node] = fitness_of(history->original[node]);
    double *scratch = malloc(design->scratch * sizeof *scratch);
    assert_non_null(scratch);
    weighing found = {.exclusions = ((hubtail_ledger *)design)->num_exclusions};
    found.value = design->weigh(design, theta, (1U << size) - 1, fitness, found.exposure,
                                found.gradient, scratch);
    free(scratch);
    design->release(design);
    return found;
}

/* The weight of the one bin that is exactly this age. */
static double weight_at_age(const hubtail_ages *ages, const double *weights, double age)
{
    uint32_t bin = 0;
    while (bin < ages->num_bins && ages->age[bin] * 2 * ages->tick != age)
        bin++;
    assert_true(bin < ages->num_bins);
    return weights[bin];
}

static weighing weigh_listing(const books *b)
{
    double by_bin[HUBTAIL_MAX_AGE_BINS],
        offset = exp(THETA[HUBTAIL_OFFSET]) - LIST.counts.least_after_clique;
    hubtail_aging_weights(&b->ages, THETA + HUBTAIL_FIRST_AGING, HUBTAIL_AGING_TERMS, by_bin);
    weighing found = {0};
    for (size_t event = 0; event < LIST.events; event++) {
        double weights[SLOW_JOINT_NODES] = {0}, total = 0;
        for (uint32_t node = 0; node < LIST.nodes; node++) {
            if (LIST.degree[event][node] >= 0)
                weights[node] = pow(LIST.degree[event][node] + offset, THETA[HUBTAIL_BETA]) *
                                weight_at_age(&b->ages, by_bin, LIST.age[event][node]);
            total += fitness_of(node) * weights[node];
        }
        for (size_t node = 0; node < LIST.nodes; node++)
            found.exposure[node] += weights[node] / total;
        found.value += log(weights[LIST.target[event]] / total);
    }
    return found;
}

static void a_pass_of_the_ledger_matches_the_listing(void **state)
{
    (void)state;
    const hubtail_attach_options options = {0};
    for (unsigned traits = 0; traits < WITH_ANY_ABOVE; traits++) {
        const hubtail_timed_edges *network = network_number(traits, 50, 250, traits | WITH_AGING);
        slow_list_choices(&LIST, network, &options);
        books *b = open_books(network, &options);
        b->plain_ties = true;
        weighing fast = weigh(b, SIZE, 0, 0), slow = weigh_listing(b);
        assert_close(fast.value, slow.value, 1e-10);
        for (size_t node = 0; node < b->study.history.candidates; node++)
            assert_near(fast.exposure[node], slow.exposure[b->study.history.original[node]], 1e-9);
        close_books(b);
    }
}

/* With many times, so that blocks of nodes merge as they age. */
static void the_ledgers_gradient_matches_differences(void **state)
{
    (void)state;
    for (size_t trial = 0; trial < 2 * COUNT(KINDS); trial++) {
        const hubtail_attach_options options = {.ties = trial % 2};
        books *b = open_books(network_number(trial, 200, 1200, KINDS[trial / 2]), &options);
        b->record.unit = trial % 3 ? 1 : 5;
        b->record.coarseness = trial % 4 == 3 ? 0.42 : 0;
        for (size_t size = HUBTAIL_FIRST_AGING; size <= SIZE; size += HUBTAIL_AGING_TERMS) {
            weighing at = weigh(b, size, 0, 0);
            for (size_t i = 0; i < size; i += i + 1 == HUBTAIL_DISTINCT ? 2 : 1) /* never free */
                assert_near(at.gradient[i],
                            (weigh(b, size, i, 1e-5).value - weigh(b, size, i, -1e-5).value) / 2e-5,
                            1e-4);
        }
        close_books(b);
    }
}

/* A slope that is off by the root of the choices moves an estimate by about one standard error. The
 * busy node here links to about a quarter of the candidates; the error grows with that share. */
static void coarse_exclusions_stay_near_the_exact_ones(void **state)
{
    (void)state;
    const double coarseness[] = {0.1, 0.42, 1, 3}, errors[] = {0.04, 0.04, 0.1, 0.5};
    for (size_t trial = 0; trial < COUNT(KINDS); trial++) {
        books *b =
            open_books(network_number(trial, 400, 500, KINDS[trial]), &(hubtail_attach_options){0});
        b->plain_ties = true;
        weighing exact = weigh(b, SIZE, 0, 0), last = exact;
        assert_near(b->record.coarseness, 0, 0);
        double scale = sqrt((double)b->study.history.scored);
        for (size_t i = 0; i < COUNT(coarseness); i++) {
            b->record.coarseness = coarseness[i];
            weighing coarse = weigh(b, SIZE, 0, 0);
            assert_true(coarse.exclusions < last.exclusions);
            assert_near(coarse.value, exact.value, errors[i] * scale);
            assert_near(coarse.gradient[HUBTAIL_BETA], exact.gradient[HUBTAIL_BETA],
                        errors[i] * scale);
            for (size_t k = HUBTAIL_BETA + 1; k < SIZE; k++)
                assert_near(coarse.gradient[k], exact.gradient[k], (i ? 1 : 0.2) * scale);
            last = coarse;
        }
        close_books(b);
    }
}

static void check_fitness(hubtail_fitness_law law, const slow_law *grid, double n, double exposure)
{
    hubtail_fitness_moments fast = hubtail_fitness_given(law, n, exposure),
                            slow = slow_fitness_given(grid, n, exposure);
    assert_near(fast.log_mass, slow.log_mass, 1e-8 + 1e-12 * fabs(slow.log_mass));
    assert_close(fast.mean, slow.mean, 1e-8);
    assert_close(fast.variance, slow.variance, 1e-5);
    check_range(hubtail_fitness_range(law, n, exposure), grid, n, exposure);
}

static void each_laws_integrals_match_brute_quadrature(void **state)
{
    (void)state;
    const double spreads[] = {1e-4, 0.03, 0.5, 4, 50}, counts[] = {0, 1, 7, 90, 2000};
    const double exposures[] = {1e-4, 0.3, 8, 150, 3000};
    for (size_t i = 0; i < COUNT(LAWS) * COUNT(spreads); i++) {
        hubtail_fitness_law law = {.family = LAWS[i % COUNT(LAWS)],
                                   .spread = spreads[i / COUNT(LAWS)]};
        if (law.family == HUBTAIL_FITNESS_LAW_LOGNORMAL) /* or the grid is too short */
            law.spread = fmin(law.spread, 6);
        slow_law grid = slow_law_of(law, 40000);
        for (size_t j = 0; j < COUNT(counts) * COUNT(exposures); j++)
            check_fitness(law, &grid, counts[j % COUNT(counts)], exposures[j / COUNT(counts)]);
        free(grid.points);
    }
}

/* Returns whether the starting clique lowers the least degree. */
static bool check_least_degree(const hubtail_timed_edges *network,
                               const hubtail_attach_options *options)
{
    slow_counts counts = slow_events(network, options, NULL, NULL);
    if (!counts.choices)
        return false;
    books *b = open_books(network, options);
    assert_near(b->study.least.overall, counts.least_degree, 0);
    assert_near(b->study.least.after_clique, counts.least_after_clique, 0);
    uint64_t in_clique = 0;
    for (size_t step = 0; step < b->study.least.clique_end; step++)
        in_clique += b->study.history.flags[step] & HUBTAIL_SCORED;
    assert_int_equal(in_clique, counts.in_clique);
    close_books(b);
    return counts.least_after_clique > counts.least_degree;
}

/* In small, dense networks, a chooser's neighbours are often all the nodes of the least degree. */
static void the_least_degree_and_the_clique_match_the_listing(void **state)
{
    (void)state;
    int lowered = 0;
    for (unsigned trial = 0; trial < 1500; trial++) {
        const hubtail_attach_options options = {.ties = trial % 2, .ends = trial / 2 % 2};
        unsigned traits = trial % 3 ? trial / 4 % WITH_ANY_ABOVE : 0;
        lowered += check_least_degree(
            network_number(trial, 4 + trial % 5 * 2, 5 + trial % 47, traits), &options);
    }
    assert_true(lowered >= 20);
}

/* Each node makes 3 edges, so an offset of -2.5 is one that only the starting clique forbids. */
static void a_starting_clique_is_uniform_and_sets_no_bound(void **state)
{
    (void)state;
    static uint32_t ends[2 * 3 * SLOW_JOINT_NODES];
    hubtail_grow_options growth = growth_of(SLOW_JOINT_NODES, 3);
    growth.offset = -2.5;
    hubtail_timed_edges network = {.nodes = growth.nodes, .ends = ends};
    assert_ok(hubtail_grow_into(&growth, NULL, ends, sizeof *ends, COUNT(ends) / 2, &network.edges,
                                NULL));
    hubtail_attach_options options = joint_options(HUBTAIL_FITNESS_LAW_NONE, -3);
    slow_list_choices(&LIST, &network, &options);
    assert_true(LIST.clique_loglik < 0 && LIST.counts.least_after_clique == 3);
    hubtail_attach_result *result;
    hubtail_error err;
    assert_fails(hubtail_attach(&network, &options, NULL, &result, &err), HUBTAIL_EINVAL, &err,
                 "above -3");
    for (int fitted = 0; fitted < 2; fitted++) {
        options.offset = fitted ? NAN : growth.offset;
        result = attach(&network, &options);
        assert_int_equal(result->joint.effects.free_offset, fitted);
        assert_near(result->joint.offset, growth.offset, fitted * 0.45);
        assert_near(result->offset, 0, 0);
        slow_model model = model_of(result);
        check_peak(result, &model, &(slow_span){0});
        hubtail_attach_result_free(result);
    }
}

static void check_estimate(hubtail_estimate beta)
{
    if (beta.kind == HUBTAIL_ESTIMATE_REGULAR)
        assert_true(isfinite(beta.estimate) && isfinite(beta.se) && beta.se > 0 &&
                    beta.interval.low < beta.estimate && beta.estimate < beta.interval.high);
    else
        assert_true(beta.kind == HUBTAIL_ESTIMATE_COLLINEAR || isinf(beta.estimate));
}

static void check_numbers(const hubtail_attach_result *result)
{
    const hubtail_attach_fit *fit = &result->fits[HUBTAIL_ATTACH_JOINT];
    assert_true(isfinite(fit->loglik) && fit->loglik <= 0 && isfinite(fit->aic));
    assert_true(fit->loglik > result->fits[HUBTAIL_ATTACH_UNIFORM].loglik - 0.01);
    assert_true(isfinite(result->joint.offset) && isfinite(result->joint.effects.variance));
    check_estimate(fit->estimates[0]);
    for (size_t i = 0; i < result->joint.num_ages; i++) {
        const hubtail_age_class *class = &result->joint.ages[i];
        assert_true(class->age > 0 && class->weight > 0 && class->weight <= 1 &&
                    isfinite(class->expected));
    }
    for (size_t i = 0; i < result->num_candidates; i++) {
        hubtail_interval range = hubtail_fitness_interval(result, i);
        assert_true(isfinite(result->candidates[i].expected) &&
                    isfinite(result->candidates[i].fitness));
        assert_true(range.low >= 0 && range.low <= range.high && isfinite(range.high));
    }
}

/* Under auto, and under each law. Each must have a fit. */
static void check_extreme(const hubtail_timed_edges *network, double offset)
{
    for (hubtail_fitness_family law = 0; law <= HUBTAIL_FITNESS_LAW_NONE; law++) {
        hubtail_attach_options options = joint_options(law, offset);
        options.aging = HUBTAIL_AGING_AUTO;
        options.hold_out = true;
        hubtail_attach_result *result = attach(network, &options);
        assert_true(result->fits[HUBTAIL_ATTACH_JOINT].fitted);
        check_numbers(result);
        hubtail_attach_result_free(result);
    }
}

static void stars_and_chains_of_any_length_have_an_answer(void **state)
{
    (void)state;
    static uint32_t ends[2 * 300];
    const uint32_t sizes[] = {2, 3, 4, 10, COUNT(ends) / 2};
    for (size_t trial = 0; trial < 4 * COUNT(sizes); trial++) {
        uint32_t edges = sizes[trial / 4];
        for (size_t edge = 0; edge < edges; edge++) {
            ends[2 * edge] = (uint32_t)edge + 1;
            ends[2 * edge + 1] = trial % 2 ? (uint32_t)edge : 0;
        }
        hubtail_timed_edges network = {edges + 1, edges, ends, .directed = trial / 2 % 2};
        check_extreme(&network, NAN);
    }
}

static void extreme_offsets_and_times_have_an_answer(void **state)
{
    (void)state;
    static slow_network made;
    const struct {
        double offset, unit, first, last; /* these two are the times of two rows */
    } cases[] = {{1e9, 1, 0, 0},
                 {1e-9, 1, 0, 0},
                 {1e-300, 1, 0, 0},
                 {NAN, 3e306, 0, 0},
                 {NAN, 1, -1.7e308, 1.7e308},
                 {NAN, 1, -1e15, 0},
                 {NAN, 1, 0, 1e15},
                 {NAN, 5e-324, 0, 0},
                 {NAN, 1, 0, 1e-300}};
    for (size_t i = 0; i < 2 * COUNT(cases); i++) {
        hubtail_rng rng;
        hubtail_rng_init(&rng, 5, HUBTAIL_STREAM_TEST, i);
        random_network(&made, 60, 300, WITH_DIRECTION | WITH_FITNESS | i % 2 * WITH_AGING, &rng);
        for (size_t row = 0; row < made.network.edges; row++)
            made.times[row] *= cases[i / 2].unit;
        made.times[0] = cases[i / 2].first;
        made.times[1] = cases[i / 2].last;
        check_extreme(&made.network, cases[i / 2].offset);
    }
}

static void tiny_networks_have_an_answer(void **state)
{
    (void)state;
    int tried = 0;
    for (unsigned trial = 0; trial < 200; trial++) {
        const hubtail_timed_edges *network =
            network_number(trial, 6 + trial % 3 * 2, 4 + trial % 17, trial % WITH_ANY_ABOVE);
        if (slow_events(network, &(hubtail_attach_options){0}, NULL, NULL).choices) {
            check_extreme(network, NAN);
            tried++;
        }
    }
    assert_true(tried > 120);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_law_matches_the_listing),
        cmocka_unit_test(two_groups_have_the_listings_likelihood),
        cmocka_unit_test(held_out_events_are_scored_given_the_earlier_ones),
        cmocka_unit_test(aging_matches_the_listing),
        cmocka_unit_test(a_pass_of_the_ledger_matches_the_listing),
        cmocka_unit_test(the_ledgers_gradient_matches_differences),
        cmocka_unit_test(coarse_exclusions_stay_near_the_exact_ones),
        cmocka_unit_test(each_laws_integrals_match_brute_quadrature),
        cmocka_unit_test(the_least_degree_and_the_clique_match_the_listing),
        cmocka_unit_test(a_starting_clique_is_uniform_and_sets_no_bound),
        cmocka_unit_test(stars_and_chains_of_any_length_have_an_answer),
        cmocka_unit_test(extreme_offsets_and_times_have_an_answer),
        cmocka_unit_test(tiny_networks_have_an_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
