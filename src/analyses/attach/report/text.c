/* The report on how a network grew, for a person to read. */
#include <math.h>

#include "analyses/attach/report/report.h"
#include "render/input.h"

static void print_time(hubtail_page *page, const json_t *tree)
{
    if (hubtail_has(tree, "input.date_order"))
        hubtail_print_paragraph(page, tree, "Dates were read in the order {input.date_order}.");
    if (hubtail_is(tree, "input.time", "rows"))
        hubtail_print_paragraph(page, tree,
                                "No time column was used, so the order of the rows is the time.");
    else if (hubtail_number_at(tree, "input.times") < hubtail_number_at(tree, "input.edges"))
        hubtail_print_paragraph(
            page, tree,
            hubtail_is(tree, "options.ties", "batch")
                ? "The edges have {input.times|distinct time}. Tied edges were all scored against "
                  "the graph before them. If their rows are in the true order, set ties to order; "
                  "with many ties, that can change the answer."
                : "The edges have {input.times|distinct time}. Tied edges were taken in the order "
                  "of their rows, which misleads unless that is their true order.");
}

static void print_data(hubtail_page *page, const json_t *tree)
{
    hubtail_print_heading(page, NULL, "Data");
    hubtail_print_input(
        page, hubtail_get(tree, "input"), tree,
        hubtail_has(tree, "input.directed")
            ? "a directed network of {input.nodes|node} and {input.edges|edge}; "
              "degree means in-degree."
            : "an undirected network of {input.nodes|node} and {input.edges|edge}.");
    const char *kinds = hubtail_bipartite_sentence(hubtail_get(tree, "input"));
    if (*kinds)
        hubtail_print_paragraph(page, NULL, kinds + 1);
    print_time(page, tree);
    static const char *const fates[][2] = {
        {"scored", "{scored}\tscored as a choice among the nodes seen earlier"},
        {"unseen_target", "{unseen_target}\tadded but not scored: the target was not yet seen"},
        {"history", "{history}\tadded but not scored: history"},
        {"no_target", "{no_target}\tno edge: its source enters"},
        {"repeats", "{repeats}\tdropped: a repeat of an edge"},
        {"loops", "{loops}\tdropped: a self-loop"},
    };
    const json_t *events = hubtail_get(tree, "events");
    g_autoptr(GString) table = g_string_new("rows");
    for (size_t i = 0; i < G_N_ELEMENTS(fates); i++)
        if (hubtail_has(events, fates[i][0]))
            hubtail_add_row(table, events, fates[i][1]);
    hubtail_print_gap(page);
    hubtail_print_rows(page, table, "rl");
    if (hubtail_has(events, "both_ends"))
        hubtail_print_paragraph(page, events,
                                "Neither end was new in {both_ends|scored row}, so each end counts "
                                "as choosing the other. That makes {choices|choice}. If the source "
                                "is known to have chosen, set ends to source.");
}

/* A cell with one decimal, as differences between log-likelihoods matter whatever their size. */
static void append_tenths(GString *table, double number, const char *if_null)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_printf(table, "\t%s",
                           isnan(number) ? if_null
                                         : g_ascii_formatd(text, sizeof text, "%.1f", number));
}

static void print_ranking(hubtail_page *page, const json_t *tree)
{
    static const char *const columns[] = {"loglik", "aic", "delta_aic", "held_out_loglik"};
    bool held_out = hubtail_has(tree, "events.held_out");
    g_autoptr(GString) table = g_string_new("\tparameters\tlog-likelihood\tAIC\tabove best");
    g_string_append(table, held_out ? "\theld out" : "");
    const json_t *model;
    for (size_t i = 0; (model = hubtail_ranked_model(tree, i)); i++) {
        hubtail_add_row(table, model, "{name}\t{parameters}");
        for (size_t j = 0; j < G_N_ELEMENTS(columns) - !held_out; j++)
            append_tenths(table, hubtail_number_at(model, columns[j]),
                          hubtail_has(model, "held_out_unfitted") ? "not fitted" : "-infinity");
    }
    hubtail_print_heading(page, NULL, "Models, best first");
    hubtail_print_rows(page, table, "lrrrrr");
    hubtail_print_paragraph(page, tree,
                            "The data do not choose between models within 4 AIC of the best.");
    if (held_out)
        hubtail_print_paragraph(page, tree,
                                "Held out is the log-likelihood of the last "
                                "{events.held_out|choice}, fitted to the rest.");
}

