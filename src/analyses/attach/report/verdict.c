/* What the best attachment model means, in words. */
#include <math.h>

#include "analyses/attach/report/report.h"
#include "analyses/attach/rule.h"

static bool has_number(const json_t *tree, const char *path)
{
    return json_is_number(hubtail_get(tree, path));
}

static const char *word_mixture(GString *text, const json_t *tree, const hubtail_estimate *alpha)
{
    const json_t *model = hubtail_get(tree, "models.mixture");
    if (alpha->estimate == 1)
        hubtail_say(text, model,
                    "Choice is in proportion to degree: alpha is at its upper limit of 1 "
                    "(one-sided 95% interval {interval:3}).");
    else if (hubtail_may_be(alpha, 1))
        hubtail_say(text, model,
                    "A share alpha = {alpha:3} of the choices (95% interval {interval:3}) is in "
                    "proportion to degree, which is not clearly short of all of them.");
    else
        hubtail_say(text, model,
                    "Attachment is partly preferential: a share alpha = {alpha:3} of the choices "
                    "(95% interval {interval:3}) is in proportion to degree, and the rest are "
                    "uniform.");
    if (hubtail_has(tree, "input.bipartite"))
        return hubtail_may_be(alpha, 1) ? "linear" : "partly_preferential";
    /* Each edge adds 1 to the sum of in-degrees, or 2 to that of degrees. */
    double ends = hubtail_has(tree, "input.directed") ? 1 : 2;
    json_auto_t *tail = json_object();
    hubtail_put_number(tail, "exponent", 1 + ends / alpha->estimate);
    hubtail_say(text, tail,
                "If new nodes make all the edges, that gives a power-law tail with exponent "
                "{exponent:3}.");
    return hubtail_may_be(alpha, 1) ? "linear" : "partly_preferential";
}

enum { AVOIDS, UNDECIDED, NO_PREFERENCE, SUBLINEAR, LINEAR, SUPERLINEAR };

/* What beta means alone, and beside fitness or aging, which change the tail. */
static const struct {
    const char *code, *alone, *beside;
} REGIMES[] = {
    {"anti_preferential", "Well-linked nodes are avoided, so no hubs form.",
     "So among nodes that are otherwise alike, the well-linked are avoided."},
    {"undecided", "The data cannot tell that from uniform choice.",
     "The data cannot tell whether degree itself matters."},
    {"uniform", NULL, "So degree itself plays no clear part, though a weak one is not ruled out."},
    {"sublinear",
     "That is sublinear: hubs are favoured, but the tail that it gives is a stretched "
     "exponential, lighter than any power law.",
     "So degree itself matters, but less than in proportion."},
    {"linear",
     "That is not clearly different from linear attachment, which gives a power-law tail.",
     "So degree itself matters, and not clearly otherwise than in proportion."},
    {"superlinear",
     "That is superlinear: if it went on, one hub would take a fixed share of all edges, and the "
     "tail would be no power law.",
     "So degree itself matters, and more than in proportion."},
};

static size_t regime_of(const hubtail_estimate *beta, bool beside)
{
    bool linear = hubtail_may_be(beta, 1);
    if (beside && hubtail_may_be(beta, 0))
        return linear ? UNDECIDED : NO_PREFERENCE;
    return beta->interval.high < 0   ? AVOIDS
           : beta->interval.low <= 0 ? UNDECIDED
           : linear                  ? LINEAR
           : beta->interval.high < 1 ? SUBLINEAR
                                     : SUPERLINEAR;
}

/* For the power model and the joint one. */
static const char *word_power(GString *text, const json_t *model, const hubtail_estimate *beta,
                              double offset)
{
    const char *effects = hubtail_effects_in_words(model);
    if (beta->kind == HUBTAIL_ESTIMATE_COLLINEAR ||
        (effects && beta->kind != HUBTAIL_ESTIMATE_REGULAR)) {
        hubtail_say(text, NULL, "The data cannot tell the effect of degree from the rest.");
        return REGIMES[UNDECIDED].code;
    }
    if (beta->kind != HUBTAIL_ESTIMATE_REGULAR) {
        hubtail_say(text, model,
                    beta->estimate > 0
                        ? "Every choice went to a candidate of the highest degree, so beta has no "
                          "finite estimate."
                        : "Every choice went to a candidate of the lowest degree, so beta has no "
                          "finite estimate.");
        return REGIMES[beta->estimate > 0 ? SUPERLINEAR : AVOIDS].code;
    }
    json_auto_t *words = json_object();
    hubtail_put_string(words, "effects", effects);
    hubtail_put_number(words, "size", fabs(offset));
    hubtail_say(text, words, effects ? "Allowing for {effects}, a node's" : "A node's");
    hubtail_say(text, words,
                offset > 0   ? "chance goes as its degree plus {size}"
                : offset < 0 ? "chance goes as its degree less {size}"
                             : "chance goes as its degree");
    hubtail_say(text, model, "to the power beta = {beta} (95% interval {interval}).");
    size_t regime = regime_of(beta, effects);
    hubtail_say(text, NULL, effects ? REGIMES[regime].beside : REGIMES[regime].alone);
    hubtail_say_if(text, model, "offset_fitted", "The data call for that offset ({offset_p:p}).");
    if (regime == LINEAR)
        hubtail_say_if(text, model, "offset_if_linear", "With beta at 1 it is {offset_if_linear}.");
    return REGIMES[regime].code;
}

