/* Which law a model has, and its table. */
#include <stdlib.h>
#include <sys/param.h>

#include <hubtail/degree_law.h>

#include "analyses/grow/model.h"
#include "analyses/grow/theory/rate_law.h"
#include "core/error.h"
#include "core/math/special.h"
#include "core/memory.h"

enum { DEFAULT_NODES = 1000000, MAX_ROWS = HUBTAIL_CONSECUTIVE_DEGREES + 2400 };

/* P(K >= first + i), which is 1 before the window and 0 after it, to double precision. */
typedef struct {
    uint64_t first, size;
    double *ccdf;
} binomial_window;

typedef struct {
    hubtail_degree_law law;
    hubtail_linear_rate linear;
    hubtail_sublinear_rate sublinear;
    binomial_window binomial;
} whole_law;

static const char *why_no_law(const hubtail_grow_options *model, double least)
{
    if (model->closure > 0)
        return "with closure, a node's gains depend on its neighbours as well as its degree";
    if (model->alpha == 0)
        return NULL;
    if (model->fitness.kind != HUBTAIL_FITNESS_NONE)
        return "with fitness, nodes of one degree gain at different rates, and the fittest may "
               "take a fixed share of all edges";
    if (model->aging != 0)
        return "with aging, a node's gains depend on its age as well as its degree";
    if (model->power > 1)
        return "with a power above 1, a few nodes take almost all the edges that go by weight";
    if (model->alpha == 1 && model->power != 0 && pow(least, model->power) + model->offset == 0)
        return "a new node has weight 0, so the first nodes take all the edges";
    if (model->power != 0 &&
        pow(least + (double)model->edges_per_node, model->power) + model->offset == 0)
        return "the power is so near 0 that the weight of a typical node rounds to 0";
    return NULL;
}

/* The limits on a network's size are not the law's, so it is settled as its clique. */
static hubtail_status settle_growth(const hubtail_grow_options *options, hubtail_degree_law *law,
                                    hubtail_error *err)
{
    hubtail_grow_options *model = &law->model, clique = *options;
    clique.start = (hubtail_start_graph){0};
    clique.nodes = MIN(options->edges_per_node, DEFAULT_NODES) + 1;
    if (options->nodes &&
        (options->nodes < clique.nodes || options->nodes > HUBTAIL_MAX_GROWN_EDGES))
        clique.nodes = options->nodes; /* to be refused */
    hubtail_status status = hubtail_grow_settle(&clique, NULL, model, err);
    if (status != HUBTAIL_OK)
        return status;
    law->least = model->directed ? 0 : (double)model->edges_per_node;
    const char *reason = why_no_law(model, law->least);
    if (reason)
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "there is no exact degree law here: %s; --degrees simulates the model",
                            reason);
    model->nodes = options->nodes ? options->nodes : DEFAULT_NODES;
    model->fitness = (hubtail_fitness){0};
    return HUBTAIL_OK;
}

static hubtail_status solve_growth(const hubtail_grow_options *options, whole_law *whole,
                                   hubtail_error *err)
{
    hubtail_degree_law *law = &whole->law;
    hubtail_status status = settle_growth(options, law, err);
    if (status != HUBTAIL_OK)
        return status;
    const hubtail_grow_options *model = &law->model;
    double m = (double)model->edges_per_node;
    law->mean = law->least + m;
    if (model->alpha == 0 || model->power == 0) {
        law->kind = HUBTAIL_DEGREES_GEOMETRIC;
        whole->linear = (hubtail_linear_rate){m, 0};
    } else if (model->power == 1) {
        law->kind = HUBTAIL_DEGREES_POWER_LAW;
        whole->linear = hubtail_linear_rate_of(m, model->alpha, law->least + model->offset);
        law->exponent = 1 + 1 / whole->linear.slope;
        law->mean_weight = law->mean + model->offset;
    } else {
        law->kind = HUBTAIL_DEGREES_SUBLINEAR;
        hubtail_sublinear_rate_init(&whole->sublinear, model);
        law->mean_weight = whole->sublinear.mean_weight;
    }
    return HUBTAIL_OK;
}

static hubtail_status no_memory(hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the degree law");
}

