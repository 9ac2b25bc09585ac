/* The methods of grow and attach. */
#include "report/methods/methods.h"

static void say_rule(GString *text, const json_t *tree)
{
    const json_t *options = hubtail_get(tree, "options");
    if (hubtail_get(options, "edge_probability")) {
        hubtail_say(text, options,
                    "Each possible edge was present independently with probability "
                    "{edge_probability:7}.");
        return;
    }
    hubtail_say(text, options, "Each new node chose {edges_per_node|target},");
    if (hubtail_number_at(options, "alpha") < 1)
        hubtail_say(text, options, "each uniformly or, with probability {alpha:exact},");
    hubtail_say(text, options,
                "in proportion to the weight k^a + b, with a = {power:exact} and b = {offset:7}, "
                "where k is the target's");
    hubtail_say(text, options,
                hubtail_has(options, "directed") ? "in-degree (Price 1976)."
                                                 : "degree (Barabási and Albert 1999).");
    hubtail_say_if(text, options, "fitness",
                   "Each weight was multiplied by the node's fitness ({fitness}).");
    hubtail_say_if(text, options, "aging",
                   "Each weight was divided by the node's age to the power {aging:exact}.");
    hubtail_say_if(text, options, "closure",
                   "With probability {closure:exact}, a pick went instead to a friend's friend.");
}

static void say_grow(GString *text, const json_t *tree)
{
    const json_t *options = hubtail_get(tree, "options");
    hubtail_say(text, options,
                hubtail_has(options, "directed") ? "We made a directed network of {nodes|node}"
                                                 : "We made an undirected network of {nodes|node}");
    hubtail_say_if(text, options, "start_nodes", "from a given graph of {start_nodes|node}");
    hubtail_say(text, tree, "with seed {seed:exact}.");
    say_rule(text, tree);
    if (hubtail_number_at(options, "edges_per_node") > 1)
        hubtail_say(text, options,
                    hubtail_has(options, "multi") ? "Repeated targets were kept."
                                                  : "A repeated target was drawn again.");
    if (hubtail_number_at(options, "shards") > 1)
        hubtail_say(text, options, "This is part {shard}, counting from 0, of {shards}.");
}

static void say_degree_law(GString *text, const json_t *tree)
{
    hubtail_say(text, tree, "We computed the degree law of this model, without simulation.");
    say_rule(text, tree);
    hubtail_say(text, tree, "{law.text}");
}

static void say_choices(GString *text, const json_t *tree)
{
    hubtail_say(text, tree,
                "We modelled the growth of a network of {input.nodes|node} as a series of discrete "
                "choices (Overgoor, Benson and Ugander 2019). In each of {events.scored|edge}, one "
                "end chose the other from the nodes seen earlier, less itself and those it already "
                "linked to. Self-loops and repeated edges were dropped.");
    hubtail_say_if(text, tree, "input.directed", "Degree means in-degree.");
    if (hubtail_is(tree, "input.time", "rows"))
        hubtail_say(text, tree, "The order of the rows was taken as the time.");
    else if (hubtail_number_at(tree, "input.times") < hubtail_number_at(tree, "input.edges"))
        hubtail_say(text, tree,
                    hubtail_is(tree, "options.ties", "batch")
                        ? "Edges with the same time were scored against the graph before them."
                        : "Edges with the same time were taken in the order of their rows.");
}

static void say_attach(GString *text, const json_t *tree)
{
    static const char *const models[][2] = {
        {"models.mixture", "a mixture of uniform choice and choice in proportion to degree;"},
        {"models.power", "weights (degree + b)^β, with b = {options.offset:exact};"},
        {"models.kernel", "a free weight for each bin of degrees;"},
        {"models.logit", "a conditional logit on features ({options.features});"},
        {"models.latent", "a mixture of uniform, degree and friend-of-a-friend choice;"},
    };
    say_choices(text, tree);
    hubtail_say(
        text, tree,
        "These models were fitted by maximum likelihood and ranked by AIC: uniform choice;");
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++)
        hubtail_say_if(text, tree, models[i][0], models[i][1]);
    text->str[text->len - 1] = '.';
    hubtail_say_if(text, tree, "models.logit.negatives",
                   "The logit compared each choice with {models.logit.negatives} sampled "
                   "candidates, with a correction for the sampling.");
    hubtail_say(text, tree, "Standard errors come from the observed information.");
    hubtail_say_if(text, tree, "events.held_out",
                   "The models were also scored on the last {events.held_out|choice}, after "
                   "fitting to the rest.");
    hubtail_say_if(text, tree, "change",
                   "To test for a change of rule, the {change.model} model's estimates were "
                   "compared across windows of time.");
}

const hubtail_report_kind HUBTAIL_GROW_REPORT = {"A simulated network", say_grow};
const hubtail_report_kind HUBTAIL_DEGREE_LAW_REPORT = {"A model's degree law", say_degree_law};
const hubtail_report_kind HUBTAIL_ATTACH_REPORT = {"Attachment rule", say_attach};
