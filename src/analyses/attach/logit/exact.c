/* The logit's likelihood over whole choice sets. A node's degree and attributes are its own, so
 * their weighted moments over all nodes, and over each group, are running sums. The tape then names
 * the few nodes to take out of those, or to weigh again for their relation to the chooser. */
#include <string.h>

#include "analyses/attach/logit/sums.h"
#include "core/simd.h"

enum { EVENTS_BETWEEN_POLLS = 256, FEW_NODES = 100 };

HUBTAIL_INLINE void add_node(const running_sums *sums, uint32_t node, uint32_t degree, double sign,
                             double *restrict moments)
{
    const double *restrict terms = sums->by_degree + HUBTAIL_TERMS * (size_t)degree;
    if (sums->own == 1) {
        for (size_t i = 0; i < HUBTAIL_TERMS; i++)
            moments[i] += sign * terms[i];
        return;
    }
    double x[MAX_OWN] = {sums->logit->log_degree[degree]},
           weight = sign * terms[WEIGHT] * sums->node_weight[node];
    double *second = moments + FIRST + sums->own;
    moments[NODES] += sign;
    moments[WEIGHT] += weight;
    for (size_t i = 0; i < sums->own; i++) {
        x[i] = i > 0 ? sums->values[i][node] : x[0];
        moments[FIRST + i] += weight * x[i];
        for (size_t j = 0; j <= i; j++)
            *second++ += weight * x[i] * x[j];
    }
}

HUBTAIL_INLINE double *group_sums(const running_sums *sums, uint32_t node)
{
    const hubtail_logit_feature *group = sums->logit->exact->group;
    return group && group->groups[node] != HUBTAIL_NO_GROUP
               ? sums->by_group + group->groups[node] * sums->width
               : NULL;
}

HUBTAIL_INLINE void count_node(running_sums *sums, uint32_t node, double sign)
{
    double *group = group_sums(sums, node);
    add_node(sums, node, sums->graph->degree[node], sign, sums->all);
    sums->heaviest = hubtail_max(sums->heaviest, sums->all[WEIGHT]);
    if (group)
        add_node(sums, node, sums->graph->degree[node], sign, group);
}

HUBTAIL_INLINE void count_ends(running_sums *sums, hubtail_choice edge, double sign)
{
    if (!sums->graph->history->directed)
        count_node(sums, edge.chooser, sign);
    count_node(sums, edge.target, sign);
}

HUBTAIL_INLINE void add_edge(running_sums *sums)
{
    hubtail_cursor *graph = sums->graph;
    hubtail_choice edge = graph->history->choices[graph->added];
    for (uint32_t n = hubtail_entering(graph->history, graph->added); n > 0; n--)
        count_node(sums, graph->seen++, 1);
    if (!hubtail_links(graph->history, graph->added)) {
        graph->added++;
        return;
    }
    count_ends(sums, edge, -1);
    hubtail_cursor_count(graph, graph->added++, 1);
    count_ends(sums, edge, 1);
}

HUBTAIL_INLINE void sum_run(const running_sums *sums, const hubtail_tape_word *entries, size_t size,
                            double *moments)
{
    if (sums->own > 1) {
        memset(moments, 0, sums->width * sizeof *moments);
        for (size_t i = 0; i < size; i++)
            add_node(sums, entries[i].entry.count, entries[i].entry.degree, 1, moments);
        return;
    }
    double sum[HUBTAIL_TERMS] = {0};
    for (size_t i = 0; i < size; i++) {
        const double *terms = sums->by_degree + HUBTAIL_TERMS * (size_t)entries[i].entry.degree;
        double count = (int32_t)entries[i].entry.count;
#pragma omp simd
        for (size_t term = 0; term < HUBTAIL_TERMS; term++)
            sum[term] += count * terms[term];
    }
    memcpy(moments, sum, sizeof sum);
}

