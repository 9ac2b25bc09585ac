#include "analyses/cascade/report/check.h"

#include "analyses/cascade/report/input.h"
#include "analyses/report_kinds.h"

static json_t *describe_placement(const hubtail_placement *placement)
{
    if (placement->draws.count == 0)
        return json_null();
    json_t *tree = json_object();
    hubtail_put_number(tree, "p", placement->p);
    json_auto_t *summary = hubtail_describe_summary(&placement->draws);
    json_object_update(tree, summary);
    return tree;
}

static void describe_largest(json_t *statistics, const hubtail_check_result *result)
{
    for (hubtail_statistic s = HUBTAIL_SIZE + 1; s < HUBTAIL_NUM_STATISTICS; s++) {
        json_t *tree = hubtail_put(statistics, hubtail_statistic_name(s), json_object());
        const hubtail_placement *sized = &result->given_size.statistics[s];
        hubtail_put_number(tree, "observed", sized->observed);
        hubtail_put_number(tree, "p", sized->p);
        hubtail_put(tree, "unconditional",
                    describe_placement(&result->unconditional.statistics[s]));
        hubtail_put(tree, "given_size", describe_placement(sized));
        hubtail_put(tree, "given_counts", describe_placement(&result->given_counts.statistics[s]));
    }
}

static void describe_pooled(json_t *tree, const hubtail_check_result *result)
{
    hubtail_put_count(tree, "trees", result->free_trees);
    hubtail_put_flag(tree, "includes_largest", result->largest_is_free);
    json_t *statistics = hubtail_put(tree, "statistics", json_object());
    for (hubtail_statistic s = 0; s < HUBTAIL_NUM_STATISTICS; s++) {
        const hubtail_placement *placement = &result->pooled.statistics[s];
        if (placement->draws.count)
            hubtail_put_number(
                hubtail_put(statistics, hubtail_statistic_name(s), describe_placement(placement)),
                "observed", placement->observed);
    }
}

static void describe_roots(json_t *tree, const hubtail_check_roots *roots)
{
    hubtail_put_flag(tree, "separate", roots->separate);
    hubtail_put_number(tree, "mean", roots->mean);
    hubtail_put_number(tree, "others_mean", roots->others_mean);
    hubtail_put_number(tree, "p", roots->p);
}

static void describe_sizes(json_t *tree, const hubtail_check_sizes *sizes)
{
    hubtail_put_count(tree, "at_least", sizes->size);
    hubtail_put_count(tree, "trees", sizes->trees);
    hubtail_put_number(tree, "expected", sizes->expected);
    hubtail_put_number(tree, "p", sizes->p);
}

bool hubtail_pool_adds(const json_t *tree)
{
    return hubtail_number_at(tree, "pooled.trees") > hubtail_has(tree, "pooled.includes_largest");
}

hubtail_report *hubtail_check_report(const hubtail_cascade_input *input,
                                     const hubtail_check_options *options,
                                     const hubtail_check_result *result)
{
    hubtail_check_options defaults;
    hubtail_check_options_init(&defaults);
    options = options ? options : &defaults;

    hubtail_report *report = hubtail_report_new(&HUBTAIL_CHECK_REPORT, hubtail_print_check);
    json_t *tree = report->tree;
    hubtail_put_count(tree, "seed", options->seed);
    hubtail_describe_cascades(report, input);
    hubtail_put(tree, "options.offspring", hubtail_describe_law(options->law));
    hubtail_put(tree, "options.root_offspring", hubtail_describe_law(options->root_law));
    hubtail_put_count_or_null(tree, "options.trees", options->replicates);
    hubtail_put_count(tree, "replicates", result->replicates);
    hubtail_put_count(tree, "cap", result->cap);
    hubtail_put_count(tree, "capped", result->capped);
    hubtail_put_chance(tree, "at_least", result->log_at_least);
    describe_roots(hubtail_put(tree, "roots", json_object()), &result->roots);
    describe_sizes(hubtail_put(tree, "sizes", json_object()), &result->sizes);
    describe_largest(hubtail_put(tree, "statistics", json_object()), result);
    describe_pooled(hubtail_put(tree, "pooled", json_object()), result);
    hubtail_put_number(tree, "tests.unconditional", result->unconditional.p);
    hubtail_put_number(tree, "tests.given_size", result->given_size.p);
    hubtail_put_number(tree, "tests.given_counts", result->given_counts.p);
    hubtail_put_string(tree, "verdict.code", hubtail_check_verdict_name(result->verdict));
    hubtail_put_number(tree, "verdict.p", result->p);
    hubtail_word_check(tree, result);
    hubtail_warn_if(report, "capped",
                    "the trees of any size leave out {capped} of {replicates} that would pass "
                    "{cap|node}");
    return report;
}
