/* A row from a journal. The journal spares the reading, the reductions and the bootstraps. The
 * verdict is quick and needs only the degrees, so it is worked out again whoever wrote the row. */
#include <stdlib.h>

#include "analyses/survey/report/report.h"
#include "analyses/survey/verdict.h"
#include "core/error.h"
#include "core/memory.h"

static hubtail_status read_degrees(const json_t *tree, hubtail_histogram **degrees,
                                   hubtail_error *err)
{
    const json_t *degree = hubtail_get(tree, "degree"), *count = hubtail_get(tree, "count");
    size_t size = json_array_size(degree);
    g_autofree double *values = hubtail_allocate(size, sizeof *values);
    g_autofree uint64_t *counts = hubtail_allocate(size, sizeof *counts);
    if (!values || !counts)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for %zu degrees", size);
    for (size_t i = 0; i < size; i++) {
        values[i] = hubtail_number_of(json_array_get(degree, i));
        counts[i] = json_integer_value(json_array_get(count, i));
    }
    return hubtail_histogram_new(values, counts, size, degrees, err);
}

static uint64_t count_at(const json_t *row, const char *path)
{
    return json_integer_value(hubtail_get(row, path));
}

/* As much as the verdict and the words need. Why a sequence was dropped matters to neither. */
static hubtail_status read_survey(const json_t *row, hubtail_survey *survey, hubtail_error *err)
{
    const json_t *tested = hubtail_get(row, "sequences"), *dropped = hubtail_get(row, "dropped");
    size_t first_dropped = json_array_size(tested), size = first_dropped + json_array_size(dropped);
    survey->tally =
        (hubtail_survey_tally){first_dropped, count_at(row, "tally.N"), count_at(row, "tally.P"),
                               count_at(row, "tally.PT"), count_at(row, "tally.PTAN")};
    survey->category = hubtail_categorize(&survey->tally, survey->met);
    survey->sequences = hubtail_allocate_zeros(size, sizeof *survey->sequences);
    if (!survey->sequences)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for %zu sequences", size);
    survey->num_sequences = size;
    hubtail_status status = HUBTAIL_OK;
    for (size_t i = 0; i < size && status == HUBTAIL_OK; i++) {
        bool kept = i < first_dropped;
        const json_t *tree = json_array_get(kept ? tested : dropped, kept ? i : i - first_dropped);
        survey->sequences[i].fate = kept ? HUBTAIL_SEQUENCE_TESTED : HUBTAIL_SEQUENCE_CONSTANT;
        if (hubtail_has(tree, "degrees"))
            status = read_degrees(hubtail_get(tree, "degrees"), &survey->sequences[i].degrees, err);
    }
    return status;
}

hubtail_status hubtail_restore_survey_row(json_t **row, const char *file, const hubtail_run *run,
                                          hubtail_error *err)
{
    json_auto_t *kept = g_steal_pointer(row);
    hubtail_survey *survey = calloc(1, sizeof *survey);
    if (!survey)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for a survey");
    hubtail_status status = read_survey(kept, survey, err);
    if (status == HUBTAIL_OK)
        status = hubtail_judge_survey(survey, run, err);
    if (status == HUBTAIL_OK) {
        *row = hubtail_survey_row_new(file);
        json_object_del(kept, "file");
        json_object_update(*row, kept);
        hubtail_word_category(*row, survey);
        hubtail_describe_survey_verdict(*row, survey);
    }
    hubtail_survey_free(survey);
    return status;
}
