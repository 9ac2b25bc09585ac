#include "analyses/fit/family_fit/population.h"

#include <stdlib.h>

#include "core/binary_search.h"
#include "core/memory.h"
#include "core/parallel.h"

/* Groups shrink with the count above them, so that every tail is resolved alike. */
static const double PARTS = 96, PARTS_AT_AN_END = 8;

/* In expected counts: a group may hold FEW where that is not too near an end, and NONE anywhere. */
static const double FEW = 0.25, NONE = 1e-4;

static bool is_small(double count, double below, double above)
{
    return count <= fmax(fmin(above / PARTS_AT_AN_END, fmax(above / PARTS, FEW)), NONE) &&
           count <= fmax(below / PARTS_AT_AN_END, FEW);
}

static bool add_group(hubtail_population *population, hubtail_group group)
{
    if (!(group.expected > 0))
        return true;
    if (!hubtail_reserve(&population->groups, &population->capacity, population->size + 1,
                         sizeof group))
        return false;
    population->groups[population->size++] = group;
    return true;
}

static bool group_data(hubtail_population *population, const hubtail_groups *data, size_t end)
{
    const double *x = data->x, *at_least = data->at_least;
    for (size_t first = 0, next = 0; first < end; first = next) {
        double excess = 0, below = at_least[0] - at_least[first];
        for (next++; next < end && x[next] - x[first] < x[first] / PARTS &&
                     is_small(at_least[first] - at_least[next + 1], below, at_least[next + 1]);
             next++)
            excess += (double)data->counts[next] * ((x[next] - x[first]) / x[first]);
        double count = at_least[first] - at_least[next];
        hubtail_group group = {x[first], x[first] + x[first] * (excess / count), x[next - 1],
                               count};
        if (!add_group(population, group) || hubtail_task_cancelled())
            return false;
    }
    return true;
}

/* A point, and how many of the tail's values are expected at or above it. */
typedef struct {
    double x, at_least;
} edge;

/* Covers the law from one edge up to the other, which it leaves out. */
static bool group_law(hubtail_population *population, const hubtail_model *model, double n_tail,
                      edge from, edge to)
{
    bool discrete = model->law.discrete;
    double count = from.at_least - to.at_least, high = fmax(to.x - discrete, from.x);
    double centre = fmin(fmax(sqrt(from.x) * sqrt(high), from.x), high);
    double cut = discrete ? floor(centre) + 1 : centre;
    if (is_small(count, n_tail - from.at_least, to.at_least) || cut <= from.x || cut >= to.x)
        return add_group(population, (hubtail_group){from.x, centre, high, count});
    double at_least = n_tail * hubtail_model_tail(model, cut);
    edge middle = {cut, fmin(fmax(at_least, to.at_least), from.at_least)};
    return group_law(population, model, n_tail, from, middle) &&
           group_law(population, model, n_tail, middle, to);
}

bool hubtail_population_make(const hubtail_groups *data, uint64_t total,
                             const hubtail_family_tail *fit, hubtail_population *population)
{
    if (!group_data(population, data, fit ? fit->first : data->size))
        return false;
    population->from_data = population->size;
    if (fit) {
        const hubtail_distribution *law = &fit->model.law;
        double n_tail = data->at_least[fit->first];
        if (!group_law(population, &fit->model, n_tail, (edge){law->xmin, n_tail},
                       (edge){fmin(law->xmax + law->discrete, DBL_MAX), 0}))
            return false;
    }
    size_t size = population->size;
    population->expected = hubtail_allocate(size + 1, sizeof *population->expected);
    if (!population->expected)
        return false;
    for (size_t i = 0; i < size; i++)
        population->expected[i] = population->groups[i].expected;
    population->expected[size] = (double)total - data->at_least[0];
    population->counts = hubtail_multinomial_new(population->expected, size + 1, total);
    return population->counts != NULL;
}

void hubtail_population_release(hubtail_population *population)
{
    hubtail_multinomial_free(population->counts);
    free(population->expected);
    free(population->groups);
}

double hubtail_population_distance(const hubtail_population *population, const hubtail_groups *data,
                                   const hubtail_family_tail *fit)
{
    double largest = 0, expected = 0;
    for (size_t i = population->size; i-- > population->from_data;) {
        size_t below = hubtail_count_below(data->x, data->size, population->groups[i].low);
        expected += population->groups[i].expected;
        largest = fmax(largest, fabs(data->at_least[below] - expected));
    }
    return largest / data->at_least[fit->first];
}

static bool make_room(size_t size, hubtail_groups *sample)
{
    sample->low = hubtail_allocate(size + 1, 4 * sizeof *sample->low);
    sample->counts = hubtail_allocate(size + 1, 2 * sizeof *sample->counts);
    if (!sample->low || !sample->counts) {
        hubtail_groups_release(sample);
        return false;
    }
    sample->x = sample->low + size;
    sample->high = sample->x + size;
    sample->at_least = sample->high + size;
    return true;
}

bool hubtail_population_draw(const hubtail_population *population, hubtail_rng *rng,
                             hubtail_groups *sample)
{
    if (!sample->counts && !make_room(population->size, sample))
        return false;
    hubtail_multinomial_draw(population->counts, rng, sample->counts);
    size_t size = 0;
    for (size_t i = 0; i < population->size; i++) {
        sample->low[size] = population->groups[i].low;
        sample->x[size] = population->groups[i].x;
        sample->high[size] = population->groups[i].high;
        sample->counts[size] = sample->counts[i];
        size += sample->counts[i] > 0;
    }
    sample->size = size;
    hubtail_groups_accumulate(sample);
    return true;
}

void hubtail_groups_release(hubtail_groups *sample)
{
    free(sample->low);
    free(sample->counts);
    *sample = (hubtail_groups){0};
}
