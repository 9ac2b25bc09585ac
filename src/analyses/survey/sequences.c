/* The degree sequences of a simple graph, and which of them can be tested. */
#include <string.h>

#include "analyses/survey/reduce.h"
#include "core/error.h"
#include "core/memory.h"

hubtail_lineage hubtail_lineage_add(const hubtail_lineage *lineage, const char *step)
{
    hubtail_lineage longer = *lineage;
    const char *parts[] = {*lineage->text ? ", " : "", step};
    for (size_t i = 0; i < 2; i++)
        strncat(longer.text, parts[i], sizeof longer.text - 1 - strlen(longer.text));
    return longer;
}

/* In integers, since the heaviest edges are chosen to lie just on these bounds. */
static void screen(hubtail_survey_sequence *sequence)
{
    const hubtail_histogram *degrees = sequence->degrees;
    unsigned __int128 sum = 0, n = sequence->nodes;
    size_t positive = 0;
    for (size_t i = 0; i < degrees->size; i++) {
        sum += (uint64_t)degrees->values[i] * degrees->counts[i];
        positive += degrees->values[i] > 0;
    }
    sequence->mean_degree = n ? (double)sum / (double)n : 0;
    sequence->fate = !n || sum < 2 * n       ? HUBTAIL_SEQUENCE_TOO_SPARSE
                     : positive < 2          ? HUBTAIL_SEQUENCE_CONSTANT
                     : sum * sum > n * n * n ? HUBTAIL_SEQUENCE_TOO_DENSE
                                             : HUBTAIL_SEQUENCE_TESTED;
}

hubtail_status hubtail_add_sequence(hubtail_reduction *job, const hubtail_lineage *lineage,
                                    hubtail_survey_sequence sequence)
{
    hubtail_survey *survey = job->survey;
    size_t count = survey->num_sequences + 1;
    if (!hubtail_reserve(&survey->sequences, &job->capacity, count, sizeof sequence)) {
        hubtail_histogram_free(sequence.degrees);
        return hubtail_fail(job->err, HUBTAIL_ENOMEM, "no memory for %zu sequences", count);
    }
    memcpy(sequence.name, lineage->text, sizeof sequence.name);
    if (sequence.degrees)
        screen(&sequence);
    survey->sequences[survey->num_sequences++] = sequence;
    return HUBTAIL_OK;
}

static hubtail_status add_degrees(hubtail_reduction *job, const hubtail_edges *simple,
                                  hubtail_degree which, const hubtail_lineage *lineage,
                                  const char *step)
{
    hubtail_survey_sequence sequence = {.nodes = simple->nodes};
    hubtail_status status =
        hubtail_edges_count_degrees(simple, which, 0, job->run, &sequence.degrees, job->err);
    hubtail_lineage name = hubtail_lineage_add(lineage, step);
    return status == HUBTAIL_OK ? hubtail_add_sequence(job, &name, sequence) : status;
}

hubtail_status hubtail_reduce_direction(hubtail_reduction *job, const hubtail_edges *simple,
                                        bool directed, const hubtail_lineage *lineage)
{
    if (!directed)
        return add_degrees(job, simple, HUBTAIL_DEGREE_TOTAL, lineage, "degree");
    hubtail_status status = add_degrees(job, simple, HUBTAIL_DEGREE_IN, lineage, "in-degree");
    if (status == HUBTAIL_OK)
        status = add_degrees(job, simple, HUBTAIL_DEGREE_OUT, lineage, "out-degree");
    if (status == HUBTAIL_OK)
        status = add_degrees(job, simple, HUBTAIL_DEGREE_TOTAL, lineage, "total degree");
    return status;
}
