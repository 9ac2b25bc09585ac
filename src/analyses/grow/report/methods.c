/* The methods of grow. */
#include "analyses/report_kinds.h"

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

const hubtail_report_kind HUBTAIL_GROW_REPORT = {"A simulated network", say_grow};
const hubtail_report_kind HUBTAIL_DEGREE_LAW_REPORT = {"A model's degree law", say_degree_law};
