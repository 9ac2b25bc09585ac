/* Why a number in the report on attachment is null, or less sure than it looks. */
#include "analyses/attach/report/report.h"

enum { FEW_NEGATIVES = 30, FEW_EVENTS = 30 };

static const char *trouble_of(const json_t *estimate)
{
    if (hubtail_is(estimate, "status", "boundary"))
        return "{model}: {name} is on the boundary, at {estimate}, so it has no standard error "
               "and its interval is one-sided";
    if (hubtail_is(estimate, "status", "separated"))
        return "{model}: {name} is separated: the likelihood rises for ever as it goes to "
               "{limit}, so it has no estimate";
    if (hubtail_is(estimate, "status", "collinear"))
        return "{model}: {name} is collinear: it does not vary among the candidates, or only "
               "with the other terms, so it has no estimate";
    return json_is_null(hubtail_get(estimate, "se")) ? "{model}: {name} has no standard error, as "
                                                       "the likelihood is flat there"
                                                     : NULL;
}

/* Of the model's estimates and bins, those that hold a null, each with its "name" and "model". */
static json_t *list_troubled(const json_t *model)
{
    json_auto_t *all = hubtail_list_estimates(model);
    const json_t *bins = hubtail_get(model, "bins");
    for (size_t i = 0; i < json_array_size(bins); i++) {
        if (!trouble_of(json_array_get(bins, i)))
            continue;
        json_t *bin = json_copy(json_array_get(bins, i));
        g_autoptr(GString) name = g_string_new(NULL);
        hubtail_say(name, bin, "the log weight of degrees {degrees}");
        hubtail_put_string(bin, "name", name->str);
        json_array_append_new(all, bin);
    }
    json_t *troubled = json_array();
    for (size_t i = 0; i < json_array_size(all); i++) {
        json_t *estimate = json_array_get(all, i);
        json_object_set(estimate, "model", hubtail_get(model, "name"));
        if (trouble_of(estimate))
            json_array_append(troubled, estimate);
    }
    return troubled;
}

static void warn_of_model(hubtail_report *report, const json_t *model)
{
    json_auto_t *troubled = list_troubled(model);
    for (size_t i = 0; i < json_array_size(troubled); i++)
        hubtail_warn(report, json_array_get(troubled, i), trouble_of(json_array_get(troubled, i)));
    if (hubtail_has(model, "held_out_unfitted"))
        hubtail_warn(report, model,
                     "{name}: the fit to the earlier choices needs weights beyond the range of a "
                     "double, so there is no held-out log-likelihood");
    else if (json_is_null(hubtail_get(model, "held_out_loglik")))
        hubtail_warn(report, model,
                     "{name}: the fit to the earlier choices rules out a later one, so the "
                     "held-out log-likelihood is -infinity");
    if (hubtail_has(model, "negatives") && hubtail_number_at(model, "negatives") < FEW_NEGATIVES)
        hubtail_warn(report, model,
                     "{name}: with only {negatives} negatives the log-likelihood can be far too "
                     "high, and with it the model's rank; give --negatives 30 or more");
}

static bool is_troubled(const json_t *window)
{
    const char *name;
    json_t *model;
    json_object_foreach(hubtail_get(window, "models"), name, model)
    {
        json_auto_t *troubled = list_troubled(model);
        if (json_array_size(troubled))
            return true;
    }
    return false;
}

static void warn_of_windows(hubtail_report *report)
{
    const json_t *windows = hubtail_get(report->tree, "windows");
    size_t made = json_array_size(windows), troubled = 0, unfitted = 0;
    for (size_t i = 0; i < made; i++) {
        const json_t *window = json_array_get(windows, i);
        troubled += is_troubled(window);
        unfitted += json_object_size(hubtail_get(window, "models")) <
                    json_object_size(hubtail_get(report->tree, "models"));
    }
    json_auto_t *counts = json_pack("{s:i, s:i, s:i}", "unfitted", (int)unfitted, "made", (int)made,
                                    "troubled", (int)troubled);
    if ((double)made < hubtail_number_at(report->tree, "options.windows"))
        hubtail_warn(report, counts,
                     "the choices fill only {made|window}, as a window never parts tied edges");
    if (unfitted)
        hubtail_warn(report, counts,
                     "in {unfitted|window}, a model is left out, as it needs weights beyond the "
                     "range of a double");
    if (troubled)
        hubtail_warn(report, counts,
                     "in {troubled|window}, an estimate is on a boundary, separated or collinear, "
                     "and so has no standard error");
}

bool hubtail_often_reversed(const json_t *tree)
{
    double edges = hubtail_number_at(tree, "input.edges"),
           nodes = hubtail_number_at(tree, "input.nodes");
    return hubtail_number_at(tree, "input.reversed") >
           10 + edges * (0.05 + 2 * edges / nodes / nodes);
}

/* A file that lists every edge both ways is plainly undirected. */
static void warn_of_direction(hubtail_report *report)
{
    const json_t *tree = report->tree;
    if (!hubtail_has(tree, "input.directed") &&
        json_is_null(hubtail_get(tree, "options.directed")) && hubtail_often_reversed(tree) &&
        hubtail_number_at(tree, "input.reversed") < hubtail_number_at(tree, "input.edges"))
        hubtail_warn(report, tree,
                     "the network was taken as undirected, but {input.reversed|pair} of nodes have "
                     "rows in both directions; if direction matters, give --directed");
}

void hubtail_warn_of_attach(hubtail_report *report, bool lacks_joint)
{
    const json_t *tree = report->tree, *model;
    for (size_t i = 0; (model = hubtail_ranked_model(tree, i)); i++)
        warn_of_model(report, model);
    if (hubtail_number_at(tree, "events.scored") < FEW_EVENTS)
        hubtail_warn(report, tree,
                     "with only {events.scored|scored edge}, the intervals and the ranking are "
                     "rough");
    if (hubtail_has(tree, "options.hold_out") && !hubtail_has(tree, "events.held_out"))
        hubtail_warn(report, tree,
                     "no choices could be held out: they are too few, or the last are tied with "
                     "the rest");
    if (hubtail_has(tree, "options.joint_offset") &&
        hubtail_number_at(tree, "options.joint_offset") !=
            hubtail_number_at(tree, "options.offset"))
        hubtail_warn(report, tree,
                     "the starting clique rules out an offset of {options.joint_offset} for every "
                     "model but joint, so the others use {options.offset}");
    if (lacks_joint)
        hubtail_warn(report, tree,
                     "joint is left out, as the candidates' weights are too far apart to be "
                     "summed; fitness and aging were not tested");
    warn_of_direction(report);
    warn_of_windows(report);
}
