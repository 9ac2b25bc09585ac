/* A pass over a ledger: forwards for the candidates' totals, and backwards for the exposures. */
#include <string.h>

#include "analyses/attach/joint/ledger.h"
#include "analyses/attach/models/products.h"
#include "core/cancel_checks.h"

/* Below this share of the greatest total so far, a total is lost in its rounding error. */
static const double LEAST_SHARE = 1e-12;
enum { FAR_AHEAD = 96 };

typedef struct {
    const hubtail_ledger *ledger;
    const double *fitness;
    bool aging;
    double at_once, distinct;
    double *age_exposure, *age_weight;
    double *degree_exposure, *degree_weight, *degree_log;
    double *by_slot; /* changes in the total; the totals; and the sums of the rates from each on */
    double *by_turn; /* likewise, of what is excluded */
    double *by_cell; /* its block's weight, but for aging; then what lies beyond it */
    double *exposure, *gradient;
    double sum, most; /* carried from one stride to the next */
} pass;

size_t hubtail_ledger_scratch(const hubtail_ledger *ledger)
{
    return HUBTAIL_PASS_NOTES + 2 * HUBTAIL_MAX_AGE_BINS + 3 * ledger->num_degrees +
           ledger->num_slots + 1 + ledger->num_turns + ledger->num_cells;
}

static pass start_pass(const hubtail_ledger *ledger, const double *fitness, uint32_t wanted,
                       double *scratch)
{
    pass p = {ledger, fitness, wanted >> HUBTAIL_FIRST_AGING,
              .age_exposure = scratch + HUBTAIL_PASS_NOTES};
    p.age_weight = p.age_exposure + HUBTAIL_MAX_AGE_BINS;
    p.degree_exposure = p.age_weight + HUBTAIL_MAX_AGE_BINS;
    p.by_slot = p.degree_exposure + ledger->num_degrees;
    p.by_turn = p.by_slot + ledger->num_slots + 1;
    p.by_cell = p.by_turn + ledger->num_turns;
    p.degree_weight = p.by_cell + ledger->num_cells;
    p.degree_log = p.degree_weight + ledger->num_degrees;
    memset(scratch, 0, ((p.aging ? p.degree_weight : p.by_cell) - scratch) * sizeof *scratch);
    return p;
}

/* A node below the least degree is always excluded, so any weight will do for it. */
static void weigh_degrees(const pass *p, double beta, double base)
{
    size_t n = p->ledger->num_degrees;
    for (size_t i = 0; i < n; i++)
        p->degree_log[i] = hubtail_max(0, (double)i - 1 - p->ledger->record->least_degree) / base;
    hubtail_log1p_array(p->degree_log, n);
    for (size_t i = 0; i < n; i++)
        p->degree_weight[i] = beta * p->degree_log[i];
    hubtail_exp_array(p->degree_weight, n);
    p->degree_weight[0] = 0;
}

/* Each of these does the items first .. end - 1 of a list. */
typedef void stride_fn(pass *p, size_t first, size_t end);

static __attribute__((noinline)) void run(pass *p, stride_fn *work, size_t n)
{
    p->sum = p->most = 0;
    for (size_t first = 0, end; (end = hubtail_stride_end(first, n)) > first; first = end)
        work(p, first, end);
}

HUBTAIL_INLINE void add_gains_with(bool aging, const pass *p, size_t first, size_t end)
{
    const hubtail_gain *gains = p->ledger->gains;
    const double *weight = p->degree_weight, *fitness = p->fitness, *age_weight = p->age_weight;
    double *by_slot = p->by_slot, *by_cell = p->by_cell;
    for (size_t i = first; i < end; i++) {
        hubtail_gain gain = gains[i];
        __builtin_prefetch(gains + i + FAR_AHEAD);
        double change = fitness[gain.node] * (weight[gain.to] - weight[gain.from]);
        if (aging)
            by_cell[gain.cell] += change;
        by_slot[gain.slot] += aging ? change * age_weight[gain.bin] : change;
    }
}

static void add_gains(pass *p, size_t first, size_t end)
{
    if (p->aging)
        add_gains_with(true, p, first, end);
    else
        add_gains_with(false, p, first, end);
}

