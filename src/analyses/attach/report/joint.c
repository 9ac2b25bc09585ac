/* The joint model's fitness, aging and offset: in the tree, and in words. */
#include <math.h>

#include "analyses/attach/report/report.h"
#include "io/values/date.h"

const char *hubtail_fitness_family_name(hubtail_fitness_family family)
{
    static const char *const names[] = {"auto", "gamma", "lognormal", "bounded", "groups", "none"};
    return names[family];
}

static void describe_effects(json_t *model, const hubtail_node_effects *effects)
{
    hubtail_put_string(model, "fitness.law", hubtail_fitness_family_name(effects->law.family));
    hubtail_put_number(model, "fitness.variance", effects->variance);
    if (effects->law.family == HUBTAIL_FITNESS_LAW_GROUPS) {
        hubtail_put_number(model, "fitness.share", effects->law.share);
        hubtail_put_number(model, "fitness.ratio", effects->law.ratio);
    }
    hubtail_put_number(model, "fitness.p", effects->fitness_p);
    hubtail_put_flag(model, "fitness.found", effects->fitness);
    hubtail_put_flag(model, "cohorts", effects->cohorts);
    hubtail_put_flag(model, "bursts", effects->bursts);
    hubtail_put_flag(model, "head_start", effects->head_start);
    hubtail_put_count(model, "aging.terms", effects->aging_terms);
    hubtail_put_number(model, "aging.p", effects->aging_p);
    hubtail_put_flag(model, "aging.found", effects->aging_terms);
}

const char *hubtail_age_unit(const hubtail_timed_input *input, double *length)
{
    bool dates = input->info.time_kind == HUBTAIL_TIME_DATES;
    *length = dates ? HUBTAIL_SECONDS_A_DAY : 1;
    return dates ? "days" : input->network.times ? "units of time" : "rows";
}

/* Where the curve first falls to half after its peak, on log axes; NaN if it never does. */
static double half_age(const hubtail_joint_fit *joint, size_t peak)
{
    for (const hubtail_age_class *at = joint->ages + peak + 1; at < joint->ages + joint->num_ages;
         at++)
        if (at->weight < 0.5)
            return at[-1].age * pow(at->age / at[-1].age,
                                    log(0.5 / at[-1].weight) / log(at->weight / at[-1].weight));
    return NAN;
}

static void describe_curve(json_t *aging, const hubtail_timed_input *input,
                           const hubtail_joint_fit *joint)
{
    double unit;
    hubtail_put_string(aging, "unit", hubtail_age_unit(input, &unit));
    json_t *curve = hubtail_put(aging, "curve", json_array());
    size_t peak = 0;
    for (size_t i = 0; i < joint->num_ages; i++) {
        json_t *point = json_object();
        hubtail_put_number(point, "age", joint->ages[i].age / unit);
        hubtail_put_number(point, "weight", joint->ages[i].weight);
        hubtail_put_count(point, "choices", joint->ages[i].choices);
        hubtail_put_number(point, "expected", joint->ages[i].expected);
        json_array_append_new(curve, point);
        peak = joint->ages[i].weight > joint->ages[peak].weight ? i : peak;
    }
    hubtail_put_number(aging, "peak_age", joint->ages[peak].age / unit);
    hubtail_put_number(aging, "half_age", half_age(joint, peak) / unit);
}

void hubtail_describe_node_effects(json_t *tree, const hubtail_timed_input *input,
                                   const hubtail_attach_result *result)
{
    json_t *logit = hubtail_get(tree, "models.logit"), *model = hubtail_get(tree, "models.joint");
    if (logit)
        describe_effects(logit, &result->logit_effects);
    if (!model)
        return;
    const hubtail_joint_fit *joint = &result->joint;
    hubtail_put_number(model, "offset", joint->offset);
    hubtail_put_flag(model, "offset_fitted", joint->effects.free_offset);
    hubtail_put_number(model, "offset_p", joint->effects.offset_p);
    hubtail_put_number(model, "offset_if_linear", joint->offset_if_linear);
    describe_effects(model, &joint->effects);
    if (joint->effects.aging_terms)
        describe_curve(hubtail_get(model, "aging"), input, joint);
    hubtail_put_number(model, "beta_without.fitness", joint->beta_without_fitness);
    hubtail_put_number(model, "beta_without.aging", joint->beta_without_aging);
    hubtail_put_number(model, "beta_without.both", joint->beta_without_both);
}

