/* A network's verdict in its row: the code, the exponent and the words. */
#include "analyses/survey/verdict.h"
#include "analyses/fit/report/report.h"
#include "analyses/survey/report/report.h"

#define EXPONENT "exponent {tail.exponent:3i} (95% interval {tail.interval:3i})"

static const char *const CONCLUSIONS[] = {
    [HUBTAIL_VERDICT_TOO_LITTLE_DATA] =
        "There are too few nodes, or too few distinct degrees, to judge a tail.",
    [HUBTAIL_VERDICT_NOT_HEAVY] =
        "The degrees show no heavy tail: a power law gains little or nothing on an exponential.",
    [HUBTAIL_VERDICT_ALTERNATIVE] = "The degrees follow {rival} better than a power law.",
    [HUBTAIL_VERDICT_REJECTED] = "The tail is heavy, but a shifted power law fits no part of it.",
    [HUBTAIL_VERDICT_UNDECIDED] =
        "Above degree {tail.rival.from:exact}, {rival} fits better than a "
        "shifted power law, which would have " EXPONENT ".",
    [HUBTAIL_VERDICT_PLAUSIBLE] = "A shifted power law with " EXPONENT " is plausible for the "
                                  "{tail.n_tail|node} above degree {tail.threshold:exact}.",
};

json_t *hubtail_survey_row_new(const char *file)
{
    static const char *const members[] = {"verdict", "exponent", "exponent_interval",
                                          "verdict_sequence", "verdict_text"};
    json_t *row = json_object();
    hubtail_put_string(row, "file", file);
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        hubtail_put(row, members[i], json_null());
    return row;
}

/* Returns the tree of the leading sequence, if there is one. */
static json_t *describe_sequences(json_t *row, const hubtail_survey *survey)
{
    json_t *leading = NULL;
    for (size_t i = 0, tested = 0; i < survey->num_sequences; i++) {
        const hubtail_survey_sequence *sequence = &survey->sequences[i];
        json_t *tree = sequence->fate == HUBTAIL_SEQUENCE_TESTED
                           ? json_array_get(hubtail_get(row, "sequences"), tested++)
                           : json_array_get(hubtail_get(row, "dropped"), i - tested);
        if (!sequence->judged)
            continue;
        hubtail_put_string(tree, "verdict", hubtail_verdict_name(sequence->fit.tail.verdict));
        hubtail_describe_shifted(hubtail_put(tree, "tail", json_object()), &sequence->fit.tail);
        if (sequence == survey->leading)
            leading = tree;
    }
    return leading;
}

static void say_votes(GString *text, const json_t *row, const hubtail_survey *survey)
{
    json_auto_t *values = json_object();
    json_t *votes = hubtail_put(values, "votes", json_array());
    size_t all = 0;
    for (size_t i = 0; i < HUBTAIL_SURVEY_VERDICTS; i++) {
        hubtail_verdict verdict = HUBTAIL_VERDICTS_BY_SUPPORT[i];
        size_t count = hubtail_count_verdict(survey, verdict);
        g_autofree char *vote = g_strdup_printf("%zu %s", count, hubtail_verdict_name(verdict));
        if (count)
            json_array_append_new(votes, json_string(vote));
        all += count;
    }
    if (all < 2 || !survey->leading)
        return;
    hubtail_say(text, row, "That describes the sequence \"{verdict_sequence}\".");
    hubtail_say(text, values, "The sequences' verdicts are {votes}.");
}

/* NULL unless the category says otherwise than the verdict. */
static const char *difference_of(const hubtail_survey *survey)
{
    if (survey->category == HUBTAIL_CATEGORY_NONE)
        return NULL;
    if (survey->verdict == HUBTAIL_VERDICT_PLAUSIBLE)
        return survey->category >= HUBTAIL_CATEGORY_WEAKEST
                   ? NULL
                   : "Broido and Clauset's category is only {category}, because it tests a pure "
                     "power law, which a tail that only approaches one can fail.";
    return survey->category == HUBTAIL_CATEGORY_NOT_SCALE_FREE
               ? NULL
               : "Broido and Clauset's category is still {category}, because it asks only that a "
                 "power law survive on the largest degrees, as one often does even in a random "
                 "graph.";
}

static void word_verdict(json_t *row, json_t *leading, const hubtail_survey *survey)
{
    g_autoptr(GString) text = g_string_new(NULL);
    json_auto_t *values = json_copy(leading);
    if (survey->leading)
        hubtail_list_family(values, "rival", survey->leading->fit.tail.rival.family);
    hubtail_say(text, values, CONCLUSIONS[survey->verdict]);
    say_votes(text, row, survey);
    if (difference_of(survey))
        hubtail_say(text, row, difference_of(survey));
    hubtail_put_string(row, "verdict_text", text->str);
}

void hubtail_describe_survey_verdict(json_t *row, const hubtail_survey *survey)
{
    json_t *leading = describe_sequences(row, survey);
    hubtail_put_string(row, "verdict", hubtail_verdict_name(survey->verdict));
    if (hubtail_verdict_gives_exponent(survey->verdict)) {
        hubtail_put_number(row, "exponent", survey->leading->fit.tail.exponent);
        hubtail_put_interval(row, "exponent_interval", survey->leading->fit.tail.interval);
    }
    hubtail_put_string(row, "verdict_sequence", json_string_value(hubtail_get(leading, "name")));
    word_verdict(row, leading, survey);
}