/* The features that a code fixes, with 0 for the own ones. Returns their part of the log weight. */
HUBTAIL_INLINE double shared_features(const running_sums *sums, uint32_t code, double *x)
{
    double utility = 0;
    for (size_t i = 0; i < sums->logit->size; i++) {
        x[i] = hubtail_coded_feature(sums->logit->features[i].kind, code);
        utility += sums->theta[i] * x[i];
    }
    return utility;
}

/* Of all the features, over one event's candidates. */
typedef struct {
    double total, first[MOST], second[MOST][MOST];
    double largest_sum; /* of those that candidates were left from, at those candidates' factor */
} event_moments;

/* Returns the factor that the code puts on their weights. */
HUBTAIL_INLINE double add_candidates(const running_sums *sums, uint32_t code, const double *moments,
                                     event_moments *event)
{
    double shared[MOST], own[MOST], utility = shared_features(sums, code, shared);
    double factor = utility == 0 ? 1 : exp(utility), weight = moments[WEIGHT];
    event->total += factor * weight;
    for (size_t i = 0; i < sums->logit->size; i++) {
        int a = sums->own_index[i];
        own[i] = a < 0 ? 0 : moments[FIRST + a];
        event->first[i] += factor * (own[i] + shared[i] * weight);
        for (size_t j = 0; j <= i; j++) {
            int b = sums->own_index[j], high = a > b ? a : b, low = a + b - high;
            double both =
                low < 0 ? 0 : moments[FIRST + sums->own + (size_t)(high * (high + 1) / 2 + low)];
            event->second[i][j] +=
                factor * (both + own[i] * shared[j] + shared[i] * (own[j] + shared[j] * weight));
        }
    }
    return factor;
}

HUBTAIL_INLINE void sum_event(running_sums *sums, uint32_t chooser, const hubtail_tape_word *word,
                              const hubtail_tape_word *end, event_moments *event)
{
    double(*unrelated)[MAX_MOMENTS] = sums->unrelated, *run = sums->run;
    const double *group = group_sums(sums, chooser);
    for (size_t i = 0; i < sums->width; i++) {
        unrelated[1][i] = group ? group[i] : 0;
        unrelated[0][i] = sums->all[i] - unrelated[1][i];
    }
    event->total = event->largest_sum = 0;
    for (size_t i = 0; i < sums->logit->size; i++) {
        event->first[i] = 0;
        memset(event->second[i], 0, sizeof event->second[i]);
    }
    for (; word < end; word += 1 + word->head.size) {
        sum_run(sums, word + 1, word->head.size, run);
        for (size_t i = 0; i < sums->width; i++)
            unrelated[word->head.code % 2][i] -= run[i];
        if (word->head.code / 2 != HUBTAIL_EXCLUDED_CODE)
            add_candidates(sums, word->head.code, run, event);
    }
    for (uint32_t same = 0; same < 2; same++)
        if (unrelated[same][NODES] > 0)
            event->largest_sum +=
                sums->heaviest * add_candidates(sums, same, unrelated[same], event);
}

/* Sets the features of the choice, and returns its log chance. */
HUBTAIL_INLINE double weigh_choice(const running_sums *sums, uint32_t edge,
                                   const event_moments *event, double *x)
{
    const hubtail_logit *logit = sums->logit;
    uint32_t target = logit->study->history.choices[edge].target;
    double utility = shared_features(sums, logit->exact->events[edge].chosen_code, x);
    for (size_t i = 0; i < logit->size; i++) {
        int own = sums->own_index[i];
        if (own < 0)
            continue;
        x[i] = own > 0 ? sums->values[own][target] : logit->log_degree[sums->graph->degree[target]];
        utility += sums->theta[i] * x[i];
    }
    return utility - sums->shift - log(event->total);
}

/* What is left after a much larger weight was taken away is rounding error; and a chance above 1
 * shows that a factor of some weight underflowed. */
HUBTAIL_INLINE bool is_sound(const event_moments *event, double log_chance, double share)
{
    return event->total > share * event->largest_sum + 1e-250 && event->total < 1e250 &&
           log_chance < 1e-15 / share;
}

