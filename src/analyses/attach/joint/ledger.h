/* The joint model's choices in a span, as lists from which a pass takes O(edges) at any parameters.
 *
 * Choices with the same candidates share a slot. The candidates' total weight is a running sum over
 * the slots, which changes when a node gains in degree, and when a block of nodes moves to another
 * bin of age. A block's stay in a bin is a cell. The chooser and its neighbours are then taken
 * away. The same lists, read backwards, give each node's exposure. */
#ifndef HUBTAIL_ANALYSES_ATTACH_JOINT_LEDGER_H
#define HUBTAIL_ANALYSES_ATTACH_JOINT_LEDGER_H

#include "analyses/attach/joint/ages.h"
#include "analyses/attach/joint/frailty.h"
#include "analyses/attach/models/model.h"

/* The parameters are beta times `unit`; log(least degree + offset); how far tied gains count at
 * once, and tied picks bar one another, from 0 to 1 (see ties.c); and the aging curve's. */
enum { HUBTAIL_BETA, HUBTAIL_OFFSET, HUBTAIL_AT_ONCE, HUBTAIL_DISTINCT, HUBTAIL_FIRST_AGING };
#define HUBTAIL_MOST_BETA 30

/* What the ledgers of all spans share. A step's edge counts from the next batch's first step. */
typedef struct {
    const hubtail_study *study;
    const hubtail_history *history;
    const hubtail_ages *ages;
    uint32_t first_choice, least_degree; /* earlier steps are not scored */
    double unit;
    uint32_t *counts_from; /* by candidate: the step from which it is one */
    hubtail_lists gains,
        links; /* by node: that of each edge of its degree; each of its neighbours */
    uint32_t trait_bits;
    double *traits;  /* see traits.h; or NULL */
    uint32_t *joins; /* by step: 0, or among how many bursts it joins one; NULL if there are none */
    double joining_share;
    double coarseness; /* of the exclusions; the first ledger settles it */
} hubtail_joint_record;

/* Set the first six members, and the rest to zeros. Release it even after a failure. */
hubtail_status hubtail_joint_record_init(hubtail_joint_record *record, hubtail_error *err);
void hubtail_joint_record_release(hubtail_joint_record *record);

/* A term that rests on fewer cases than this is not tried. */
enum { HUBTAIL_FEW_TO_FIT = 20 };

/* Sets `joins`, if the network has bursts. False without memory. */
bool hubtail_find_bursts(hubtail_joint_record *record);

/* Whether the step is a choice that the weights govern. */
static inline bool hubtail_is_modelled(const hubtail_joint_record *record, size_t step)
{
    return record->history->flags[step] & HUBTAIL_SCORED && step >= record->first_choice &&
           !(record->joins && record->joins[step]);
}

/* The part of the other choices, so that the likelihood is of the same ones as every model's. Those
 * in the starting clique count as uniform. */
double hubtail_unmodelled_loglik(const hubtail_joint_record *record, hubtail_span span);

/* Degrees are kept + 1, and 0 is for a node that has not entered. */
typedef struct {
    uint32_t node, from, to, slot, cell, bin;
} hubtail_gain;

typedef struct {
    uint16_t bin, next_bin;
    uint32_t end, next; /* the slot before which its block moves on, and the cell that it joins */
} hubtail_age_cell;

/* A node is no candidate in its excluder's turns first .. end - 1. */
typedef struct {
    uint32_t node, degree, bin, first, end;
} hubtail_exclusion;

/* A choice in the batch of the slots first .. end - 1. */
typedef struct {
    uint32_t node, before, degree; /* before the batch; and after its earlier gains in it */
    uint32_t bin, first, end;
    float later,
        barred; /* the shares of the batch that see this gain; that may not pick the node */
} hubtail_tied_choice;

#define HUBTAIL_NO_SLOT UINT32_MAX

typedef struct {
    hubtail_design design;
    const hubtail_joint_record *record;
    size_t num_slots, num_gains, num_cells, num_turns, num_exclusions;
    size_t num_degrees, num_ties,
        repeated_ties;                 /* the last are not their node's first in the batch */
    uint32_t *slot_steps, *slot_sizes; /* the first step of each, and its choices */
    hubtail_gain *gains;               /* in order of slot */
    hubtail_age_cell *cells;           /* cell 0 is where the blocks go after the last slot */
    hubtail_lists turns; /* by chooser: its slots that exclude any node, and then HUBTAIL_NO_SLOT */
    hubtail_exclusion *exclusions;
    hubtail_tied_choice *ties;
    double unmodelled;                               /* for the caller to set */
    double *by_degree, by_age[HUBTAIL_MAX_AGE_BINS]; /* the choices */
} hubtail_ledger;

/* The design is the first member of a ledger. Release it even after a failure. The first must be of
 * the whole history. */
hubtail_status hubtail_ledger_new(hubtail_joint_record *record, hubtail_span span,
                                  hubtail_design **design, hubtail_error *err);

/* The parts of that. They are false without memory. */
bool hubtail_list_gains(hubtail_ledger *ledger, hubtail_span span);
bool hubtail_list_exclusions(hubtail_ledger *ledger, hubtail_joint_record *record);
bool hubtail_list_ties(hubtail_ledger *ledger);
size_t hubtail_ledger_scratch(const hubtail_ledger *ledger);
hubtail_weigh_fn hubtail_weigh_ledger;

/* After a pass with aging: each bin's expected choices over its weight. */
static inline const double *hubtail_exposure_by_age(const double *scratch)
{
    return scratch + HUBTAIL_PASS_NOTES;
}

/* The node's degree at a step, if it is known to be at least `least`. */
uint32_t hubtail_degree_at(const hubtail_joint_record *record, uint32_t node, uint32_t step,
                           uint32_t least);

/* Whether the chooser of a step is a candidate, or has neighbours. */
static inline bool hubtail_excludes_any(const hubtail_joint_record *record, uint32_t step)
{
    uint32_t node = record->history->choices[step].chooser;
    return (node < record->history->candidates && record->counts_from[node] <= step) ||
           (hubtail_list_length(&record->links, node) &&
            *hubtail_list_of(&record->links, node) <= step);
}

#endif
