/* The probabilities of single sizes, in order. */
#include "analyses/cascade/laws/sizes.h"

#include <math.h>
#include <stdlib.h>

#include "analyses/cascade/laws/contour.h"
#include "core/cancel_checks.h"
#include "core/error.h"
#include "core/memory.h"

hubtail_status hubtail_sizes_cells(hubtail_sizes *sizes, uint64_t size, hubtail_cells *cells,
                                   hubtail_error *err)
{
    uint64_t limit = size - sizes->roots + 1;
    bool endless = sizes->law->family == HUBTAIL_LAW_ZIPF;
    size_t wanted = endless ? limit + limit / 4 : sizes->law->num_weights;
    if (sizes->tabled < (endless ? limit : wanted)) {
        hubtail_status status = hubtail_check_memory((endless ? 200 : 16) * (double)wanted,
                                                     "this law's size distribution", err);
        if (status != HUBTAIL_OK)
            return status;
        free(sizes->children);
        sizes->children = hubtail_allocate(wanted, 2 * sizeof *sizes->children);
        if (!sizes->children)
            return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the offspring law");
        sizes->log_mass = sizes->children + wanted;
        hubtail_law_log_masses(sizes->law, wanted, sizes->log_mass);
        sizes->tabled = wanted;
        sizes->num_cells = 0;
        for (size_t k = 0; k < wanted && !hubtail_stops_at(k); k++) {
            sizes->children[sizes->num_cells] = (double)k;
            sizes->log_mass[sizes->num_cells] = sizes->log_mass[k];
            sizes->num_cells += sizes->log_mass[k] > -INFINITY;
        }
    }
    *cells = hubtail_cells_below(
        (hubtail_cells){sizes->num_cells, sizes->children, sizes->log_mass, (double)sizes->roots},
        (double)limit);
    return hubtail_cut_short(wanted) ? HUBTAIL_ECANCELLED : HUBTAIL_OK;
}

typedef struct {
    hubtail_sizes *sizes;
    hubtail_size_visitor *visit;
    void *context;
    bool ended;
} size_walk;

static double log_size_directly(const hubtail_sizes *sizes, uint64_t size)
{
    if (sizes->is_closed)
        return hubtail_closed_log_size(sizes->closed, (double)size, (double)sizes->roots);
    return size == sizes->roots ? (double)size * sizes->log_mass[0]
                                : hubtail_forest_table_log_size(sizes->table, size);
}

/* Visits run.first..high, by the contour if there is one. */
static hubtail_status visit_runs(size_walk *walk, hubtail_size_run run, uint64_t high,
                                 const hubtail_contour *contour)
{
    hubtail_sizes *sizes = walk->sizes;
    double log_mass[HUBTAIL_SIZE_CHUNK];
    run.log_mass = log_mass;
    run.log_uncancelled = -INFINITY;
    for (; run.first <= high && !walk->ended; run.first += run.count) {
        if (hubtail_task_cancelled())
            return HUBTAIL_ECANCELLED;
        run.count =
            high - run.first < HUBTAIL_SIZE_CHUNK ? high - run.first + 1 : HUBTAIL_SIZE_CHUNK;
        if (contour)
            run.log_uncancelled =
                hubtail_contour_log_sizes(contour, (double)run.first, run.count, log_mass);
        for (size_t i = 0; i < run.count; i++) {
            if (sizes->span > 1 && (run.first + i - sizes->roots) % sizes->span)
                log_mass[i] = -INFINITY;
            else if (!contour)
                log_mass[i] = log_size_directly(sizes, run.first + i);
        }
        walk->ended = !walk->visit(walk->context, &run);
    }
    return HUBTAIL_OK;
}

/* The block from run->first that is at most *width wider, and whose tilt suits its first size about
 * as well as that size's own. The tilt changes quickly where a new, large count becomes possible.
 */
static hubtail_status choose_block(hubtail_sizes *sizes, uint64_t *width, hubtail_size_run *run,
                                   hubtail_error *err)
{
    hubtail_cells cells;
    hubtail_status status = hubtail_sizes_cells(sizes, run->first + *width, &cells, err);
    if (status != HUBTAIL_OK)
        return status;
    double low = (double)run->first, others = cells.roots - 1;
    hubtail_tilt own = hubtail_tilt_for_size(hubtail_cells_below(cells, low - others), low);
    for (;; *width /= 2) {
        double high = low + (double)*width;
        run->cells = hubtail_cells_below(cells, high - others);
        run->tilt = *width ? hubtail_tilt_for_size(run->cells, high) : own;
        if (hubtail_cut_short(cells.size))
            return HUBTAIL_ECANCELLED;
        if (hubtail_tilt_log_factor(&run->tilt, low) <= hubtail_tilt_log_factor(&own, low) + 2)
            return HUBTAIL_OK;
    }
}

static hubtail_status walk_blocks(size_walk *walk, uint64_t low, uint64_t high, hubtail_error *err)
{
    hubtail_status status = HUBTAIL_OK;
    for (uint64_t width = low; status == HUBTAIL_OK && low <= high && !walk->ended;) {
        width = width < low ? width : low;
        width = width < high - low ? width : high - low;
        hubtail_size_run run = {.first = low, .block = low};
        hubtail_contour contour;
        status = choose_block(walk->sizes, &width, &run, err);
        if (status == HUBTAIL_OK)
            status = hubtail_contour_for_sizes(run.cells, &run.tilt, (double)low,
                                               (double)(low + width), &contour, err);
        if (status != HUBTAIL_OK)
            break;
        status = visit_runs(walk, run, low + width, &contour);
        free(contour.points);
        low += width + 1;
        width = 2 * width + 1;
    }
    return status;
}

hubtail_status hubtail_sizes_walk(hubtail_sizes *sizes, uint64_t low, uint64_t high,
                                  hubtail_size_visitor *visit, void *context, hubtail_error *err)
{
    size_walk walk = {sizes, visit, context, false};
    bool direct = sizes->is_closed || sizes->table;
    uint64_t roots = sizes->roots, grown = roots + sizes->least_family;
    hubtail_size_run run = {.first = low > roots ? low : roots};
    hubtail_status status = visit_runs(&walk, run, direct || high < roots ? high : roots, NULL);
    if (direct || status != HUBTAIL_OK)
        return status;
    return walk_blocks(&walk, low > grown ? low : grown, high, err);
}
