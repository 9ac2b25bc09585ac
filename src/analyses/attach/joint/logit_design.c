/* The logit's choices as a design. Degree, age and attributes are a node's own, and the ledger sums
 * them exactly. A feature of the pair adds what it gains among sampled negatives: the likelihood
 * there with it, less that without it. Sampled negatives alone would shrink the fitnesses'
 * variance, and so inflate beta. */
#include <stdlib.h>
#include <string.h>

#include "analyses/attach/joint/joint.h"
#include "analyses/attach/models/products.h"
#include "core/memory.h"

typedef struct {
    hubtail_design design;
    const hubtail_joint_job *job;
    hubtail_design *ledger;
    hubtail_span span;
    size_t size;                         /* the user's features, which come first in theta */
    double chosen[HUBTAIL_MAX_FEATURES]; /* each attribute's sum over the choices */
} logit_design;

typedef struct {
    const logit_design *logit;
    const double *theta, *fitness;
    double *exposure, *gradient;
    double *age_weight, *age_exposure, *by_row;
    double loglik, variance;
} logit_pass;

/* Each row's weight without fitness, and with it, over the total of those. Returns the log of that.
 */
HUBTAIL_INLINE double share_rows(const logit_pass *p, const uint32_t *nodes, size_t rows,
                                 double *restrict weights, double *restrict shares)
{
    for (size_t row = 0; row < rows; row++)
        shares[row] = weights[row] * p->fitness[nodes[row]];
    double total = hubtail_dot(shares, NULL, rows), rate = 1 / total;
    for (size_t row = 0; row < rows; row++) {
        weights[row] *= rate;
        shares[row] *= rate;
    }
    return log(total);
}

HUBTAIL_KERNEL(static, add_pair_effects, (logit_pass * p, uint32_t step), (p, step))
{
    const hubtail_logit *sample = &p->logit->job->sample;
    size_t rows = sample->sampled->rows;
    const float *columns = sample->sampled->columns + (size_t)step * (sample->size + 1) * rows;
    const uint32_t *nodes = sample->sampled->nodes + (size_t)step * rows;
    const uint16_t *bins = p->logit->job->row_bins + (size_t)step * rows;
    double *restrict without = p->by_row, *restrict with = without + rows,
                     *restrict before = with + rows, *restrict after = before + rows;
    for (size_t row = 0; row < rows; row++) {
        without[row] = columns[sample->size * rows + row] - columns[sample->size * rows];
        with[row] = 0;
    }
    for (size_t i = 0; i < p->logit->size; i++) {
        double *logs = hubtail_is_pair_feature(sample->features[i].kind) ? with : without;
        for (size_t row = 0; row < rows; row++)
            logs[row] += p->theta[i] * ((double)columns[i * rows + row] - columns[i * rows]);
    }
    for (size_t row = 0; row < rows; row++)
        without[row] = hubtail_max(without[row], -300);
    hubtail_exp_array(p->by_row, 2 * rows);
    for (size_t row = 0; row < rows; row++)
        with[row] *= without[row] *= p->age_weight[bins[row]];
    p->loglik +=
        share_rows(p, nodes, rows, without, before) - share_rows(p, nodes, rows, with, after);
    for (size_t row = 0; row < rows; row++) {
        p->exposure[nodes[row]] += with[row] - without[row];
        before[row] = after[row] - before[row];
        p->age_exposure[bins[row]] += before[row];
    }
    p->variance += hubtail_dot(before, before, rows);
    for (size_t i = 0; i < p->logit->size; i++) {
        for (size_t row = 0; row < rows; row++)
            with[row] = (double)columns[i * rows + row] - columns[i * rows];
        p->gradient[i] -= hubtail_dot(
            with, hubtail_is_pair_feature(sample->features[i].kind) ? after : before, rows);
    }
}

static void weigh_pairs(logit_pass *p, size_t terms)
{
    const logit_design *logit = p->logit;
    const hubtail_joint_job *job = logit->job;
    memset(p->age_exposure, 0, HUBTAIL_MAX_AGE_BINS * sizeof *p->age_exposure);
    hubtail_aging_weights(&job->ages, p->theta + logit->size, terms, p->age_weight);
    for (uint32_t step = logit->span.first;
         step < logit->span.end && hubtail_goes_on(64 * (size_t)(step - logit->span.first)); step++)
        if (hubtail_is_modelled(&job->record, step))
            add_pair_effects(p, step);
    for (size_t bin = 0; bin < job->ages.num_bins; bin++)
        p->age_exposure[bin] /= p->age_weight[bin];
    static const double none[HUBTAIL_MAX_AGE_BINS];
    hubtail_aging_score(&job->ages, p->age_weight, none, p->age_exposure, terms,
                        p->gradient + logit->size);
}