static void move_blocks(pass *p, size_t first, size_t end)
{
    const hubtail_age_cell *cells = p->ledger->cells;
    const double *weight = p->age_weight;
    double *by_slot = p->by_slot, *by_cell = p->by_cell;
    for (size_t i = first + !first; i < end; i++) {
        hubtail_age_cell cell = cells[i];
        by_slot[cell.end] += by_cell[i] * (weight[cell.next_bin] - weight[cell.bin]);
        by_cell[cell.next] += by_cell[i];
    }
}

static void add_ties(pass *p, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        hubtail_tied_choice tie = p->ledger->ties[i];
        const double *weight = p->degree_weight;
        double change = p->fitness[tie.node] * p->age_weight[tie.bin] *
                        (p->at_once * tie.later * (weight[tie.degree + 1] - weight[tie.degree]) -
                         p->distinct * tie.barred * weight[tie.before]);
        p->by_slot[tie.first] += change;
        p->by_slot[tie.end] -= change;
    }
}

static void total_slots(pass *p, size_t first, size_t end)
{
    double *by_slot = p->by_slot, sum = p->sum, most = p->most;
    for (size_t slot = first; slot < end; slot++) {
        sum += by_slot[slot];
        most = hubtail_max(sum, most);
        by_slot[slot] = sum > LEAST_SHARE * most ? sum : NAN;
    }
    p->sum = sum;
    p->most = most;
}

static void add_exclusions(pass *p, size_t first, size_t end)
{
    const hubtail_exclusion *runs = p->ledger->exclusions;
    const double *weights = p->degree_weight, *fitness = p->fitness, *age_weight = p->age_weight;
    double *by_turn = p->by_turn;
    for (size_t i = first; i < end; i++) {
        hubtail_exclusion run = runs[i];
        __builtin_prefetch(runs + i + FAR_AHEAD);
        double weight = fitness[run.node] * weights[run.degree] * age_weight[run.bin];
        by_turn[run.first] += weight;
        by_turn[run.end] -= weight;
    }
}

static void exclude_from_totals(pass *p, size_t first, size_t end)
{
    const uint32_t *slots = p->ledger->turns.items;
    double *by_slot = p->by_slot, sum = p->sum;
    for (size_t turn = first; turn < end; turn++) {
        if (slots[turn] == HUBTAIL_NO_SLOT) {
            sum = 0;
            continue;
        }
        double all = by_slot[slots[turn]], left = all - (sum += p->by_turn[turn]);
        by_slot[slots[turn]] = left > LEAST_SHARE * all ? left : NAN;
    }
    p->sum = sum;
}

/* Turns the totals into rates, and sums the choices' log totals. */
HUBTAIL_KERNEL(static, find_rates, (pass * p, size_t first, size_t end), (p, first, end))
{
    enum { BLOCK = 1024 };
    double logs[BLOCK], sizes[BLOCK];
    for (; first < end; first += BLOCK) {
        size_t n = end - first < BLOCK ? end - first : BLOCK;
        const uint32_t *counts = p->ledger->slot_sizes + first;
        double *totals = p->by_slot + first;
        for (size_t i = 0; i < n; i++) {
            logs[i] = totals[i];
            sizes[i] = (int32_t)counts[i];
            totals[i] = sizes[i] / totals[i];
        }
        hubtail_log_array(logs, n);
        for (; n % HUBTAIL_LANES; n++)
            logs[n] = sizes[n] = 0;
        p->sum += hubtail_dot(logs, sizes, n);
    }
}

/* Like sum_later_rates() and follow_blocks_back(), this counts its items from the last. */
static void sum_later_turns(pass *p, size_t first, size_t end)
{
    const uint32_t *slots = p->ledger->turns.items;
    double *by_turn = p->by_turn, sum = p->sum;
    for (size_t turn = p->ledger->num_turns - first; turn-- > p->ledger->num_turns - end;)
        by_turn[turn] = sum = slots[turn] == HUBTAIL_NO_SLOT ? 0 : sum + p->by_slot[slots[turn]];
    p->sum = sum;
}

