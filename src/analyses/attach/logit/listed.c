/* One event's part of the exact likelihood, from a list of its candidates. This is for when running
 * sums cannot give it: a weight overflows, or the nodes taken away outweigh those that are left. */
#include "analyses/attach/logit/logit.h"

enum { MOST = HUBTAIL_MAX_FEATURES };

/* Moments of the features less the choice's, with weights divided by exp(peak). */
typedef struct {
    const hubtail_listed_event *event;
    double chosen[MOST];
    double peak, total, first[MOST], second[MOST][MOST];
} listing;

/* `node` is read only for attributes. */
static void describe(const listing *list, uint32_t code, uint32_t degree, uint32_t node, double *x)
{
    const hubtail_logit *logit = list->event->logit;
    for (size_t i = 0; i < logit->size; i++) {
        const hubtail_logit_feature *feature = &logit->features[i];
        x[i] = feature->kind == HUBTAIL_FEATURE_DEGREE ? logit->log_degree[degree]
               : feature->values                       ? feature->values[node]
                                                       : hubtail_coded_feature(feature->kind, code);
    }
}

static void add_class(listing *list, uint32_t code, hubtail_degree_class entry)
{
    const hubtail_logit *logit = list->event->logit;
    double x[MOST], utility = 0;
    describe(list, code, entry.degree, entry.count, x);
    for (size_t i = 0; i < logit->size; i++) {
        x[i] -= list->chosen[i];
        utility += list->event->theta[i] * x[i];
    }
    double ratio = exp(-fabs(utility - list->peak)), kept = utility > list->peak ? ratio : 1;
    double weight = (utility > list->peak ? 1 : ratio) *
                    (logit->kinds[HUBTAIL_FEATURE_ATTRIBUTE] ? 1 : entry.count);
    list->peak = fmax(list->peak, utility);
    list->total = kept * list->total + weight;
    for (size_t i = 0; i < logit->size; i++) {
        list->first[i] = kept * list->first[i] + weight * x[i];
        for (size_t j = 0; j <= i; j++)
            list->second[i][j] = kept * list->second[i][j] + weight * x[i] * x[j];
    }
}

/* Without attributes the tape names no nodes, so any of the same degree and group stand in. */
static void add_candidates(listing *list, uint32_t chooser)
{
    const hubtail_listed_event *event = list->event;
    const hubtail_logit_feature *group = event->logit->exact->group;
    bool by_node = event->logit->kinds[HUBTAIL_FEATURE_ATTRIBUTE];
    for (const hubtail_tape_word *run = event->runs; run < event->end; run += 1 + run->head.size)
        for (size_t i = 1; i <= run->head.size; i++) {
            hubtail_degree_class entry = run[i].entry;
            event->taped[by_node ? entry.count : 2 * entry.degree + run->head.code % 2] +=
                by_node ? 1 : entry.count;
            if (run->head.code / 2 != HUBTAIL_EXCLUDED_CODE)
                add_class(list, run->head.code, entry);
        }
    for (uint32_t node = 0; node < event->seen && hubtail_goes_on(node); node++) {
        uint32_t same = group && hubtail_same_group(group, chooser, node);
        uint32_t degree = event->degree[node];
        uint32_t *taped = &event->taped[by_node ? node : 2 * degree + same];
        if (*taped > 0)
            --*taped;
        else
            add_class(list, same, (hubtail_degree_class){degree, by_node ? node : 1});
    }
}

void hubtail_add_listed_event(const hubtail_listed_event *event, hubtail_curvature *at)
{
    const hubtail_logit *logit = event->logit;
    hubtail_choice choice = logit->study->history.choices[event->edge];
    listing list = {.event = event};
    describe(&list, logit->exact->events[event->edge].chosen_code, event->degree[choice.target],
             choice.target, list.chosen);
    add_candidates(&list, choice.chooser);
    at->loglik -= list.peak + log(list.total);
    for (size_t i = 0; i < logit->size; i++) {
        double mean = list.first[i] / list.total;
        at->gradient[i] -= mean;
        at->scale[i] += list.second[i][i] / list.total;
        for (size_t j = 0; j <= i; j++)
            at->information[i][j] += (list.second[i][j] - mean * list.first[j]) / list.total;
    }
}
