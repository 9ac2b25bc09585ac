/* With m index cases, the size n has the chance a(n) y^m x^(n - m), where a(n) is that chance at
 * R = 1 and x and y are free of n. So masses are kept from one R to the next. Small sizes are
 * summed from a table, and large ones by quadrature. */
#include "analyses/cascade/estimate/sighting.h"

#include "core/math/special.h"
#include "core/parallel.h"

enum {
    NEAR = HUBTAIL_KEPT_MASSES, /* sizes in the table */
    REACH = 64                  /* more of them cost about as much as a quadrature */
};

static const double TINY = 1e-280;

/* The clusters that share a law, a p and a number of index cases. */
typedef struct {
    hubtail_closed_law law;
    double log_x, log_y, survival; /* the last is NaN until needed */

    bool thinned; /* cases are seen one by one, and not as whole clusters */
    double p, log_q;
    double seen;     /* the chance 1 - u that one index case leads to any case that is seen */
    double exponent; /* -log G(u) */

    double m;
    double grows; /* the chance of being seen with more than m cases */
    /* From the size m on: the chances of being seen with each, and their sums without the first. */
    size_t known;
    double mass[NEAR], sum[NEAR];
    double series[NEAR + 1]; /* if thinned: the same for what the first case's children lead to */
    double power, share;     /* if not: y^m x^(n - m) and 1 - q^n, at the next size */
    hubtail_kept_masses *near, *far;
} family;

static void set_law(family *of, hubtail_closed_law law)
{
    double R = law.mean, k = law.k, rise = (R - 1) / (k + 1);
    double log_ratio = rise > -0.5 ? log1p(rise) : log((k + R) / (k + 1));
    of->law = law;
    of->survival = R > 1 ? NAN : 0;
    of->log_y = isinf(k) ? 1 - R : -k * log_ratio;
    /* Near R = 1 the terms of the first order cancel, and for a small k far more does. */
    if (k < 1)
        of->log_x = of->log_y - log1p(k * (1 - R) / (R * (k + 1)));
    else if (fabs(R - 1) < 0.5)
        of->log_x =
            hubtail_log1p_less_x(R - 1) - (isinf(k) ? 0 : (k + 1) * hubtail_log1p_less_x(rise));
    else
        of->log_x = log(R) - log_ratio + of->log_y;
    of->log_x = fmin(of->log_x, 0);
}

/* u = q G(u). Newton's steps fall to the root from above, since G is convex. */
static void set_detection(family *of, double p, bool independent)
{
    double q = 1 - p, R = of->law.mean, seen = q * R < 1 ? fmin(1, p / (1 - q * R)) : 1;
    of->p = p;
    of->log_q = log1p(-p);
    of->thinned = independent && p < 1;
    of->exponent = 0;
    for (int i = 0; i < 200 && p < 1; i++) {
        of->exponent = hubtail_closed_exponent(of->law, seen);
        double any = -expm1(-of->exponent), slope = R / (1 + R * seen / of->law.k);
        double step = (seen - p - q * any) / (1 - q * slope * (1 - any));
        seen -= step;
        of->exponent -= step * slope;
        if (!(step > 1e-8 * seen))
            break;
    }
    of->seen = seen;
}

/* The mean of the law that is left when u^X weights it. */
static double unseen_mean(const family *of)
{
    return of->law.mean * exp(of->log_q - of->exponent) / (1 + of->law.mean * of->seen / of->law.k);
}

static void start_table(family *of)
{
    double m = of->m, p = of->p, led = -expm1(-m * of->exponent);
    of->known = 1;
    of->sum[0] = 0;
    if (of->thinned) {
        double unseen = unseen_mean(of);
        of->series[0] = exp(-of->exponent);
        of->mass[0] = p * of->series[0] / (1 - unseen);
        of->series[1] = of->mass[0] * unseen / (1 - p);
        of->grows = (1 - p) * led + p * (led - unseen) / (1 - unseen);
        return;
    }
    double log_leaves = -m * hubtail_closed_exponent(of->law, 1), share = -expm1(m * of->log_q);
    of->mass[0] = exp(log_leaves) * share;
    of->grows = -expm1(log_leaves) * share + (1 - share) * led;
    of->power = exp(m * of->log_y + of->log_x);
    of->share = p + (1 - p) * share;
}

