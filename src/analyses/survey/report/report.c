/* What a survey's report says of all its networks together. */
#include "analyses/survey/report/report.h"

#include "analyses/report_kinds.h"
#include "analyses/survey/verdict.h"
#include "render/input.h"

/* A journal's keys are made from these, so every option that changes a result belongs here. */
static void describe_options(json_t *tree, const hubtail_survey_files_options *options)
{
    const hubtail_network_options *read = &options->read;
    hubtail_put_string(tree, "options.source", read->source);
    hubtail_put_string(tree, "options.target", read->target);
    hubtail_put_string(tree, "options.weight", read->weight);
    hubtail_put_string(tree, "options.layer", read->layer);
    hubtail_describe_modes(tree, read->bipartite ? HUBTAIL_TWO_MODES : read->modes);
    hubtail_describe_direction(tree, read->direction);
    hubtail_describe_dialect(tree, &read->dialect);
    hubtail_put_count(tree, "options.replicates", options->survey.replicates);
    hubtail_put_count(tree, "options.projection_limit", options->survey.projection_limit);
}

hubtail_report *hubtail_survey_report_new(const hubtail_survey_files_options *options)
{
    hubtail_report *report = hubtail_report_new(&HUBTAIL_SURVEY_REPORT, hubtail_print_survey);
    hubtail_put_count(report->tree, "seed", options->survey.seed);
    describe_options(report->tree, options);
    hubtail_put(report->tree, "networks", json_array());
    return report;
}

static uint64_t count_with(const json_t *networks, const char *path)
{
    uint64_t count = 0;
    for (size_t i = 0; i < json_array_size(networks); i++)
        count += hubtail_has(json_array_get(networks, i), path);
    return count;
}

static void count_verdicts(json_t *tree, const json_t *networks)
{
    for (size_t v = 0; v < HUBTAIL_SURVEY_VERDICTS; v++) {
        const char *name = hubtail_verdict_name(HUBTAIL_VERDICTS_BY_SUPPORT[v]);
        uint64_t count = 0;
        for (size_t i = 0; i < json_array_size(networks); i++)
            count += hubtail_is(json_array_get(networks, i), "verdict", name);
        hubtail_put_count(tree, name, count);
    }
}

static void describe_share(json_t *tree, const json_t *networks, const char *category)
{
    uint64_t highest = 0, met = 0, all = count_with(networks, "category");
    json_auto_t *name = json_string(category);
    for (size_t i = 0; i < json_array_size(networks); i++) {
        const json_t *row = json_array_get(networks, i), *list = hubtail_get(row, "categories_met");
        highest += hubtail_is(row, "category", category);
        for (size_t j = 0; j < json_array_size(list); j++)
            met += json_equal(json_array_get(list, j), name);
    }
    hubtail_put_count(tree, "highest", highest);
    hubtail_put_number(tree, "share", (double)highest / (double)all);
    hubtail_put_count(tree, "met", met);
    hubtail_put_number(tree, "share_met", (double)met / (double)all);
}

static void warn_of_row(hubtail_report *report, const json_t *row)
{
    if (hubtail_has(row, "input.missing"))
        hubtail_warn(report, row, "{file}: left out {input.missing|row} with a missing end.");
    if (hubtail_has(row, "input.unread_columns"))
        hubtail_warn(report, row,
                     "{file}: passed over {input.unread_columns|unnamed column}. To read weights "
                     "or layers, give --weight or --layer.");
    if (hubtail_has(row, "tally.too_large"))
        hubtail_warn(report, row,
                     "{file}: left out {tally.too_large|projection} too large to build. Raise "
                     "--projection-limit to count them.");
}

void hubtail_summarize_survey(hubtail_report *report)
{
    const json_t *networks = hubtail_get(report->tree, "networks");
    json_t *summary = hubtail_put(report->tree, "summary", json_object());
    uint64_t files = json_array_size(networks), failed = count_with(networks, "error");
    uint64_t classified = count_with(networks, "category");
    hubtail_put_count(summary, "files", files);
    count_verdicts(hubtail_put(summary, "verdicts", json_object()), networks);
    hubtail_put_count(summary, "classified", classified);
    hubtail_put_count(summary, "unclassified", files - failed - classified);
    hubtail_put_count(summary, "failed", failed);
    json_t *shares = hubtail_put(summary, "categories", json_object());
    for (hubtail_category c = HUBTAIL_CATEGORY_STRONGEST; c > HUBTAIL_CATEGORY_NONE; c--) {
        const char *name = hubtail_category_name(c);
        describe_share(hubtail_put(shares, name, json_object()), networks, name);
    }
    for (size_t i = 0; i < files; i++)
        warn_of_row(report, json_array_get(networks, i));
    hubtail_warn_if(report, "summary.failed",
                    "{summary.failed} of {summary.files|file} could not be surveyed.");
    if (!classified)
        hubtail_warn(report, summary, "No network has one of Broido and Clauset's categories.");
}
