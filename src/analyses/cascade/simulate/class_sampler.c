/* The classes are independent Poisson counts, given the total of nodes and the total of children.
 * So draw all but two, solve those from the totals, and accept in proportion to their chance. For a
 * law with a variance, the number of trials does not grow with the size.
 *
 * The two are the commonest classes of the tilted law. In a heavy tail the sum is more often made
 * by one hub, so trees with a count from `cut` on have their own trial: the law is left untilted,
 * and the two unknowns are the commonest class and the hub's count. */
#include "analyses/cascade/simulate/class_sampler.h"

#include <math.h>
#include <stdlib.h>

#include "core/cancel_checks.h"
#include "core/math/special.h"
#include "core/memory.h"
#include "core/random/variates.h"
#include "core/sort.h"

typedef struct {
    double mass, mass_from; /* the second includes every later cell's */
    uint32_t children;
} sorted_cell;

/* A tilted law, commonest cell first. */
typedef struct {
    hubtail_tilt tilt;
    size_t size;
    sorted_cell *cells;
} proposal;

struct hubtail_class_sampler {
    proposal even, with_hub; /* with_hub has no cells unless there is a cut */
    uint32_t cut;
};

static bool make_proposal(hubtail_cells cells, double t, proposal *made)
{
    double *masses = hubtail_allocate(cells.size, sizeof *masses);
    uint64_t *keys = hubtail_allocate(cells.size, 2 * sizeof *keys);
    made->cells = hubtail_allocate(cells.size, sizeof *made->cells);
    bool done = masses && keys && made->cells;
    if (done)
        made->tilt = hubtail_tilt_by(cells, t, masses);
    done = done && !hubtail_cut_short(cells.size);
    if (done) {
        made->size = cells.size;
        for (size_t i = 0; i < cells.size && !hubtail_stops_at(i); i++) {
            keys[i] = ~hubtail_key_of_double(masses[i]);
            keys[cells.size + i] = i;
        }
        done = !hubtail_cut_short(cells.size) && hubtail_sort(keys, keys + cells.size, cells.size);
    }
    double mass_from = 0;
    for (size_t i = cells.size; done && i-- > 0;) {
        done = !hubtail_stops_at(i);
        size_t cell = keys[cells.size + i];
        mass_from += masses[cell];
        made->cells[i] = (sorted_cell){masses[cell], mass_from, (uint32_t)cells.children[cell]};
    }
    free(masses);
    free(keys);
    return done;
}

/* The cut that makes the two trials' expected number smallest, to within their constant factors;
 * 0 for none. The hub must make up about (1 - mean) of the size. */
static uint32_t choose_cut(hubtail_cells cells, double size, hubtail_tilt *tilt)
{
    double shortfall = (1 - hubtail_tilt_by(cells, 0, NULL).mean) * size - (cells.roots - 1);
    double least = hubtail_tilt_log_factor(tilt, size) - log(size) / 2;
    uint32_t best = 0;
    for (int tenths = 9; tenths >= 2 && tenths * shortfall >= 30; tenths--) {
        uint32_t cut = (uint32_t)(tenths * shortfall / 10);
        hubtail_tilt below = hubtail_tilt_for_size(hubtail_cells_below(cells, cut), size);
        double cost = hubtail_log_add(hubtail_tilt_log_factor(&below, size) - log(size) / 2,
                                      log(size) + cells.log_mass[cut]);
        if (cost < least) {
            least = cost;
            best = cut;
            *tilt = below;
        }
    }
    return best;
}

hubtail_class_sampler *hubtail_class_sampler_new(hubtail_cells cells, const hubtail_tilt *tilt,
                                                 double low, bool falling)
{
    hubtail_class_sampler *sampler = calloc(1, sizeof *sampler);
    if (!sampler)
        return NULL;
    hubtail_tilt even = *tilt;
    uint32_t cut = sampler->cut = falling ? choose_cut(cells, low, &even) : 0;
    bool made =
        make_proposal(cut ? hubtail_cells_below(cells, cut) : cells, even.t, &sampler->even) &&
        (!cut || make_proposal(cells, 0, &sampler->with_hub));
    if (made)
        return sampler;
    hubtail_class_sampler_free(sampler);
    return NULL;
}

void hubtail_class_sampler_free(hubtail_class_sampler *sampler)
{
    if (!sampler)
        return;
    free(sampler->even.cells);
    free(sampler->with_hub.cells);
    free(sampler);
}

/* One trial's classes so far, and what the unknowns must still supply. */
typedef struct {
    hubtail_classes *classes;
    double nodes, children;
    bool out_of_memory;
} trial;

