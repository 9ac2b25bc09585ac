/* The growth model's part of the report on a fit. */
#include "analyses/fit/report/report.h"

#define NOT_DESCRIBED "The growth model does not describe these degrees: "
#define MEANINGLESS " Its alpha says nothing about how this network grew."

static const struct {
    const char *code, *pattern;
} VERDICTS[] = {
    [HUBTAIL_GROWTH_LOW_DEGREES] =
        {"low_degrees",
         NOT_DESCRIBED "it gives no node a degree below {edges_per_node}, and the data "
                       "have {left_out}." MEANINGLESS},
    [HUBTAIL_GROWTH_TOO_FEW_NODES] = {"too_few_nodes",
                                      "There are too few nodes, {n}, to fit growth with "
                                      "{edges_per_node|edge} a node: it takes 50, and 10 for each "
                                      "edge of a node." MEANINGLESS},
    [HUBTAIL_GROWTH_WRONG_MEAN] = {"wrong_mean", NOT_DESCRIBED
                                   "with {edges_per_node|edge} a node its mean degree is "
                                   "{model_mean:3}, and theirs is {mean:3}." MEANINGLESS},
    [HUBTAIL_GROWTH_REJECTED] = {"rejected", NOT_DESCRIBED
                                 "they are further from its best fit (KS distance {ks:2}) than 99% "
                                 "of its own networks are." MEANINGLESS},
    [HUBTAIL_GROWTH_CONSISTENT] =
        {"consistent", "The degrees are consistent with growth by {edges_per_node|edge} "
                       "a node (KS distance {ks:2}, p = {p:2}), though other rules can "
                       "give the same degrees."},
};

static void word_estimate(GString *text, json_t *tree, const hubtail_fit_result *result)
{
    const hubtail_growth_fit *fit = &result->growth_model;
    json_auto_t *values = json_copy(tree);
    hubtail_put_number(values, "low", fit->interval.low);
    hubtail_put_number(values, "high", fit->interval.high);
    hubtail_put_number(values, "fitted", result->power_law.exponent);
    hubtail_say(text, values, "Alpha, the chance that a target is picked by degree, is");
    hubtail_say(text, values,
                fit->alpha == 0 ? "0, the least that it can be (one-sided 95% interval: at most "
                                  "{high}). Uniform choice gives a geometric law, with no exponent."
                : fit->alpha == 1
                    ? "1, the most that it can be (one-sided 95% interval: at least {low})."
                    : "{alpha} +/- {se:2} (95% interval {interval}).");
    if (fit->alpha == 0)
        return;
    hubtail_say(text, values,
                fit->interval.low > 0
                    ? "That makes the tail's exponent {exponent} ({exponent_interval})."
                    : "That makes the tail's exponent {exponent}, but there may be no power law.");
    if (result->power_law.exponent < fit->exponent_interval.low)
        hubtail_say(text, values,
                    "The classic fit's {fitted} falls short, as expected: the model's law bends, "
                    "and reaches its final slope only at degrees that few nodes have.");
}

static void warn(hubtail_report *report, const json_t *tree, const hubtail_growth_fit *fit)
{
    if (fit->verdict != HUBTAIL_GROWTH_CONSISTENT)
        hubtail_warn(report, tree,
                     fit->verdict == HUBTAIL_GROWTH_REJECTED
                         ? "the growth model is rejected, so do not rely on its alpha"
                         : "the growth model does not apply, so its alpha means nothing and has no "
                           "interval or p-value");
    if (fit->alpha == 0 || fit->interval.low == 0)
        hubtail_warn(report, tree, "the growth model's exponent is unbounded as alpha nears 0");
    if (fit->left_out)
        hubtail_warn(
            report, tree,
            "the growth model leaves out {left_out|node} of degree below {edges_per_node}");
    if (hubtail_has(report->tree, "input.directed") && !fit->directed)
        hubtail_warn(report, tree,
                     "the growth model of a directed network describes its in-degrees, with their "
                     "zeros: use --degree in");
}

void hubtail_describe_growth_fit(hubtail_report *report, const hubtail_fit_result *result)
{
    const hubtail_growth_fit *fit = &result->growth_model;
    json_t *tree = hubtail_put(report->tree, "growth_model", json_object());
    hubtail_put_string(tree, "code", VERDICTS[fit->verdict].code);
    hubtail_put_number(tree, "alpha", fit->alpha);
    hubtail_put_number(tree, "plain_alpha", fit->plain_alpha);
    hubtail_put_number(tree, "se", fit->se);
    hubtail_put_interval(tree, "interval", fit->interval);
    hubtail_put_count(tree, "edges_per_node", fit->edges_per_node);
    hubtail_put_flag(tree, "directed", fit->directed);
    hubtail_put_number(tree, "exponent", fit->exponent);
    hubtail_put_interval(tree, "exponent_interval", fit->exponent_interval);
    hubtail_put_number(tree, "loglik", fit->loglik);
    hubtail_put_number(tree, "ks", fit->ks);
    hubtail_put_number(tree, "p", fit->p);
    hubtail_put_count(tree, "n", fit->n);
    hubtail_put_count(tree, "left_out", fit->left_out);
    hubtail_put_number(tree, "mean", fit->mean);
    hubtail_put_number(tree, "model_mean", fit->model_mean);

    g_autoptr(GString) text = g_string_new(
        fit->directed ? "The values include 0, so they are taken as in-degrees." : NULL);
    hubtail_say(text, tree, VERDICTS[fit->verdict].pattern);
    if (fit->verdict == HUBTAIL_GROWTH_CONSISTENT)
        word_estimate(text, tree, result);
    else if (fit->verdict == HUBTAIL_GROWTH_WRONG_MEAN && !fit->directed)
        hubtail_say(text, tree, "If only a few nodes have so low a degree, set --edges-per-node.");
    hubtail_put_advice(tree, "text", text->str);
    warn(report, tree, fit);
}
