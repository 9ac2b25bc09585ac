#include "core/math/bent_power_law.h"

#include <float.h>
#include <math.h>

#include "core/math/special.h"
#include "core/math/vector_math.h"
#include "core/simd.h"

enum { NUM_NODES = 16, NUM_END_WEIGHTS = 12 };

/* The positive half of the Gauss-Legendre rule on [-1, 1]. */
static const double GAUSS_NODES[NUM_NODES / 2] = {
    0.09501250983763744, 0.2816035507792589, 0.45801677765722737, 0.6178762444026438,
    0.755404408355003,   0.8656312023878318, 0.9445750230732326,  0.9894009349916499};
static const double GAUSS_WEIGHTS[NUM_NODES / 2] = {
    0.1894506104550685,  0.18260341504492358, 0.16915651939500254,  0.14959598881657674,
    0.12462897125553388, 0.09515851168249279, 0.062253523938647894, 0.027152459411754096};

/* Gregory's rule: a sum over integers is the integral plus these times the terms at each end. */
static const double END_WEIGHTS[NUM_END_WEIGHTS] = {
    0.7309711532263512, -0.7669366259777449, 1.7629060930270524, -3.385842932735759,
    4.967742093676184,  -5.4881754373295175, 4.531270193171669,  -2.7557831127458483,
    1.19960212999105,   -0.354044543295277,  0.0635276822497908, -0.005236693257950285};

/* Gregory's rule needs this distance from the singularity at x = 0. */
static const double SMOOTH_FROM = 64;

/* From here on e^y - 1 - y is e^y, and may overflow where its product with the curvature won't. */
static const double FAR = 45;

/* e^y - 1 - y */
static double exp_remainder(double y)
{
    if (fabs(y) >= 0.25)
        return exp(y) - 1 - y;
    double series = 1;
#pragma GCC unroll 11
    for (int n = 13; n >= 3; n--)
        series = 1 + y * (1.0 / n) * series;
    return y * y / 2 * series;
}

double hubtail_arc_bend(const hubtail_arc *arc, double y)
{
    if (!arc->cutoff)
        return arc->curvature * y * y / 2;
    return y < FAR ? arc->curvature * exp_remainder(y) : exp(arc->log_curvature + y);
}

static double bend_slope(const hubtail_arc *arc, double y)
{
    if (!arc->cutoff)
        return arc->curvature * y;
    return y < FAR ? arc->curvature * expm1(y) : exp(arc->log_curvature + y);
}

/* The same curve, with its origin moved to y. */
static hubtail_arc move_origin(const hubtail_arc *arc, double y)
{
    hubtail_arc moved = *arc;
    moved.slope += bend_slope(arc, y);
    if (arc->cutoff) {
        moved.log_curvature += y;
        moved.curvature = fabs(y) < FAR ? arc->curvature * exp(y) : exp(moved.log_curvature);
    }
    return moved;
}

static double peak_of(const hubtail_arc *arc)
{
    if (!arc->cutoff)
        return arc->slope == 0 ? 0 : -arc->slope / arc->curvature;
    if (arc->slope >= arc->curvature)
        return -INFINITY;
    if (-arc->slope > arc->curvature)
        return log(arc->curvature - arc->slope) - arc->log_curvature;
    return log1p(-arc->slope / arc->curvature);
}

/* Whether an arc that peaks at 0 has died out at y. A cutoff's bend grows as e^y, so its mean needs
 * a longer reach than the total does. */
static bool has_died_out(const hubtail_arc *arc, double y, double height)
{
    return !(-height < 48 + (arc->cutoff ? hubtail_min(hubtail_max(y, 0), 60) : 0));
}

/* Sums of w, w y, w y^2 and w bend(y). */
typedef struct {
    double total, first, second, bend;
} raw_moments;

static void add_point(raw_moments *sum, double weight, double y, double bend)
{
    sum->total += weight;
    sum->first += weight * y;
    sum->second += weight * y * y;
    sum->bend += weight * bend;
}

