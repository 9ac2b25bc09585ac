#include "analyses/cascade/report/follow_up.h"

#include <math.h>

static void describe_options(json_t *tree, const hubtail_cascade_fit_options *options)
{
    hubtail_serial_interval asked = options->serial_interval;
    g_autoptr(GString) law = g_string_new(hubtail_delay_law_name(asked.law));
    json_auto_t *moments = json_pack("{s:f, s:f}", "mean", asked.mean, "sd", asked.sd);
    if (asked.sd > 0)
        hubtail_fill(law, moments, ":{mean:exact},{sd:exact}");
    hubtail_put_flag(tree, "options.finished", options->finished);
    hubtail_put_flag(tree, "options.traced", options->traced);
    hubtail_put_count_or_null(tree, "options.last_generation", options->last_generation);
    hubtail_put_string(tree, "options.serial_interval", asked.law ? law->str : NULL);
}

static void describe_delays(json_t *tree, const hubtail_serial_fit *fit)
{
    hubtail_put_string(tree, "law", hubtail_delay_law_name(fit->law));
    hubtail_put_estimate(tree, "mean", fit->mean);
    hubtail_put_estimate(tree, "sd", fit->sd);
    hubtail_put_flag(tree, "given", fit->given);
    hubtail_put_flag(tree, "identified", fit->identified);
    hubtail_put_flag(tree, "truncated", fit->truncated);
    hubtail_put_count(tree, "pairs", fit->pairs);
    hubtail_put_count(tree, "negative", fit->negative);
    hubtail_put_number(tree, "step", fit->step);
    hubtail_put_number(tree, "loglik", fit->loglik);
    json_t *aics = hubtail_put(tree, "aic", json_object());
    for (hubtail_delay_law law = HUBTAIL_DELAY_GAMMA; law < HUBTAIL_NUM_DELAY_LAWS; law++)
        if (!isnan(fit->aics[law]))
            hubtail_put_number(aics, hubtail_delay_law_name(law), fit->aics[law]);
}

static void describe_last_days(json_t *tree, const hubtail_follow_up *followed)
{
    const hubtail_late_reports *late = &followed->late;
    if (late->made) {
        hubtail_put_flag(tree, "late_reports.dead_stop", late->dead_stop);
        hubtail_put_flag(tree, "late_reports.dated_only", late->dated_only);
        hubtail_put_number(tree, "late_reports.span", late->span);
        hubtail_put_number(tree, "late_reports.age", late->age > 0 ? late->age : NAN);
        hubtail_put_estimate(tree, "late_reports.R", late->R);
    }
    if (followed->resurgence.span > 0) {
        hubtail_put_number(tree, "resurgence.span", followed->resurgence.span);
        hubtail_put_estimate(tree, "resurgence.R", followed->resurgence.R);
    }
}

void hubtail_describe_follow_up(json_t *tree, const hubtail_cascade_fit_options *options,
                                const hubtail_follow_up *followed)
{
    static const char *const kinds[] = {"finished", "unknown", "date", "generation", "untraced"};
    describe_options(tree, options);
    hubtail_put_string(tree, "follow_up.kind", kinds[followed->kind]);
    if (hubtail_has(tree, "input.onsets")) {
        hubtail_put_flag(tree, "follow_up.from_roots", followed->from_roots);
        hubtail_put_flag(tree, "follow_up.not_onsets", followed->not_onsets);
    }
    if (hubtail_is_followed(tree))
        hubtail_put_flag(tree, "follow_up.by_later_cases", followed->by_later_cases);
    if (followed->kind == HUBTAIL_FOLLOWED_TO_DATE)
        hubtail_put_number(tree, "follow_up.to_come", followed->to_come);
    if (followed->serial_interval.law)
        describe_delays(hubtail_put(tree, "serial_interval", json_object()),
                        &followed->serial_interval);
    describe_last_days(tree, followed);
    if (isnan(followed->depth.p))
        return;
    hubtail_put_number(tree, "depth_test.p", followed->depth.p);
    hubtail_put_number(tree, "depth_test.mean_depth", followed->depth.mean_depth);
    hubtail_put_number(tree, "depth_test.expected", followed->depth.expected);
    hubtail_put_count(tree, "depth_test.cases", followed->depth.cases);
}

bool hubtail_is_followed(const json_t *tree)
{
    return hubtail_is(tree, "follow_up.kind", "date") ||
           hubtail_is(tree, "follow_up.kind", "generation");
}
