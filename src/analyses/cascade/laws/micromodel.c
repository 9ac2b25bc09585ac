/* A child is seen if its subtree has a sampled node, which happens with chance r = `reach`. So the
 * seen children are the true ones thinned by r, and a seen node without any was itself sampled.
 * Given its seen children, a node's unseen ones number j with chance in proportion to
 * P(seen + j) C(seen + j, j) (1 - r)^j; an unseen node has no seen children. A root with a law of
 * its own is thinned by the r of the others. */
#include "analyses/cascade/laws/micromodel.h"

#include <math.h>
#include <stdlib.h>

#include <gsl/gsl_sf_gamma.h>

#include "core/error.h"
#include "core/math/vector_math.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "core/random/variates.h"
#include "core/simd.h"

enum { MAX_WEIGHTS = 4096, MAX_SEEN_CHILDREN = 10000000, DRAWS_A_POLL = 256 };

typedef struct {
    hubtail_seen_law seen;
    double *weights;
    double kept, miss; /* r and 1 - r */
    bool is_closed;
    hubtail_closed_law closed;
    /* Otherwise stop[k * most + j] is the chance of j unseen children beside k seen ones, given at
     * least j. A node has fewer than `most` children. */
    size_t most;
    double *stop;
} micromodel;

static bool stops_at(uint64_t draw)
{
    return draw % DRAWS_A_POLL == DRAWS_A_POLL - 1 && hubtail_task_cancelled();
}

static hubtail_status thin_closed(micromodel *model, hubtail_error *err)
{
    hubtail_closed_law thinned = {model->closed.mean * model->kept, model->closed.k};
    size_t capacity = 0, size = 0;
    double mass = 1, sum = 0;
    for (; size < 3 || (double)size <= thinned.mean || mass > 1e-34 * sum; size++) {
        if (stops_at(size))
            return HUBTAIL_ECANCELLED;
        if (size == MAX_SEEN_CHILDREN)
            return hubtail_fail(err, HUBTAIL_ELIMIT,
                                "under this law and rate, a node may have over 1e7 seen children");
        if (!hubtail_reserve(&model->weights, &capacity, size + 1, sizeof *model->weights))
            return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the seen law");
        model->weights[size] = mass = exp(hubtail_closed_log_mass(thinned, (double)size));
        sum += size > 0 ? mass : 0;
    }
    model->seen.law.num_weights = size;
    return HUBTAIL_OK;
}

/* Turns the logs of n terms into each one's share of those from it on, and returns their sum. Terms
 * that underflow beside the largest are never reached. */
static double to_stops(double *terms, size_t n)
{
    double peak = -INFINITY, from = 0;
    for (size_t j = 0; j < n; j++)
        peak = hubtail_max(terms[j], peak);
    for (size_t j = 0; j < n; j++)
        terms[j] = hubtail_max(terms[j] - peak, -700);
    hubtail_exp_array(terms, n);
    for (size_t j = n; j-- > 0;) {
        double term = terms[j] > 1e-300 ? terms[j] : 0;
        from += term;
        terms[j] = term > 0 ? term / from : 0;
    }
    return from * exp(peak);
}

static hubtail_status thin_weights(const hubtail_law *law, micromodel *model, hubtail_error *err)
{
    size_t most = model->most = model->seen.law.num_weights = law->num_weights;
    if (most > MAX_WEIGHTS)
        return hubtail_fail(err, HUBTAIL_ELIMIT, "a sampled law may have up to %d weights, not %zu",
                            MAX_WEIGHTS, most);
    model->weights = hubtail_allocate(most, sizeof *model->weights);
    model->stop = hubtail_allocate(most * most, sizeof *model->stop);
    if (!model->weights || !model->stop)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the seen law");

    /* P(seen + j) C(seen + j, j) r^seen (1 - r)^j is a product of three, one for each index. */
    double of_all[MAX_WEIGHTS], of_unseen[MAX_WEIGHTS];
    hubtail_law_log_masses(law, most, of_all);
    for (size_t k = 0; k < most; k++) {
        of_all[k] += gsl_sf_lnfact(k);
        of_unseen[k] = k ? (double)k * log(model->miss) - gsl_sf_lnfact(k) : 0;
    }
    for (size_t seen = 0; seen < most; seen++) {
        double of_seen = (double)seen * log(model->kept) - gsl_sf_lnfact(seen);
        double *terms = model->stop + seen * most;
        for (size_t j = 0; seen + j < most; j++)
            terms[j] = of_all[seen + j] + of_unseen[j] + of_seen;
        model->weights[seen] = to_stops(terms, most - seen);
    }
    return HUBTAIL_OK;
}

