#include "slow_attach.h"

#include <math.h>
#include <string.h>

#include "check.h"

typedef enum { ENTRY, LONE_ROW, EDGE } item_kind;

/* An entry and a row with no target have their node at both ends. */
typedef struct {
    item_kind kind;
    uint32_t ends[2];
    double time;
} item;

typedef struct {
    const hubtail_timed_edges *network;
    const hubtail_attach_options *options;
    bool mutual;
    item items[SLOW_MAX_NODES + SLOW_MAX_EDGES];
    size_t count;
    size_t added;                    /* the items that the graph has */
    size_t entry_of[SLOW_MAX_NODES]; /* the item at which each node enters, or SIZE_MAX */
    double least_gap;
    slow_counts counts;
    slow_event event;
} story;

static bool has_end(const item *at, uint32_t node)
{
    return at->ends[0] == node || at->ends[1] == node;
}

static double given_entry(const story *s, uint32_t node)
{
    return s->network->entries ? s->network->entries[node] : NAN;
}

/* After all that are no later. */
static void insert(story *s, item added)
{
    size_t place = s->count++;
    for (; place > 0 && s->items[place - 1].time > added.time; place--)
        s->items[place] = s->items[place - 1];
    s->items[place] = added;
}

/* An edge waits until each end that it gives a degree has entered. */
static item item_of_row(const story *s, size_t row)
{
    const uint32_t *ends = s->network->ends + 2 * row;
    double time = s->network->times ? s->network->times[row] : (double)row + 1;
    if (ends[1] == HUBTAIL_NO_TARGET)
        return (item){LONE_ROW, {ends[0], ends[0]}, time};
    for (int end = !s->mutual; end < 2; end++)
        if (given_entry(s, ends[end]) > time)
            time = given_entry(s, ends[end]);
    return (item){EDGE, {ends[0], ends[1]}, time};
}

static void drop_loops_and_repeats(story *s)
{
    static bool known[SLOW_MAX_NODES][SLOW_MAX_NODES];
    memset(known, 0, sizeof known);
    size_t kept = 0;
    for (size_t i = 0; i < s->count; i++) {
        uint32_t from = s->items[i].ends[0], to = s->items[i].ends[1];
        bool edge = s->items[i].kind == EDGE;
        if (edge && from == to)
            s->counts.loops++;
        else if (edge && (known[from][to] || (s->mutual && known[to][from])))
            s->counts.repeats++;
        else
            s->items[kept++] = s->items[i];
        known[from][to] = true;
    }
    s->count = kept;
}

/* In two-mode data a source never enters. */
static size_t find_entry(const story *s, uint32_t node)
{
    for (size_t i = 0; s->network->bipartite && i < s->count; i++)
        if (s->items[i].kind != ENTRY && s->items[i].ends[0] == node)
            return SIZE_MAX;
    for (size_t i = 0; i < s->count; i++)
        if (has_end(&s->items[i], node) &&
            (s->items[i].kind == ENTRY || isnan(given_entry(s, node))))
            return i;
    return SIZE_MAX;
}

static void list_items(story *s)
{
    for (uint32_t node = 0; node < s->network->nodes; node++)
        if (!isnan(given_entry(s, node)))
            insert(s, (item){ENTRY, {node, node}, given_entry(s, node)});
    for (size_t row = 0; row < s->network->edges; row++)
        insert(s, item_of_row(s, row));
    drop_loops_and_repeats(s);
    for (uint32_t node = 0; node < s->network->nodes; node++)
        s->entry_of[node] = find_entry(s, node);
    for (size_t i = 1; i < s->count; i++)
        if (s->items[i].time > s->items[i - 1].time)
            s->least_gap = fmin(s->least_gap, s->items[i].time - s->items[i - 1].time);
}

static bool has_entered(const story *s, uint32_t node)
{
    return s->entry_of[node] < s->added;
}

static bool is_tied(const story *s, size_t row)
{
    size_t rows = 0;
    for (size_t i = 0; i < s->count; i++)
        rows += s->items[i].kind != ENTRY && s->items[i].time == s->items[row].time;
    return rows > 1 && s->options->ties == HUBTAIL_TIES_BATCH;
}