const char *hubtail_effects_in_words(const json_t *model)
{
    bool aging = hubtail_has(model, "aging.found");
    if (hubtail_get(model, "fitness") && !hubtail_is(model, "fitness.law", "none"))
        return aging ? "fitness and aging" : "fitness";
    return aging                              ? "aging"
           : hubtail_has(model, "cohorts")    ? "cohorts"
           : hubtail_has(model, "head_start") ? "head starts"
           : hubtail_has(model, "bursts")     ? "bursts"
                                              : NULL;
}

static void word_curve(GString *text, const json_t *aging)
{
    const json_t *curve = hubtail_get(aging, "curve"), *youngest = json_array_get(curve, 0);
    bool falls_at_once = hubtail_number_at(youngest, "weight") == 1;
    if (!curve)
        hubtail_say(text, aging, "Age matters ({p:p}).");
    else if (hubtail_has(aging, "half_age"))
        hubtail_say(text, aging,
                    falls_at_once ? "Nodes age ({p:p}): a node's weight is half that of the "
                                    "youngest at an age of about {half_age:2} {unit}."
                                  : "Nodes age ({p:p}): a node's weight peaks at an age of about "
                                    "{peak_age:2} {unit}, and has halved by {half_age:2}.");
    else
        hubtail_say(text, aging,
                    falls_at_once ? "Nodes age ({p:p}), but keep over half of their first weight."
                                  : "Age matters ({p:p}): a node's weight is highest at an age of "
                                    "about {peak_age:2} {unit}.");
}

void hubtail_word_node_effects(GString *text, const json_t *model)
{
    if (hubtail_has(model, "fitness.found"))
        hubtail_say(
            text, model,
            hubtail_is(model, "fitness.law", "groups")
                ? "Nodes differ in fitness ({fitness.p:p}), as if a share of {fitness.share:2} of "
                  "them were {fitness.ratio:2} times as fit as the rest."
                : "Nodes differ in fitness ({fitness.p:p}): it follows a {fitness.law} law with "
                  "mean 1 and variance {fitness.variance:3}.");
    else if (json_is_number(hubtail_get(model, "fitness.p")))
        hubtail_say(text, model, "There is no clear sign of fitness ({fitness.p:p}).");
    if (hubtail_has(model, "aging.found"))
        word_curve(text, hubtail_get(model, "aging"));
    else if (json_is_number(hubtail_get(model, "aging.p")))
        hubtail_say(text, model, "There is no clear sign of aging ({aging.p:p}).");
    hubtail_say_if(
        text, model, "cohorts",
        "Nodes that came into view early differ from later ones, and that is allowed for.");
    hubtail_say_if(text, model, "bursts",
                   "Nodes gain edges in bursts, so a node's tied gains count as one choice.");
    hubtail_say_if(
        text, model, "head_start",
        "It also matters what edges a node had on becoming a candidate, or gained at one "
        "time, as where times are rounded or the file starts late. That is allowed for, "
        "but only roughly.");
}

void hubtail_word_beta_without(GString *text, const json_t *model)
{
    const char *effects = hubtail_effects_in_words(model);
    if (!effects || g_str_equal(effects, "bursts") || !json_is_number(hubtail_get(model, "beta")))
        return;
    double beta = hubtail_number_at(model, "beta"), moved = 0;
    const char *name;
    json_t *other;
    json_object_foreach(hubtail_get(model, "beta_without"), name, other) moved =
        fmax(moved, fabs(hubtail_number_of(other) - beta));
    g_string_append_printf(text, " Beta rests %s on %s:",
                           moved > 0.25   ? "heavily"
                           : moved > 0.05 ? "in part"
                                          : "little",
                           effects);
    hubtail_say(text, hubtail_get(model, "beta_without"),
                strstr(effects, " and ")
                    ? "it reads {fitness:3} without fitness, {aging:3} without "
                      "aging, and {both:3} without either."
                    : "it reads {both:3} without.");
}