/* The seen size has the generating function H = (q + p s) F, where F = G(H). Matching the powers of
 * s in F' (1 + R (1 - H) / k) = R H' F gives a recurrence whose terms are all positive. */
static void extend_thinned(family *of, size_t size)
{
    double p = of->p, R = of->law.mean, spread = R / of->law.k, unseen = unseen_mean(of);
    double base = 1 + spread * of->seen, *H = of->mass, *F = of->series;
    for (size_t j = of->known + 1; j <= size; j++) {
        double by_H = 0, by_F = 0, up = 1, down = (double)j - 1;
        for (size_t i = 1; i < j; i++) {
            double product = H[i - 1] * F[j - i];
            by_H += up++ * product;
            by_F += down-- * product;
        }
        double rest = (R * by_H + spread * by_F) / (double)j + R * F[0] * p * F[j - 1];
        F[j] = rest > TINY ? rest / (base * (1 - unseen)) : 0;
        H[j - 1] = (1 - p) * F[j] + p * F[j - 1];
        of->sum[j - 1] = of->sum[j - 2] + H[j - 1];
    }
}

static double critical_log_mass(const family *of, double n)
{
    return hubtail_closed_log_size((hubtail_closed_law){1, of->law.k}, n, of->m);
}

static void claim(hubtail_kept_masses *kept, const family *of, double from)
{
    if (kept->k != of->law.k || kept->index_cases != of->m || kept->from != from)
        kept->size = 0;
    kept->k = of->law.k;
    kept->index_cases = of->m;
    kept->from = from;
}

static void extend_whole(family *of, size_t size)
{
    hubtail_kept_masses *kept = of->near;
    claim(kept, of, 0);
    for (; kept->size < size - 1; kept->size++)
        kept->masses[kept->size] = exp(critical_log_mass(of, of->m + (double)kept->size + 1));
    double x = exp(of->log_x), power = of->power, share = of->share, p = of->p;
    double sum = of->sum[of->known - 1];
    for (size_t i = of->known; i < size; i++) {
        of->sum[i] = sum += of->mass[i] = kept->masses[i - 1] * power * share;
        power = power > TINY ? power * x : 0;
        share = p + (1 - p) * share;
    }
    of->power = power;
    of->share = share;
}

static void extend(family *of, size_t size)
{
    (of->thinned ? extend_thinned : extend_whole)(of, size);
    of->known = size;
}

/* Extends the table to this size, if that is worth it. */
static bool reach(family *of, double n, double most_new)
{
    double size = n - of->m + 1;
    if (size > NEAR || size > (double)of->known + most_new || of->m > NEAR)
        return false;
    if (!of->known)
        start_table(of);
    if (size > (double)of->known)
        extend(of, (size_t)size);
    return true;
}

static double endless(family *of)
{
    if (isnan(of->survival))
        of->survival = hubtail_closed_survival(of->law);
    return of->survival > 0 ? -expm1(of->m * log1p(-of->survival)) : 0;
}

/* Whether the masses from this size on change slowly enough for quadrature. */
static bool is_smooth(const family *of, double from)
{
    double m = of->m;
    return of->log_x >= -0.1 && from >= m + REACH && m * m <= 8 * (1 + 1 / of->law.k) * from;
}

/* From the table, or 0 if it cannot give the chance. */
static double near_from(family *of, double from)
{
    if (!reach(of, fmax(from - 1, of->m), of->thinned || !is_smooth(of, from) ? NEAR : REACH))
        return 0;
    double left = of->grows - of->sum[(size_t)(from - of->m) - 1];
    if (left >= 1e-4 * of->grows)
        return left;
    /* The complement cancels, which it does because the masses fall fast. */
    left = endless(of);
    for (size_t i = (size_t)(from - of->m); i < NEAR; i++) {
        if (i >= of->known)
            extend(of, i + 16 < NEAR ? i + 16 : NEAR);
        left += of->mass[i];
        if (of->mass[i] <= 1e-13 * left)
            return left;
    }
    return 0;
}

/* The sum of a slowly changing f from 0 on is about the sum of weight * f(at) over these nodes. Six
 * are the central differences of Euler and Maclaurin. The rest integrate from -1/2 on, by equal
 * steps in s, where the distance is 8 exp(s - exp(-s)). */