static const char *word_kernel(GString *text, const json_t *tree, const hubtail_attach_fit *fit)
{
    const json_t *bins = hubtail_get(tree, "models.kernel.bins");
    size_t reference = 0, last = fit->num_estimates - 1;
    while (fit->estimates[reference].kind != HUBTAIL_ESTIMATE_REFERENCE)
        reference++;
    size_t other = reference == last ? 0 : last;
    hubtail_say(text, NULL,
                "Choice depends on degree, with a free weight for each bin of degrees.");
    if (fit->estimates[other].kind == HUBTAIL_ESTIMATE_REGULAR) {
        hubtail_say(text, json_array_get(bins, other),
                    "A node of degree near {mean_degree:2} is {weight:3} times (95% interval "
                    "{band:3}) as likely to be chosen");
        hubtail_say(text, json_array_get(bins, reference),
                    fit->bins[reference].low == fit->bins[reference].high
                        ? "as one of degree {mean_degree}."
                        : "as one near {mean_degree:2}.");
    }
    if (has_number(tree, "models.power.beta"))
        hubtail_say(text, tree,
                    "The nearest single power of the degree is beta = {models.power.beta:3}, but "
                    "the tail depends on how the top of the kernel rises, and is a power law only "
                    "if that is linear.");
    return "free_kernel";
}

