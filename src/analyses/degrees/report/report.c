#include "analyses/degrees/report/sample.h"
#include "analyses/report_kinds.h"

static void add_tables(hubtail_report *report, const hubtail_histogram *histogram,
                       const hubtail_degrees *degrees)
{
    const hubtail_number_column values = {"degree", histogram->values, NULL};
    const hubtail_log_bins *bins = &degrees->bins;
    report->tables[report->num_tables++] = (hubtail_columns){
        "histogram", histogram->size, {values, {"count", NULL, histogram->counts}}};
    if (degrees->ccdf)
        report->tables[report->num_tables++] = (hubtail_columns){
            "ccdf",
            histogram->size,
            {values, {"ccdf", degrees->ccdf, NULL}, {"poisson_ccdf", degrees->poisson_ccdf, NULL}}};
    if (bins->density)
        report->tables[report->num_tables++] =
            (hubtail_columns){"log_bins",
                              bins->size,
                              {{"low", bins->low, NULL},
                               {"high", bins->high, NULL},
                               {"centre", bins->centre, NULL},
                               {"count", NULL, bins->counts},
                               {"density", bins->density, NULL},
                               {"poisson_density", bins->poisson_density, NULL}}};
}

/* A CSV has no room for what was dropped or set apart, so warnings say it. */
static void warn(hubtail_report *report, const hubtail_degrees *degrees)
{
    if (hubtail_is(report->tree, "input.bipartite_by", "names") &&
        !hubtail_has(report->tree, "options.side"))
        hubtail_warn(report, report->tree,
                     "took \"{input.columns.source.name}\" and \"{input.columns.target.name}\" as "
                     "two kinds of node, and counted both; --side takes one, and --no-bipartite "
                     "merges equal ids");
    hubtail_warn_if(report, "input.loops", "dropped {input.loops|self-loop}");
    hubtail_warn_if(report, "input.repeats",
                    hubtail_has(report->tree, "input.directed") ||
                            hubtail_has(report->tree, "input.bipartite")
                        ? "dropped {input.repeats|repeated edge}"
                        : "dropped {input.repeats|repeated edge}; if a,b and b,a differ, give "
                          "--directed");
    if (!degrees->bins.density)
        return;
    hubtail_warn_if(report, "zeros", "the bins leave out {zeros|zero}; n includes zeros");
    hubtail_warn_if(report, "negatives",
                    "the bins leave out {negatives|negative value}; n includes negative values");
    if (degrees->bins.size == 0)
        hubtail_warn(report, NULL, "there are no bins: too few distinct values are positive");
}

hubtail_report *hubtail_degrees_report(const hubtail_sample_input *sample,
                                       const hubtail_degrees_options *options,
                                       const hubtail_degrees *degrees)
{
    hubtail_report *report = hubtail_report_new(&HUBTAIL_DEGREES_REPORT, hubtail_print_last_table);
    json_t *tree = report->tree;
    hubtail_put(tree, "seed", json_null());
    hubtail_describe_sample(report, sample);
    hubtail_put_flag(tree, "options.ccdf", options->ccdf);
    hubtail_put_count(tree, "options.log_bins", options->log_bins);
    hubtail_put_number(tree, "mean", degrees->mean);
    hubtail_put_count(tree, "zeros", degrees->zeros);
    hubtail_put_count(tree, "negatives", degrees->negatives);
    add_tables(report, sample->histogram, degrees);
    warn(report, degrees);
    return report;
}
