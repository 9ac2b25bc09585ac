/* Surveys each event once, and keeps what the exact likelihood needs: the nodes that are excluded
 * or related to the chooser, counted by relation and degree. */
#include <stdlib.h>

#include "attach/logit.h"
#include "core/error.h"
#include "core/memory.h"

/* Past either, negatives are sampled: about ten seconds of surveys, or a gigabyte of tape. */
static const double MAX_WORK = 2e10;
enum { MAX_TAPE = 1 << 27, TALLIES = 1 << 18 };

/* Slots number the codes from 0, with the excluded ones first. */
typedef struct {
    uint32_t slot;
    hubtail_degree_class entry;
} slotted;

typedef struct {
    const hubtail_logit *logit;
    hubtail_exact_logit *exact;
    uint32_t most_paths;
    uint32_t *tallies; /* by slot and degree, for the first so many */
    uint32_t *places;  /* by slot */
    slotted *found;
} taping;

static uint32_t slot_of(const taping *job, const hubtail_snapshot *graph, uint32_t chooser,
                        uint32_t node)
{
    uint32_t relation = graph->relation[node], paths = relation / HUBTAIL_PATH;
    uint32_t kept = (paths < job->most_paths ? paths : job->most_paths) * HUBTAIL_PATH +
                    (relation & HUBTAIL_FOLLOWS);
    uint32_t same = job->exact->group && hubtail_same_group(job->exact->group, chooser, node);
    return (relation & HUBTAIL_EXCLUDED ? 0 : 2 + 2 * kept) + same;
}

static uint32_t code_of(uint32_t slot)
{
    return slot < 2 ? 2 * HUBTAIL_EXCLUDED_CODE + slot : slot - 2;
}

/* Fills job->found with the distinct (slot, degree) of the reached nodes, and returns how many. */
static size_t tally_reached(const taping *job, const hubtail_snapshot *graph, uint32_t chooser)
{
    bool by_node = job->logit->kinds[HUBTAIL_FEATURE_ATTRIBUTE];
    size_t count = 0, degrees = (size_t)graph->history->max_degree + 1,
           room = by_node ? 0 : TALLIES;
    for (size_t i = 0; i < graph->num_reached; i++) {
        uint32_t node = graph->reached[i], slot = slot_of(job, graph, chooser, node),
                 degree = graph->degree[node];
        size_t cell = slot * degrees + degree;
        job->found[count] = (slotted){slot, {degree, by_node ? node : 1}};
        count += cell >= room || job->tallies[cell]++ == 0;
    }
    for (size_t i = 0; i < count; i++) {
        size_t cell = job->found[i].slot * degrees + job->found[i].entry.degree;
        if (cell < room) {
            job->found[i].entry.count = job->tallies[cell];
            job->tallies[cell] = 0;
        }
    }
    return count;
}

static void write_runs(const taping *job, size_t count)
{
    hubtail_exact_logit *exact = job->exact;
    uint32_t slots = 0;
    for (size_t i = 0; i < count; i++) {
        job->places[job->found[i].slot]++;
        slots = job->found[i].slot < slots ? slots : job->found[i].slot + 1;
    }
    for (uint32_t slot = 0; slot < slots; slot++) {
        uint32_t size = job->places[slot];
        if (size > 0)
            exact->tape[exact->size++].head = (hubtail_run_head){code_of(slot), size};
        job->places[slot] = (uint32_t)exact->size;
        exact->size += size;
    }
    for (size_t i = 0; i < count; i++)
        exact->tape[job->places[job->found[i].slot]++].entry = job->found[i].entry;
    for (uint32_t slot = 0; slot < slots; slot++)
        job->places[slot] = 0;
}

static hubtail_status tape_event(void *context, hubtail_snapshot *graph, uint32_t edge,
                                 hubtail_error *err)
{
    const taping *job = context;
    hubtail_exact_logit *exact = job->exact;
    hubtail_choice choice = graph->history->choices[edge];
    hubtail_survey(graph, choice.chooser, job->most_paths > 0,
                   job->logit->kinds[HUBTAIL_FEATURE_RECIPROCITY]);
    size_t count = tally_reached(job, graph, choice.chooser);
    if (exact->size + 2 * count > MAX_TAPE)
        return HUBTAIL_ELIMIT;
    if (!hubtail_reserve(&exact->tape, &exact->capacity, exact->size + 2 * count + 1,
                         sizeof *exact->tape))
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the logit's events");
    write_runs(job, count);
    exact->ends[edge] = (uint32_t)exact->size;
    exact->chosen_codes[edge] = code_of(slot_of(job, graph, choice.chooser, choice.target));
    return HUBTAIL_OK;
}

static hubtail_status write_tape(const hubtail_logit *logit, hubtail_exact_logit *exact,
                                 const hubtail_run *run, hubtail_error *err)
{
    const hubtail_history *history = &logit->study->history;
    for (size_t i = 0; i < logit->size; i++)
        exact->group = logit->features[i].groups ? &logit->features[i] : exact->group;
    taping job = {logit,
                  exact,
                  logit->kinds[HUBTAIL_FEATURE_COMMON] ? history->max_degree
                                                       : logit->kinds[HUBTAIL_FEATURE_FOF] > 0,
                  hubtail_allocate_zeros(TALLIES, sizeof *job.tallies),
                  NULL,
                  hubtail_allocate(history->nodes, sizeof *job.found)};
    job.places = hubtail_allocate_zeros(4 * ((size_t)job.most_paths + 2), sizeof *job.places);
    exact->ends = hubtail_allocate(history->edges, sizeof *exact->ends);
    exact->chosen_codes = hubtail_allocate(history->edges, sizeof *exact->chosen_codes);
    hubtail_status status =
        job.tallies && job.places && job.found && exact->ends && exact->chosen_codes
            ? hubtail_replay(history, run, "listing candidates", tape_event, &job, err)
            : hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the logit's events");
    free(job.tallies);
    free(job.places);
    free(job.found);
    return status;
}

hubtail_status hubtail_exact_logit_prepare(hubtail_logit *logit, const hubtail_run *run,
                                           hubtail_error *err)
{
    /* Every candidate has an age of its own, and each group feature would double the running sums.
     */
    if (logit->kinds[HUBTAIL_FEATURE_AGE] || logit->kinds[HUBTAIL_FEATURE_SAME_GROUP] > 1 ||
        hubtail_survey_work(&logit->study->history, hubtail_logit_needs_paths(logit),
                            logit->kinds[HUBTAIL_FEATURE_RECIPROCITY]) > MAX_WORK)
        return HUBTAIL_OK;
    logit->exact = calloc(1, sizeof *logit->exact);
    hubtail_status status =
        logit->exact ? write_tape(logit, logit->exact, run, err)
                     : hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the logit's events");
    if (status != HUBTAIL_ELIMIT)
        return status;
    hubtail_exact_logit_free(logit->exact);
    logit->exact = NULL;
    return HUBTAIL_OK;
}

void hubtail_exact_logit_free(hubtail_exact_logit *exact)
{
    if (!exact)
        return;
    free(exact->tape);
    free(exact->ends);
    free(exact->chosen_codes);
    free(exact);
}