/* The moments of an arc, from the sums over it with its origin moved to y. */
static hubtail_arc_moments move_back(const hubtail_arc *arc, double y, raw_moments sum)
{
    double share = 1 / sum.total, mean = sum.first * share, bend = hubtail_arc_bend(arc, y);
    return (hubtail_arc_moments){log(sum.total) - arc->slope * y - bend, y + mean,
                                 sum.second * share - mean * mean,
                                 bend + bend_slope(arc, y) * mean + sum.bend * share};
}

static void add_panel(raw_moments *sum, const hubtail_arc *arc, double from, double to)
{
    double half = (to - from) / 2, y[NUM_NODES], bend[NUM_NODES], weight[NUM_NODES];
    for (int i = 0; i < NUM_NODES; i++) {
        y[i] = from + half * (i % 2 ? 1 + GAUSS_NODES[i / 2] : 1 - GAUSS_NODES[i / 2]);
        bend[i] = hubtail_arc_bend(arc, y[i]);
        weight[i] = -arc->slope * y[i] - bend[i];
    }
    hubtail_exp_array(weight, NUM_NODES);
    for (int i = 0; i < NUM_NODES; i++)
        add_point(sum, weight[i] * GAUSS_WEIGHTS[i / 2] * fabs(half), y[i], bend[i]);
}

/* A width over which the weight is as good as a polynomial: the height falls by at most 20, and a
 * cutoff's wall is approached in shrinking steps. */
static double panel_width(const hubtail_arc *arc, double y)
{
    hubtail_arc here = move_origin(arc, y);
    double width = hubtail_min(12 / fabs(here.slope), 4 / sqrt(here.curvature));
    return arc->cutoff ? hubtail_min(width, hubtail_max(2, -here.log_curvature / 3)) : width;
}

/* Integrates from the peak at 0 to `end`, on either side. */
static void add_side(raw_moments *sum, const hubtail_arc *arc, double end)
{
    double y = 0;
    while (y != end && !has_died_out(arc, y, hubtail_arc_height(arc, y))) {
        double width = panel_width(arc, y);
        double next = width < fabs(end - y) ? y + copysign(width, end) : end;
        if (next == y)
            return;
        add_panel(sum, arc, y, next);
        y = next;
    }
}

hubtail_arc_moments hubtail_arc_integral(const hubtail_arc *arc, double from, double to)
{
    double peak = fmin(fmax(peak_of(arc), from), to);
    hubtail_arc moved = move_origin(arc, peak);
    if (peak > from && peak < to)
        moved.slope = 0;
    raw_moments sum = {0};
    add_side(&sum, &moved, from - peak);
    add_side(&sum, &moved, to - peak);
    return move_back(arc, peak, sum);
}

hubtail_arc_moments hubtail_arc_bin(const hubtail_arc *arc, double from, double width)
{
    double half = width / 2, middle = from + half;
    double a = (arc->slope + arc->curvature * middle) * half, b = arc->curvature * half * half;
    if (!(fabs(a) < 2 && b < 1))
        return hubtail_arc_integral(arc, from, from + width);

    /* Integrate the Taylor series of exp(-a t - b t^2 / 2) over -1 < t < 1, term by term. */
    double even = 1, odd = -a, total = 0, first = 0, second = 0;
#pragma GCC unroll 20
    for (int n = 0; n < 40; n += 2) {
        total += even * (1.0 / (n + 1));
        first += odd * (1.0 / (n + 3));
        second += even * (1.0 / (n + 3));
        even = (a * odd + b * even) * (-1.0 / (n + 2));
        odd = (a * even + b * odd) * (-1.0 / (n + 3));
        if (fabs(even) + fabs(odd) < 1e-16)
            break;
    }
    second *= width * half * half;
    return move_back(
        arc, middle,
        (raw_moments){width * total, width * half * first, second, arc->curvature * second / 2});
}

/* The integers, with the arc's origin at the one with the largest term. */
typedef struct {
    hubtail_arc arc;
    double peak;
    raw_moments sum;
} lattice;

