#include "analyses/degrees/report/sample.h"
#include "render/input.h"

#include <math.h>

static const char *const KINDS[] = {NULL, "values", "counts", "edges", "bins"};
static const char *const DEGREES[] = {"total", "in", "out"};
static const char *const SIDES[] = {"both", "source", "target"};

static void describe_options(json_t *tree, const hubtail_sample_options *options)
{
    hubtail_put_string(tree, "options.as", KINDS[options->kind]);
    hubtail_put_string(tree, "options.column", options->column);
    hubtail_put_string(tree, "options.count", options->count);
    hubtail_put_string(tree, "options.source", options->source);
    hubtail_put_string(tree, "options.target", options->target);
    hubtail_describe_direction(tree, options->direction);
    hubtail_put_string(tree, "options.degree", DEGREES[options->degree]);
    hubtail_describe_modes(tree, options->modes);
    hubtail_put_string(tree, "options.side", options->side);
    hubtail_describe_dialect(tree, &options->dialect);
}

static void describe_network(json_t *input, const hubtail_sample_info *info)
{
    hubtail_put_count(input, "nodes", info->graph.nodes);
    hubtail_put_count(input, "edges", info->graph.edges);
    hubtail_put_flag(input, "directed", info->graph.directed);
    hubtail_put_string(input, "degree", DEGREES[info->degree]);
    hubtail_describe_bipartite(input, info->bipartite_by);
    hubtail_put_string(input, "side", info->bipartite_by ? SIDES[info->side] : NULL);
    hubtail_put_count(input, "loops", info->graph.loops);
    hubtail_put_count(input, "repeats", info->graph.repeats);
}

static void describe_bins(json_t *input, const hubtail_sample_input *sample)
{
    static const char *const roles[][3] = {{"bin", NULL, "count"}, {"low", "high", "count"}};
    const hubtail_bins *bins = sample->bins;
    hubtail_put_string(input, "kind", KINDS[HUBTAIL_SAMPLE_BINS]);
    hubtail_put_count(input, "bins", bins->size);
    hubtail_put_count(input, "occupied", bins->starts->size);
    hubtail_put_flag(input, "open", isinf(bins->edges[bins->size]));
    hubtail_describe_columns(input, roles[sample->info.columns[1].number > 0], sample->info.columns,
                             3);
}

void hubtail_describe_sample(hubtail_report *report, const hubtail_sample_input *sample)
{
    describe_options(report->tree, &sample->options);
    json_t *input = hubtail_put(report->tree, "input", json_object());
    hubtail_put_string(input, "file", sample->path);
    hubtail_put_string(input, "kind", KINDS[MAX(sample->info.kind, HUBTAIL_SAMPLE_VALUES)]);
    hubtail_put_count(input, "n", sample->histogram->total);
    if (sample->bins) {
        describe_bins(input, sample);
        return;
    }
    hubtail_put_count(input, "distinct", sample->histogram->size);
    hubtail_put_count(input, "missing", sample->histogram->missing);
    static const char *const roles[][2] = {{"value", "count"}, {"source", "target"}};
    bool edges = sample->info.kind == HUBTAIL_SAMPLE_EDGES;
    hubtail_describe_columns(input, roles[edges], sample->info.columns, 2);
    if (edges)
        describe_network(input, &sample->info);
    hubtail_warn_if(report, "input.missing", "left out {input.missing|missing value}");
}

void hubtail_print_sample(hubtail_page *page, const json_t *tree)
{
    const json_t *input = hubtail_get(tree, "input");
    g_autoptr(GString) pattern = g_string_new(NULL);
    if (hubtail_is(input, "kind", "edges"))
        g_string_append_printf(pattern, "the %s network of {nodes|node} and {edges|edge}.",
                               !hubtail_has(input, "directed") ? "degrees of an undirected"
                               : hubtail_is(input, "degree", "total")
                                   ? "total degrees of a directed"
                                   : "{degree}-degrees of a directed");
    else if (hubtail_has(input, "bins"))
        g_string_append(pattern, "{n|value} in {bins|bin}, {occupied} of them occupied.");
    else
        g_string_append_printf(pattern, "%s{n|value}, {distinct} of them distinct.",
                               hubtail_is(input, "kind", "counts") ? "a histogram of " : "");
    g_string_append(pattern, hubtail_bipartite_sentence(input));
    if (hubtail_has(input, "side"))
        g_string_append(pattern, hubtail_is(input, "side", "both")
                                     ? " The degrees are those of both kinds together."
                                     : " The degrees are those of the {side}s alone, {n|node}.");
    if (hubtail_has(input, "loops") || hubtail_has(input, "repeats"))
        g_string_append(pattern, " Dropped {loops|self-loop} and {repeats|repeated edge}.");
    if (hubtail_has(input, "missing"))
        g_string_append(pattern, " Left out {missing|missing value}.");
    hubtail_print_input(page, input, input, pattern->str);
}