/* Whether the row has the node at its first time, or in a run of rows unbroken since then. */
static bool is_new(const story *s, uint32_t node, size_t row)
{
    if (!has_end(&s->items[row], node))
        return false;
    if (s->items[row].time <= s->items[s->entry_of[node]].time)
        return true;
    for (size_t before = row; before-- > 0;)
        if (s->items[before].kind != ENTRY)
            return is_new(s, node, before) && !is_tied(s, before) && !is_tied(s, row);
    return false;
}

/* A bit for each end that chose the other. */
static unsigned choosing_ends(const story *s, size_t row)
{
    const uint32_t *ends = s->items[row].ends;
    if (!s->mutual)
        return 1;
    if (s->options->ends == HUBTAIL_ENDS_SOURCE)
        return has_entered(s, ends[1]) ? 1 : 2;
    bool first = is_new(s, ends[0], row), second = is_new(s, ends[1], row);
    if (first && second && has_entered(s, ends[0]) && has_entered(s, ends[1]) &&
        given_entry(s, ends[0]) == given_entry(s, ends[1]))
        return 3;
    if (first && second)
        return s->entry_of[ends[0]] > s->entry_of[ends[1]] ? 1 : 2;
    return first ? 1 : second ? 2 : 3;
}

static void list_candidates(story *s, double time)
{
    slow_event *event = &s->event;
    slow_counts *counts = &s->counts;
    if (event->in_clique == event->number)
        counts->least_after_clique = INFINITY;
    for (uint32_t node = 0; node < event->nodes; node++) {
        event->candidate[node] =
            has_entered(s, node) && node != event->chooser && !event->linked[event->chooser][node];
        if (!event->candidate[node])
            continue;
        double age = time - s->items[s->entry_of[node]].time;
        event->age[node] = age > 0 ? age : s->least_gap / 2;
        counts->least_degree = fmin(counts->least_degree, event->degree[node]);
        counts->least_after_clique = fmin(counts->least_after_clique, event->degree[node]);
    }
    counts->in_clique = event->in_clique;
}

static void score_edge(story *s, size_t row, slow_visit *visit, void *context)
{
    const item *edge = &s->items[row];
    if (s->network->has_history && edge->time <= s->network->history_end) {
        s->counts.history++;
        return;
    }
    uint64_t before = s->event.number;
    for (unsigned end = 0, choosing = choosing_ends(s, row); end < 2; end++) {
        if (!(choosing >> end & 1) || !has_entered(s, edge->ends[!end]))
            continue;
        s->event.chooser = edge->ends[end];
        s->event.target = edge->ends[!end];
        list_candidates(s, edge->time);
        if (visit)
            visit(context, &s->event);
        s->event.number++;
    }
    ++*(s->event.number > before ? &s->counts.scored : &s->counts.unseen_target);
}

static void add_items(story *s, size_t end)
{
    slow_event *graph = &s->event;
    for (; s->added < end; s->added++)
        for (int from = 0; s->items[s->added].kind == EDGE && from <= s->mutual; from++) {
            const uint32_t *ends = s->items[s->added].ends;
            graph->linked[ends[from]][ends[!from]] = true;
            graph->degree[ends[!from]]++;
        }
    double nodes = 0, degrees = 0;
    for (uint32_t node = 0; node < graph->nodes; node++) {
        nodes += has_entered(s, node);
        degrees += graph->degree[node];
    }
    if (s->mutual && degrees == nodes * (nodes - 1))
        graph->in_clique = graph->number;
}

slow_counts slow_events(const hubtail_timed_edges *network, const hubtail_attach_options *options,
                        slow_visit *visit, void *context)
{
    static story s;
    memset(&s, 0, sizeof s);
    s.network = network;
    s.options = options;
    s.mutual = !network->directed && !network->bipartite;
    s.least_gap = s.counts.least_degree = INFINITY;
    s.event.nodes = (uint32_t)network->nodes;
    list_items(&s);
    for (size_t i = 0; i < s.count; i++) {
        if (i > 0 && (options->ties == HUBTAIL_TIES_ORDER || s.items[i].time > s.items[i - 1].time))
            add_items(&s, i);
        s.counts.no_target += s.items[i].kind == LONE_ROW;
        if (s.items[i].kind == EDGE)
            score_edge(&s, i, visit, context);
    }
    s.counts.choices = s.event.number;
    s.counts.offset = network->directed || s.counts.least_degree == 0;
    return s.counts;
}