/* `below` is the model of the children, or NULL if they have this law too. */
static hubtail_status see_law(const hubtail_law *law, const micromodel *below, double rate,
                              hubtail_seen_law **seen, hubtail_error *err)
{
    hubtail_status status = below ? hubtail_root_law_check(law, err) : hubtail_law_check(law, err);
    if (status != HUBTAIL_OK)
        return status;
    if (!(rate >= 1e-12 && rate <= 1))
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "the sampling rate must be from 1e-12 to 1, not %.15g", rate);
    if (law->family == HUBTAIL_LAW_ZIPF)
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "a zipf law cannot be sampled; give its first weights in its place");
    micromodel *model = calloc(1, sizeof *model);
    if (!model)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the seen law");
    double escape = below ? 0 : hubtail_law_escape(law, rate);
    model->kept = below ? below->kept : -expm1(-escape);
    model->miss = below ? below->miss : exp(-escape);
    model->is_closed = hubtail_law_is_closed(law, &model->closed);
    status = model->is_closed ? thin_closed(model, err) : thin_weights(law, model, err);
    if (status != HUBTAIL_OK) {
        hubtail_seen_law_free(&model->seen);
        return status;
    }
    model->seen.reach = below ? 0 : model->kept;
    for (size_t k = 0; below && k < model->seen.law.num_weights; k++)
        model->seen.reach += (k == 0 ? rate : 1) * model->weights[k];
    for (size_t k = 0; k < model->seen.law.num_weights; k++)
        model->weights[k] *= (k == 0 ? rate : 1) / model->seen.reach;
    model->seen.law.weights = model->weights;
    *seen = &model->seen;
    return HUBTAIL_OK;
}

hubtail_status hubtail_seen_law_new(const hubtail_law *law, double rate, hubtail_seen_law **seen,
                                    hubtail_error *err)
{
    return see_law(law, NULL, rate, seen, err);
}

hubtail_status hubtail_tree_laws_init(hubtail_tree_laws *laws, const hubtail_law *law,
                                      const hubtail_simulate_options *options, hubtail_error *err)
{
    *laws = (hubtail_tree_laws){.root = options->root_law, .others = law};
    if (options->observe == 0)
        return HUBTAIL_OK;
    hubtail_status status = see_law(law, NULL, options->observe, &laws->seen, err);
    if (status == HUBTAIL_OK && laws->root)
        status = see_law(laws->root, (const micromodel *)laws->seen, options->observe,
                         &laws->seen_root, err);
    laws->others = laws->seen ? &laws->seen->law : NULL;
    laws->root = laws->seen_root ? &laws->seen_root->law : NULL;
    return status;
}

void hubtail_tree_laws_release(hubtail_tree_laws *laws)
{
    hubtail_seen_law_free(laws->seen);
    hubtail_seen_law_free(laws->seen_root);
}

void hubtail_seen_law_free(hubtail_seen_law *seen)
{
    micromodel *model = (micromodel *)seen;
    if (!model)
        return;
    free(model->weights);
    free(model->stop);
    free(model);
}

/* The unseen children of this many nodes that each have `seen` seen ones. */
static double draw_from_table(const micromodel *model, size_t seen, double nodes, hubtail_rng *rng)
{
    double children = 0;
    for (size_t j = 0; nodes > 0 && seen + j < model->most; j++) {
        double stop = model->stop[seen * model->most + j];
        nodes -= stop > 0 ? hubtail_rng_binomial(rng, nodes, stop) : 0;
        children += nodes;
    }
    return children;
}

/* The unseen children of a level: the seen nodes start..end - 1, and some unseen ones. For a closed
 * law their sum is closed too, with each seen child adding 1 to its k. */
static double draw_level(const micromodel *model, const uint32_t *first_child, uint32_t start,
                         uint32_t end, double unseen, hubtail_rng *rng)
{
    if (!model->is_closed) {
        double children = draw_from_table(model, 0, unseen, rng);
        for (uint32_t node = start; node < end && !stops_at(node); node++)
            children += draw_from_table(model, first_child[node + 1] - first_child[node], 1, rng);
        return children;
    }
    double nodes = unseen + (end - start), k = model->closed.k;
    double missed = model->closed.mean * model->miss;
    if (isinf(k) || missed == 0)
        return hubtail_rng_poisson(rng, nodes * missed);
    double shape = k * nodes + (first_child[end] - first_child[start]);
    double mean = shape * missed / (k + model->closed.mean * model->kept);
    return hubtail_closed_draw((hubtail_closed_law){mean, shape}, rng);
}

hubtail_true_tree hubtail_draw_true_tree(const hubtail_seen_law *seen, const hubtail_seen_law *root,
                                         hubtail_tree tree, hubtail_rng *rng)
{
    hubtail_true_tree whole = {0, 0};
    double unseen = 0;
    uint64_t levels = 0;
    for (uint32_t start = 0, end = 1; (start < end || unseen > 0) && !stops_at(levels++);
         start = end, end = tree.first_child[end]) {
        double width = unseen + (end - start);
        whole = (hubtail_true_tree){whole.size + width, fmax(whole.width, width)};
        const hubtail_seen_law *level = root && start == 0 ? root : seen;
        unseen = draw_level((const micromodel *)level, tree.first_child, start, end, unseen, rng);
    }
    return whole;
}
