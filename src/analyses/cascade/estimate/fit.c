#include <math.h>

#include "analyses/cascade/estimate/parts.h"
#include "analyses/cascade/ongoing/results.h"
#include "core/error.h"
#include "core/parallel.h"

void hubtail_cascade_fit_options_init(hubtail_cascade_fit_options *options)
{
    *options = (hubtail_cascade_fit_options){0};
}

const char *hubtail_offspring_model_name(hubtail_offspring_model model)
{
    static const char *const names[] = {"poisson", "geometric", "negative_binomial"};
    return model < HUBTAIL_NUM_MODELS ? names[model] : NULL;
}

const char *hubtail_spread_verdict_name(hubtail_spread_verdict verdict)
{
    static const char *const names[] = {"cannot_tell", "subcritical", "supercritical",
                                        "undecided",   "growing",     "subcritical_if_finished"};
    return verdict <= HUBTAIL_SPREAD_SUBCRITICAL_IF_FINISHED ? names[verdict] : NULL;
}

hubtail_ranged_estimate hubtail_offspring_share(uint64_t count, uint64_t total)
{
    double n = (double)total, share = (double)count / n, z = HUBTAIL_Z_95;
    double far = share + z * z / (2 * n) + z * sqrt((share * (1 - share) + z * z / (4 * n)) / n);
    /* The ends are the roots of a quadratic; the lower comes from their product. */
    return (hubtail_ranged_estimate){
        share, {share * share / far, count == total ? 1 : far / (1 + z * z / n)}};
}

double hubtail_mean_offspring(const hubtail_histogram *offspring)
{
    hubtail_likelihood totals = {.offspring = offspring};
    hubtail_likelihood_prepare(&totals);
    return offspring ? totals.children / totals.cases : NAN;
}

/* As p falls to 0, independent detection takes R to 1, though no p that is tried gets it there. */
static void fit_detection(hubtail_likelihood *likelihood, const hubtail_surface *surface,
                          hubtail_cascade_fit_result *result)
{
    result->p = hubtail_fit_detection(likelihood, surface);
    if (result->detection != HUBTAIL_DETECTION_INDEPENDENT || result->p.interval.low > 0 ||
        likelihood->fixed_R > 0)
        return;
    hubtail_interval *R = &result->corrected[HUBTAIL_MODEL_NEGATIVE_BINOMIAL].R.interval;
    R->high = fmax(R->high, exp(surface->log_critical));
    result->R_identified = result->k_identified = false;
}

/* The rival's limits are found only to about 1%. */
static void allow_for_doubt(hubtail_cascade_fit_result *result)
{
    hubtail_interval *R = &result->corrected[HUBTAIL_MODEL_NEGATIVE_BINOMIAL].R.interval;
    hubtail_interval rival = result->selection.sentinel_R;
    bool lower = rival.low<0.99 * R->low, higher = rival.high> 1.01 * R->high;
    *R = (hubtail_interval){lower ? rival.low : R->low, higher ? rival.high : R->high};
    if (!lower && !higher)
        result->selection.outcome = HUBTAIL_SELECTION_SHARP;
    if (R->low <= 1)
        result->extinction.interval.high = 1;
    result->R_identified &= R->low > 0 && isfinite(R->high);
}

