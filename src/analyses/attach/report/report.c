#include "analyses/attach/report/report.h"

#include <math.h>

#include "analyses/attach/change.h"
#include "analyses/attach/rule.h"
#include "analyses/report_kinds.h"

static json_t *name_of(hubtail_attach_model model)
{
    return json_string(hubtail_attach_model_name(model));
}

static void describe_options(json_t *tree, const hubtail_attach_options *options,
                             const hubtail_attach_result *result)
{
    json_t *models = hubtail_put(tree, "options.models", json_array());
    for (hubtail_attach_model model = 0; model < HUBTAIL_NUM_ATTACH_MODELS; model++)
        if (result->fits[model].fitted)
            json_array_append_new(models, name_of(model));
    hubtail_put_string(tree, "options.ties",
                       options->ties == HUBTAIL_TIES_BATCH ? "batch" : "order");
    hubtail_put_string(tree, "options.ends",
                       options->ends == HUBTAIL_ENDS_BOTH ? "both" : "source");
    hubtail_put_number(tree, "options.offset", result->offset);
    hubtail_put_number(tree, "options.joint_offset", options->offset);
    hubtail_put_string(tree, "options.fitness", hubtail_fitness_family_name(options->fitness));
    hubtail_put_string(tree, "options.aging",
                       options->aging == HUBTAIL_AGING_AUTO ? "auto" : "none");
    hubtail_put_count(tree, "options.negatives", options->negatives);
    hubtail_put_flag(tree, "options.hold_out", options->hold_out);
    hubtail_put_count(tree, "options.windows", options->windows);
}

static void describe_events(json_t *tree, const hubtail_attach_result *result)
{
    hubtail_put_count(tree, "input.nodes", result->nodes);
    hubtail_put_count(tree, "input.edges", result->edges);
    hubtail_put_count(tree, "input.times", result->times);
    hubtail_put_count(tree, "events.rows",
                      result->edges + result->loops + result->repeats + result->no_target);
    hubtail_put_count(tree, "events.scored", result->scored);
    hubtail_put_count(tree, "events.unseen_target", result->unseen_target);
    hubtail_put_count(tree, "events.repeats", result->repeats);
    hubtail_put_count(tree, "input.reversed", result->reversed);
    hubtail_put_count(tree, "events.loops", result->loops);
    hubtail_put_count(tree, "events.history", result->history);
    hubtail_put_count(tree, "events.no_target", result->no_target);
    hubtail_put_count(tree, "events.choices", result->choices);
    hubtail_put_count(tree, "events.both_ends", result->choices - result->scored);
    hubtail_put_count(tree, "events.held_out", result->held_out);
}

static void describe_ranking(json_t *tree, const hubtail_attach_result *result)
{
    const hubtail_attach_fit *best = &result->fits[result->ranking[0]];
    hubtail_put(tree, "best", name_of(result->ranking[0]));
    json_t *ranking = hubtail_put(tree, "ranking", json_array());
    json_t *rivals = hubtail_put(tree, "rivals", json_array());
    double most_held_out = -INFINITY;
    for (size_t i = 0; i < result->num_ranked; i++) {
        hubtail_attach_model which = result->ranking[i];
        const hubtail_attach_fit *fit = &result->fits[which];
        json_t *model = hubtail_get(hubtail_get(tree, "models"), hubtail_attach_model_name(which));
        json_array_append_new(ranking, name_of(which));
        hubtail_put_number(model, "delta_aic", fit->aic - best->aic);
        if (i > 0 && hubtail_is_in_running(result, which))
            json_array_append_new(rivals, name_of(which));
        if (result->held_out)
            hubtail_put_number(model, "held_out_loglik", fit->held_out_loglik);
        if (result->held_out && isnan(fit->held_out_loglik))
            hubtail_put_flag(model, "held_out_unfitted", true);
        if (fit->held_out_loglik > most_held_out + 1e-6) {
            most_held_out = fit->held_out_loglik;
            hubtail_put(tree, "best_held_out", name_of(which));
        }
    }
}

static void describe_windows(json_t *tree, const hubtail_timed_input *input,
                             const hubtail_attach_options *options,
                             const hubtail_attach_result *result)
{
    json_t *windows = hubtail_put(tree, "windows", json_array());
    for (size_t i = 0; options->windows && i < result->num_windows; i++) {
        json_t *window = json_object();
        hubtail_put_time(window, "from", input, result->windows[i].time.low);
        hubtail_put_time(window, "to", input, result->windows[i].time.high);
        hubtail_put_count(window, "events", result->windows[i].events);
        hubtail_describe_attach_models(window, result->windows[i].fits, options);
        json_array_append_new(windows, window);
    }
}

/* Each model's test, and at the top that of the best model that has one. If the verdict's model
 * allows for fitness or aging, it is that model's, and otherwise that of one which does not. */
static void describe_changes(json_t *tree, const hubtail_attach_result *result,
                             hubtail_attach_model speaker)
{
    for (size_t i = 0; result->num_windows > 1 && i < result->num_ranked; i++) {
        hubtail_rule_change change = hubtail_test_rule_change(result, result->ranking[i]);
        if (!change.df)
            continue;
        g_autofree char *path =
            g_strconcat("models.", hubtail_attach_model_name(result->ranking[i]), ".change", NULL);
        json_t *test = hubtail_put(tree, path, json_object());
        hubtail_put_number(test, "statistic", change.statistic);
        hubtail_put_count(test, "df", change.df);
        hubtail_put_number(test, "p", change.p);
        bool may_lead = hubtail_allows_for_nodes(result, speaker)
                            ? result->ranking[i] == speaker
                            : !hubtail_allows_for_nodes(result, result->ranking[i]);
        if (may_lead && !hubtail_get(tree, "change")) {
            hubtail_put(tree, "change.model", name_of(result->ranking[i]));
            hubtail_put_number(tree, "change.p", change.p);
            hubtail_put_count(tree, "change.windows", result->num_windows);
            hubtail_put_number(tree, "change.scatter", sqrt(change.statistic / change.df));
            hubtail_put_flag(tree, "change.found", change.p < 0.05);
        }
    }
}

hubtail_report *hubtail_attach_report(const hubtail_timed_input *input,
                                      const hubtail_attach_options *options,
                                      const hubtail_attach_result *result)
{
    hubtail_attach_options defaults;
    hubtail_attach_options_init(&defaults);
    if (!options)
        options = &defaults;

    hubtail_report *report = hubtail_report_new(&HUBTAIL_ATTACH_REPORT, hubtail_print_attach);
    json_t *tree = report->tree;
    hubtail_put_count(tree, "seed", options->seed);
    hubtail_describe_timed_input(report, input);
    describe_options(tree, options, result);
    describe_events(tree, result);
    hubtail_describe_attach_models(tree, result->fits, options);
    hubtail_describe_node_effects(tree, input, result);
    describe_ranking(tree, result);
    describe_windows(tree, input, options, result);
    hubtail_attach_model speaker = hubtail_speaking_model(result, options->features);
    describe_changes(tree, result, speaker);
    hubtail_word_attach_verdict(tree, result, speaker);
    hubtail_warn_of_attach(report, options->models[HUBTAIL_ATTACH_JOINT] &&
                                       !result->fits[HUBTAIL_ATTACH_JOINT].fitted);
    return report;
}
