#include "analyses/cascade/report/simulate.h"

#include <float.h>
#include <math.h>

#include "analyses/report_kinds.h"
#include "io/values/format_number.h"

static json_t *list_numbers(const double *numbers, size_t n)
{
    json_t *list = json_array();
    for (size_t i = 0; i < n; i++)
        json_array_append_new(list, json_real(numbers[i]));
    return list;
}

json_t *hubtail_describe_law(const hubtail_law *law)
{
    if (!law)
        return json_null();
    json_t *tree = json_object();
    hubtail_put_string(tree, "family", hubtail_law_name(law->family));
    if (law->family == HUBTAIL_LAW_WEIGHTS)
        hubtail_put(tree, "weights", list_numbers(law->weights, law->num_weights));
    json_t *parameters = hubtail_put(tree, "parameters", json_object());
    const char *name;
    for (size_t i = 0; (name = hubtail_law_parameter(law->family, i)); i++)
        hubtail_put_number(parameters, name, law->parameters[i]);
    return tree;
}

json_t *hubtail_describe_summary(const hubtail_summary *summary)
{
    json_t *tree = json_object();
    const double *values = summary->quantiles;
    hubtail_put_number(tree, "mean", summary->mean);
    hubtail_put_number(tree, "sd", summary->sd);
    hubtail_put_number(tree, "median", values[HUBTAIL_MEDIAN]);
    hubtail_put_interval(tree, "interval",
                         (hubtail_interval){values[HUBTAIL_LOW], values[HUBTAIL_HIGH]});
    json_t *quantiles = hubtail_put(tree, "quantiles", json_object());
    for (hubtail_quantile q = 0; q < HUBTAIL_NUM_QUANTILES; q++) {
        char level[HUBTAIL_NUMBER_BYTES];
        *hubtail_format_exact(level, hubtail_quantile_level(q)) = '\0';
        json_object_set_new(quantiles, level, summary->count ? json_real(values[q]) : json_null());
    }
    return tree;
}

void hubtail_put_chance(json_t *tree, const char *name, double log_chance)
{
    g_autofree char *path = g_strconcat("probability.", name, NULL);
    g_autofree char *log_path = g_strconcat("probability.log_", name, NULL);
    hubtail_put_number(tree, path, exp(log_chance));
    hubtail_put_number(tree, log_path, log_chance);
}

static void describe_options(json_t *tree, const hubtail_law *law,
                             const hubtail_simulate_options *options)
{
    hubtail_put(tree, "offspring", hubtail_describe_law(law));
    hubtail_put(tree, "root_offspring", hubtail_describe_law(options->root_law));
    hubtail_put_interval(tree, "size", options->size);
    hubtail_put_count(tree, "trees", options->trees);
    hubtail_put_number(tree, "cap", isinf(options->size.high) ? (double)options->cap : NAN);
    hubtail_put_number(tree, "observe", options->observe ? options->observe : NAN);
}

static json_t *describe_offspring(const hubtail_law_summary *law, const double *masses, size_t n)
{
    json_t *tree = json_object();
    hubtail_put(tree, "law", list_numbers(masses, n));
    hubtail_put_number(tree, "mean", law->mean);
    hubtail_put_number(tree, "variance", law->variance);
    hubtail_put_number(tree, "extinction", law->extinction);
    return tree;
}

static void describe_statistics(json_t *tree, const hubtail_simulate_options *options,
                                const hubtail_simulation_summary *summary)
{
    for (hubtail_statistic s = 0; s < HUBTAIL_NUM_STATISTICS; s++)
        if (s != HUBTAIL_VIRALITY || options->virality)
            hubtail_put(tree, hubtail_statistic_name(s),
                        hubtail_describe_summary(&summary->statistics[s]));
    if (options->observe) {
        hubtail_put(tree, "true_size", hubtail_describe_summary(&summary->true_size));
        hubtail_put(tree, "true_width", hubtail_describe_summary(&summary->true_width));
    }
}

static json_t *list_cuts(const hubtail_joint_axis *axis)
{
    json_t *cuts = json_array();
    for (size_t i = 1; i < axis->bins; i++)
        json_array_append_new(cuts, json_real(axis->first + i * axis->step));
    return cuts;
}

static void describe_joint(json_t *tree, const hubtail_joint_table *table)
{
    hubtail_put(tree, "median_depth", list_cuts(&table->median_depth));
    hubtail_put(tree, "width", list_cuts(&table->width));
    json_t *rows = hubtail_put(tree, "counts", json_array());
    for (size_t i = 0; i < table->median_depth.bins; i++) {
        json_t *row = json_array();
        for (size_t j = 0; j < table->width.bins; j++)
            json_array_append_new(row, json_integer((json_int_t)table->counts[i][j]));
        json_array_append_new(rows, row);
    }
}

static void warn(hubtail_report *report, const hubtail_simulation *simulation,
                 const hubtail_simulate_options *options, const hubtail_simulation_summary *summary)
{
    uint64_t built = simulation->trees - simulation->capped;
    hubtail_warn_if(report, "trees.capped",
                    built ? "the statistics leave out {trees.capped|tree} that would pass the cap "
                            "of {options.cap|node}"
                          : "there are no statistics: every tree would pass the cap of "
                            "{options.cap|node}");
    if (built == 1)
        hubtail_warn(report, NULL, "one tree gives no standard deviations");
    if (options->virality && summary->statistics[HUBTAIL_VIRALITY].count < built)
        hubtail_warn(report, NULL, "the virality leaves out lone nodes, which have none");
    if (isinf(summary->law.variance))
        hubtail_warn(report, NULL,
                     isinf(summary->law.mean) ? "the law's mean and variance are infinite"
                                              : "the law's variance is infinite");
    if (isinf(summary->root_law.variance))
        hubtail_warn(report, NULL, "the variance of the root's law is infinite");
    if (simulation->probability.log_window < log(DBL_MIN))
        hubtail_warn(report, NULL, "the chance of such a size underflows: JSON also has its log");
}

hubtail_report *hubtail_simulation_report(const hubtail_law *law,
                                          const hubtail_simulate_options *options,
                                          const hubtail_simulation *simulation,
                                          const hubtail_simulation_summary *summary)
{
    hubtail_simulate_options defaults;
    hubtail_simulate_options_init(&defaults);
    options = options ? options : &defaults;

    hubtail_report *report =
        hubtail_report_new(&HUBTAIL_SIMULATION_REPORT, hubtail_print_simulation);
    json_t *tree = report->tree;
    hubtail_put_count(tree, "seed", options->seed);
    describe_options(hubtail_put(tree, "options", json_object()), law, options);
    hubtail_put(tree, "offspring",
                describe_offspring(&summary->law, summary->masses, summary->num_masses));
    if (options->root_law)
        hubtail_put(
            tree, "root_offspring",
            describe_offspring(&summary->root_law, summary->root_masses, summary->num_root_masses));
    hubtail_put_chance(tree, "window", simulation->probability.log_window);
    hubtail_put_chance(tree, "at_least", simulation->probability.log_at_least);
    if (options->observe)
        hubtail_put_chance(tree, "seen", log(summary->reach));
    hubtail_put_count(tree, "trees.built", simulation->trees - simulation->capped);
    hubtail_put_count(tree, "trees.capped", simulation->capped);
    describe_statistics(hubtail_put(tree, "statistics", json_object()), options, summary);
    describe_joint(hubtail_put(tree, "joint", json_object()), &summary->joint);
    warn(report, simulation, options, summary);
    return report;
}