HUBTAIL_INLINE void add_moments(size_t size, const event_moments *event, const double *x,
                                hubtail_curvature *at)
{
    double mean[MOST], inverse = 1 / event->total;
    for (size_t i = 0; i < size; i++) {
        mean[i] = event->first[i] * inverse;
        at->gradient[i] += x[i] - mean[i];
        at->scale[i] += event->second[i][i] * inverse;
        for (size_t j = 0; j <= i; j++)
            at->information[i][j] += event->second[i][j] * inverse - mean[i] * mean[j];
    }
}

/* A choice that is all but certain is listed too, while that is cheap: its information is the small
 * difference of two moments, and with separation it is all that there is. */
HUBTAIL_INLINE void add_event(running_sums *sums, uint32_t edge, hubtail_curvature *at)
{
    const hubtail_logit *logit = sums->logit;
    const hubtail_cursor *graph = sums->graph;
    const hubtail_tape_word *tape = logit->exact->tapes[edge / HUBTAIL_STRETCH].words,
                            *runs = tape + logit->exact->events[edge].first,
                            *end = tape + logit->exact->events[edge].end;
    event_moments event;
    sum_event(sums, logit->study->history.choices[edge].chooser, runs, end, &event);
    double x[MOST] = {0}, log_chance = weigh_choice(sums, edge, &event, x);
    bool certain = log_chance > -1e-4 && graph->seen <= FEW_NODES;
    if ((certain || !is_sound(&event, log_chance, 1e-5)) && (sums->listable -= graph->seen) >= 0) {
        hubtail_add_listed_event(&(hubtail_listed_event){logit, sums->theta, edge, graph->seen,
                                                         graph->degree, runs, end, sums->taped},
                                 at);
        return;
    }
    at->loglik += is_sound(&event, log_chance, 1e-11) ? log_chance : NAN;
    add_moments(logit->size, &event, x, at);
}

/* The sums over the nodes that were seen before the span. */
HUBTAIL_INLINE void count_earlier_nodes(running_sums *sums)
{
    const hubtail_cursor *graph = sums->graph;
    bool alike = sums->own == 1 && !sums->logit->exact->group;
    for (uint32_t degree = 0; alike && degree <= graph->history->max_degree; degree++)
        if (graph->census[degree])
            add_node(sums, 0, degree, graph->census[degree], sums->all);
    for (uint32_t node = 0; !alike && node < graph->seen && hubtail_goes_on(node); node++)
        count_node(sums, node, 1);
    sums->heaviest = sums->all[WEIGHT];
}

HUBTAIL_KERNEL(static, advance, (running_sums * sums, hubtail_span span, hubtail_curvature *at),
               (sums, span, at))
{
    const hubtail_cursor *graph = sums->graph;
    const uint8_t *flags = graph->history->flags;
    count_earlier_nodes(sums);
    for (uint32_t edge = span.first; edge < span.end; edge++) {
        if ((edge - span.first) % EVENTS_BETWEEN_POLLS == 0 && hubtail_task_cancelled())
            return;
        if (flags[edge] & HUBTAIL_SCORED)
            add_event(sums, edge, at);
        while (flags[edge] & HUBTAIL_ENDS_BATCH && graph->added <= edge &&
               hubtail_goes_on(graph->added))
            add_edge(sums);
    }
}

hubtail_status hubtail_exact_likelihood(void *context, const double *theta, hubtail_curvature *at,
                                        hubtail_error *err)
{
    const hubtail_logit_pass *pass = context;
    hubtail_status status = hubtail_cursor_seek(pass->cursor, pass->span.first, err);
    if (status != HUBTAIL_OK)
        return status;
    running_sums sums = {.logit = pass->logit, .theta = theta, .graph = pass->cursor};
    status = hubtail_outcome(hubtail_running_sums_start(&sums), "the logit's sums", err);
    if (status == HUBTAIL_OK)
        advance(&sums, pass->span, at);
    hubtail_running_sums_release(&sums);
    return hubtail_outcome(status == HUBTAIL_OK, "the logit's sums", err);
}
