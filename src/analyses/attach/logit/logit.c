/* The conditional logit's features, and its fit. */
#include "analyses/attach/logit/logit.h"

#include <stdlib.h>

#include <gsl/gsl_statistics_double.h>

#include "core/memory.h"
#include "core/sort.h"

static hubtail_status outcome(bool had_memory, hubtail_error *err)
{
    return hubtail_outcome(had_memory, "the logit's features", err);
}

/* The median of up to 1,001 nodes. An outlier would drag the mean far from all other values, and
 * cost their differences digits. */
static double typical_value(const double *values, size_t nodes)
{
    double some[1001];
    size_t count = nodes < 1001 ? nodes : 1001;
    for (size_t i = 0; i < count; i++)
        some[i] = values[i * nodes / count];
    return gsl_stats_median(some, 1, count);
}

/* Centres the values, and returns the root mean square that it then divides them by. */
static double standardise(double *values, size_t nodes)
{
    double centre = typical_value(values, nodes), largest = 0, squares = 0;
    for (size_t node = 0; node < nodes && hubtail_goes_on(node); node++)
        largest = fmax(largest, fabs(values[node] -= centre));
    for (size_t node = 0; largest > 0 && node < nodes && hubtail_goes_on(node); node++)
        squares += values[node] / largest * (values[node] / largest);
    double unit = largest * sqrt(squares / (double)nodes);
    for (size_t node = 0; unit > 0 && node < nodes && hubtail_goes_on(node); node++)
        values[node] /= unit;
    return unit > 0 ? unit : 1;
}

static hubtail_status read_attribute(const hubtail_history *history, const hubtail_feature *given,
                                     hubtail_logit_feature *feature, hubtail_error *err)
{
    size_t nodes = history->candidates;
    double *values = feature->values = hubtail_allocate(nodes, sizeof *values);
    for (size_t node = 0; values && node < nodes && hubtail_goes_on(node); node++)
        if (!(fabs(values[node] = given->values[history->original[node]]) <= 1e300))
            return hubtail_fail(
                err, HUBTAIL_EDATA,
                "the attribute %s needs a number up to 1e300 in size for every node, not %g",
                given->name ? given->name : "", values[node]);
    hubtail_status status = outcome(values, err);
    if (status == HUBTAIL_OK)
        feature->unit = standardise(values, nodes);
    return status;
}

static bool read_groups(const hubtail_history *history, const hubtail_feature *given,
                        hubtail_logit_feature *feature)
{
    size_t nodes = history->nodes;
    uint64_t *keys = hubtail_allocate(nodes, 2 * sizeof *keys);
    feature->groups = hubtail_allocate(nodes, sizeof *feature->groups);
    for (size_t node = 0; keys && node < nodes && hubtail_goes_on(node); node++) {
        keys[node] = hubtail_key_of_double(given->values[history->original[node]]);
        keys[nodes + node] = node;
    }
    bool done = keys && feature->groups && hubtail_sort(keys, keys + nodes, nodes);
    for (size_t i = 0; done && i < nodes && hubtail_goes_on(i); i++) {
        bool missing = isnan(hubtail_double_of_key(keys[i]));
        feature->num_groups += !missing && (i == 0 || keys[i] != keys[i - 1]);
        feature->groups[keys[nodes + i]] = missing ? HUBTAIL_NO_GROUP : feature->num_groups - 1;
    }
    free(keys);
    return done;
}

static hubtail_status read_feature(const hubtail_history *history, const hubtail_feature *given,
                                   hubtail_logit_feature *feature, hubtail_error *err)
{
    *feature = (hubtail_logit_feature){.kind = given->kind, .unit = 1};
    if ((unsigned)given->kind > HUBTAIL_FEATURE_SAME_GROUP ||
        (given->kind >= HUBTAIL_FEATURE_ATTRIBUTE && !given->values))
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "a feature is of no known kind, or lacks its values");
    if (history->bipartite && given->kind >= HUBTAIL_FEATURE_FOF &&
        given->kind <= HUBTAIL_FEATURE_RECIPROCITY)
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "fof, common and reciprocity need one kind of node, and this network "
                            "has two");
    if (given->kind == HUBTAIL_FEATURE_RECIPROCITY && !history->directed)
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "reciprocity needs a directed network; add --directed");
    if (given->kind == HUBTAIL_FEATURE_SAME_GROUP)
        return outcome(read_groups(history, given, feature), err);
    return given->kind == HUBTAIL_FEATURE_ATTRIBUTE ? read_attribute(history, given, feature, err)
                                                    : HUBTAIL_OK;
}