static void node_of(size_t i, double *at, double *weight)
{
    static const double differences[] = {1.0 / 24 + 51.0 / 5760 + 3670.0 / 967680,
                                         -17.0 / 5760 - 1835.0 / 967680, 367.0 / 967680};
    if (i < 6) {
        *at = i < 3 ? (double)i : 2 - (double)i;
        *weight = i < 3 ? differences[i] : -differences[i - 3];
        return;
    }
    double s = 0.35 * ((double)i - 15), fall = exp(-s), distance = 8 * exp(s - fall);
    *at = distance - 0.5;
    *weight = 0.35 * distance * (1 + fall);
}

/* The log of the chance of a finite size from `from` on with a case that is seen, when each is
 * missed with chance exp(log_q). NaN if the masses change too fast. */
static double far_from(family *of, double from, double log_q)
{
    double m = of->m;
    if (!is_smooth(of, from))
        return NAN;
    hubtail_kept_masses *kept = of->far;
    claim(kept, of, from);
    double sum = 0, term = 1;
    for (size_t i = 0; i < NEAR && (i < 16 || term > 1e-13 * sum); i++) {
        if (i == kept->size) {
            node_of(i, &kept->at[i], &kept->masses[i]);
            kept->masses[i] *= exp(critical_log_mass(of, from + kept->at[i]));
            kept->size++;
        }
        double log_missed = (from + kept->at[i]) * log_q;
        sum += term = kept->masses[i] * exp(kept->at[i] * of->log_x) *
                      (log_missed > -37 ? -expm1(log_missed) : 1);
    }
    return log(sum) + m * of->log_y + (from - m) * of->log_x;
}

/* Less its exponential part, the log of the chance of a finite true size from n on is nearly linear
 * in log n. So over a narrow range a cubic stands for it. */
typedef struct {
    size_t size; /* 0 if the range is too wide */
    double log_n[4], height[4];
} cubic;

static double true_from(family *of, const cubic *curve, double n)
{
    double sum = curve->size ? n * of->log_x : far_from(of, n, -INFINITY), log_n = log(n);
    for (size_t i = 0; i < curve->size; i++) {
        double part = curve->height[i];
        for (size_t j = 0; j < curve->size; j++)
            part *= j == i ? 1 : (log_n - curve->log_n[j]) / (curve->log_n[i] - curve->log_n[j]);
        sum += part;
    }
    return isnan(sum) ? hubtail_closed_log_finite_from(of->law, n, 1) : sum;
}

/* It passes through the points of Gauss's rule for a normal bump. */
static cubic cubic_across(family *of, double middle, double sd)
{
    static const double points[] = {-2.334, -0.742, 0.742, 2.334};
    cubic curve = {0};
    if (sd < 2 || sd > middle / 14 || middle * of->log_x < -1e6)
        return curve;
    for (size_t i = 0; i < 4; i++) {
        double n = round(middle + points[i] * sd);
        curve.log_n[i] = log(n);
        curve.height[i] = true_from(of, &curve, n) - n * of->log_x;
    }
    curve.size = 4;
    return curve;
}

/* Sums over the true size n behind j seen cases: its chance, times that of j out of n. For `onward`
 * it is the chance of a finite size from n on, times that of the j-th seen case being the n-th. The
 * terms make a smooth bump, much like a negative binomial law, so a few of them stand for all. */
static double log_thinned(family *of, double j, bool onward)
{
    double log_fall = of->log_q + of->log_x, fall = exp(log_fall), rest = -expm1(log_fall);
    double sd = sqrt(j * fall) / rest, stride = sd < 4 ? 1 : floor(sd / (j < REACH ? 4 : 1.35));
    double middle = j + floor(j * fall / rest), peak = NAN, sum = 0;
    cubic curve = onward ? cubic_across(of, middle, sd) : (cubic){0};
    for (int way = 1; way >= -1; way -= 2)
        for (int i = way < 0; i < 1000 && middle + way * i * stride >= j; i++) {
            double n = middle + way * i * stride;
            double log_term = hubtail_log_binomial(j, n, of->p) +
                              (onward ? log(j / n) + true_from(of, &curve, n)
                                      : hubtail_closed_log_size(of->law, n, 1));
            peak = isnan(peak) ? log_term : peak;
            double term = exp(fmin(log_term - peak, 100));
            sum += term;
            if (!(term > 1e-12 * sum) || peak < -1e12)
                break;
        }
    return peak + log(stride * sum);
}

