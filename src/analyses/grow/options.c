/* Which models can be grown. */
#include "analyses/grow/model.h"

#include "core/error.h"

enum { MAX_EDGES_PER_NODE = 20000, MAX_POWER = 20, MAX_AGING = 10, MAX_SIGMA = 10 };

#define refuse(...) hubtail_fail(err, HUBTAIL_EINVAL, __VA_ARGS__)

void hubtail_grow_options_init(hubtail_grow_options *options)
{
    *options = (hubtail_grow_options){.edges_per_node = 1,
                                      .alpha = 1,
                                      .power = 1,
                                      .offset = NAN,
                                      .exponent = NAN,
                                      .edge_probability = NAN,
                                      .mean_degree = NAN,
                                      .shards = 1};
}

static hubtail_status check_ranges(const hubtail_grow_options *options, hubtail_error *err)
{
    const struct {
        const char *name;
        double value, low, high;
    } ranges[] = {
        {"the number of nodes", (double)options->nodes, 1, HUBTAIL_MAX_GROWN_EDGES},
        {"the number of edges a node", (double)options->edges_per_node, 1, MAX_EDGES_PER_NODE},
        {"alpha", options->alpha, 0, 1},
        {"the power", options->power, -MAX_POWER, MAX_POWER},
        {"the offset", isnan(options->offset) ? 0 : options->offset, -1e15, 1e15},
        {"the exponent", isnan(options->exponent) ? 3 : options->exponent, 2, 1e9},
        {"the aging", options->aging, 0, MAX_AGING},
        {"the closure", options->closure, 0, 1},
        {"the fitness's sigma", options->fitness.sigma, 0, MAX_SIGMA},
        {"the number of shards", (double)options->shards, 1, HUBTAIL_MAX_GROWN_EDGES},
        {"the shard", (double)options->shard, 0, (double)options->shards - 1},
    };
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++)
        if (!(ranges[i].value >= ranges[i].low && ranges[i].value <= ranges[i].high))
            return refuse("%s must be from %.15g to %.15g, not %.15g", ranges[i].name,
                          ranges[i].low, ranges[i].high, ranges[i].value);
    return HUBTAIL_OK;
}

static hubtail_status settle_random(hubtail_grow_options *model, hubtail_error *err)
{
    if (model->edges_per_node != 1 || model->alpha != 1 || model->power != 1 ||
        !isnan(model->offset) || !isnan(model->exponent) || model->multi || model->start.nodes ||
        model->fitness.kind != HUBTAIL_FITNESS_NONE || model->aging != 0 || model->closure != 0)
        return refuse("G(n, p) does not grow by attachment: it takes only the nodes and direction");
    double others = (double)model->nodes - 1;
    if (!isnan(model->mean_degree)) {
        if (!isnan(model->edge_probability))
            return refuse("give the edge probability or the mean degree, not both");
        if (!(model->mean_degree >= 0 && model->mean_degree <= others))
            return refuse("the mean degree must be from 0 to %.0f, not %.15g", others,
                          model->mean_degree);
        model->edge_probability = model->mean_degree / fmax(1, others);
        model->mean_degree = NAN;
    }
    double p = model->edge_probability;
    if (!(p == 0 || (p >= 1e-13 && p <= 1)))
        return refuse("the edge probability must be 0, or from 1e-13 to 1, not %.15g", p);
    if (p * others > 1e7 || p * others * (others + 1) > HUBTAIL_MAX_GROWN_EDGES)
        return hubtail_fail(
            err, HUBTAIL_ELIMIT,
            "G(n, p) may have a mean degree up to 1e7 and degrees that add up to 1e15");
    return HUBTAIL_OK;
}

/* A node of degree k gains edges at the rate alpha m (k + offset) / (mean degree + offset) plus a
 * constant, and the exponent is 1 more than the reciprocal of k's factor. */
static hubtail_status settle_offset(hubtail_grow_options *model, hubtail_error *err)
{
    if (isnan(model->exponent)) {
        model->offset = isnan(model->offset) ? model->directed : model->offset;
        return HUBTAIL_OK;
    }
    if (!isnan(model->offset))
        return refuse("the exponent sets the offset, so give only one of them");
    if (!hubtail_grow_is_linear(model) || model->alpha == 0)
        return refuse("an exponent needs power 1, alpha above 0, and no fitness, aging or closure");
    double m = (double)model->edges_per_node, least = 1 + 1 / model->alpha;
    if (model->exponent <= least)
        return refuse("with alpha %.15g the exponent must be above %.15g, not %.15g", model->alpha,
                      least, model->exponent);
    model->offset = m * ((model->exponent - 1) * model->alpha - (model->directed ? 1 : 2));
    model->exponent = NAN;
    return HUBTAIL_OK;
}