static void print_sampling(hubtail_page *page, const json_t *tree)
{
    g_autoptr(GString) text = g_string_new(
        "The logit compares each choice with {models.logit.negatives} sampled negatives, ");
    g_string_append(text, hubtail_has(tree, "options.negatives") ? "as asked."
                          : hubtail_effects_in_words(hubtail_get(tree, "models.logit"))
                              ? "for the features that depend on the chooser."
                              : "because these features on this network leave no quick way to sum "
                                "over every candidate.");
    g_string_append(text, " Its coefficients are corrected for that. Its log-likelihood is an "
                          "estimate, with standard error {models.logit.loglik_se:2}, and must lead "
                          "by two of those to rank higher.");
    hubtail_print_paragraph(page, tree, text->str);
}

static bool lacks_value(const json_t *estimate)
{
    return hubtail_is(estimate, "status", "separated") ||
           hubtail_is(estimate, "status", "collinear");
}

static void print_estimates(hubtail_page *page, const json_t *tree)
{
    g_autoptr(GString) table = g_string_new("\t\testimate\tstd. error\t(95%)");
    size_t rows = 0;
    const json_t *model;
    for (size_t i = 0; (model = hubtail_ranked_model(tree, i)); i++) {
        json_auto_t *list = hubtail_list_estimates(model);
        for (size_t j = 0; j < json_array_size(list); j++, rows++) {
            json_t *at = json_array_get(list, j);
            hubtail_put_string(at, "model", j ? "" : json_string_value(hubtail_get(model, "name")));
            hubtail_add_row(table, at,
                            lacks_value(at) ? "{model}\t{name}\t{status}"
                            : hubtail_is(at, "status", "boundary")
                                ? "{model}\t{name}\t{estimate}\t-\t({interval}, one-sided)"
                                : "{model}\t{name}\t{estimate}\t{se:2}\t({interval})");
        }
    }
    if (rows) {
        hubtail_print_heading(page, NULL, "Estimates");
        hubtail_print_rows(page, table, "llrrl");
    }
}

/* A term that the options rule out has no test, and no row. */
static void print_joint(hubtail_page *page, const json_t *model)
{
    static const char *const rows[][4] = {
        {"fitness.p", "fitness.variance",
         "fitness\t{fitness.law}, variance "
         "{fitness.variance:3}\t{fitness.p:p}\t{beta_without.fitness:3}",
         "fitness\tleft out\t{fitness.p:p}"},
        {"aging.p", "aging.found",
         "aging\ta curve of {aging.terms|term}\t{aging.p:p}\t{beta_without.aging:3}",
         "aging\tleft out\t{aging.p:p}"},
        {"offset_p", "offset_fitted", "offset\tfitted, {offset}\t{offset_p:p}",
         "offset\tfixed, {offset}\t{offset_p:p}"},
    };
    g_autoptr(GString) table = g_string_new("\t\ttest\tbeta without it");
    size_t header = table->len;
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        if (json_is_number(hubtail_get(model, rows[i][0])))
            hubtail_add_row(table, model, rows[i][hubtail_has(model, rows[i][1]) ? 2 : 3]);
    if (table->len == header)
        return;
    hubtail_print_heading(page, NULL, "Joint model: what matters beside degree");
    hubtail_print_rows(page, table, "lllr");
    hubtail_print_paragraph(page, NULL,
                            "A term is kept if p < 0.01. Beta's interval also allows for fitness "
                            "and aging that are too weak to be kept, and for the other laws.");
}