static hubtail_status prepare_logit(const hubtail_study *study, const hubtail_run *run,
                                    void **prepared, hubtail_error *err)
{
    const hubtail_attach_options *options = &study->options;
    if (options->num_features < 1 || options->num_features > HUBTAIL_MAX_FEATURES)
        return hubtail_fail(err, HUBTAIL_EINVAL, "a logit takes 1 to %d features, not %zu",
                            HUBTAIL_MAX_FEATURES, options->num_features);
    hubtail_logit *logit = *prepared = calloc(1, sizeof *logit);
    if (!logit ||
        !(logit->log_degree = hubtail_allocate(study->history.max_degree + 1, sizeof(double))))
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the logit");
    logit->study = study;
    for (uint32_t degree = 0; degree <= study->history.max_degree && hubtail_goes_on(degree);
         degree++)
        logit->log_degree[degree] = hubtail_log_degree(study, degree);
    for (size_t i = 0; i < options->num_features; i++) {
        hubtail_status status = read_feature(&study->history, &options->features[i],
                                             &logit->features[logit->size++], err);
        if (status != HUBTAIL_OK)
            return status;
        logit->kinds[options->features[i].kind]++;
    }
    hubtail_status status =
        options->negatives ? HUBTAIL_OK : hubtail_exact_logit_prepare(logit, run, err);
    return status != HUBTAIL_OK || logit->exact
               ? status
               : hubtail_sampled_logit_prepare(logit, false, run, err);
}

static void release_logit(void *prepared)
{
    hubtail_logit *logit = prepared;
    for (size_t i = 0; i < logit->size; i++) {
        free(logit->features[i].values);
        free(logit->features[i].groups);
    }
    hubtail_exact_logit_free(logit->exact);
    hubtail_sampled_logit_free(logit->sampled);
    free(logit->log_degree);
    free(logit);
}

static hubtail_status fit_logit(const hubtail_fit_task *task, hubtail_attach_fit *fit,
                                hubtail_error *err)
{
    const hubtail_logit *logit = task->prepared;
    hubtail_likelihood_fn *likelihood =
        logit->exact ? hubtail_exact_likelihood : hubtail_sampled_likelihood;
    hubtail_logit_pass pass = {.logit = logit, .span = task->span, .cursor = task->cursor};
    double theta[HUBTAIL_MAX_FEATURES] = {0}, guess[HUBTAIL_MAX_FEATURES];
    for (size_t i = 0; i < logit->size; i++)
        guess[i] = task->guess ? task->guess->estimates[i].estimate * logit->features[i].unit : NAN;
    hubtail_status status =
        hubtail_maximise(likelihood, &pass, logit->size, theta, guess, fit, err);
    for (size_t i = 0; status == HUBTAIL_OK && i < logit->size; i++)
        fit->estimates[i] = hubtail_estimate_in_unit(fit->estimates[i], logit->features[i].unit);
    if (status == HUBTAIL_OK && logit->sampled) {
        status = likelihood(&pass, theta, &(hubtail_curvature){0}, err);
        fit->negatives = logit->sampled->negatives;
        fit->loglik = pass.whole_loglik;
        fit->loglik_se = sqrt(pass.whole_variance);
    }
    if (status == HUBTAIL_OK && task->held_out.first < task->held_out.end) {
        hubtail_curvature later = {0};
        pass.span = task->held_out;
        status = likelihood(&pass, theta, &later, err);
        fit->held_out_loglik = logit->exact ? later.loglik : pass.whole_loglik;
    }
    return status;
}

const hubtail_model_class HUBTAIL_LOGIT_MODEL = {"logit", prepare_logit, release_logit, fit_logit,
                                                 true};
