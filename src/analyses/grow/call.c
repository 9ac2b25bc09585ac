/* `grow`: its options, and its steps to edges, to their degrees or to the exact law of those. */
#include <inttypes.h>
#include <unistd.h>

#include <hubtail/degree_law_report.h>
#include <hubtail/grow_report.h>

#include "api/data.h"
#include "api/option_values.h"
#include "api/shared_options.h"

typedef struct {
    hubtail_call call;
    hubtail_grow_options model, settled;
    hubtail_start_input start;
    const char *fitness, *format;
    bool only_degrees, theory;
    hubtail_edge_file file;
    uint64_t edges;
    hubtail_histogram *degrees;
    hubtail_degree_law *law;
} grow_job;

#define FIELD(member) offsetof(grow_job, member)

static hubtail_status parse_shard(const hubtail_option *option, const char *text, void *field,
                                  hubtail_error *err)
{
    hubtail_grow_options *model = field;
    g_auto(GStrv) numbers = g_strsplit(text, "/", -1);
    if (g_strv_length(numbers) == 2 && hubtail_read_count(numbers[0], &model->shard) &&
        hubtail_read_count(numbers[1], &model->shards) && model->shard < model->shards)
        return HUBTAIL_OK;
    return hubtail_refuse_value(option, "I/N with I from 0 to N - 1, such as 0/8", text, err);
}

static const hubtail_option MODEL[] = {
    {"nodes", HUBTAIL_OPTION_COUNT, FIELD(model.nodes), "N", "Nodes in all",
     .more = "The starting ones are included. It is required, except with {theory}."},
    {"edges-per-node", HUBTAIL_OPTION_COUNT, FIELD(model.edges_per_node), "M",
     "Edges that each new node makes", .more = "This is m, which may be up to 20,000.",
     .initial = "1"},
    {"alpha", HUBTAIL_OPTION_NUMBER, FIELD(model.alpha), "P",
     "The chance of picking by weight, not uniformly", .initial = "1"},
    {"power", HUBTAIL_OPTION_NUMBER, FIELD(model.power), "X", "A weight is degree^power + offset",
     .more = "It is from -20 to 20. It is the kernel's power, not the tail's exponent.",
     .initial = "1"},
    {"offset", HUBTAIL_OPTION_NUMBER, FIELD(model.offset), "X", "The weight's offset",
     .more = "No weight may be negative or infinite at a degree that can occur.",
     .otherwise = "0, or 1 if directed"},
    {"exponent", HUBTAIL_OPTION_NUMBER, FIELD(model.exponent), "X",
     "Set the offset that gives the tail this exponent",
     .more = "It is for a linear model, and must be above 1 + 1/alpha. The offset is m (alpha "
             "(exponent - 1) - 2), or m (alpha (exponent - 1) - 1) if directed."},
    {"directed", HUBTAIL_OPTION_FLAG, FIELD(model.directed), NULL,
     "Attach by in-degree, as in Price's model"},
    {"multi", HUBTAIL_OPTION_FLAG, FIELD(model.multi), NULL, "Keep repeated targets"},
    {"fitness", HUBTAIL_OPTION_INPUT, FIELD(fitness), "LAW",
     "Multiply weights by a fitness, such as uniform or lognormal:0.5",
     .more = "Give `uniform`, `exponential`, `lognormal:SIGMA`, values to choose from such as "
             "`1,1,5`, or a file with one value a node.",
     .words = "uniform|exponential"},
    {"aging", HUBTAIL_OPTION_NUMBER, FIELD(model.aging), "X", "Multiply weights by age^-X",
     .more = "The exponent is from 0 to 10.", .initial = "0"},
    {"closure", HUBTAIL_OPTION_NUMBER, FIELD(model.closure), "P",
     "The chance of picking a friend's friend",
     .more = "With this chance, a pick after a node's first is uniform among the neighbours "
             "(out-neighbours if directed) of its targets so far, if it has not taken them all. It "
             "needs two or more edges a node, and no {multi}.",
     .initial = "0"},
    {"edge-probability", HUBTAIL_OPTION_NUMBER, FIELD(model.edge_probability), "P",
     "Make the random graph G(n, p) instead",
     .more = "Each pair, or each ordered pair if directed, is an edge with this chance. It takes "
             "no other option of the model but {nodes} and {directed}."},
    {"mean-degree", HUBTAIL_OPTION_NUMBER, FIELD(model.mean_degree), "X",
     "Make G(n, p) with this mean degree", .more = "Then p is the mean degree over n - 1."},
    {"start", HUBTAIL_OPTION_INPUT, FIELD(start.path), "FILE", "Grow from this edge list",
     .more = "Its loops and repeated edges are dropped.", .otherwise = "a clique"},
    {"source", HUBTAIL_OPTION_COLUMN, FIELD(start.source), "COLUMN",
     "The starting graph's column of sources", .needs = "start"},
    {"target", HUBTAIL_OPTION_COLUMN, FIELD(start.target), "COLUMN",
     "The starting graph's column of targets", .needs = "start"},
    {0},
};

