#include "slow_shifted.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

enum { MOST = 64 };

typedef struct {
    size_t size;
    bool integers;
    double edge[MOST], above[MOST]; /* from the bottom, and one more for the top */
} cells;

static cells cells_of(const double *values, size_t n, double top)
{
    double edges[MOST], above[MOST], target = 3;
    size_t size = 0;
    for (size_t i = n - 1; i > 0; i--)
        if (values[i - 1] < values[i] && (double)(n - i) >= target) {
            edges[size] = (values[i - 1] + values[i]) / 2;
            above[size++] = (double)(n - i);
            target = fmax((double)(n - i) + 3, sqrt(2) * (double)(n - i));
        }
    size_t second = 0;
    while (values[second] == values[0])
        second++;
    edges[size] = fmax(values[0] - (values[second] - values[0]) / 2, values[0] / 2);
    above[size] = (double)n;
    size += size == 0 || above[size] - above[size - 1] >= 3;
    cells made = {.size = size, .integers = values[0] == 1};
    for (size_t i = 0; i < size; i++)
        made.edge[i] = edges[size - 1 - i], made.above[i] = above[size - 1 - i];
    made.edge[size] = top;
    return made;
}

/* A law above edge `first`. The family HUBTAIL_POWER_LAW is the shifted law. */
typedef struct {
    const cells *all;
    size_t first;
    hubtail_family family;
    double bend;
} model;

static double survival(const model *law, double level, double x)
{
    double u = law->all->edge[law->first], t = log(x / u), a = exp(level), b = law->bend;
    double last = law->all->edge[law->all->size - 1];
    if (isinf(x))
        return 0;
    switch (law->family) {
    case HUBTAIL_LOGNORMAL: /* the level is the slope at u, and the bend 1 / sigma */
        return (double)(erfcl((level / b + b * t) / sqrtl(2)) / erfcl(level / b / sqrtl(2)));
    case HUBTAIL_WEIBULL:
        return exp(-a * (b > 0 ? (pow(x / last, b) - pow(u / last, b)) / b : t));
    case HUBTAIL_CUTOFF:
        return exp(-a * t - b * (x - u) / last);
    default:
        return b > 0 ? exp(-log1p(b * (x - u) / a) / b) : exp(-(x - u) / a);
    }
}

/* The deviance. Where a mass underflows, it leads back to moderate levels. */
static double at_level(model *law, double level)
{
    const cells *all = law->all;
    double sum = 0, left = 1, kept = 1 - survival(law, level, all->edge[all->size]);
    for (size_t i = law->first; i < all->size; i++) {
        double next = survival(law, level, all->edge[i + 1]);
        double count = all->above[i] - all->above[i + 1];
        sum += 2 * count * log(count / all->above[law->first] / ((left - next) / kept));
        left = next;
    }
    return isfinite(sum) ? sum : 1e100 * (1 + fabs(level - 1));
}

static double least(double (*height)(model *, double), model *law, double low, double high,
                    int rounds, double *where)
{
    double golden = (sqrt(5) - 1) / 2, x = low + golden * (high - low), best = height(law, x);
    for (int i = 0; i < rounds; i++) {
        double other = high - golden * (high - low), there = height(law, other);
        if (there < best)
            high = x, x = other, best = there;
        else
            low = high, high = other;
    }
    *where = x;
    return best;
}

static double best_level(model *law, double bend, double *level)
{
    law->bend = bend;
    if (law->family == HUBTAIL_LOGNORMAL)
        return least(at_level, law, -6 * bend, fmin(100 * bend, 20), 28, level);
    return least(at_level, law, -8, law->family == HUBTAIL_POWER_LAW ? 8 : 4, 36, level);
}

static double at_bend(model *law, double bend)
{
    double level;
    return best_level(law, bend, &level);
}

static double deviance_of(model law, double *bend)
{
    return least(at_bend, &law, 0, law.family == HUBTAIL_CUTOFF ? 12 : 3, 36, bend);
}

static double p_of(const model *law, double deviance, int parameters)
{
    return gsl_cdf_chisq_Q(deviance, (double)(law->all->size - law->first) - 1 - parameters);
}

static size_t start_of(const double *p, size_t size, double *best)
{
    *best = 0;
    for (size_t i = 0; i < size; i++)
        *best = fmax(*best, p[i]);
    for (size_t i = 0; i < size; i++)
        if (*best >= 0.01 && p[i] >= fmin(0.1, *best / 5))
            return i;
    return size - 1;
}

static double exponent_at_rise(model *law, double level, double inside, double outside)
{
    if (at_bend(law, outside) < level)
        return 1 + 1 / outside;
    for (int i = 0; i < 30; i++) {
        double middle = (inside + outside) / 2;
        *(at_bend(law, middle) < level ? &inside : &outside) = middle;
    }
    return 1 + 1 / inside;
}

