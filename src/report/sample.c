#include "report/sample.h"

#include <math.h>

static const char *const KINDS[] = {NULL, "values", "counts", "edges", "bins"};
static const char *const DEGREES[] = {"total", "in", "out"};

void hubtail_describe_dialect(json_t *tree, const hubtail_dialect *dialect)
{
    static const char *const marks[] = {NULL, "point", "comma"};
    hubtail_header header = dialect->header;
    hubtail_put(tree, "options.header",
                header == HUBTAIL_HEADER_AUTO ? json_null()
                                              : json_boolean(header == HUBTAIL_HEADER));
    hubtail_put_string(tree, "options.decimal", marks[dialect->decimal]);
    hubtail_put_string(tree, "options.encoding", dialect->encoding);
    hubtail_put_string(tree, "options.member", dialect->member);
}

void hubtail_describe_columns(json_t *input, const char *const *roles,
                              const hubtail_column_used *columns, size_t n)
{
    json_t *all = hubtail_put(input, "columns", json_object());
    for (size_t i = 0; i < n; i++) {
        if (!columns[i].number)
            continue;
        json_t *column = hubtail_put(all, roles[i], json_object());
        hubtail_put_count(column, "number", columns[i].number);
        hubtail_put_string(column, "name", *columns[i].name ? columns[i].name : NULL);
    }
}

static void say_columns(GString *text, json_t *columns)
{
    const char *role;
    json_t *column;
    size_t left = json_object_size(columns);
    if (left)
        g_string_append(text, " Read");
    json_object_foreach(columns, role, column)
    {
        g_autofree char *words = g_strdelimit(g_strdup(role), "_", ' ');
        g_string_append_printf(text, " the %s from", words);
        hubtail_say(text, column, hubtail_has(column, "name") ? "\"{name}\"" : "column {number}");
        left--;
        g_string_append(text, left > 1 ? "," : left ? " and" : ".");
    }
}

void hubtail_print_input(hubtail_page *page, const json_t *input, const json_t *values,
                         const char *pattern)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (hubtail_has(input, "file"))
        hubtail_say(text, input, hubtail_is(input, "file", "-") ? "Standard input:" : "{file}:");
    hubtail_say(text, values, pattern);
    say_columns(text, hubtail_get(input, "columns"));
    json_t *said = json_object(); /* so that braces in users' names stay as they are */
    hubtail_put_string(said, "text", text->str);
    hubtail_print_paragraph(page, said, "{text}");
    json_decref(said);
}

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
    hubtail_describe_dialect(tree, &options->dialect);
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
    if (hubtail_has(input, "loops") || hubtail_has(input, "repeats"))
        g_string_append(pattern, " Dropped {loops|self-loop} and {repeats|repeated edge}.");
    if (hubtail_has(input, "missing"))
        g_string_append(pattern, " Left out {missing|missing value}.");
    hubtail_print_input(page, input, input, pattern->str);
}