static void unexpose_excluded(pass *p, size_t first, size_t end)
{
    const hubtail_exclusion *runs = p->ledger->exclusions;
    const double *weight = p->degree_weight, *age_weight = p->age_weight, *by_turn = p->by_turn;
    const double *fitnesses = p->fitness;
    double *degree_exposure = p->degree_exposure, *age_exposure = p->age_exposure,
           *exposure = p->exposure;
    for (size_t i = first; i < end; i++) {
        hubtail_exclusion run = runs[i];
        __builtin_prefetch(runs + i + FAR_AHEAD);
        double rates = by_turn[run.first] - by_turn[run.end], fitness = fitnesses[run.node];
        double by_degree = weight[run.degree] * rates, by_age = age_weight[run.bin];
        exposure[run.node] -= by_degree * by_age;
        degree_exposure[run.degree] -= fitness * by_age * rates;
        age_exposure[run.bin] -= fitness * by_degree;
    }
}

static void sum_later_rates(pass *p, size_t first, size_t end)
{
    double *by_slot = p->by_slot, sum = p->sum;
    for (size_t slot = p->ledger->num_slots - first; slot-- > p->ledger->num_slots - end;)
        by_slot[slot] = sum += by_slot[slot];
    p->sum = sum;
}

/* A unit of weight that stayed in its bin would be exposed to the bin's weight times the later
 * rates. This leaves in each cell what its block's later moves add to that. */
static void follow_blocks_back(pass *p, size_t first, size_t end)
{
    const hubtail_age_cell *cells = p->ledger->cells;
    const double *weight = p->age_weight, *by_slot = p->by_slot;
    double *by_cell = p->by_cell, *age_exposure = p->age_exposure;
    for (size_t i = p->ledger->num_cells - first; i-- > p->ledger->num_cells - end;) {
        hubtail_age_cell cell = cells[i];
        double later = by_slot[cell.end], moved = by_cell[i] * later;
        age_exposure[cell.bin] -= moved;
        age_exposure[cell.next_bin] += moved;
        by_cell[i] = by_cell[cell.next] + (weight[cell.next_bin] - weight[cell.bin]) * later;
    }
}

HUBTAIL_INLINE void expose_gains_with(bool aging, const pass *p, size_t first, size_t end)
{
    const hubtail_gain *gains = p->ledger->gains;
    const double *weight = p->degree_weight, *age_weight = p->age_weight, *by_cell = p->by_cell;
    const double *by_slot = p->by_slot, *fitnesses = p->fitness;
    double *degree_exposure = p->degree_exposure, *age_exposure = p->age_exposure,
           *exposure = p->exposure;
    for (size_t i = first; i < end; i++) {
        hubtail_gain gain = gains[i];
        __builtin_prefetch(gains + i + FAR_AHEAD);
        double later = by_slot[gain.slot], fitness = fitnesses[gain.node];
        double each = aging ? by_cell[gain.cell] + age_weight[gain.bin] * later : later;
        double change = weight[gain.to] - weight[gain.from];
        exposure[gain.node] += change * each;
        degree_exposure[gain.to] += fitness * each;
        degree_exposure[gain.from] -= fitness * each;
        if (aging)
            age_exposure[gain.bin] += fitness * change * later;
    }
}

static void expose_gains(pass *p, size_t first, size_t end)
{
    if (p->aging)
        expose_gains_with(true, p, first, end);
    else
        expose_gains_with(false, p, first, end);
}

/* A chosen weight is part that before the batch and part that after the node's earlier gains. Sums
 * what that adds to the log weights. Their derivatives enter as exposures of the opposite sign. */
static void expose_ties(pass *p, size_t first, size_t end)
{
    double *degree_exposure = p->degree_exposure, *slope = p->gradient + HUBTAIL_AT_ONCE;
    const double *weight = p->degree_weight;
    for (size_t i = first; i < end; i++) {
        hubtail_tied_choice tie = p->ledger->ties[i];
        double rates = p->by_slot[tie.first] - p->by_slot[tie.end], fitness = p->fitness[tie.node];
        double each = p->age_weight[tie.bin] * rates, before = weight[tie.before];
        double rise = weight[tie.degree + 1] - weight[tie.degree];
        double seen = p->at_once * tie.later, barred = p->distinct * tie.barred;
        p->exposure[tie.node] += each * (seen * rise - barred * before);
        p->age_exposure[tie.bin] += fitness * rates * (seen * rise - barred * before);
        degree_exposure[tie.degree + 1] += fitness * each * seen;
        degree_exposure[tie.degree] -= fitness * each * seen;
        degree_exposure[tie.before] -= fitness * each * barred;
        *slope -= fitness * each * tie.later * rise;
        if (tie.degree == tie.before)
            continue;
        double ratio = weight[tie.degree] / before, factor = 1 + p->at_once * (ratio - 1);
        p->sum += log(factor);
        *slope += (ratio - 1) / factor;
        degree_exposure[tie.degree] -= p->at_once / (factor * before);
        degree_exposure[tie.before] += p->at_once * ratio / (factor * before);
    }
}