static void estimate(const cells *all, size_t first, hubtail_shifted_tail *tail)
{
    model law = {all, first, HUBTAIL_POWER_LAW, 0};
    double deviance = deviance_of(law, &tail->xi), level;
    best_level(&law, tail->xi, &level);
    tail->threshold = all->edge[first];
    tail->n_tail = all->above[first];
    tail->cells = all->size - first;
    tail->scale = exp(level);
    tail->exponent = 1 + 1 / tail->xi;
    tail->shift = tail->scale / tail->xi - tail->threshold;
    tail->loglik = -deviance / 2;
    for (size_t i = first; i < all->size; i++) {
        double count = all->above[i] - all->above[i + 1];
        tail->loglik += count * log(count / tail->n_tail);
    }
    tail->interval.low = exponent_at_rise(&law, deviance + 3.841459, tail->xi, 5);
    tail->interval.high = exponent_at_rise(&law, deviance + 3.841459, tail->xi, 0);
}

static size_t threshold_of(const cells *all, size_t start, size_t pure_start, bool whole)
{
    double k = all->above[start], aim = all->above[pure_start] / 2;
    double fewest = start == 0 || k < 24000 ? k / 8 : fmax(3000, k / 16);
    aim = whole ? k : fmax(100, aim < fewest ? fewest : fmin(aim, k / 2));
    size_t best = start;
    for (size_t i = start; i + 4 <= all->size; i++)
        if (fabs(log(all->above[i] / aim)) < fabs(log(all->above[best] / aim)))
            best = i;
    while (all->integers && best + 4 < all->size &&
           sqrt(all->above[best]) > 15 * pow(all->edge[best] + 1, 2))
        best++;
    return best;
}

static bool rival_wins(const cells *all, const double *deviance, size_t size, size_t start,
                       double p, hubtail_shifted_tail *tail)
{
    static const hubtail_family rivals[] = {HUBTAIL_LOGNORMAL, HUBTAIL_WEIBULL, HUBTAIL_CUTOFF};
    for (size_t i = 0; i < 3 * size; i++) {
        model law = {all, i / 3, rivals[i % 3], 0};
        double bend, own = deviance_of(law, &bend);
        if (deviance[i / 3] - own > fmax(tail->rival.lead, i / 3 == start ? 2.71 : 6) &&
            p_of(&law, own, 2) >= p) {
            tail->rival.family = law.family;
            tail->rival.from = all->edge[i / 3];
            tail->rival.lead = deviance[i / 3] - own;
        }
    }
    return tail->rival.family != HUBTAIL_POWER_LAW;
}

hubtail_shifted_tail slow_shifted_fit(const double *values, size_t n, double top)
{
    cells all = cells_of(values, n, top);
    hubtail_shifted_tail tail = {.verdict = HUBTAIL_VERDICT_TOO_LITTLE_DATA};
    double deviance[MOST] = {0}, p[MOST], pure_p[MOST], unused;
    size_t size = 0;
    for (; size + 4 <= all.size && all.above[size] >= fmax(50, sqrt((double)n)); size++) {
        model law = {&all, size, HUBTAIL_POWER_LAW, 0}, pure = {&all, size, HUBTAIL_WEIBULL, 0};
        deviance[size] = deviance_of(law, &unused);
        p[size] = p_of(&law, deviance[size], 2);
        pure_p[size] = p_of(&pure, at_bend(&pure, 0), 1);
    }
    if (size == 0)
        return tail;
    size_t start = start_of(p, size, &tail.p);
    tail.start = all.edge[start];
    tail.heaviness = at_bend(&(model){&all, start, HUBTAIL_POWER_LAW, 0}, 0) - deviance[start];
    double gain = at_bend(&(model){&all, 0, HUBTAIL_WEIBULL, 0}, 0) - deviance[0];
    bool whole = start == 0 && pure_p[0] >= 0.1 && gain < 2.71;
    estimate(&all, threshold_of(&all, start, start_of(pure_p, size, &unused), whole), &tail);
    if (tail.heaviness < 9.55)
        tail.verdict = HUBTAIL_VERDICT_NOT_HEAVY;
    else if (rival_wins(&all, deviance, 1, MOST, 0.05, &tail))
        tail.verdict = HUBTAIL_VERDICT_ALTERNATIVE;
    else if (tail.p < 0.01)
        tail.verdict = HUBTAIL_VERDICT_REJECTED;
    else if (rival_wins(&all, deviance, size, start, 0.01, &tail))
        tail.verdict = HUBTAIL_VERDICT_UNDECIDED;
    else
        tail.verdict = HUBTAIL_VERDICT_PLAUSIBLE;
    return tail;
}