static const char *cause_of(const json_t *coefficient)
{
    static const char *const causes[][2] = {
        {"degree", "Doubling the degree"},
        {"fof", "Being a friend of a friend"},
        {"common", "Doubling one plus the common neighbours"},
        {"reciprocity", "Already pointing to the chooser"},
        {"age", "Doubling the age"},
        {"same", "Sharing the chooser's group ({name})"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++)
        if (hubtail_is(coefficient, "feature", causes[i][0]))
            return causes[i][1];
    return "One more unit of {name}";
}

static const char *word_logit(GString *text, const json_t *tree, const hubtail_attach_fit *fit)
{
    json_auto_t *list = hubtail_list_estimates(hubtail_get(tree, "models.logit"));
    const char *effects = hubtail_effects_in_words(hubtail_get(tree, "models.logit"));
    if (effects)
        g_string_append_printf(text, " These effects allow for %s.", effects);
    for (size_t i = 0; i < fit->num_estimates; i++) {
        const json_t *at = json_array_get(list, i);
        hubtail_interval ends = fit->estimates[i].interval;
        if (hubtail_is(at, "status", "collinear")) {
            hubtail_say(text, at, "The data cannot tell the effect of {name}: it is collinear.");
        } else if (hubtail_is(at, "status", "separated")) {
            hubtail_say(text, at, "The effect of {name} is unbounded: it separates the choices.");
        } else {
            hubtail_say(text, at, cause_of(at));
            if (hubtail_is(at, "feature", "degree"))
                hubtail_say_if(text, tree, "options.offset", "plus {options.offset}");
            hubtail_say(text, at,
                        ends.low <= 0 && ends.high >= 0 ? "has no clear effect."
                        : hubtail_has(at, "odds_ratio")
                            ? "multiplies a candidate's odds by {odds_ratio:3}."
                            : "adds {estimate:3} to a candidate's log odds.");
        }
    }
    return "features";
}

static const char *word_latent(GString *text, const json_t *tree, const hubtail_attach_fit *fit)
{
    static const char *const ways[] = {"is uniform", "is in proportion to degree",
                                       "goes to a friend of a friend, where the chooser has any"};
    json_auto_t *list = hubtail_list_estimates(hubtail_get(tree, "models.latent"));
    for (size_t i = fit->num_estimates; i-- > 0;) {
        if (fit->estimates[i].kind == HUBTAIL_ESTIMATE_COLLINEAR)
            continue;
        hubtail_say(text, json_array_get(list, i), "A share of {estimate:3}");
        g_string_append_printf(text, " %s.", ways[i]);
    }
    if (!(fit->estimates[2].interval.low > 0)) {
        hubtail_say(text, NULL, "There is no clear sign of triadic closure.");
        return "latent_mixture";
    }
    hubtail_say(text, NULL,
                "Such closure can pass for preferential attachment, since hubs are friends of "
                "many friends.");
    if (has_number(tree, "models.mixture.alpha"))
        hubtail_say(text, tree,
                    "Without it, the share by degree reads as {models.mixture.alpha:3}.");
    return "closure";
}

/* Uniform choice is named only if the data could have shown a linear preference. */
static const char *word_uniform(GString *text, const json_t *tree,
                                const hubtail_attach_result *result)
{
    const hubtail_attach_fit *mixture = &result->fits[HUBTAIL_ATTACH_MIXTURE],
                             *power = &result->fits[HUBTAIL_ATTACH_POWER];
    const hubtail_attach_fit *bound = mixture->fitted ? mixture : power;
    if (bound->fitted ? !(bound->estimates[0].interval.high < 1)
                      : result->ranking[0] != HUBTAIL_ATTACH_UNIFORM) {
        hubtail_say(text, NULL, "These data cannot tell uniform choice from a preference.");
        return "undecided";
    }
    hubtail_say(text, NULL,
                "These data show no clear preference among the candidates. Uniform choice gives an "
                "exponential tail, with no hubs.");
    if (bound->fitted)
        hubtail_say(text, tree,
                    mixture->fitted
                        ? "A weak one is not ruled out: the share of choices by degree may be "
                          "{models.mixture.interval:2}."
                        : "A weak one is not ruled out: beta may be {models.power.interval:2}.");
    return "uniform";
}

static const char *word_model(GString *text, const json_t *tree,
                              const hubtail_attach_result *result, hubtail_attach_model model)
{
    const hubtail_attach_fit *fit = &result->fits[model];
    /* Tied picks that must differ flatten a hub's chances, and linear choice would read as less. */
    hubtail_estimate stretched =
        hubtail_stretched(fit->estimates[0], fmax(0, result->joint.distinct_shift));
    switch (model) {
    case HUBTAIL_ATTACH_MIXTURE:
        return word_mixture(text, tree, &stretched);
    case HUBTAIL_ATTACH_POWER:
        return word_power(text, hubtail_get(tree, "models.power"), &stretched, result->offset);
    case HUBTAIL_ATTACH_JOINT:
        return word_power(text, hubtail_get(tree, "models.joint"), fit->estimates,
                          result->joint.offset);
    case HUBTAIL_ATTACH_KERNEL:
        return word_kernel(text, tree, fit);
    case HUBTAIL_ATTACH_LOGIT:
        return word_logit(text, tree, fit);
    case HUBTAIL_ATTACH_LATENT:
        return word_latent(text, tree, fit);
    default:
        return word_uniform(text, tree, result);
    }
}

/* The mixture and a sublinear power look alike in a small network, and give quite different tails.
 */
static const char *word_rule(GString *text, const json_t *tree, const hubtail_attach_result *result,
                             hubtail_attach_model model)
{
    const char *code = word_model(text, tree, result, model);
    hubtail_attach_model other =
        model == HUBTAIL_ATTACH_POWER ? HUBTAIL_ATTACH_MIXTURE : HUBTAIL_ATTACH_POWER;
    if (model == HUBTAIL_ATTACH_JOINT ||
        !(g_str_equal(code, "partly_preferential") || g_str_equal(code, "sublinear")) ||
        !hubtail_is_in_running(result, other))
        return code;
    g_string_append_printf(text,
                           " But the form of the preference, and with it the tail, is open, as the "
                           "%s model reads the data another way.",
                           hubtail_attach_model_name(other));
    word_model(text, tree, result, other);
    return "preferential";
}

/* The logit's coefficient for this kind of feature, or NULL. */
static const json_t *feature_of(const json_t *tree, const char *feature)
{
    const char *name;
    json_t *at;
    json_object_foreach(hubtail_get(tree, "models.logit.coefficients"), name, at)
    {
        if (hubtail_is(at, "feature", feature))
            return at;
    }
    return NULL;
}

/* At the 1% level. */
static bool has_clear_age(const json_t *tree)
{
    const json_t *age = feature_of(tree, "age");
    return fabs(hubtail_number_at(age, "estimate")) > 2.576 * hubtail_number_at(age, "se");
}

static void word_doubts(GString *text, const json_t *tree, const hubtail_attach_result *result)
{
    if (hubtail_has(tree, "best_held_out") &&
        !hubtail_is(tree, "best_held_out", hubtail_attach_model_name(result->ranking[0])))
        hubtail_say(text, tree,
                    "The held-out ranking disagrees: fitted to the earlier choices, "
                    "{best_held_out} predicts the last {events.held_out|choice} best.");
    hubtail_say_if(
        text, tree, "change.found",
        "The rule changes over time, so this is only its average, and the intervals may be "
        "{change.scatter:2} times too narrow.");
    if (result->repeats > result->edges / 4)
        hubtail_say(text, tree,
                    "All this is about first contacts: it leaves out {events.repeats|repeat}.");
}

static void word_advice(GString *text, const json_t *tree, const hubtail_attach_result *result,
                        hubtail_attach_model model)
{
    if (hubtail_has(tree, "input.directed") && hubtail_often_reversed(tree) &&
        !feature_of(tree, "reciprocity"))
        hubtail_say(text, tree,
                    "Replies matter here: {input.reversed|edge} point back along an earlier one. "
                    "To allow for them, fit the features degree and reciprocity.");
    if (model != HUBTAIL_ATTACH_UNIFORM && !hubtail_is(tree, "verdict.code", "uniform") &&
        !hubtail_has(tree, "input.bipartite") && !result->fits[HUBTAIL_ATTACH_LATENT].fitted &&
        !feature_of(tree, "fof") && !feature_of(tree, "common"))
        hubtail_say(text, tree,
                    "Triadic closure can pass for preferential attachment: to tell them apart, "
                    "also fit the latent model.");
}

/* Where the joint model is only the power model again, it is no rival. */
static void word_ranking(GString *text, const json_t *tree, const hubtail_attach_result *result,
                         hubtail_attach_model model)
{
    json_auto_t *words = json_pack("{s:O, s:[]}", "best", hubtail_get(tree, "best"), "rivals");
    bool named = model == result->ranking[0];
    for (size_t i = 1; i < result->num_ranked; i++) {
        hubtail_attach_model rival = result->ranking[i];
        if (hubtail_is_in_running(result, rival) &&
            (rival != HUBTAIL_ATTACH_JOINT || result->joint.is_own_fit || rival == model)) {
            json_array_append_new(hubtail_get(words, "rivals"),
                                  json_string(hubtail_attach_model_name(rival)));
            named |= rival == model;
        }
    }
    hubtail_say(text, words,
                hubtail_has(words, "rivals")
                    ? "The {best} model fits best, but not clearly better than {rivals}."
                    : "The {best} model fits best.");
    if (model != result->ranking[0])
        g_string_append_printf(text,
                               named && result->fits[model].parameters <=
                                            result->fits[result->ranking[0]].parameters
                                   ? " The simplest of these is %s."
                                   : " This describes the %s model.",
                               hubtail_attach_model_name(model));
}

/* Sets the verdict's flags, and says which of fitness and aging matter. */
static void word_effects(GString *text, json_t *tree, const hubtail_attach_result *result,
                         hubtail_attach_model model)
{
    const json_t *joint = hubtail_get(tree, "models.joint");
    const json_t *own = model == HUBTAIL_ATTACH_LOGIT ? hubtail_get(tree, "models.logit") : joint;
    bool speaks = model == HUBTAIL_ATTACH_JOINT || model == HUBTAIL_ATTACH_LOGIT;
    hubtail_put_flag(tree, "verdict.fitness", speaks && hubtail_has(own, "fitness.found"));
    hubtail_put_flag(
        tree, "verdict.aging",
        speaks && (hubtail_has(own, "aging.found") || (own != joint && has_clear_age(tree))));
    if (speaks && hubtail_effects_in_words(own)) {
        hubtail_word_node_effects(text, own);
        hubtail_word_beta_without(text, own);
    } else if (!joint || !hubtail_calls_for_effects(&result->joint.effects)) {
        hubtail_word_node_effects(text, joint);
    } else {
        g_string_append_printf(text, " The joint model reads the data as %s, but %s.",
                               hubtail_effects_in_words(joint),
                               hubtail_explained_by_change(result) != HUBTAIL_ATTACH_JOINT
                                   ? "a change of rule explains them better"
                                   : "this explains them as well or better");
    }
}

void hubtail_word_attach_verdict(json_t *tree, const hubtail_attach_result *result,
                                 hubtail_attach_model model)
{
    g_autoptr(GString) text = g_string_new(NULL);
    bool compared = result->num_ranked > 1;
    if (compared)
        word_ranking(text, tree, result, model);
    else
        hubtail_say(text, tree, "Only uniform choice was fitted, so no rule was put to the test.");
    hubtail_put_string(tree, "verdict.code",
                       compared ? word_rule(text, tree, result, model) : "not_compared");
    hubtail_put_string(tree, "verdict.model", hubtail_attach_model_name(model));
    word_effects(text, tree, result, model);
    if (compared) {
        word_doubts(text, tree, result);
        word_advice(text, tree, result, model);
    }
    hubtail_put_string(tree, "verdict.text", text->str);
}