static const hubtail_option PRODUCTS[] = {
    {"shard", HUBTAIL_OPTION_TEXT, FIELD(model), "I/N", "Make only part I, from 0, of N",
     .more = "All parts must share one seed. Only G(n, p), and linear models with one edge a node "
             "or {multi}, have parts.",
     .needs = "seed", .excludes = "degrees|theory", .parse = parse_shard},
    {"output", HUBTAIL_OPTION_OUTPUT, FIELD(call.output_path), "FILE",
     "Write the edges or the table to this file", .letter = 'o'},
    {"format", HUBTAIL_OPTION_TEXT, FIELD(format), "FORMAT",
     "The edges' format: csv, tsv, mtx, graphml or npy", .more = "Add `.gz` for gzip.",
     .words = "csv|tsv|mtx|graphml|npy", .otherwise = "the output's extension, or csv",
     .excludes = "degrees|theory"},
    {"write-fitness", HUBTAIL_OPTION_OUTPUT, FIELD(call.extra_path), "FILE",
     "Write each node's fitness as CSV", .more = "The columns are `node,fitness`.",
     .needs = "fitness", .excludes = "theory"},
    {"degrees", HUBTAIL_OPTION_FLAG, FIELD(only_degrees), NULL,
     "Give the count of each degree in place of edges", .excludes = "theory"},
    {"theory", HUBTAIL_OPTION_FLAG, FIELD(theory), NULL,
     "Give the exact degree law, and grow nothing", .more = "It is the limit for many nodes."},
    {0},
};

static void init(void *job)
{
    hubtail_grow_options_init(&((grow_job *)job)->model);
}

static hubtail_status check_usage(grow_job *job)
{
    hubtail_call *call = &job->call;
    if (!job->model.nodes && !job->theory)
        return hubtail_call_refuse(call, "--nodes must be given, and at least 1, as in: %s",
                                   call->analysis->about.example);
    if (job->model.shards > 1 && (call->plot_path || call->figure_names))
        return hubtail_call_refuse(call,
                                   "figures need the whole network, and do not go with --shard");
    if (!job->start.path && !job->fitness &&
        hubtail_call_has(call, "separator|decimal|encoding|member|sheet"))
        return hubtail_call_refuse(call, "--separator, --decimal, --encoding, --member and --sheet "
                                         "need --start or --fitness");
    if (!job->start.path && hubtail_call_has(call, "header|no-node"))
        return hubtail_call_refuse(call, "--header, --no-header and --no-node need --start");
    if (g_strcmp0(job->start.path, "-") == 0 && g_strcmp0(job->fitness, "-") == 0)
        return hubtail_call_refuse(call, "--start and --fitness cannot both be standard input");
    return HUBTAIL_OK;
}

/* A table of degrees is only ever plain CSV or JSON. */
static hubtail_status prepare_table(hubtail_call *call)
{
    hubtail_edge_file file;
    call->output_use = HUBTAIL_OUTPUT_TABLE_REPORT;
    if (hubtail_edge_file_choose(call->output_path, "csv", &file, NULL) != HUBTAIL_OK)
        return hubtail_call_refuse(call, "degrees are written as CSV or JSON, not as '%s'",
                                   call->output_path);
    return HUBTAIL_OK;
}

/* A package takes the edges as a column, unless it names a file. */
static bool keeps_edges(const grow_job *job)
{
    return !job->call.command_line && !job->call.output_path && !job->only_degrees && !job->theory;
}