static void fit_models(hubtail_likelihood *plain, hubtail_evidence *evidence,
                       hubtail_cascade_fit_result *result)
{
    hubtail_likelihood *corrected = &evidence->likelihood;
    hubtail_surface surface;
    for (hubtail_offspring_model model = 0; model < HUBTAIL_NUM_MODELS; model++) {
        result->plain[model] = hubtail_fit_offspring(plain, model, &surface);
        result->corrected[model] = result->corrects
                                       ? hubtail_fit_offspring(corrected, model, &surface)
                                       : result->plain[model];
        if (result->corrected[model].aic < result->corrected[result->best].aic)
            result->best = model;
    }
    if (hubtail_task_cancelled())
        return;
    /* The last surface is that of the corrected negative binomial. */
    hubtail_describe_spread(&surface, result);
    if (corrected->fits_p)
        fit_detection(corrected, &surface, result);
    if (result->selection.outcome == HUBTAIL_SELECTION_UNSURE)
        allow_for_doubt(result);
    hubtail_closed_law law =
        hubtail_cluster_law(corrected, exp(surface.log_mean), exp(surface.log_shape));
    if (corrected->identical > 0)
        result->dual_R =
            isnan(result->top_share.value) ? NAN : hubtail_dual_mean(law) / corrected->identical;
    result->R_identified &= !evidence->tells_nothing || corrected->fixed_R > 0;
    result->top = hubtail_check_top(evidence, law);
}

static hubtail_spread_verdict judge(const hubtail_evidence *evidence, hubtail_interval R)
{
    if (evidence->tells_nothing || evidence->likelihood.fixed_R > 0)
        return HUBTAIL_SPREAD_CANNOT_TELL;
    return R.high < 1  ? HUBTAIL_SPREAD_SUBCRITICAL
           : R.low > 1 ? HUBTAIL_SPREAD_SUPERCRITICAL
                       : HUBTAIL_SPREAD_UNDECIDED;
}

/* Both have two parameters. No negative binomial fit reads censored trees as whole. */
static bool contacts_fit_badly(const hubtail_cascade_fit_result *fit)
{
    const hubtail_offspring_fit *laws = fit->contacts.uncorrected ? fit->plain : fit->corrected;
    return !(fit->contacts.uncorrected && fit->censored) &&
           2 * (laws[HUBTAIL_MODEL_NEGATIVE_BINOMIAL].loglik - fit->contacts.loglik) > 10;
}

typedef struct {
    const hubtail_cascades *cascades;
    const hubtail_cascade_fit_options *options;
    hubtail_evidence evidence, plain;
    hubtail_outbreak *outbreak;
    hubtail_cascade_fit_result fit;
} fit_job;

static hubtail_status gather(fit_job *job, hubtail_error *err)
{
    hubtail_selection_check *check = &job->fit.selection;
    hubtail_status status =
        hubtail_evidence_gather(job->cascades, job->options, &job->evidence, err);
    if (status == HUBTAIL_OK)
        hubtail_check_selection(job->cascades, job->options, &job->evidence, check);
    if (status == HUBTAIL_OK && check->outcome > HUBTAIL_SELECTION_UNSURE) {
        hubtail_evidence_clear(&job->evidence);
        status = hubtail_evidence_checked(job->cascades, job->options, check, &job->evidence, err);
    }
    const hubtail_likelihood *likelihood = &job->evidence.likelihood;
    job->fit.corrects =
        likelihood->min_size > 1 || likelihood->sighting.detection != HUBTAIL_DETECTION_COMPLETE;
    if (status == HUBTAIL_OK && job->fit.corrects)
        status = hubtail_evidence_plain(job->cascades, job->options, &job->plain, err);
    return status;
}

static void describe_evidence(const hubtail_evidence *evidence, hubtail_cascade_fit_result *fit)
{
    const hubtail_likelihood *likelihood = &evidence->likelihood;
    double p = likelihood->sighting.p;
    fit->min_size = (uint64_t)likelihood->min_size;
    fit->detection = likelihood->sighting.detection;
    fit->p = (hubtail_ranged_estimate){p > 0 ? p : NAN, {NAN, NAN}};
    fit->smallest_is_given = likelihood->given != NULL;
    fit->clusters = evidence->clusters;
    fit->censored = evidence->censored ? evidence->censored->total : 0;
    fit->open_ended = evidence->open_ended;
}

