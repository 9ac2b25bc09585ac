#include "data/noise.h"

#include <float.h>

#include "core/binary_search.h"

enum { PROBES = 1 << 16 };

typedef struct {
    bool single;  /* each value fits a 32-bit float */
    double scale; /* ten to the number of decimals */
    bool noisy;
} rounding;

static bool is_noise(double x, double clean, bool single)
{
    return single ? (float)clean == (float)x : fabs(x - clean) <= HUBTAIL_NOISE * fabs(x);
}

/* A value with many digits is near some decimal by chance, so it shows nothing and is left. */
static double most_units(const rounding *r)
{
    return r->single ? 1e6 : 1e8;
}

/* Adds decimals until each value has enough. Returns false if some value would need too many. */
static bool find_scale(const hubtail_histogram *h, size_t step, rounding *r)
{
    for (size_t i = 0; i < h->size; i += step) {
        double x = h->values[i];
        if (fabs(x) * r->scale >= most_units(r))
            continue;
        while (!is_noise(x, rint(x * r->scale) / r->scale, r->single))
            if ((r->scale *= 10) > 1e22 || fabs(x) * r->scale >= most_units(r))
                return false;
        r->noisy |= rint(x * r->scale) / r->scale != x;
    }
    return true;
}

void hubtail_histogram_drop_noise(hubtail_histogram *h)
{
    if (h->integers)
        return;
    rounding r = {.single = true, .scale = 1};
    for (size_t i = 0; i < h->size && r.single; i++)
        r.single = fabs(h->values[i]) <= FLT_MAX && (float)h->values[i] == h->values[i];
    if (!find_scale(h, h->size / PROBES + 1, &r) || !r.noisy || !find_scale(h, 1, &r))
        return;
    size_t size = 0;
    h->integers = true;
    for (size_t i = 0; i < h->size; i++) {
        double x = h->values[i], clean = rint(x * r.scale) / r.scale;
        if (fabs(x) * r.scale < most_units(&r) && is_noise(x, clean, r.single))
            x = clean;
        if (size && x <= h->values[size - 1]) {
            h->counts[size - 1] += h->counts[i];
            continue;
        }
        h->integers &= x == floor(x);
        h->values[size] = x;
        h->counts[size++] = h->counts[i];
    }
    h->size = size;
}

double hubtail_threshold_without_noise(const hubtail_histogram *h, double threshold)
{
    if (h->integers || !(fabs(threshold) <= FLT_MAX))
        return threshold;
    size_t above = hubtail_count_below(h->values, h->size, threshold);
    if (above < h->size && h->values[above] == threshold)
        return threshold;
    bool single = (float)threshold == threshold && threshold != floor(threshold);
    for (size_t i = above - (above > 0); i <= above && i < h->size; i++)
        if (fabs(h->values[i]) <= FLT_MAX && is_noise(threshold, h->values[i], single))
            return h->values[i];
    return threshold;
}