static hubtail_status prepare_edges(grow_job *job)
{
    hubtail_call *call = &job->call;
    if (keeps_edges(job)) {
        job->file.format = HUBTAIL_EDGES_NPY;
        return job->format ? hubtail_call_refuse(call, "--format needs --output") : HUBTAIL_OK;
    }
    call->output_use = HUBTAIL_OUTPUT_STREAM;
    call->silent = call->quiet && !call->drew_seed && !call->json;
    hubtail_status status =
        hubtail_edge_file_choose(call->output_path, job->format, &job->file, call->err);
    if (status == HUBTAIL_OK && !call->output_path && isatty(STDOUT_FILENO) &&
        (job->file.gzip || job->file.format == HUBTAIL_EDGES_NPY))
        return hubtail_call_refuse(call, "%s is not text: give -o FILE", job->format);
    return status;
}

static hubtail_status prepare(void *context)
{
    grow_job *job = context;
    hubtail_status status = check_usage(job);
    if (status == HUBTAIL_OK && !job->theory)
        status = hubtail_call_draw_seed(&job->call);
    job->model.seed = job->call.seed;
    job->start.directed = job->model.directed;
    if (status != HUBTAIL_OK)
        return status;
    return job->theory || job->only_degrees ? prepare_table(&job->call) : prepare_edges(job);
}

/* Both the fitness and the start are copied, as figures grow the network again. */
static hubtail_status read_fitness(grow_job *job)
{
    hubtail_call *call = &job->call;
    const hubtail_data *data = hubtail_call_data(call, "fitness");
    hubtail_fitness *fitness = &job->model.fitness;
    if (!data)
        return hubtail_read_fitness(job->fitness, job->start.path ? NULL : &job->start.dialect,
                                    &call->run, fitness, call->err);
    *fitness = (hubtail_fitness){.kind = HUBTAIL_FITNESS_GIVEN, .num_values = data->frame.rows};
    return hubtail_data_copy(call, data, "the fitness", &fitness->values);
}

static hubtail_status copy_start(grow_job *job, const hubtail_data *data)
{
    hubtail_call *call = &job->call;
    uint64_t span = UINT64_MAX;
    hubtail_status status = hubtail_call_forbid(
        call,
        job->fitness ? "source|target|header" : "source|target|header|decimal|encoding|member",
        "a start that is no table");
    if (status == HUBTAIL_OK && data->ends.first)
        status = hubtail_ends_span(call, &data->ends, &span);
    if (status == HUBTAIL_OK && span == UINT64_MAX)
        return hubtail_call_refuse(
            call, "--start must be a graph, a table, or edges whose ids run from 0");
    const void *ends = NULL;
    if (status == HUBTAIL_OK)
        status = hubtail_data_ends(call, &data->ends, sizeof(uint32_t), &ends);
    hubtail_result_column copy = {0};
    if (status == HUBTAIL_OK)
        status =
            hubtail_column_new(call, NULL, HUBTAIL_CELLS_INT32, 2 * data->ends.edges, ends, &copy);
    job->start.graph = (hubtail_start_graph){MAX(span, data->nodes), data->ends.edges, copy.values};
    job->start.path = NULL; /* there is no file to tell of */
    hubtail_call_drop_scratch(call);
    return status;
}

static hubtail_status read_inputs(grow_job *job)
{
    hubtail_call *call = &job->call;
    const hubtail_data *start = hubtail_call_data(call, "start");
    hubtail_status status =
        start && start->kind != HUBTAIL_DATA_TABLE ? copy_start(job, start) : HUBTAIL_OK;
    if (status == HUBTAIL_OK && job->fitness)
        status = read_fitness(job);
    job->start.dialect.frame = start ? &start->frame : NULL;
    if (status == HUBTAIL_OK && job->start.path)
        status = hubtail_read_start_graph(&job->start, &call->run, call->err);
    job->model.start = job->start.graph;
    return status;
}

static hubtail_report *summarise(const grow_job *job, uint64_t edges)
{
    return hubtail_grow_report(&job->settled, job->start.path ? &job->start : NULL, job->file,
                               edges);
}

static hubtail_status make_edges(grow_job *job)
{
    hubtail_call *call = &job->call;
    bool counts = hubtail_call_draws(call) && job->settled.shards == 1;
    hubtail_status status =
        keeps_edges(job)
            ? hubtail_grow_count(&job->settled, &call->run, &job->edges, call->err)
            : hubtail_write_edges(&job->settled, job->file, call->rows, &call->run, &job->edges,
                                  counts ? &job->degrees : NULL, call->err);
    if (status == HUBTAIL_OK)
        call->report = summarise(job, job->edges);
    return status;
}

