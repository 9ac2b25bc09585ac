#include "core/optimize/box_newton.h"

#include <math.h>
#include <string.h>

#include "core/math/cholesky.h"
#include "core/parallel.h"

enum { SIDES = HUBTAIL_BOX_SIDES, MAX_STEPS = 60, MAX_HALVINGS = 12 };
static const double NUDGE = 2e-4, LONGEST_STEP = 2;

static double within(hubtail_interval side, double x)
{
    return fmin(fmax(x, side.low), side.high);
}

static double nudged(const hubtail_box *box, const double *centre, size_t i, size_t j, double by)
{
    double x[SIDES];
    memcpy(x, centre, sizeof x);
    x[i] += by;
    x[j] += i == j ? 0 : by;
    return box->height(x, box->context);
}

/* Differences about a centre that is far enough inside the box, carried over to the point itself.
 * Leaves out the parameters that are held, or that press against their side. */
static void differentiate(const hubtail_box *box, const hubtail_box_peak *at, double *slope,
                          double information[SIDES][SIDES], bool *left_out)
{
    double centre[SIDES], middle = at->height, up[SIDES];
    bool moved = false;
    for (size_t i = 0; i < SIDES; i++) {
        hubtail_interval inner = {box->sides[i].low + NUDGE, box->sides[i].high - NUDGE};
        left_out[i] = !(inner.low < inner.high);
        centre[i] = left_out[i] ? at->x[i] : within(inner, at->x[i]);
        moved |= centre[i] != at->x[i];
    }
    if (moved)
        middle = box->height(centre, box->context);
    for (size_t i = 0; i < SIDES; i++) {
        if (left_out[i])
            continue;
        double down = nudged(box, centre, i, i, -NUDGE) - middle;
        up[i] = nudged(box, centre, i, i, NUDGE) - middle;
        slope[i] = (up[i] - down) / (2 * NUDGE);
        information[i][i] = -(up[i] + down) / (NUDGE * NUDGE);
        for (size_t j = 0; j < i; j++)
            if (!left_out[j])
                information[i][j] = information[j][i] =
                    (up[i] + up[j] + middle - nudged(box, centre, i, j, NUDGE)) / (NUDGE * NUDGE);
    }
    for (size_t i = 0; i < SIDES; i++) {
        for (size_t j = 0; j < SIDES; j++)
            slope[i] -= information[i][j] * (at->x[j] - centre[j]);
        left_out[i] |=
            slope[i] > 0 ? at->x[i] >= box->sides[i].high : at->x[i] <= box->sides[i].low;
    }
}

/* Takes as much of the step as gains anything. */
static bool advance(const hubtail_box *box, const double *step, hubtail_box_peak *peak)
{
    double longest = LONGEST_STEP, x[SIDES];
    for (size_t i = 0; i < SIDES; i++)
        longest = fmax(longest, fabs(step[i]));
    for (int halvings = 0; halvings < MAX_HALVINGS; halvings++) {
        for (size_t i = 0; i < SIDES; i++)
            x[i] = within(box->sides[i],
                          peak->x[i] + ldexp(step[i] * LONGEST_STEP / longest, -halvings));
        double height = box->height(x, box->context);
        if (height > peak->height) {
            memcpy(peak->x, x, sizeof x);
            peak->height = height;
            return true;
        }
    }
    return false;
}

void hubtail_maximise_in_box(const hubtail_box *box, double enough, hubtail_box_peak *peak)
{
    for (size_t i = 0; i < SIDES; i++)
        peak->x[i] = within(box->sides[i], peak->x[i]);
    peak->height = box->height(peak->x, box->context);
    hubtail_cholesky root = {.size = SIDES};
    for (int steps = 0; steps < MAX_STEPS; steps++) {
        double slope[SIDES] = {0}, step[SIDES], information[SIDES][SIDES] = {{0}}, gain = 0;
        differentiate(box, peak, slope, information, root.left_out);
        hubtail_cholesky_factor_damped(&root, information[0], SIDES, 1e-5);
        memcpy(step, slope, sizeof step);
        hubtail_cholesky_solve(&root, step);
        for (size_t i = 0; i < SIDES; i++)
            gain += slope[i] * step[i] / 2;
        if (!(gain > 0) || !advance(box, step, peak) || gain < enough || hubtail_task_cancelled())
            break;
    }
    for (size_t i = 0; i < SIDES; i++)
        peak->se[i] = sqrt(hubtail_cholesky_variance(&root, i));
}