/* Adds the term at y, times `factor`. Returns false if the terms have died out. */
static bool add_term(lattice *terms, double y, double factor)
{
    double bend = hubtail_arc_bend(&terms->arc, y), height = -terms->arc.slope * y - bend;
    if (has_died_out(&terms->arc, y, height))
        return false;
    add_point(&terms->sum, factor * exp(height), y, bend);
    return true;
}

/* Whether neighbouring terms, x^-alpha e^(-lam x), differ little enough for Gregory's rule. */
static bool is_smooth(const lattice *terms, double x)
{
    const hubtail_arc *arc = &terms->arc;
    double alpha = arc->slope - arc->curvature;
    double slope = arc->slope + arc->curvature * ((x - terms->peak) / terms->peak);
    return x >= SMOOTH_FROM && fabs(slope) <= x / 10 && fabs(alpha) <= x / 24 * (x / 24);
}

/* Adds the terms from `first` to `last` by Gregory's rule. Their sum may overflow, so it leaves the
 * sums divided by a factor, whose log it returns. */
static double add_smooth_terms(lattice *terms, double first, double last)
{
    for (int i = 0; i < NUM_END_WEIGHTS; i++) {
        add_term(terms, hubtail_log_ratio(first + i, terms->peak), END_WEIGHTS[i]);
        if (isfinite(last))
            add_term(terms, hubtail_log_ratio(last - i, terms->peak), END_WEIGHTS[i]);
    }
    hubtail_arc in_logs = terms->arc; /* dx = peak e^y dy */
    in_logs.slope -= 1;
    hubtail_arc_moments part = hubtail_arc_integral(&in_logs, hubtail_log_ratio(first, terms->peak),
                                                    hubtail_log_ratio(last, terms->peak));
    double log_part = part.log_total + log(terms->peak), log_scale = fmax(log_part, 0);
    double shrink = exp(-log_scale), weight = exp(log_part - log_scale);
    raw_moments *sum = &terms->sum;
    *sum = (raw_moments){sum->total * shrink, sum->first * shrink,
                         sum->second * shrink + weight * part.variance, sum->bend * shrink};
    add_point(sum, weight, part.mean, part.bend);
    return log_scale;
}

/* Adds single terms down from `start`, until they end or die out. */
static void add_terms_below(lattice *terms, double start, double low)
{
    for (int i = 1; i <= start - low; i++) {
        double y = start == terms->peak ? log1p(-i / start) : log((start - i) / terms->peak);
        if (!add_term(terms, y, 1))
            return;
    }
}

static double largest_term(const hubtail_arc *arc, double origin, double low, double high)
{
    double y = peak_of(arc), x = fabs(y) < FAR ? origin * exp(y) : exp(log(origin) + y);
    double below = fmin(fmax(floor(x), low), fmin(high, DBL_MAX));
    hubtail_arc there = move_origin(arc, hubtail_log_ratio(below, origin));
    return below < high && hubtail_arc_height(&there, log1p(1 / below)) > 0 ? below + 1 : below;
}

hubtail_arc_moments hubtail_arc_sum(const hubtail_arc *arc, double origin, double low, double high)
{
    double peak = largest_term(arc, origin, low, high), y_peak = hubtail_log_ratio(peak, origin);
    lattice terms = {.arc = move_origin(arc, y_peak), .peak = peak};
    double first = fmax(low, SMOOTH_FROM), log_scale = 0;
    if (is_smooth(&terms, peak) && high - first >= NUM_END_WEIGHTS) {
        add_terms_below(&terms, first, low);
        log_scale = add_smooth_terms(&terms, first, high);
    } else {
        add_terms_below(&terms, peak, low);
        for (int i = 0; i <= high - peak; i++) {
            if (is_smooth(&terms, peak + i) && high - peak - i >= NUM_END_WEIGHTS) {
                log_scale = add_smooth_terms(&terms, peak + i, high);
                break;
            }
            if (!add_term(&terms, log1p(i / peak), 1))
                break;
        }
    }
    hubtail_arc_moments moments = move_back(arc, y_peak, terms.sum);
    moments.log_total += log_scale;
    return moments;
}
