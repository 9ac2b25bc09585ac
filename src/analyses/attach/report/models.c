/* The attachment models' fits, as members of the tree. */
#include <math.h>

#include "analyses/attach/report/report.h"

static const char *const STATUSES[] = {"regular", "boundary", "separated", "collinear",
                                       "reference"};
static const char *const FEATURES[] = {"degree", "fof",       "common", "reciprocity",
                                       "age",    "attribute", "same"};
static const char *const SHARES[] = {"uniform", "degree", "fof"};

static void put_status(json_t *tree, const hubtail_estimate *at)
{
    hubtail_put_string(tree, "status", STATUSES[at->kind]);
    if (at->kind == HUBTAIL_ESTIMATE_SEPARATED)
        hubtail_put_string(tree, "limit", at->estimate > 0 ? "infinity" : "-infinity");
}

static void put_estimate(json_t *tree, const char *key, const hubtail_estimate *at)
{
    hubtail_put_number(tree, key, at->estimate);
    hubtail_put_number(tree, "se", at->se);
    hubtail_put_interval(tree, "interval", at->interval);
    put_status(tree, at);
}

static void describe_bins(json_t *tree, const hubtail_attach_fit *fit)
{
    json_t *bins = hubtail_put(tree, "bins", json_array());
    for (size_t i = 0; i < fit->num_estimates; i++) {
        const hubtail_estimate *at = &fit->estimates[i];
        json_t *bin = json_pack("{s:[II]}", "degrees", (json_int_t)fit->bins[i].low,
                                (json_int_t)fit->bins[i].high);
        hubtail_put_number(bin, "mean_degree", fit->bins[i].mean_degree);
        hubtail_put_count(bin, "choices", fit->bins[i].choices);
        hubtail_put_number(bin, "weight", isfinite(at->estimate) ? exp(at->estimate) : NAN);
        hubtail_put_interval(bin, "band",
                             (hubtail_interval){exp(at->interval.low), exp(at->interval.high)});
        put_status(bin, at);
        json_array_append_new(bins, bin);
    }
}

/* The odds ratio is for a doubling where the feature is a log, and otherwise for one more. It is
 * left out where no double holds it. */
static json_t *describe_coefficient(hubtail_feature_kind kind, const hubtail_estimate *at)
{
    json_t *tree = json_object();
    put_estimate(tree, "estimate", at);
    hubtail_put_string(tree, "feature", FEATURES[kind]);
    bool is_log = kind == HUBTAIL_FEATURE_DEGREE || kind == HUBTAIL_FEATURE_COMMON ||
                  kind == HUBTAIL_FEATURE_AGE;
    double ratio = is_log ? exp2(at->estimate) : exp(at->estimate);
    if (isnormal(ratio))
        hubtail_put_number(tree, "odds_ratio", ratio);
    return tree;
}

static void describe_logit(json_t *tree, const hubtail_attach_fit *fit,
                           const hubtail_feature *features)
{
    json_t *coefficients = hubtail_put(tree, "coefficients", json_object());
    for (size_t i = 0; i < fit->num_estimates; i++) {
        /* A name is one key, dots and all, and never takes another's place. */
        const char *name = features[i].name ? features[i].name : FEATURES[features[i].kind];
        g_autoptr(GString) key = g_string_new(NULL);
        g_autofree char *valid = g_utf8_make_valid(name, -1);
        for (g_string_assign(key, valid); json_object_get(coefficients, key->str);)
            g_string_append_c(key, '\'');
        json_object_set_new(coefficients, key->str,
                            describe_coefficient(features[i].kind, &fit->estimates[i]));
    }
    hubtail_put_count(tree, "negatives", fit->negatives);
    hubtail_put_number(tree, "loglik_se", fit->loglik_se);
}

static void describe_shares(json_t *tree, const hubtail_attach_fit *fit)
{
    json_t *shares = hubtail_put(tree, "shares", json_object());
    for (size_t i = 0; i < G_N_ELEMENTS(SHARES); i++)
        put_estimate(hubtail_put(shares, SHARES[i], json_object()), "estimate", &fit->estimates[i]);
}

void hubtail_describe_attach_models(json_t *tree, const hubtail_attach_fit *fits,
                                    const hubtail_attach_options *options)
{
    json_t *models = hubtail_put(tree, "models", json_object());
    for (hubtail_attach_model which = 0; which < HUBTAIL_NUM_ATTACH_MODELS; which++) {
        const hubtail_attach_fit *fit = &fits[which];
        if (!fit->fitted)
            continue;
        json_t *model = hubtail_put(models, hubtail_attach_model_name(which), json_object());
        hubtail_put_string(model, "name", hubtail_attach_model_name(which));
        if (which == HUBTAIL_ATTACH_MIXTURE)
            put_estimate(model, "alpha", fit->estimates);
        else if (which == HUBTAIL_ATTACH_POWER || which == HUBTAIL_ATTACH_JOINT)
            put_estimate(model, "beta", fit->estimates);
        else if (which == HUBTAIL_ATTACH_KERNEL)
            describe_bins(model, fit);
        else if (which == HUBTAIL_ATTACH_LOGIT)
            describe_logit(model, fit, options->features);
        else if (which == HUBTAIL_ATTACH_LATENT)
            describe_shares(model, fit);
        hubtail_put_count(model, "parameters", fit->parameters);
        hubtail_put_number(model, "loglik", fit->loglik);
        hubtail_put_number(model, "aic", fit->aic);
    }
}

static void list_estimate(json_t *list, const json_t *from, const char *name, const char *key)
{
    json_t *entry = json_copy(from);
    hubtail_put_string(entry, "name", name);
    json_object_set(entry, "estimate", json_object_get(from, key));
    json_array_append_new(list, entry);
}

json_t *hubtail_list_estimates(const json_t *model)
{
    json_t *list = json_array(), *member;
    const char *name = hubtail_get(model, "beta") ? "beta" : "alpha";
    if (hubtail_get(model, name))
        list_estimate(list, model, name, name);
    json_t *all = hubtail_get(model, hubtail_has(model, "shares") ? "shares" : "coefficients");
    json_object_foreach(all, name, member) list_estimate(list, member, name, "estimate");
    return list;
}

const json_t *hubtail_ranked_model(const json_t *tree, size_t place)
{
    const char *name = json_string_value(json_array_get(hubtail_get(tree, "ranking"), place));
    return name ? json_object_get(hubtail_get(tree, "models"), name) : NULL;
}
