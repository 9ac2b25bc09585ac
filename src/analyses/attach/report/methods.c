/* The methods of attach. */
#include "analyses/attach/report/report.h"
#include "analyses/report_kinds.h"

static void say_choices(GString *text, const json_t *tree)
{
    hubtail_say(text, tree,
                hubtail_has(tree, "input.directed")
                    ? "We modelled the growth of a directed network"
                    : "We modelled the growth of an undirected network");
    hubtail_say(text, tree,
                "of {input.nodes|node} as a series of discrete "
                "choices (Overgoor, Benson and Ugander 2019). In each of {events.scored|edge}, one "
                "end chose the other from the nodes seen earlier, less itself and those it already "
                "linked to.");
    hubtail_say_if(text, tree, "input.bipartite",
                   "Only nodes of the target's kind were candidates.");
    hubtail_say_if(text, tree, "events.both_ends",
                   "In {events.both_ends|edge} neither end was new, and each was scored as the "
                   "other's choice.");
    hubtail_say_if(text, tree, "events.history",
                   "We took the first {events.history|edge} as given.");
    hubtail_say_if(text, tree, "options.entry",
                   "A node became a candidate at its time of entry ({options.entry}).");
    hubtail_say_if(text, tree, "events.loops", "We dropped {events.loops|self-loop}.");
    hubtail_say_if(text, tree, "events.repeats",
                   "We kept each pair's first edge, and dropped {events.repeats|repeat}.");
    hubtail_say_if(text, tree, "input.directed", "Degree means in-degree.");
    if (hubtail_is(tree, "input.time", "rows"))
        hubtail_say(text, tree, "The order of the rows was taken as the time.");
    else if (hubtail_number_at(tree, "input.times") < hubtail_number_at(tree, "input.edges"))
        hubtail_say(text, tree,
                    hubtail_is(tree, "options.ties", "batch")
                        ? "Edges with the same time were scored against the graph before them."
                        : "Edges with the same time were taken in the order of their rows.");
}

static void say_features(GString *text, const json_t *tree)
{
    static const char *const meanings[][2] = {
        {"degree", "the logarithm of the degree plus {options.offset:exact}."},
        {"fof", "1 for a neighbour of a neighbour of the chooser."},
        {"common", "the logarithm of one plus the two-step paths from the chooser."},
        {"reciprocity", "1 if the candidate already pointed to the chooser."},
        {"age", "the logarithm of the time since the candidate entered."},
        {"same", "1 if the candidate was in the chooser's group."},
    };
    json_auto_t *list = hubtail_list_estimates(hubtail_get(tree, "models.logit"));
    for (size_t i = 0; i < json_array_size(list); i++)
        for (size_t j = 0; j < G_N_ELEMENTS(meanings); j++)
            if (hubtail_is(json_array_get(list, i), "feature", meanings[j][0])) {
                hubtail_say(text, json_array_get(list, i), "The feature {name} is");
                hubtail_say(text, tree, meanings[j][1]);
            }
}

static void say_attach(GString *text, const json_t *tree)
{
    static const char *const models[][2] = {
        {"models.mixture", "a mixture of uniform choice and choice in proportion to degree;"},
        {"models.power", "weights (degree + b)^β, with b = {options.offset:exact};"},
        {"models.kernel", "a free weight for each bin of degrees;"},
        {"models.logit", "a conditional logit on features ({options.features});"},
        {"models.latent", "a mixture of uniform, degree and friend-of-a-friend choice;"},
        {"models.joint", "weights fitness × (degree + b)^β × aging(age);"},
    };
    say_choices(text, tree);
    hubtail_say(
        text, tree,
        "These models were fitted by maximum likelihood and ranked by AIC: uniform choice;");
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++)
        hubtail_say_if(text, tree, models[i][0], models[i][1]);
    text->str[text->len - 1] = '.';
    hubtail_say_if(
        text, tree, "models.joint",
        "In the last, each node's fitness was integrated out, as in a frailty model "
        "(law: {models.joint.fitness.law}), the aging curve had "
        "{models.joint.aging.terms|parameter}, and b was {models.joint.offset}. Unless "
        "they were set, each of these was kept only if a likelihood-ratio test called "
        "for it at the 1% level, and the interval of β comes from its profile likelihood.");
    say_features(text, tree);
    hubtail_say_if(text, tree, "models.logit.negatives",
                   "The logit compared each choice with {models.logit.negatives} sampled "
                   "candidates, with a correction for the sampling.");
    hubtail_say(text, tree,
                "Standard errors come from the observed information, and assume that the model "
                "holds throughout.");
    hubtail_say_if(text, tree, "events.held_out",
                   "The models were also scored on the last {events.held_out|choice}, after "
                   "fitting to the rest.");
    hubtail_say_if(text, tree, "change",
                   "To test for a change of rule, the {change.model} model's estimates were "
                   "compared across {change.windows|window} of time.");
}

const hubtail_report_kind HUBTAIL_ATTACH_REPORT = {"Attachment rule", say_attach};