static void print_kernel(hubtail_page *page, const json_t *bins)
{
    g_autoptr(GString) table = g_string_new("degree\tchoices\tweight\t(95%)");
    for (size_t i = 0; i < json_array_size(bins); i++) {
        const json_t *bin = json_array_get(bins, i), *ends = hubtail_get(bin, "degrees");
        json_auto_t *row = json_copy(bin);
        if (json_equal(json_array_get(ends, 0), json_array_get(ends, 1)))
            json_object_set(row, "degrees", json_array_get(ends, 0));
        hubtail_add_row(table, row,
                        lacks_value(bin) ? "{degrees}\t{choices}\t{status}"
                        : hubtail_is(bin, "status", "reference")
                            ? "{degrees}\t{choices}\t1\t(reference)"
                            : "{degrees}\t{choices}\t{weight:3}\t({band:3})");
    }
    hubtail_print_heading(page, NULL, "Kernel: a node's relative chance of being chosen");
    hubtail_print_rows(page, table, "rrrl");
}

/* Adds a cell for each of the model's estimates. */
static void append_estimates(GString *table, const json_t *model)
{
    json_auto_t *list = hubtail_list_estimates(model);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *at = json_array_get(list, i);
        hubtail_fill(table, at, lacks_value(at) ? "\t{status}" : "\t{estimate:3} ({se:2})");
    }
}

static void print_window_table(hubtail_page *page, const json_t *tree, const char *model)
{
    json_auto_t *list = hubtail_list_estimates(json_object_get(hubtail_get(tree, "models"), model));
    g_autoptr(GString) table = g_string_new(
        hubtail_is(tree, "input.time", "rows") ? "from row\tto\tchoices" : "from\tto\tchoices");
    for (size_t i = 0; i < json_array_size(list); i++)
        hubtail_fill(table, json_array_get(list, i), "\t{name}");
    const json_t *windows = hubtail_get(tree, "windows");
    for (size_t i = 0; i < json_array_size(windows); i++) {
        const json_t *window = json_array_get(windows, i);
        hubtail_add_row(table, window, "{from:exact}\t{to:exact}\t{events}");
        append_estimates(table, json_object_get(hubtail_get(window, "models"), model));
    }
    g_autofree char *alignment = g_strnfill(3 + json_array_size(list), 'r');
    hubtail_print_rows(page, table, alignment);
}

static void print_windows(hubtail_page *page, const json_t *tree)
{
    hubtail_print_heading(page, NULL, "Does the rule change?");
    if (!hubtail_has(tree, "change")) {
        hubtail_print_paragraph(page, tree,
                                "Not tested: that needs two windows in which the mixture, power, "
                                "joint, logit or latent model has an estimate.");
        return;
    }
    g_autoptr(GString) text = g_string_new(
        hubtail_has(tree, "change.found")
            ? "Yes: the {change.model} model's estimates differ by more than their errors"
            : "There is no clear sign of it: the {change.model} model's estimates differ by no "
              "more than their errors");
    g_string_append(text, " ({change.p:p}).");
    bool listed = hubtail_has(tree, "windows");
    g_string_append(
        text, listed ? " Standard errors are in brackets."
                     : " That is across {change.windows|window}; ask for windows to list them.");
    hubtail_print_paragraph(page, tree, text->str);
    if (listed)
        print_window_table(page, tree, json_string_value(hubtail_get(tree, "change.model")));
}

void hubtail_print_attach(hubtail_page *page, const hubtail_report *report)
{
    const json_t *tree = report->tree;
    hubtail_print_verdict(page, tree);
    print_data(page, tree);
    print_ranking(page, tree);
    if (hubtail_has(tree, "models.logit.negatives"))
        print_sampling(page, tree);
    print_estimates(page, tree);
    if (hubtail_has(tree, "models.joint"))
        print_joint(page, hubtail_get(tree, "models.joint"));
    /* The free kernel would show fitness and aging as an effect of degree. */
    if (hubtail_has(tree, "models.kernel") && !hubtail_has(tree, "verdict.fitness") &&
        !hubtail_has(tree, "verdict.aging"))
        print_kernel(page, hubtail_get(tree, "models.kernel.bins"));
    if (hubtail_has(tree, "windows") || hubtail_has(tree, "change"))
        print_windows(page, tree);
}
