/* One network's row in the report on a survey. */
#include "analyses/survey/report/report.h"
#include "render/input.h"

static const struct {
    const char *code, *reason;
} DROPPED[] = {
    [HUBTAIL_SEQUENCE_CONSTANT] = {"constant", "All its positive degrees are equal."},
    [HUBTAIL_SEQUENCE_TOO_SPARSE] = {"too_sparse", "Its mean degree, {mean_degree}, is below 2."},
    [HUBTAIL_SEQUENCE_TOO_DENSE] = {"too_dense", "Its mean degree, {mean_degree}, is above the "
                                                 "square root of its {nodes|node}."},
    [HUBTAIL_SEQUENCE_TOO_DENSE_TO_BUILD] = {"too_dense",
                                             "Not built: its mean degree is at least "
                                             "{mean_degree_at_least}, above the square root of its "
                                             "{nodes|node}, so it could not count."},
    [HUBTAIL_SEQUENCE_TOO_LARGE] = {"too_large", "Too large to build: it takes {steps:exact} "
                                                 "steps, more than --projection-limit."},
};

static void describe_degrees(json_t *tree, const hubtail_histogram *degrees)
{
    json_t *values = hubtail_put(tree, "degrees.degree", json_array());
    json_t *counts = hubtail_put(tree, "degrees.count", json_array());
    for (size_t i = 0; i < degrees->size; i++) {
        json_array_append_new(values, json_integer((json_int_t)degrees->values[i]));
        json_array_append_new(counts, json_integer((json_int_t)degrees->counts[i]));
    }
}

static void describe_tests(json_t *tree, const hubtail_survey_sequence *sequence)
{
    static const char *const criteria[] = {"passes.P", "passes.T", "passes.A", "passes.N"};
    const hubtail_fit_result *fit = &sequence->fit;
    for (hubtail_criterion c = 0; c < HUBTAIL_NUM_CRITERIA; c++)
        hubtail_put_flag(tree, criteria[c], sequence->passes[c]);
    hubtail_put_number(tree, "power_law.xmin", fit->power_law.xmin);
    hubtail_put_number(tree, "power_law.exponent", fit->power_law.exponent);
    hubtail_put_count(tree, "power_law.n_tail", fit->power_law.n_tail);
    hubtail_put_number(tree, "power_law.ks", fit->power_law.ks);
    hubtail_put_number(tree, "power_law.span", fit->span);
    hubtail_put_number(tree, "goodness_of_fit.p", fit->goodness_of_fit.p);
    hubtail_put_count(tree, "goodness_of_fit.replicates", fit->goodness_of_fit.replicates);
    json_t *alternatives = hubtail_put(tree, "alternatives", json_object());
    json_t *favoured = hubtail_put(tree, "favoured", json_array());
    for (hubtail_family family = 0; family < HUBTAIL_NUM_FAMILIES; family++) {
        if (fit->standing[family] == HUBTAIL_STANDING_NOT_TESTED)
            continue;
        json_t *alternative = hubtail_put(alternatives, hubtail_family_name(family), json_object());
        hubtail_put_number(alternative, "ratio", fit->alternatives[family].ratio);
        hubtail_put_number(alternative, "p", fit->alternatives[family].p);
        if (fit->standing[family] == HUBTAIL_STANDING_BETTER)
            json_array_append_new(favoured, json_string(hubtail_family_name(family)));
    }
}

static json_t *describe_sequence(const hubtail_survey_sequence *sequence)
{
    json_t *tree = json_object();
    hubtail_put_string(tree, "name", sequence->name);
    hubtail_put_count(tree, "nodes", sequence->nodes);
    hubtail_put_number(tree, sequence->degrees ? "mean_degree" : "mean_degree_at_least",
                       sequence->mean_degree);
    if (sequence->steps > 0)
        hubtail_put_number(tree, "steps", sequence->steps);
    if (sequence->degrees)
        describe_degrees(tree, sequence->degrees);
    if (sequence->fate == HUBTAIL_SEQUENCE_TESTED) {
        describe_tests(tree, sequence);
    } else {
        g_autoptr(GString) reason = g_string_new(NULL);
        hubtail_say(reason, tree, DROPPED[sequence->fate].reason);
        hubtail_put_string(tree, "code", DROPPED[sequence->fate].code);
        hubtail_put_string(tree, "reason", reason->str);
    }
    return tree;
}

void hubtail_describe_survey_input(json_t *tree, const hubtail_network_input *input)
{
    static const char *const roles[] = {"source", "target", "weight", "layer"};
    const hubtail_full_network *network = &input->network;
    hubtail_put_string(tree, "format", hubtail_network_format_name(input->format));
    hubtail_put_count(tree, "nodes", network->nodes);
    hubtail_put_count(tree, "edges", network->edges);
    hubtail_put_flag(tree, "directed", network->directed);
    hubtail_put_flag(tree, "weighted", network->weights);
    hubtail_describe_bipartite(tree, input->bipartite_by);
    hubtail_put_flag(tree, "multiplex", network->layers && network->num_layers > 1);
    hubtail_put_count(tree, "missing", input->missing);
    hubtail_put_count(tree, "unread_columns", input->unread_columns);
    hubtail_describe_columns(tree, roles, input->columns, G_N_ELEMENTS(roles));
}

static void start_row(json_t *row, const hubtail_survey *survey, const hubtail_error *error)
{
    hubtail_put_string(row, "category", hubtail_category_name(survey->category));
    hubtail_put(row, "categories_met", json_array());
    hubtail_put_string(row, "reason", NULL);
    hubtail_put(row, "error", error ? json_marked(error->message, error->marked) : json_null());
    hubtail_put(row, "sequences", json_array());
    hubtail_put(row, "dropped", json_array());
}

void hubtail_describe_failed_survey(json_t *row, const hubtail_error *cause)
{
    start_row(row, &(hubtail_survey){0}, cause);
}

void hubtail_describe_survey(json_t *row, const hubtail_network_input *input,
                             const hubtail_survey *survey)
{
    start_row(row, survey, NULL);
    for (hubtail_category c = HUBTAIL_CATEGORY_NONE + 1; c < HUBTAIL_NUM_CATEGORIES; c++)
        if (survey->met[c])
            json_array_append_new(hubtail_get(row, "categories_met"),
                                  json_string(hubtail_category_name(c)));
    uint64_t too_large = 0;
    for (size_t i = 0; i < survey->num_sequences; i++) {
        const hubtail_survey_sequence *sequence = &survey->sequences[i];
        const char *list = sequence->fate == HUBTAIL_SEQUENCE_TESTED ? "sequences" : "dropped";
        json_array_append_new(hubtail_get(row, list), describe_sequence(sequence));
        too_large += sequence->fate == HUBTAIL_SEQUENCE_TOO_LARGE;
    }
    hubtail_describe_survey_input(hubtail_put(row, "input", json_object()), input);
    hubtail_put_count(row, "tally.tested", survey->tally.tested);
    hubtail_put_count(row, "tally.dropped", survey->num_sequences - survey->tally.tested);
    hubtail_put_count(row, "tally.too_large", too_large);
    hubtail_put_count(row, "tally.N", survey->tally.n);
    hubtail_put_count(row, "tally.P", survey->tally.p);
    hubtail_put_count(row, "tally.PT", survey->tally.pt);
    hubtail_put_count(row, "tally.PTAN", survey->tally.ptan);
    hubtail_word_category(row, survey);
}