/* Sets the gradient of the first two parameters, and returns the choices' sum of log weights. */
static double score_degrees(const pass *p, double beta, double base, double *gradient)
{
    double logs = 0, slope = 0, by_offset = 0, least = p->ledger->record->least_degree;
    for (size_t i = 1; i < p->ledger->num_degrees; i++) {
        double observed = p->ledger->by_degree[i], above = hubtail_max(0, (double)i - 1 - least);
        double excess = observed - p->degree_weight[i] * p->degree_exposure[i];
        logs += observed * p->degree_log[i];
        slope += excess * p->degree_log[i];
        by_offset -= excess * above / (above + base);
    }
    gradient[HUBTAIL_BETA] = slope / p->ledger->record->unit;
    gradient[HUBTAIL_OFFSET] = beta * by_offset;
    return beta * logs;
}

double hubtail_weigh_ledger(const hubtail_design *design, const double *theta, uint32_t wanted,
                            const double *fitness, double *exposure, double *gradient,
                            double *scratch)
{
    const hubtail_ledger *ledger = (const hubtail_ledger *)design;
    const hubtail_ages *ages = ledger->record->ages;
    pass p = start_pass(ledger, fitness, wanted, scratch);
    size_t terms = p.aging ? HUBTAIL_AGING_TERMS : 0;
    double beta = theta[HUBTAIL_BETA] / ledger->record->unit, base = exp(theta[HUBTAIL_OFFSET]);
    weigh_degrees(&p, beta, base);
    hubtail_aging_weights(ages, theta + HUBTAIL_FIRST_AGING, terms, p.age_weight);
    p.exposure = memset(exposure, 0, design->nodes * sizeof *exposure);
    p.gradient = gradient;
    scratch[0] = ledger->unmodelled;
    /* A falling weight could leave less in the total than its exclusion takes away. */
    p.at_once = beta > 0 ? theta[HUBTAIL_AT_ONCE] : 0;
    p.distinct = theta[HUBTAIL_DISTINCT];
    size_t cells = p.aging ? ledger->num_cells : 1;
    size_t ties =
        p.distinct > 0 || (beta > 0 && wanted >> HUBTAIL_AT_ONCE & 1) ? ledger->num_ties : 0;
    run(&p, add_gains, ledger->num_gains);
    run(&p, move_blocks, cells);
    run(&p, add_ties, ties);
    run(&p, total_slots, ledger->num_slots);
    run(&p, add_exclusions, ledger->num_exclusions);
    run(&p, exclude_from_totals, ledger->num_turns);
    run(&p, find_rates, ledger->num_slots);
    double loglik = -p.sum;

    p.by_slot[ledger->num_slots] = p.by_cell[0] = 0;
    run(&p, sum_later_turns, ledger->num_turns);
    run(&p, unexpose_excluded, ledger->num_exclusions);
    run(&p, sum_later_rates, ledger->num_slots);
    run(&p, follow_blocks_back, cells - 1);
    run(&p, expose_gains, ledger->num_gains);
    run(&p, expose_ties, ties);
    loglik += p.sum;
    gradient[HUBTAIL_AT_ONCE] *= beta > 0;
    loglik += score_degrees(&p, beta, base, gradient) +
              hubtail_aging_score(ages, p.age_weight, ledger->by_age, p.age_exposure, terms,
                                  gradient + HUBTAIL_FIRST_AGING);
    return isfinite(loglik) && !hubtail_task_cancelled() ? loglik : NAN;
}