/* `share` is of the whole span of time. */
static double time_at(double share, uint32_t rows, unsigned traits)
{
    return floor(traits & WITH_AGING  ? share * 25
                 : traits & WITH_RUNS ? share * rows * 4
                                      : share * rows / 3) -
           50;
}

static uint32_t random_target(double present, bool hub, unsigned traits, hubtail_rng *rng)
{
    for (;;) {
        double place = pow(hubtail_rng_uniform(rng), hub ? 0.6 : traits & WITH_FITNESS ? 1 : 2);
        uint32_t node = (uint32_t)(present * (traits & WITH_AGING ? pow(place, 0.3) : place));
        double quality = (1 + node / 2 * 5 % 7) / 7.0;
        if (!(traits & WITH_FITNESS) || hubtail_rng_uniform(rng) < quality * quality)
            return node;
    }
}

static void make_row(slow_network *made, size_t row, unsigned traits, hubtail_rng *rng)
{
    uint32_t *ends = made->ends + 2 * row;
    double share = hubtail_rng_uniform(rng);
    double present = 3 + share * (double)(made->network.nodes - 3);
    bool hub = traits & WITH_BUSY_NODE && row % 4 == 0;
    made->times[row] = time_at(share, (uint32_t)made->network.edges, traits);
    ends[0] = hub ? 0 : (uint32_t)(present * hubtail_rng_uniform(rng));
    ends[1] = random_target(present, hub, traits, rng);
    if (traits & WITH_RUNS && row % 3)
        ends[row % 5 == 0] = (uint32_t)present;
    if (traits & WITH_TWO_MODES) {
        ends[0] &= ~1U;
        ends[1] |= 1;
    }
    if (traits & WITH_LONE_ROWS && row % 11 == 1) {
        ends[0] = traits & WITH_TWO_MODES ? ends[0] : (uint32_t)present;
        ends[1] = HUBTAIL_NO_TARGET;
    }
}

void random_network(slow_network *made, uint32_t nodes, uint32_t rows, unsigned traits,
                    hubtail_rng *rng)
{
    assert_true(nodes <= SLOW_MAX_NODES && rows <= SLOW_MAX_EDGES);
    assert_true(nodes % 2 == 0 || !(traits & WITH_TWO_MODES));
    made->network = (hubtail_timed_edges){nodes,
                                          rows,
                                          made->ends,
                                          made->times,
                                          .directed = traits & WITH_DIRECTION,
                                          .bipartite = traits & WITH_TWO_MODES,
                                          .entries = traits & WITH_ENTRIES ? made->entries : NULL,
                                          .has_history = traits & WITH_HISTORY,
                                          .history_end = time_at(0.15, rows, traits)};
    for (size_t row = 0; row < rows; row++)
        make_row(made, row, traits, rng);
    for (uint32_t node = 0; traits & WITH_ENTRIES && node < nodes; node++) {
        double share = (node - 3.0) / (nodes - 3) + 0.2 * (hubtail_rng_uniform(rng) - 0.5);
        made->entries[node] = node % 5 == 2 ? NAN : time_at(fmax(share, 0), rows, traits);
    }
}

hubtail_attach_result *attach(const hubtail_timed_edges *network,
                              const hubtail_attach_options *options)
{
    hubtail_attach_result *result = NULL;
    assert_ok(hubtail_attach(network, options, NULL, &result, NULL));
    return result;
}

hubtail_attach_options options_for(hubtail_attach_model model, const hubtail_feature *features,
                                   size_t num_features)
{
    hubtail_attach_options options = {.offset = NAN,
                                      .features = features,
                                      .num_features = num_features,
                                      .fitness = HUBTAIL_FITNESS_LAW_NONE,
                                      .aging = HUBTAIL_AGING_NONE};
    options.models[model] = true;
    return options;
}
