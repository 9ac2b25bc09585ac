/* Explores from each event's chooser once, and keeps what the exact likelihood needs: the nodes
 * that are excluded or related to the chooser, counted by relation and degree. */
#include <stdatomic.h>
#include <stdlib.h>

#include "analyses/attach/logit/logit.h"
#include "core/error.h"
#include "core/memory.h"

/* Past either, negatives are sampled: about ten seconds of exploring, or a tape of a gigabyte; and
 * for a large network, what sampling itself would take. */
static const double MAX_WORK = 2e10, MAX_WORK_AN_EDGE = 2000;
static const double MAX_WORDS = 1 << 27, MAX_WORDS_AN_EDGE = 64;
enum { TALLIES = 1 << 18 };

/* Slots number the codes from 0, with the excluded ones first. */
typedef struct {
    uint32_t slot;
    hubtail_degree_class entry;
} slotted;

/* One thread's. */
typedef struct {
    const hubtail_logit *logit;
    hubtail_exact_logit *exact;
    uint32_t most_paths;
    uint32_t *tallies; /* by slot and degree, for the first so many */
    uint32_t *places;  /* by slot */
    slotted *found;
    atomic_size_t *words; /* the capacity of all the tapes */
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

static void write_runs(const taping *job, size_t count, hubtail_tape *tape)
{
    uint32_t slots = 0;
    for (size_t i = 0; i < count; i++) {
        job->places[job->found[i].slot]++;
        slots = job->found[i].slot < slots ? slots : job->found[i].slot + 1;
    }
    for (uint32_t slot = 0; slot < slots; slot++) {
        uint32_t size = job->places[slot];
        if (size > 0)
            tape->words[tape->size++].head = (hubtail_run_head){code_of(slot), size};
        job->places[slot] = (uint32_t)tape->size;
        tape->size += size;
    }
    for (size_t i = 0; i < count; i++)
        tape->words[job->places[job->found[i].slot]++].entry = job->found[i].entry;
    for (uint32_t slot = 0; slot < slots; slot++)
        job->places[slot] = 0;
}

static bool allocate_scratch(taping *job)
{
    job->tallies = hubtail_allocate_zeros(TALLIES, sizeof *job->tallies);
    job->places = hubtail_allocate_zeros(4 * ((size_t)job->most_paths + 2), sizeof *job->places);
    job->found = hubtail_allocate(job->logit->study->history.nodes, sizeof *job->found);
    return job->tallies && job->places && job->found;
}

/* Grows by an eighth, as the tapes are most of the memory. HUBTAIL_ELIMIT if they get too long. */
static hubtail_status make_room(const taping *job, hubtail_tape *tape, size_t more,
                                hubtail_error *err)
{
    if (tape->size + more < tape->capacity)
        return HUBTAIL_OK;
    size_t capacity = tape->size + more + tape->size / 8 + HUBTAIL_STRETCH;
    size_t added = capacity - tape->capacity;
    if ((double)(atomic_fetch_add(job->words, added) + added) >
        fmax(MAX_WORDS, MAX_WORDS_AN_EDGE * job->logit->study->history.steps))
        return HUBTAIL_ELIMIT;
    hubtail_tape_word *words = realloc(tape->words, capacity * sizeof *words);
    if (words)
        *tape = (hubtail_tape){words, tape->size, capacity};
    return hubtail_outcome(words, "the logit's events", err);
}

static hubtail_status tape_event(void *context, hubtail_snapshot *graph, uint32_t edge,
                                 hubtail_error *err)
{
    taping *job = (taping *)context + graph->worker;
    if (!job->found && !allocate_scratch(job))
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the logit's events");
    hubtail_tape *tape = &job->exact->tapes[edge / HUBTAIL_STRETCH];
    hubtail_choice choice = graph->history->choices[edge];
    hubtail_explore(graph, choice.chooser, job->most_paths > 0,
                    job->logit->kinds[HUBTAIL_FEATURE_RECIPROCITY]);
    size_t count = tally_reached(job, graph, choice.chooser);
    hubtail_status status = make_room(job, tape, 2 * count, err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_tape own = *tape; /* its neighbours are other threads' */
    write_runs(job, count, &own);
    job->exact->events[edge] =
        (hubtail_taped_event){(uint32_t)tape->size, (uint32_t)own.size,
                              code_of(slot_of(job, graph, choice.chooser, choice.target))};
    tape->size = own.size;
    return HUBTAIL_OK;
}

static hubtail_status write_tapes(const hubtail_logit *logit, hubtail_exact_logit *exact,
                                  const hubtail_run *run, hubtail_error *err)
{
    const hubtail_history *history = &logit->study->history;
    for (size_t i = 0; i < logit->size; i++)
        exact->group = logit->features[i].groups ? &logit->features[i] : exact->group;
    exact->num_tapes = history->steps / HUBTAIL_STRETCH + 1;
    exact->tapes = hubtail_allocate_zeros(exact->num_tapes, sizeof *exact->tapes);
    exact->events = hubtail_allocate(history->steps, sizeof *exact->events);
    if (!exact->tapes || !exact->events)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the logit's events");
    uint32_t most_paths = logit->kinds[HUBTAIL_FEATURE_COMMON]
                              ? history->max_degree
                              : logit->kinds[HUBTAIL_FEATURE_FOF] > 0;
    atomic_size_t words = 0;
    taping jobs[HUBTAIL_MAX_REPLAYS];
    for (size_t i = 0; i < HUBTAIL_MAX_REPLAYS; i++)
        jobs[i] = (taping){logit, exact, most_paths, .words = &words};
    hubtail_status status =
        hubtail_replay(history, run, "listing candidates", tape_event, jobs, err);
    for (size_t i = 0; i < HUBTAIL_MAX_REPLAYS; i++) {
        free(jobs[i].tallies);
        free(jobs[i].places);
        free(jobs[i].found);
    }
    return status;
}

hubtail_status hubtail_exact_logit_prepare(hubtail_logit *logit, const hubtail_run *run,
                                           hubtail_error *err)
{
    /* Every candidate has an age of its own, and each group feature would double the running sums.
     */
    if (logit->kinds[HUBTAIL_FEATURE_AGE] || logit->kinds[HUBTAIL_FEATURE_SAME_GROUP] > 1)
        return HUBTAIL_OK;
    const hubtail_history *history = &logit->study->history;
    double work;
    hubtail_status status =
        hubtail_explore_work(history, hubtail_logit_needs_paths(logit),
                             logit->kinds[HUBTAIL_FEATURE_RECIPROCITY], &work, err);
    if (status != HUBTAIL_OK || work > fmax(MAX_WORK, MAX_WORK_AN_EDGE * history->steps))
        return status;
    logit->exact = calloc(1, sizeof *logit->exact);
    status = logit->exact ? write_tapes(logit, logit->exact, run, err)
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
    for (size_t i = 0; exact->tapes && i < exact->num_tapes; i++)
        free(exact->tapes[i].words);
    free(exact->tapes);
    free(exact->events);
    free(exact);
}