static hubtail_status fit_as_finished(fit_job *job, hubtail_error *err)
{
    hubtail_evidence *evidence = &job->evidence;
    hubtail_status status = gather(job, err);
    if (status == HUBTAIL_OK && job->options->contacts)
        status = hubtail_fit_contacts(job->cascades, evidence, job->options->contacts,
                                      &job->fit.contacts, err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_cascade_fit_result *fit = &job->fit;
    const hubtail_offspring_fit *lead = &fit->corrected[HUBTAIL_MODEL_NEGATIVE_BINOMIAL];
    describe_evidence(evidence, fit);
    fit_models(&(fit->corrects ? &job->plain : evidence)->likelihood, evidence, fit);
    if (isinf(lead->loglik) && job->options->fixed_R > 0)
        return hubtail_fail(err, HUBTAIL_EDATA,
                            "with R held at %g, no cascade could have gone on as long as some did",
                            job->options->fixed_R);
    fit->contacts.fits_badly = job->options->contacts && contacts_fit_badly(fit);
    fit->verdict = judge(evidence, lead->R.interval);
    if (evidence->roots && (fit->detection != HUBTAIL_DETECTION_COMPLETE ||
                            job->options->fixed_R > 0 || job->options->fixed_k > 0))
        fit->roots.outcome = HUBTAIL_ROOTS_OTHER_MODEL;
    else
        hubtail_fit_roots(evidence, lead, &fit->roots);
    return HUBTAIL_OK;
}

static hubtail_status fit_as_followed(fit_job *job, hubtail_error *err)
{
    hubtail_cascade_fit_result *fit = &job->fit;
    hubtail_status status = hubtail_evidence_plain(job->cascades, job->options, &job->plain, err);
    if (status != HUBTAIL_OK)
        return status;
    describe_evidence(&job->plain, fit);
    if (fit->followed.kind == HUBTAIL_FOLLOWED_UNTRACED) {
        hubtail_withhold_fits(fit);
        return HUBTAIL_OK;
    }
    hubtail_surface surface;
    for (hubtail_offspring_model model = 0; model < HUBTAIL_NUM_MODELS; model++)
        fit->plain[model] = hubtail_fit_offspring(&job->plain.likelihood, model, &surface);
    return hubtail_fit_outbreak(job->outbreak, &job->plain, fit, err);
}

static hubtail_status fit_laws(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    (void)worker, (void)item;
    fit_job *job = context;
    hubtail_follow_up *followed = &job->fit.followed;
    job->fit.mean_offspring = hubtail_mean_offspring(job->cascades->offspring);
    hubtail_status status =
        hubtail_outbreak_follow(job->cascades, job->options, &job->outbreak, followed, err);
    if (status == HUBTAIL_OK)
        status = hubtail_takes_as_finished(followed) ? fit_as_finished(job, err)
                                                     : fit_as_followed(job, err);
    if (status == HUBTAIL_OK && followed->kind == HUBTAIL_FOLLOWED_UNKNOWN)
        status = hubtail_doubt_finish(job->cascades->forest, job->options, &job->fit, err);
    return status;
}

hubtail_status hubtail_cascade_fit(const hubtail_cascades *cascades,
                                   const hubtail_cascade_fit_options *options,
                                   const hubtail_run *run, hubtail_cascade_fit_result *result,
                                   hubtail_error *err)
{
    hubtail_cascade_fit_options defaults;
    hubtail_cascade_fit_options_init(&defaults);
    fit_job job = {.cascades = cascades, .options = options ? options : &defaults};
    hubtail_status status = hubtail_check_fit_options(cascades, job.options, err);
    if (status == HUBTAIL_OK)
        status = hubtail_parallel_for(run, "fitting", 1, 1, fit_laws, &job, err);
    if (status == HUBTAIL_OK && job.options->contacts && cascades->forest)
        status =
            hubtail_draw_true_trees(cascades->forest, job.options, run, &job.fit.contacts, err);
    if (status == HUBTAIL_OK)
        *result = job.fit;
    hubtail_evidence_clear(&job.evidence);
    hubtail_evidence_clear(&job.plain);
    hubtail_outbreak_free(job.outbreak);
    return status;
}
