#include "report/sample.h"

static const char *const KINDS[] = {NULL, "values", "counts", "edges"};
static const char *const DEGREES[] = {"total", "in", "out"};

static void describe_options(json_t *tree, const hubtail_sample_options *options)
{
    hubtail_put_string(tree, "options.as", KINDS[options->kind]);
    hubtail_put_string(tree, "options.column", options->column);
    hubtail_put_string(tree, "options.count", options->count);
    hubtail_put_string(tree, "options.source", options->source);
    hubtail_put_string(tree, "options.target", options->target);
    hubtail_put(tree, "options.directed",
                options->direction == HUBTAIL_DIRECTION_AUTO
                    ? json_null()
                    : json_boolean(options->direction == HUBTAIL_DIRECTED));
    hubtail_put_string(tree, "options.degree", DEGREES[options->degree]);
}

static void describe_network(json_t *input, const hubtail_sample_info *info)
{
    hubtail_put_count(input, "nodes", info->graph.nodes);
    hubtail_put_count(input, "edges", info->graph.edges);
    hubtail_put_flag(input, "directed", info->graph.directed);
    hubtail_put_string(input, "degree", DEGREES[info->degree]);
    hubtail_put_count(input, "loops", info->graph.loops);
    hubtail_put_count(input, "repeats", info->graph.repeats);
}

void hubtail_describe_sample(hubtail_report *report, const hubtail_sample_input *sample)
{
    describe_options(report->tree, &sample->options);
    json_t *input = hubtail_put(report->tree, "input", json_object());
    hubtail_put_string(input, "file", sample->path);
    hubtail_put_string(input, "kind", KINDS[MAX(sample->info.kind, HUBTAIL_SAMPLE_VALUES)]);
    hubtail_put_count(input, "n", sample->histogram->total);
    hubtail_put_count(input, "distinct", sample->histogram->size);
    hubtail_put_count(input, "missing", sample->histogram->missing);
    if (sample->info.kind == HUBTAIL_SAMPLE_EDGES)
        describe_network(input, &sample->info);
    hubtail_warn_if(report, "input.missing", "left out {input.missing|missing value}");
}

void hubtail_print_sample(FILE *stream, const json_t *tree)
{
    const json_t *input = hubtail_get(tree, "input");
    g_autoptr(GString) pattern = g_string_new(NULL);
    if (hubtail_has(input, "file"))
        g_string_append(pattern, hubtail_is(input, "file", "-") ? "Standard input: " : "{file}: ");
    if (hubtail_is(input, "kind", "edges"))
        g_string_append_printf(pattern, "the %s network of {nodes|node} and {edges|edge}.",
                               !hubtail_has(input, "directed") ? "degrees of an undirected"
                               : hubtail_is(input, "degree", "total")
                                   ? "total degrees of a directed"
                                   : "{degree}-degrees of a directed");
    else
        g_string_append_printf(pattern, "%s{n|value}, {distinct} of them distinct.",
                               hubtail_is(input, "kind", "counts") ? "a histogram of " : "");
    if (hubtail_has(input, "loops") || hubtail_has(input, "repeats"))
        g_string_append(pattern, " Dropped {loops|self-loop} and {repeats|repeated edge}.");
    if (hubtail_has(input, "missing"))
        g_string_append(pattern, " Left out {missing|missing value}.");
    hubtail_print_paragraph(stream, input, pattern->str);
}