static hubtail_status check_fitness(const hubtail_grow_options *model, hubtail_error *err)
{
    const hubtail_fitness *fitness = &model->fitness;
    if ((unsigned)fitness->kind > HUBTAIL_FITNESS_GIVEN)
        return refuse("unknown kind of fitness");
    if (fitness->kind < HUBTAIL_FITNESS_CHOICE)
        return HUBTAIL_OK;
    uint64_t needed = fitness->kind == HUBTAIL_FITNESS_GIVEN ? model->nodes : 1;
    if (fitness->num_values < needed)
        return refuse("the fitness has %zu values, and needs %llu", fitness->num_values,
                      (unsigned long long)needed);
    for (size_t i = 0; i < fitness->num_values; i++) {
        double value = fitness->values[i];
        if (!(value == 0 || (value >= 1e-40 && value <= 1e40)))
            return refuse("a fitness must be 0, or from 1e-40 to 1e40, not %.15g", value);
    }
    return HUBTAIL_OK;
}

static hubtail_status check_sizes(const hubtail_grow_options *model, hubtail_error *err)
{
    unsigned long long start = hubtail_grow_start_nodes(model), m = model->edges_per_node;
    if (model->nodes < start)
        return refuse("the starting %s has %llu nodes, so the network cannot have %llu",
                      model->start.nodes ? "graph" : "clique", start,
                      (unsigned long long)model->nodes);
    if (start < m && !model->multi)
        return refuse("a new node cannot find %llu different targets among the %llu starting nodes",
                      m, start);
    if (model->closure > 0 && (model->multi || m == 1))
        return refuse("closure needs at least 2 edges a node, without repeats");
    if (model->shards > 1 && !hubtail_grow_has_shards(model))
        return refuse(hubtail_grow_is_linear(model)
                          ? "this model cannot be sharded: with several edges a node, add --multi"
                          : "this model cannot be sharded: only power 1 without fitness, aging or "
                            "closure can, as every other step depends on all before it");
    double edges = (double)model->nodes * (double)m;
    if (edges > HUBTAIL_MAX_GROWN_EDGES)
        return hubtail_fail(err, HUBTAIL_ELIMIT, "a network may have up to 1e15 edges, not %.3g",
                            edges);
    if (start > INT32_MAX || (!hubtail_grow_has_shards(model) &&
                              (model->multi ? edges : (double)model->nodes) > INT32_MAX))
        return hubtail_fail(err, HUBTAIL_ELIMIT,
                            "this model keeps its %s in memory, and may have under 2^31 (2.1e9); a "
                            "linear one with --multi has no such limit",
                            model->multi ? "edges" : "nodes");
    return HUBTAIL_OK;
}

/* No weight may be negative or infinite at any degree from the least on. */
hubtail_status hubtail_grow_check_kernel(const hubtail_grow_options *settled, double least_degree,
                                         hubtail_error *err)
{
    double power = settled->power, offset = settled->offset;
    if (power < 0 && least_degree == 0)
        return refuse("a negative power gives an infinite weight to a node of %sdegree 0",
                      settled->directed ? "in-" : "");
    if (power < 0 && offset < 0)
        return refuse("with a negative power, a negative offset gives hubs a negative weight");
    if (power >= 0 && pow(least_degree, power) + offset < 0)
        return refuse("the offset %.15g gives a negative weight to a node of %sdegree %.0f", offset,
                      settled->directed ? "in-" : "", least_degree);
    return HUBTAIL_OK;
}

static hubtail_status settle_growth(hubtail_grow_options *model, const hubtail_run *run,
                                    hubtail_error *err)
{
    hubtail_status status = settle_offset(model, err);
    if (status == HUBTAIL_OK)
        status = check_fitness(model, err);
    if (status == HUBTAIL_OK)
        status = check_sizes(model, err);
    if (status == HUBTAIL_OK)
        status = hubtail_grow_check_kernel(
            model, model->directed ? 0 : (double)model->edges_per_node, err);
    if (status == HUBTAIL_OK && model->start.nodes && !model->start_checked)
        status = hubtail_grow_check_start(*model, run, err);
    model->start_checked = model->start.nodes > 0;
    return status;
}

hubtail_status hubtail_grow_settle(const hubtail_grow_options *options, const hubtail_run *run,
                                   hubtail_grow_options *settled, hubtail_error *err)
{
    hubtail_grow_options model = *options;
    bool random = !isnan(model.edge_probability) || !isnan(model.mean_degree);
    hubtail_status status = check_ranges(&model, err);
    if (status == HUBTAIL_OK)
        status = random ? settle_random(&model, err) : settle_growth(&model, run, err);
    if (status == HUBTAIL_OK)
        *settled = model;
    return status;
}