/* The ledger's parameter that a feature is, and how many of its units make one; or 0 units. */
static double place_in_ledger(const logit_design *logit, size_t feature, size_t *place)
{
    hubtail_feature_kind kind = logit->job->sample.features[feature].kind;
    *place = kind == HUBTAIL_FEATURE_AGE ? HUBTAIL_FIRST_AGING : HUBTAIL_BETA;
    return kind == HUBTAIL_FEATURE_DEGREE ? logit->job->record.unit
           : kind == HUBTAIL_FEATURE_AGE  ? logit->job->ages.log_age_spread
                                          : 0;
}

/* The attributes multiply the fitnesses. */
static void weigh_nodes(logit_pass *p, size_t terms, double *scratch, double *factors)
{
    const logit_design *logit = p->logit;
    const hubtail_logit_feature *features = logit->job->sample.features;
    size_t nodes = logit->design.nodes, place;
    double theta[HUBTAIL_PARAMETERS] = {0}, gradient[HUBTAIL_PARAMETERS] = {0},
           *both = factors + nodes;
    theta[HUBTAIL_OFFSET] =
        log(logit->job->record.least_degree + logit->job->study->options.offset);
    memcpy(theta + HUBTAIL_FIRST_AGING, p->theta + logit->size,
           HUBTAIL_AGING_TERMS * sizeof *theta);
    memset(factors, 0, nodes * sizeof *factors);
    for (size_t i = 0; i < logit->size; i++) {
        double units = place_in_ledger(logit, i, &place);
        theta[place] += units * p->theta[i];
        for (size_t node = 0; features[i].values && node < nodes; node++)
            factors[node] += p->theta[i] * features[i].values[node];
    }
    hubtail_exp_array(factors, nodes);
    for (size_t node = 0; node < nodes; node++)
        both[node] = factors[node] * p->fitness[node];
    uint32_t aging = terms || logit->job->sample.kinds[HUBTAIL_FEATURE_AGE];
    p->loglik = logit->ledger->weigh(logit->ledger, theta, aging << HUBTAIL_FIRST_AGING, both,
                                     p->exposure, gradient, scratch);
    for (size_t node = 0; node < nodes; node++) {
        both[node] *= p->exposure[node];
        p->exposure[node] *= factors[node];
    }
    memcpy(p->gradient + logit->size, gradient + HUBTAIL_FIRST_AGING, terms * sizeof *gradient);
    for (size_t i = 0; i < logit->size; i++) {
        double units = place_in_ledger(logit, i, &place);
        p->gradient[i] = features[i].values
                             ? logit->chosen[i] - hubtail_long_dot(both, features[i].values, nodes)
                             : units * gradient[place];
        p->loglik += p->theta[i] * logit->chosen[i];
    }
}

static double weigh_logit(const hubtail_design *design, const double *theta, uint32_t wanted,
                          const double *fitness, double *exposure, double *gradient,
                          double *scratch)
{
    const logit_design *logit = (const logit_design *)design;
    size_t terms = wanted >> logit->size ? HUBTAIL_AGING_TERMS : 0;
    logit_pass p = {logit,    theta,    fitness,
                    exposure, gradient, .age_weight = scratch + logit->ledger->scratch};
    p.age_exposure = p.age_weight + HUBTAIL_MAX_AGE_BINS;
    p.by_row = p.age_exposure + HUBTAIL_MAX_AGE_BINS;
    weigh_nodes(&p, terms, scratch, p.by_row);
    if (logit->job->sample.sampled)
        weigh_pairs(&p, terms);
    scratch[1] = p.variance;
    return isfinite(p.loglik) && !hubtail_task_cancelled() ? p.loglik : NAN;
}

static void release_logit(hubtail_design *design)
{
    hubtail_design *ledger = ((logit_design *)design)->ledger;
    if (ledger)
        ledger->release(ledger);
    free(design);
}

hubtail_status hubtail_make_logit_design(void *context, hubtail_span span, hubtail_design **design,
                                         hubtail_error *err)
{
    hubtail_joint_job *job = context;
    logit_design *logit = malloc(sizeof *logit);
    *design = (hubtail_design *)logit;
    if (!logit)
        return hubtail_outcome(false, "the logit", err);
    *logit = (logit_design){
        {.release = release_logit}, job, NULL, span, .size = job->study->options.num_features};
    hubtail_status status = hubtail_make_ledger(&job->record, span, &logit->ledger, err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_design *own = memcpy(&logit->design, logit->ledger, sizeof *own);
    own->weigh = weigh_logit;
    own->release = release_logit;
    own->scratch += 2 * (HUBTAIL_MAX_AGE_BINS + own->nodes) +
                    (job->sample.sampled ? 4 * job->sample.sampled->rows : 0);
    memset(own->bounds, 0, sizeof own->bounds);
    for (size_t i = 0; i < logit->size; i++)
        for (size_t node = 0; job->sample.features[i].values && node < own->nodes; node++)
            logit->chosen[i] += own->choices[node] * job->sample.features[i].values[node];
    return HUBTAIL_OK;
}
