/* The report on a fit, for a person to read. */
#include "analyses/degrees/report/sample.h"
#include "analyses/fit/report/family.h"
#include "analyses/fit/report/report.h"
#include "analyses/fit/report/tail_index.h"

bool hubtail_xmin_is_fixed(const json_t *tree)
{
    const json_t *allowed = hubtail_get(tree, "options.xmin");
    return json_equal(json_array_get(allowed, 0), json_array_get(allowed, 1));
}

static void print_data(hubtail_page *page, const json_t *tree)
{
    hubtail_print_heading(page, NULL, "Data");
    hubtail_print_sample(page, tree);
    if (hubtail_has(tree, "input.nonpositive"))
        hubtail_print_paragraph(
            page, tree,
            hubtail_has(tree, "input.bins")
                ? "The sample counts {input.nonpositive|value} in bins that start at zero or less, "
                  "which no tail can hold."
                : "The sample counts {input.nonpositive|value} of zero or less, which no tail can "
                  "hold.");
}

static void print_classic_verdict(hubtail_page *page, const json_t *tree)
{
    g_autofree char *heading = g_strconcat(
        "Classic analysis (",
        hubtail_has(tree, "input.bins") ? "Virkar and Clauset" : "Clauset, Shalizi and Newman",
        "): ", json_string_value(hubtail_get(tree, "power_law.verdict")), NULL);
    hubtail_print_heading(page, NULL, g_strdelimit(heading, "_", ' '));
    hubtail_print_paragraph(page, tree, "{power_law.text}");
    if (hubtail_has(tree, "input.bins"))
        hubtail_print_paragraph(page, tree,
                                "The tail has {power_law.bins} occupied bins. Its largest value is "
                                "taken as {power_law.largest:7}, where the last of them starts.");
    if (hubtail_has(tree, "power_law.tied"))
        hubtail_print_paragraph(
            page, tree,
            "The tail has {power_law.tied|tie}, which continuous data would not "
            "have. Ties raise the KS distance and lower the p-value.");
}

static void print_estimates(hubtail_page *page, const json_t *tree)
{
    bool fixed = hubtail_xmin_is_fixed(tree);
    bool resampled = hubtail_has(tree, "intervals.resamples");
    const char *const rows[][2] = {
        {"\testimate", "95% interval ({intervals.resamples|resample})"},
        {"exponent\t{power_law.exponent}", "{intervals.exponent}"},
        {"xmin\t{power_law.xmin:7}", fixed ? "fixed" : "{intervals.xmin:7}"},
        {"values in the tail\t{power_law.n_tail}", "{intervals.n_tail:1}"},
    };
    g_autoptr(GString) table = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *row = g_strjoin("\t", rows[i][0], resampled ? rows[i][1] : NULL, NULL);
        hubtail_add_row(table, tree, row);
    }
    if (hubtail_has(tree, "power_law.xmax"))
        hubtail_add_row(table, tree, "xmax\t{power_law.xmax:7}");
    hubtail_print_heading(page, NULL,
                          hubtail_has(tree, "power_law.discrete")
                              ? "Classic fit: a discrete power law"
                              : "Classic fit: a continuous power law");
    hubtail_print_rows(page, table, "lrl");
    if (resampled && !fixed) {
        hubtail_print_gap(page);
        hubtail_print_paragraph(
            page, NULL,
            "The last two ranges only show how xmin moves between resamples. "
            "Where the body joins the tail smoothly, the law may start higher.");
    }
    if (!resampled)
        hubtail_print_paragraph(page, tree,
                                "No intervals were computed. With xmin taken as known, the "
                                "exponent's standard error is {power_law.se:2}.");
}

const char *hubtail_p_value_pattern(const json_t *test)
{
    if (hubtail_has(test, "by_bound"))
        return "p = 0: a replicate's chance of so large a distance is under 1e-20";
    if (!hubtail_has(test, "replicates"))
        return "no p-value";
    if (!hubtail_has(test, "p"))
        return "p < 1 / {goodness_of_fit.replicates}: no replicate fits as badly (seed "
               "{seed:exact})";
    if (!hubtail_has(test, "se"))
        return "p = {goodness_of_fit.p} in {goodness_of_fit.replicates|replicate}, seed "
               "{seed:exact}";
    return "p = {goodness_of_fit.p:3} +/- {goodness_of_fit.se:1} (Monte Carlo error of "
           "{goodness_of_fit.replicates|replicate}, seed {seed:exact})";
}

static void print_test(hubtail_page *page, const json_t *tree)
{
    hubtail_print_heading(page, NULL, "Classic goodness of fit");
    hubtail_print_paragraph(page, tree, "KS distance {power_law.ks:3}");
    hubtail_print_paragraph(page, tree,
                            hubtail_p_value_pattern(hubtail_get(tree, "goodness_of_fit")));
}

static void add_alternative(GString *table, const char *name, const json_t *fit)
{
    if (hubtail_is(fit, "standing", "failed")) {
        g_string_append_printf(table, "\n%s\t\t\t\tfailed", name);
        return;
    }
    g_autoptr(GString) row = g_string_new(name);
    g_string_append_printf(row, "\t{ratio:3}\t{z:3}\t{p:2}\t%s\t",
                           hubtail_is(fit, "standing", "no_rival") ? "no rival" : "{standing}");
    if (hubtail_has(fit, "at_power_law_limit")) {
        g_string_append(row, "a power law of exponent {limit_exponent}");
    } else {
        const char *parameter, *separator = "";
        json_t *value;
        json_object_foreach(hubtail_get(fit, "parameters"), parameter, value)
        {
            g_string_append_printf(row, "%s%s {parameters.%s}", separator, parameter, parameter);
            separator = ", ";
        }
    }
    hubtail_add_row(table, fit, row->str);
}

static void print_alternatives(hubtail_page *page, const json_t *tree)
{
    if (!hubtail_has(tree, "alternatives"))
        return;
    g_autoptr(GString) table = g_string_new("\tratio\tz\tp\tstanding\tfit");
    const char *name;
    json_t *fit;
    json_object_foreach(hubtail_get(tree, "alternatives"), name, fit)
    {
        add_alternative(table, name, fit);
    }
    hubtail_print_heading(page, NULL, "Classic alternatives, on the same tail");
    hubtail_print_rows(page, table, "lrrrll");
    hubtail_print_gap(page);
    hubtail_print_paragraph(
        page, NULL,
        "A negative log-likelihood ratio favours the alternative. It counts if\n"
        "p < " SIGNIFICANCE_TEXT " and its size is over " MIN_RATIO_TEXT
        ". The cutoff's p comes from "
        "its ratio, not from z. A family with a power-law tail of its own is no rival.");
}

void hubtail_print_fit(hubtail_page *page, const hubtail_report *report)
{
    hubtail_print_verdict(page, report->tree);
    print_data(page, report->tree);
    hubtail_print_family(page, report->tree);
    hubtail_print_shifted(page, report->tree);
    print_classic_verdict(page, report->tree);
    print_estimates(page, report->tree);
    print_test(page, report->tree);
    print_alternatives(page, report->tree);
    hubtail_print_tail_index(page, report->tree);
    if (hubtail_has(report->tree, "growth_model")) {
        hubtail_print_heading(page, NULL, "Growth model");
        hubtail_print_paragraph(page, report->tree, "{growth_model.text}");
    }
}
