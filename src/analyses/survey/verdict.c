#include "analyses/survey/verdict.h"

const hubtail_verdict HUBTAIL_VERDICTS_BY_SUPPORT[HUBTAIL_SURVEY_VERDICTS] = {
    HUBTAIL_VERDICT_PLAUSIBLE,   HUBTAIL_VERDICT_UNDECIDED, HUBTAIL_VERDICT_REJECTED,
    HUBTAIL_VERDICT_ALTERNATIVE, HUBTAIL_VERDICT_NOT_HEAVY, HUBTAIL_VERDICT_TOO_LITTLE_DATA};

static bool has_verdict(const hubtail_survey_sequence *sequence, hubtail_verdict verdict)
{
    return sequence->judged && sequence->fit.tail.verdict == verdict;
}

size_t hubtail_count_verdict(const hubtail_survey *survey, hubtail_verdict verdict)
{
    size_t count = 0;
    for (size_t i = 0; i < survey->num_sequences; i++)
        count += has_verdict(&survey->sequences[i], verdict);
    return count;
}

/* The median, and of two middle ones the less favourable: "plausible" takes a majority. */
static hubtail_verdict median_verdict(const hubtail_survey *survey)
{
    size_t reached[HUBTAIL_SURVEY_VERDICTS - 1], all = 0, place = 0;
    for (size_t i = 0; i < HUBTAIL_SURVEY_VERDICTS - 1; i++)
        reached[i] = all += hubtail_count_verdict(survey, HUBTAIL_VERDICTS_BY_SUPPORT[i]);
    while (place < HUBTAIL_SURVEY_VERDICTS - 1 && 2 * reached[place] <= all)
        place++;
    return HUBTAIL_VERDICTS_BY_SUPPORT[place];
}

static const hubtail_survey_sequence *leading_sequence(const hubtail_survey *survey)
{
    const hubtail_survey_sequence *leading = NULL;
    for (size_t i = 0; i < survey->num_sequences; i++) {
        const hubtail_survey_sequence *sequence = &survey->sequences[i];
        if (has_verdict(sequence, survey->verdict) &&
            (!leading || sequence->fit.tail.n_tail > leading->fit.tail.n_tail))
            leading = sequence;
    }
    return survey->verdict == HUBTAIL_VERDICT_TOO_LITTLE_DATA ? NULL : leading;
}

hubtail_status hubtail_judge_survey(hubtail_survey *survey, const hubtail_run *run,
                                    hubtail_error *err)
{
    hubtail_power_law_options options;
    hubtail_power_law_options_init(&options);
    for (size_t i = 0; i < survey->num_sequences; i++) {
        hubtail_survey_sequence *sequence = &survey->sequences[i];
        bool counts = sequence->fate == HUBTAIL_SEQUENCE_TESTED || !survey->tally.tested;
        if (sequence->judged || !counts || !sequence->degrees)
            continue;
        hubtail_status status =
            hubtail_shifted_fit(sequence->degrees, &options, run, &sequence->fit.tail, err);
        if (status != HUBTAIL_OK)
            return status;
        sequence->fit.verdict = sequence->fit.tail.verdict;
        sequence->judged = true;
    }
    survey->verdict = median_verdict(survey);
    survey->leading = leading_sequence(survey);
    return HUBTAIL_OK;
}