static void add(trial *draw, uint32_t children, double nodes)
{
    draw->nodes -= nodes;
    draw->children -= children * nodes;
    if (nodes > 0 && !hubtail_classes_add(draw->classes, children, (uint32_t)nodes))
        draw->out_of_memory = true;
}

/* The last cell from `low` on whose mass_from is at least `level`. */
static size_t find_cell(const proposal *law, size_t low, double level)
{
    for (size_t high = law->size; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(law->cells[middle].mass_from >= level ? &low : &high) = middle;
    }
    return low;
}

/* Poisson counts of the cells from `cell` on, for n nodes. The rare ones share one count. */
static void draw_known(const proposal *law, size_t cell, double n, hubtail_rng *rng, trial *draw)
{
    for (; cell < law->size && n * law->cells[cell].mass >= 1 && draw->children >= 0; cell++)
        add(draw, law->cells[cell].children, hubtail_rng_poisson(rng, n * law->cells[cell].mass));
    if (cell >= law->size)
        return;
    double rare = law->cells[cell].mass_from;
    for (uint64_t left = (uint64_t)hubtail_rng_poisson(rng, n * rare);
         left > 0 && draw->children >= 0; left--)
        add(draw, law->cells[find_cell(law, cell, rare * hubtail_rng_uniform(rng))].children, 1);
}

static double log_peak(double mean)
{
    return hubtail_log_poisson(floor(mean), mean);
}

static double log_even_peak(const proposal *law, double n)
{
    return log_peak(n * law->cells[0].mass) + log_peak(n * law->cells[1].mass);
}

static bool try_even(const proposal *law, double n, double log_bound, hubtail_rng *rng, trial *draw)
{
    draw_known(law, 2, n, rng, draw);
    sorted_cell a = law->cells[0], b = law->cells[1];
    double of_b = (draw->children - draw->nodes * a.children) / ((double)b.children - a.children);
    double of_a = draw->nodes - of_b;
    if (of_a < 0 || of_b < 0 || of_b != floor(of_b) ||
        log(hubtail_rng_uniform(rng)) + log_bound >
            hubtail_log_poisson(of_a, n * a.mass) + hubtail_log_poisson(of_b, n * b.mass))
        return false;
    add(draw, a.children, of_a);
    add(draw, b.children, of_b);
    return true;
}

/* The masses fall, so cell k has k children. The hub is the largest family, or one of those. */
static bool try_hub(const proposal *law, uint32_t cut, double n, hubtail_rng *rng, trial *draw)
{
    draw_known(law, 1, n - 1, rng, draw);
    double hub = draw->children, leaves = draw->nodes - 1, ties = 1;
    if (hub < cut || leaves < 0)
        return false;
    for (size_t i = 0; i < draw->classes->size; i++) {
        if (draw->classes->items[i].children > hub)
            return false;
        ties += draw->classes->items[i].children == hub ? draw->classes->items[i].nodes : 0;
    }
    double mean = (n - 1) * law->cells[0].mass;
    if (hubtail_rng_uniform(rng) * ties * law->cells[cut].mass >
        law->cells[(size_t)hub].mass * exp(hubtail_log_poisson(leaves, mean) - log_peak(mean)))
        return false;
    add(draw, 0, leaves);
    add(draw, (uint32_t)hub, 1);
    return true;
}

/* Each trial yields a tree with its true chance over a constant. Choosing trials in proportion to
 * those constants puts both kinds of tree on one scale. */
static double share_with_hub(const hubtail_class_sampler *sampler, double n, double log_bound)
{
    const proposal *hub = &sampler->with_hub;
    double log_even =
        hubtail_tilt_log_factor(&sampler->even.tilt, n) + log_bound - hubtail_log_poisson(n, n);
    double log_hub = n * hub->tilt.log_total + log(n * hub->cells[sampler->cut].mass) +
                     log_peak((n - 1) * hub->cells[0].mass) - hubtail_log_poisson(n - 1, n - 1);
    return 1 / (1 + exp(log_even - log_hub));
}

bool hubtail_class_sampler_draw(const hubtail_class_sampler *sampler, uint32_t size,
                                hubtail_rng *rng, hubtail_classes *classes)
{
    double n = size, log_bound = log_even_peak(&sampler->even, n);
    double hub_share = sampler->cut ? share_with_hub(sampler, n, log_bound) : 0;
    for (size_t trials = 0; !hubtail_stops_at(trials); trials++) {
        classes->size = 0;
        trial draw = {classes, n, n - sampler->even.tilt.roots, false};
        bool accepted = sampler->cut && hubtail_rng_uniform(rng) < hub_share
                            ? try_hub(&sampler->with_hub, sampler->cut, n, rng, &draw)
                            : try_even(&sampler->even, n, log_bound, rng, &draw);
        if (accepted || draw.out_of_memory)
            return !draw.out_of_memory;
    }
    return false;
}