static double log_finite_from(family *of, double from)
{
    if (of->thinned)
        return log_thinned(of, from, true);
    double all = far_from(of, from, of->log_q);
    if (!isnan(all))
        return all;
    all = hubtail_closed_log_finite_from(of->law, from, of->m);
    if (from * of->log_q < -37)
        return all;
    /* The clusters that go unseen are those of a law with the same k. */
    double unseen = of->m * (of->log_q - of->exponent) +
                    hubtail_closed_log_finite_from((hubtail_closed_law){unseen_mean(of), of->law.k},
                                                   from, of->m);
    return all + log(-expm1(fmin(unseen - all, from * of->log_q)));
}

/* A bound on that, since the masses at R = 1 sum to 1. */
static double most_ending_from(const family *of, double from)
{
    return of->m * of->log_y + (from - of->m) * of->log_x;
}

static double log_from(family *of, double from)
{
    if (from <= of->m)
        return of->m == 1 ? log(of->seen) : log(-expm1(of->m * (of->log_q - of->exponent)));
    double chance = near_from(of, from);
    if (chance > TINY)
        return log(chance);
    double log_endless = log(endless(of));
    if (isinf(from) || most_ending_from(of, from) < log_endless - 37)
        return log_endless;
    return fmin(0, hubtail_log_add(log_endless, log_finite_from(of, from)));
}

static double log_mass(family *of, double n)
{
    return of->thinned ? log_thinned(of, n, false)
                       : hubtail_closed_log_size(of->law, n, of->m) + log(-expm1(n * of->log_q));
}

/* The same as log_finite_from(), but from the table where that can give it. */
static double log_ending_from(family *of, double from)
{
    double all = from <= of->m ? exp(log_from(of, from)) : near_from(of, from);
    double ends = all - endless(of);
    return ends > 1e-3 * all + TINY ? log(ends) : log_finite_from(of, from);
}

static double log_band(family *of, double from, double to)
{
    bool cheap = !of->thinned || from < to || to <= fmax(REACH, (double)of->known);
    if (cheap && reach(of, to, from < to ? NEAR : REACH)) {
        double chance = 0;
        for (size_t i = (size_t)(from - of->m); i <= (size_t)(to - of->m); i++)
            chance += of->mass[i];
        if (chance > TINY)
            return log(chance);
    }
    if (to - from > REACH) {
        double all = log_ending_from(of, from);
        if (most_ending_from(of, to + 1) < all - 37)
            return all;
        double beyond = log_ending_from(of, to + 1);
        if (beyond - all < -1e-5)
            return all + log(-expm1(beyond - all));
    }
    /* A band that holds next to nothing of what lies beyond it is narrow, or on a steep rise. */
    double width = ceil((to - from + 1) / 1000), total = -INFINITY;
    size_t blocks = (size_t)ceil((to - from + 1) / width);
    width = (to - from + 1) / (double)blocks;
    for (size_t i = 0; i < blocks; i++)
        total = hubtail_log_add(total, log_mass(of, from - 0.5 + ((double)i + 0.5) * width));
    return total + log(width);
}

double hubtail_sum_terms(const hubtail_sighting *sighting, hubtail_closed_law law,
                         const hubtail_size_term *terms, size_t n)
{
    if (sighting->lengths || n == 0)
        return hubtail_sum_length_terms(law, terms, n);
    hubtail_kept_masses spare;
    spare.k = spare.index_cases = spare.from = 0;
    spare.size = 0;
    hubtail_kept_masses *kept = sighting->kept ? sighting->kept : &spare;
    size_t places = sighting->kept ? sighting->num_kept : 1;
    family of;
    set_law(&of, law);
    double sum = 0;
    for (size_t i = 0; i < n && (i % 16 < 15 || !hubtail_task_cancelled()); i++) {
        hubtail_size_term term = terms[i];
        double p = sighting->detection <= HUBTAIL_DETECTION_COMPLETE ? 1
                   : term.p > 0                                      ? term.p
                                                                     : sighting->p;
        if (i == 0 || p != of.p || term.index_cases != of.m) {
            if (i == 0 || p != of.p)
                set_detection(&of, p, sighting->detection == HUBTAIL_DETECTION_INDEPENDENT);
            of.m = term.index_cases;
            of.known = 0;
            of.near = &kept[2 * i % places];
        }
        of.far = &kept[(2 * i + 1) % places];
        double from = fmax(term.from, of.m);
        sum += term.count * (isinf(term.to) ? log_from(&of, from) : log_band(&of, from, term.to));
    }
    return sum;
}