static hubtail_status sum_binomial(const hubtail_grow_options *options, whole_law *whole,
                                   hubtail_error *err)
{
    if (options->nodes == 0)
        return hubtail_fail(err, HUBTAIL_EINVAL, "the degree law of G(n, p) needs --nodes");
    hubtail_degree_law *law = &whole->law;
    hubtail_status status = hubtail_grow_settle(options, NULL, &law->model, err);
    if (status != HUBTAIL_OK)
        return status;
    double others = (double)options->nodes - 1, p = law->model.edge_probability;
    law->kind = HUBTAIL_DEGREES_BINOMIAL;
    law->mean = others * p;
    law->least = p == 1 ? others : 0;
    double sd = sqrt(law->mean * (1 - p));
    binomial_window *window = &whole->binomial;
    window->first = (uint64_t)fmax(law->least, law->mean - 9 * sd - 30);
    window->size = (uint64_t)fmin(others, law->mean + 40 * sd + 500) + 1 - window->first;
    window->ccdf = hubtail_allocate(window->size, sizeof *window->ccdf);
    if (!window->ccdf)
        return no_memory(err);
    double sum = 0;
    for (size_t i = window->size; i-- > 0;)
        window->ccdf[i] = sum += hubtail_degree_law_probability(law, window->first + i);
    for (size_t i = 0; i < window->size; i++)
        window->ccdf[i] /= sum;
    return HUBTAIL_OK;
}

static hubtail_status tabulate(whole_law *whole, hubtail_error *err)
{
    hubtail_degree_law *law = &whole->law;
    law->degree = hubtail_allocate(MAX_ROWS, 3 * sizeof *law->degree);
    if (!law->degree)
        return no_memory(err);
    law->probability = law->degree + MAX_ROWS;
    law->ccdf = law->probability + MAX_ROWS;
    double nodes = (double)law->model.nodes;
    double largest = (nodes - 1) * (law->model.multi ? (double)law->model.edges_per_node : 1);
    uint64_t last = (uint64_t)fmin(largest, HUBTAIL_MAX_GROWN_EDGES);
    for (uint64_t degree = MAX((uint64_t)law->least, whole->binomial.first); degree <= last;
         degree += law->rows < HUBTAIL_CONSECUTIVE_DEGREES ? 1 : degree / 100) {
        double ccdf = hubtail_degree_law_ccdf(law, degree);
        if (ccdf * nodes < 0.01)
            break;
        law->degree[law->rows] = (double)degree;
        law->probability[law->rows] = hubtail_degree_law_probability(law, degree);
        law->ccdf[law->rows++] = ccdf;
    }
    return HUBTAIL_OK;
}

hubtail_status hubtail_degree_law_new(const hubtail_grow_options *options, hubtail_degree_law **law,
                                      hubtail_error *err)
{
    if (options->shards > 1)
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "the degree law is that of the whole network, not of a shard");
    whole_law *whole = calloc(1, sizeof *whole);
    if (!whole)
        return no_memory(err);
    whole->law.exponent = INFINITY;
    whole->law.mean_weight = NAN;
    hubtail_status status = isnan(options->edge_probability) && isnan(options->mean_degree)
                                ? solve_growth(options, whole, err)
                                : sum_binomial(options, whole, err);
    if (status == HUBTAIL_OK)
        status = tabulate(whole, err);
    if (status == HUBTAIL_OK)
        *law = &whole->law;
    else
        hubtail_degree_law_free(&whole->law);
    return status;
}

void hubtail_degree_law_free(hubtail_degree_law *law)
{
    if (!law)
        return;
    free(((whole_law *)law)->binomial.ccdf);
    free(law->degree);
    free(law);
}

double hubtail_degree_law_probability(const hubtail_degree_law *law, uint64_t degree)
{
    const whole_law *whole = (const whole_law *)law;
    double gained = (double)degree - law->least, p = law->model.edge_probability;
    if (gained < 0)
        return 0;
    if (law->kind == HUBTAIL_DEGREES_SUBLINEAR)
        return exp(hubtail_sublinear_log_mass(&whole->sublinear, gained));
    if (law->kind != HUBTAIL_DEGREES_BINOMIAL)
        return exp(hubtail_linear_log_mass(whole->linear, gained));
    if (p == 0 || degree >= law->model.nodes)
        return degree == 0;
    return exp(hubtail_log_binomial((double)degree, (double)law->model.nodes - 1, p));
}

double hubtail_degree_law_ccdf(const hubtail_degree_law *law, uint64_t degree)
{
    const whole_law *whole = (const whole_law *)law;
    const binomial_window *window = &whole->binomial;
    double gained = (double)degree - law->least;
    if (gained <= 0 || degree <= window->first)
        return 1;
    if (law->kind == HUBTAIL_DEGREES_BINOMIAL)
        return degree - window->first < window->size ? window->ccdf[degree - window->first] : 0;
    return exp(law->kind == HUBTAIL_DEGREES_SUBLINEAR
                   ? hubtail_sublinear_log_ccdf(&whole->sublinear, gained)
                   : hubtail_linear_log_ccdf(whole->linear, gained));
}