static hubtail_status column(void *context, const char *table, size_t index,
                             hubtail_result_column *made)
{
    grow_job *job = context;
    hubtail_call *call = &job->call;
    if (!keeps_edges(job) || strcmp(table, "edges") != 0 || index > 0)
        return HUBTAIL_OK;
    bool wide = job->settled.nodes > UINT64_C(1) << 31;
    hubtail_status status = hubtail_column_new(
        call, "ends", wide ? HUBTAIL_CELLS_INT64 : HUBTAIL_CELLS_INT32, 2 * job->edges, NULL, made);
    return status == HUBTAIL_OK
               ? hubtail_grow_into(&job->settled, &call->run, made->values, wide ? 8 : 4,
                                   job->edges, &job->edges, call->err)
               : status;
}

/* The CSV has no room for the seed, or for what became of the starting graph. */
static hubtail_status count_degrees(grow_job *job)
{
    hubtail_call *call = &job->call;
    hubtail_status status =
        hubtail_grow_degrees(&job->settled, &call->run, &job->degrees, call->err);
    if (status != HUBTAIL_OK)
        return status;
    call->report = hubtail_grown_degrees_report(&job->settled, job->degrees);
    if (job->start.path) {
        hubtail_report *summary = summarise(job, 0);
        hubtail_call_say_warnings(call, summary);
        hubtail_report_free(summary);
    }
    if (call->drew_seed && !call->json)
        hubtail_call_say(call, "seed %" PRIu64, call->seed);
    return HUBTAIL_OK;
}

static hubtail_status find_law(grow_job *job)
{
    hubtail_call *call = &job->call;
    hubtail_status status = hubtail_degree_law_new(&job->model, &job->law, call->err);
    if (status != HUBTAIL_OK)
        return status;
    call->report = hubtail_degree_law_report(job->law);
    if (!call->quiet && !call->json)
        hubtail_call_say(call, "%s", hubtail_degree_law_words(call->report));
    return HUBTAIL_OK;
}

static hubtail_status run(void *context)
{
    grow_job *job = context;
    hubtail_call *call = &job->call;
    hubtail_status status = read_inputs(job);
    if (status == HUBTAIL_OK && job->theory)
        return find_law(job);
    if (status == HUBTAIL_OK)
        status = hubtail_grow_settle(&job->model, &call->run, &job->settled, call->err);
    if (status == HUBTAIL_OK)
        status = job->only_degrees ? count_degrees(job) : make_edges(job);
    if (status == HUBTAIL_OK && call->extra)
        status = hubtail_write_fitness(&job->settled, call->extra, &call->run, call->err);
    return status;
}

/* A shard has no figures. Degrees that were not counted on the way are grown again. */
static hubtail_status add_figures(void *context)
{
    grow_job *job = context;
    hubtail_call *call = &job->call;
    if (job->law)
        return hubtail_degree_law_figures(call->report, job->law, &call->run, call->err);
    if (job->settled.shards > 1)
        return HUBTAIL_OK;
    hubtail_status status =
        job->degrees ? HUBTAIL_OK
                     : hubtail_grow_degrees(&job->settled, &call->run, &job->degrees, call->err);
    return status == HUBTAIL_OK ? hubtail_grown_degrees_figures(call->report, &job->settled,
                                                                job->degrees, &call->run, call->err)
                                : status;
}

static void clear(void *context)
{
    grow_job *job = context;
    hubtail_degree_law_free(job->law);
    hubtail_histogram_free(job->degrees);
    hubtail_fitness_clear(&job->model.fitness);
    hubtail_start_input_clear(&job->start);
}

const hubtail_analysis_class hubtail_grow_class = {
    {"grow", "", "Make a preferential-attachment network",
     "hubtail grow --nodes 1e5 --edges-per-node 2 --alpha 0.8 -o edges.csv", "ccdf, density",
     .more = "The default rule is Barabasi and Albert's, with one edge for each new node."},
    sizeof(grow_job),
    {{MODEL},
     {HUBTAIL_NO_NODE_OPTION, FIELD(start.dialect)},
     {HUBTAIL_DIALECT_OPTIONS, FIELD(start.dialect)},
     {PRODUCTS},
     {HUBTAIL_DRAWN_SEED_OPTION}},
    .init = init,
    .prepare = prepare,
    .run = run,
    .add_figures = add_figures,
    .column = column,
    .clear = clear,
};
