#include "analyses/grow/report/report.h"

#include <math.h>

#include <hubtail/grow_report.h>

#include "analyses/grow/files/write_edges.h"
#include "analyses/report_kinds.h"
#include "render/report.h"

enum { MAX_LISTED_VALUES = 20 }; /* a comment in Matrix Market has at most 1,024 bytes */

static void append_number(GString *text, const char *pattern, double number)
{
    json_auto_t *values = json_object();
    hubtail_put_number(values, "x", number);
    hubtail_fill(text, values, pattern);
}

/* As --fitness takes it, but for a file or a long list. */
static void describe_fitness(json_t *options, const hubtail_fitness *fitness)
{
    static const char *const kinds[] = {NULL, "uniform", "exponential", "lognormal", "", "given"};
    g_autoptr(GString) text = g_string_new(kinds[fitness->kind]);
    if (fitness->kind == HUBTAIL_FITNESS_LOGNORMAL)
        append_number(text, ":{x:exact}", fitness->sigma);
    for (size_t i = 0; fitness->kind == HUBTAIL_FITNESS_CHOICE && i < fitness->num_values; i++) {
        if (i == MAX_LISTED_VALUES) {
            g_string_append(text, ",...");
            break;
        }
        append_number(text, i ? ",{x:exact}" : "{x:exact}", fitness->values[i]);
    }
    hubtail_put_string(options, "fitness", text->len ? text->str : NULL);
}

static void describe_attachment(json_t *options, const hubtail_grow_options *settled)
{
    hubtail_put_count(options, "edges_per_node", settled->edges_per_node);
    hubtail_put_number(options, "alpha", settled->alpha);
    hubtail_put_number(options, "power", settled->power);
    hubtail_put_number(options, "offset", settled->offset);
    hubtail_put_flag(options, "multi", settled->multi);
    hubtail_put_count_or_null(options, "start_nodes", settled->start.nodes);
    describe_fitness(options, &settled->fitness);
    hubtail_put_number(options, "aging", settled->aging);
    hubtail_put_number(options, "closure", settled->closure);
}

void hubtail_describe_growth(json_t *tree, const hubtail_grow_options *settled)
{
    hubtail_put_count(tree, "seed", settled->seed);
    json_t *options = hubtail_put(tree, "options", json_object());
    hubtail_put_count(options, "nodes", settled->nodes);
    hubtail_put_flag(options, "directed", settled->directed);
    if (isnan(settled->edge_probability))
        describe_attachment(options, settled);
    else
        hubtail_put_number(options, "edge_probability", settled->edge_probability);
    hubtail_put_count(options, "shard", settled->shard);
    hubtail_put_count(options, "shards", settled->shards);
}

void hubtail_append_provenance(GString *text, const hubtail_grow_options *settled)
{
    json_auto_t *tree = json_object();
    hubtail_describe_growth(tree, settled);
    g_string_append_printf(text, "hubtail %s grow:", hubtail_version());
    const char *name;
    json_t *value, *options = hubtail_get(tree, "options");
    json_object_foreach(options, name, value)
    {
        g_autofree char *pattern = g_strdup_printf("%s={%s:exact}", name, name);
        if (json_is_boolean(value))
            g_string_append_printf(text, " %s=%s", name, json_is_true(value) ? "true" : "false");
        else if (!json_is_null(value))
            hubtail_say(text, options, pattern);
    }
    hubtail_say(text, tree, "seed={seed:exact}");
}

static void describe_model(json_t *tree, const hubtail_grow_options *settled)
{
    bool grows = isnan(settled->edge_probability);
    const struct {
        bool applies;
        const char *pattern;
    } parts[] = {
        {settled->directed, "directed"},
        {!grows, "G(n, p) with p = {edge_probability:exact}"},
        {grows, settled->alpha > 0 ? "preferential attachment" : "uniform attachment"},
        {grows, "with {edges_per_node|edge} a node"},
        {settled->alpha > 0 && settled->alpha < 1, ", alpha {alpha:exact}"},
        {settled->power != 1, ", power {power:exact}"},
        {grows && settled->offset != 0, ", offset {offset:exact}"},
        {settled->fitness.kind != HUBTAIL_FITNESS_NONE, ", fitness {fitness}"},
        {settled->aging > 0, ", aging {aging:exact}"},
        {settled->closure > 0, ", closure {closure:exact}"},
        {settled->multi, ", repeats kept"},
        {settled->start.nodes > 0, ", from a graph of {start_nodes|node}"},
    };
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i].applies)
            hubtail_say(text, hubtail_get(tree, "options"), parts[i].pattern);
    g_string_replace(text, " ,", ",", 0);
    hubtail_put_string(tree, "model", text->str);
}

static void describe_start(hubtail_report *report, const hubtail_start_input *start)
{
    json_t *input = hubtail_put(report->tree, "input", json_object());
    hubtail_put_string(input, "file", start->path);
    hubtail_put_count(input, "nodes", start->graph.nodes);
    hubtail_put_count(input, "edges", start->graph.edges);
    hubtail_put_count(input, "loops", start->loops);
    hubtail_put_count(input, "repeats", start->repeats);
    hubtail_put_count(input, "missing", start->incomplete);
    hubtail_put_flag(input, "renumbered", start->renumbered);
    hubtail_warn_if(report, "input.loops", "{input.file}: dropped {input.loops|self-loop}");
    hubtail_warn_if(report, "input.repeats", "{input.file}: dropped {input.repeats|repeated edge}");
    hubtail_warn_if(report, "input.missing",
                    "{input.file}: dropped {input.missing|row} without both ends");
    hubtail_warn_if(report, "input.renumbered",
                    "{input.file}: the ids are not 0 to n - 1, so its {input.nodes|node} got "
                    "numbers from 0, in order of first appearance");
    if (start->declared == HUBTAIL_DIRECTED && !start->directed)
        hubtail_warn(report, input, "{file} is directed, but without --directed that is ignored");
    if (start->declared == HUBTAIL_UNDIRECTED && start->directed)
        hubtail_warn(report, input, "{file} is undirected; each row became one directed edge");
}

static void print_summary(hubtail_page *page, const hubtail_report *report)
{
    const json_t *tree = report->tree;
    g_autoptr(GString) text = g_string_new(NULL);
    hubtail_say(text, tree,
                hubtail_number_at(tree, "options.shards") > 1
                    ? "Grew shard {options.shard:exact}/{options.shards:exact}, {edges|edge}, of "
                      "{nodes|node}"
                    : "Grew {nodes|node} and {edges|edge}");
    hubtail_say(text, tree, "by {model}; seed {seed:exact}");
    hubtail_print_line(page, text->str);
}

hubtail_report *hubtail_grow_report(const hubtail_grow_options *settled,
                                    const hubtail_start_input *start, hubtail_edge_file file,
                                    uint64_t edges)
{
    hubtail_report *report = hubtail_report_new(&HUBTAIL_GROW_REPORT, print_summary);
    json_t *tree = report->tree;
    hubtail_describe_growth(tree, settled);
    if (start)
        describe_start(report, start);
    describe_model(tree, settled);
    hubtail_put_count(tree, "nodes", settled->nodes);
    hubtail_put_count(tree, "edges", edges);
    hubtail_put_string(tree, "format", HUBTAIL_EDGE_SYNTAX[file.format].name);
    hubtail_put_flag(tree, "gzip", file.gzip);
    return report;
}
