/* A pass over a ledger: forwards for the candidates' totals, and backwards for the exposures. */
#include <string.h>

#include "attach/joint/ledger.h"
#include "attach/products.h"

/* Below this share of the greatest total so far, a total is lost in its rounding error. */
static const double LEAST_SHARE = 1e-12;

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
    double *logs;    /* by slot */
} pass;

size_t hubtail_ledger_scratch(const hubtail_ledger *ledger)
{
    return HUBTAIL_SAMPLING_NOTES + 2 * HUBTAIL_MAX_AGE_BINS + 3 * ledger->num_degrees + 2 * ledger->num_slots + 1 +
           ledger->num_turns + ledger->num_cells;
}

static pass start_pass(const hubtail_ledger *ledger, const double *fitness, uint32_t wanted,
                       double *scratch)
{
    pass p = {ledger, fitness, wanted >> HUBTAIL_FIRST_AGING, .age_exposure = scratch + HUBTAIL_SAMPLING_NOTES};
    p.age_weight = p.age_exposure + HUBTAIL_MAX_AGE_BINS;
    p.degree_exposure = p.age_weight + HUBTAIL_MAX_AGE_BINS;
    p.by_slot = p.degree_exposure + ledger->num_degrees;
    p.by_turn = p.by_slot + ledger->num_slots + 1;
    p.by_cell = p.by_turn + ledger->num_turns;
    p.degree_weight = p.by_cell + ledger->num_cells;
    p.degree_log = p.degree_weight + ledger->num_degrees;
    p.logs = p.degree_log + ledger->num_degrees;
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

HUBTAIL_INLINE void add_gains(const pass *p, bool aging)
{
    const hubtail_gain *gains = p->ledger->gains;
    const double *weight = p->degree_weight, *fitness = p->fitness, *age_weight = p->age_weight;
    double *by_slot = p->by_slot, *by_cell = p->by_cell;
    for (size_t i = 0, n = p->ledger->num_gains; i < n && hubtail_goes_on(i); i++) {
        hubtail_gain gain = gains[i];
        double change = fitness[gain.node] * (weight[gain.to] - weight[gain.from]);
        if (aging)
            by_cell[gain.cell] += change;
        by_slot[gain.slot] += aging ? change * age_weight[gain.bin] : change;
    }
}

static void move_blocks(const pass *p)
{
    const hubtail_age_cell *cells = p->ledger->cells;
    const double *weight = p->age_weight;
    double *by_slot = p->by_slot, *by_cell = p->by_cell;
    for (size_t i = 1, n = p->ledger->num_cells; i < n && hubtail_goes_on(i - 1); i++) {
        hubtail_age_cell cell = cells[i];
        by_slot[cell.end] += by_cell[i] * (weight[cells[cell.next].bin] - weight[cell.bin]);
        by_cell[cell.next] += by_cell[i];
    }
}

static void add_ties(const pass *p)
{
    for (size_t i = 0; i < p->ledger->num_ties && hubtail_goes_on(i); i++) {
        hubtail_tied_choice tie = p->ledger->ties[i];
        const double *weight = p->degree_weight + tie.degree;
        double change = p->fitness[tie.node] * p->age_weight[tie.bin] *
                        (p->at_once * tie.later * (weight[1] - weight[0]) - p->distinct * tie.barred * p->degree_weight[tie.before]);
        p->by_slot[tie.first] += change;
        p->by_slot[tie.end] -= change;
    }
}

/* Leaves the totals in by_slot, and the greatest sum so far in logs. */
static void total_slots(const pass *p)
{
    const hubtail_ledger *ledger = p->ledger;
    double sum = 0, most = 0;
    for (size_t slot = 0; slot < ledger->num_slots && hubtail_goes_on(slot); slot++) {
        p->by_slot[slot] = sum += p->by_slot[slot];
        p->logs[slot] = most = hubtail_max(sum, most);
    }
    for (size_t i = 0; i < ledger->num_exclusions && hubtail_goes_on(i); i++) {
        hubtail_exclusion run = ledger->exclusions[i];
        double weight = p->fitness[run.node] * p->degree_weight[run.degree] * p->age_weight[run.bin];
        p->by_turn[run.first] += weight;
        p->by_turn[run.end] -= weight;
    }
    sum = 0;
    for (size_t turn = 0; turn < ledger->num_turns && hubtail_goes_on(turn); turn++) {
        uint32_t slot = ledger->turns.items[turn];
        sum = slot == HUBTAIL_NO_SLOT ? 0 : sum + p->by_turn[turn];
        p->by_slot[slot == HUBTAIL_NO_SLOT ? ledger->num_slots : slot] -= sum;
    }
}

/* Turns the totals into rates, and returns the sum of the choices' log totals. */
HUBTAIL_KERNEL(static, find_rates, (const pass *p, double *log_totals), (p, log_totals))
{
    enum { BLOCK = 4096 };
    const uint32_t *sizes = p->ledger->slot_sizes;
    double *restrict totals = p->by_slot, *restrict logs = p->logs;
    *log_totals = 0;
    for (size_t first = 0, n = p->ledger->num_slots; first < n && hubtail_goes_on(first);
         first += BLOCK) {
        size_t end = first + BLOCK < n ? first + BLOCK : n;
        for (size_t slot = first; slot < end; slot++) {
            logs[slot] = totals[slot] > LEAST_SHARE * logs[slot] ? totals[slot] : NAN;
            totals[slot] = (int32_t)sizes[slot] / totals[slot];
        }
        hubtail_log_array(logs + first, end - first);
        double sum[HUBTAIL_LANES] = {0};
        size_t slot = first;
        for (; slot + HUBTAIL_LANES <= end; slot += HUBTAIL_LANES)
#pragma omp simd
            for (size_t lane = 0; lane < HUBTAIL_LANES; lane++)
                sum[lane] += (int32_t)sizes[slot + lane] * logs[slot + lane];
        for (; slot < end; slot++)
            sum[0] += sizes[slot] * logs[slot];
        *log_totals += hubtail_sum_lanes(sum);
    }
}

static void subtract_exclusions(const pass *p, double *exposure)
{
    const hubtail_ledger *ledger = p->ledger;
    double sum = p->by_slot[ledger->num_slots] = 0;
    for (size_t i = 0; i < ledger->num_turns && hubtail_goes_on(i); i++) {
        size_t turn = ledger->num_turns - 1 - i;
        uint32_t slot = ledger->turns.items[turn];
        p->by_turn[turn] = sum = slot == HUBTAIL_NO_SLOT ? 0 : sum + p->by_slot[slot];
    }
    for (size_t i = 0; i < ledger->num_exclusions && hubtail_goes_on(i); i++) {
        hubtail_exclusion run = ledger->exclusions[i];
        double rates = p->by_turn[run.first] - p->by_turn[run.end], fitness = p->fitness[run.node];
        double by_degree = p->degree_weight[run.degree] * rates, by_age = p->age_weight[run.bin];
        exposure[run.node] -= by_degree * by_age;
        p->degree_exposure[run.degree] -= fitness * by_age * rates;
        p->age_exposure[run.bin] -= fitness * by_degree;
    }
}

static void sum_later_rates(const pass *p)
{
    double sum = 0;
    for (size_t i = 0, n = p->ledger->num_slots; i < n && hubtail_goes_on(i); i++)
        p->by_slot[n - 1 - i] = sum += p->by_slot[n - 1 - i];
}

/* A unit of weight that stayed in its bin would be exposed to the bin's weight times the later
 * rates. This leaves in each cell what its block's later moves add to that. */
static void follow_blocks_back(const pass *p)
{
    const hubtail_age_cell *cells = p->ledger->cells;
    const double *weight = p->age_weight;
    double *by_cell = p->by_cell, *age_exposure = p->age_exposure;
    by_cell[0] = 0;
    for (size_t n = p->ledger->num_cells, i = n - 1; i > 0 && hubtail_goes_on(n - 1 - i); i--) {
        hubtail_age_cell cell = cells[i];
        uint32_t next_bin = cells[cell.next].bin;
        double later = p->by_slot[cell.end], moved = by_cell[i] * later;
        age_exposure[cell.bin] -= moved;
        age_exposure[next_bin] += moved;
        by_cell[i] = by_cell[cell.next] + (weight[next_bin] - weight[cell.bin]) * later;
    }
}

HUBTAIL_INLINE void expose_gains(const pass *p, bool aging, double *exposure)
{
    const hubtail_gain *gains = p->ledger->gains;
    const double *weight = p->degree_weight, *age_weight = p->age_weight, *by_cell = p->by_cell;
    const double *by_slot = p->by_slot, *fitnesses = p->fitness;
    double *degree_exposure = p->degree_exposure, *age_exposure = p->age_exposure;
    for (size_t i = 0, n = p->ledger->num_gains; i < n && hubtail_goes_on(i); i++) {
        hubtail_gain gain = gains[i];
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

/* A chosen weight is part that before the batch and part that after the node's earlier gains. Returns
 * what that adds to the log weights. Their derivatives enter as exposures of the opposite sign. */
static double expose_ties(const pass *p, double *exposure, double *slope)
{
    double *degree_exposure = p->degree_exposure, loglik = 0;
    const double *weight = p->degree_weight;
    for (size_t i = 0; i < p->ledger->num_ties && hubtail_goes_on(i); i++) {
        hubtail_tied_choice tie = p->ledger->ties[i];
        double rates = p->by_slot[tie.first] - p->by_slot[tie.end], fitness = p->fitness[tie.node];
        double each = p->age_weight[tie.bin] * rates, before = weight[tie.before];
        double rise = weight[tie.degree + 1] - weight[tie.degree];
        double seen = p->at_once * tie.later, barred = p->distinct * tie.barred;
        exposure[tie.node] += each * (seen * rise - barred * before);
        p->age_exposure[tie.bin] += fitness * rates * (seen * rise - barred * before);
        degree_exposure[tie.degree + 1] += fitness * each * seen;
        degree_exposure[tie.degree] -= fitness * each * seen;
        degree_exposure[tie.before] -= fitness * each * barred;
        *slope -= fitness * each * tie.later * rise;
        if (tie.degree == tie.before)
            continue;
        double ratio = weight[tie.degree] / before, factor = 1 + p->at_once * (ratio - 1);
        loglik += log(factor);
        *slope += (ratio - 1) / factor;
        degree_exposure[tie.degree] -= p->at_once / (factor * before);
        degree_exposure[tie.before] += p->at_once * ratio / (factor * before);
    }
    return loglik;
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

extern int PASSES;
double hubtail_weigh_ledger(const hubtail_design *design, const double *theta, uint32_t wanted,
                            const double *fitness, double *exposure, double *gradient,
                            double *scratch)
{
    PASSES++;
    const hubtail_ledger *ledger = (const hubtail_ledger *)design;
    const hubtail_ages *ages = ledger->record->ages;
    pass p = start_pass(ledger, fitness, wanted, scratch);
    size_t terms = p.aging ? HUBTAIL_AGING_TERMS : 0;
    double beta = theta[HUBTAIL_BETA] / ledger->record->unit, base = exp(theta[HUBTAIL_OFFSET]);
    weigh_degrees(&p, beta, base);
    hubtail_aging_weights(ages, theta + HUBTAIL_FIRST_AGING, terms, p.age_weight);
    if (p.aging) {
        add_gains(&p, true);
        move_blocks(&p);
    } else {
        add_gains(&p, false);
    }
    p.at_once = theta[HUBTAIL_AT_ONCE];
    p.distinct = theta[HUBTAIL_DISTINCT];
    bool ties = p.distinct > 0 || wanted >> HUBTAIL_AT_ONCE & 1;
    if (ties)
        add_ties(&p);
    total_slots(&p);
    double log_totals;
    find_rates(&p, &log_totals);

    memset(exposure, 0, design->nodes * sizeof *exposure);
    subtract_exclusions(&p, exposure);
    sum_later_rates(&p);
    if (p.aging) {
        follow_blocks_back(&p);
        expose_gains(&p, true, exposure);
    } else {
        expose_gains(&p, false, exposure);
    }
    double loglik = ties ? expose_ties(&p, exposure, gradient + HUBTAIL_AT_ONCE) : 0;
    loglik += score_degrees(&p, beta, base, gradient) - log_totals +
                    hubtail_aging_score(ages, p.age_weight, ledger->by_age, p.age_exposure, terms,
                                        gradient + HUBTAIL_FIRST_AGING);
    return isfinite(loglik) && !hubtail_task_cancelled() ? loglik : NAN;
}
