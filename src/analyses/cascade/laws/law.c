/* What a law is: its domain, masses and moments. */
#include "analyses/cascade/laws/law.h"

#include <math.h>

#include "core/cancel_checks.h"
#include "core/error.h"
#include "core/math/bent_power_law.h"
#include "core/math/power_sum.h"
#include "core/math/special.h"

static const struct {
    const char *name, *parameters[2];
} LAWS[HUBTAIL_NUM_LAWS] = {
    [HUBTAIL_LAW_WEIGHTS] = {"weights", {NULL}},
    [HUBTAIL_LAW_POISSON] = {"poisson", {"R"}},
    [HUBTAIL_LAW_GEOMETRIC] = {"geometric", {"R"}},
    [HUBTAIL_LAW_NBINOM] = {"nbinom", {"R", "k"}},
    [HUBTAIL_LAW_BINOMIAL] = {"binomial", {"d", "q"}},
    [HUBTAIL_LAW_ZIPF] = {"zipf", {"exponent"}},
};

const char *hubtail_law_name(hubtail_law_family family)
{
    return (unsigned)family < HUBTAIL_NUM_LAWS ? LAWS[family].name : NULL;
}

const char *hubtail_law_parameter(hubtail_law_family family, size_t index)
{
    return (unsigned)family < HUBTAIL_NUM_LAWS && index < 2 ? LAWS[family].parameters[index] : NULL;
}

static double total_weight(const hubtail_law *law)
{
    long double total = 0;
    for (size_t k = 0; k < law->num_weights; k++)
        total += law->weights[k];
    return (double)total;
}

static double log_share(double weight, double total)
{
    return weight > 0 ? hubtail_log_ratio(weight, total) : -INFINITY;
}

static hubtail_status check_weights(const hubtail_law *law, hubtail_error *err)
{
    if (law->num_weights > HUBTAIL_MAX_TREE_SIZE)
        return hubtail_fail(err, HUBTAIL_ELIMIT, "a law may have up to 1e9 weights");
    for (size_t k = 0; k < law->num_weights; k++)
        if (!(law->weights[k] >= 0 && isfinite(law->weights[k])))
            return hubtail_fail(
                err, HUBTAIL_EINVAL,
                "the weight of %zu children must be finite and not negative, not %g", k,
                law->weights[k]);
    double total = total_weight(law);
    if (total == 0 || isinf(total))
        return hubtail_fail(err, HUBTAIL_EINVAL, "the law's weights add up to %g", total);
    double others = 0;
    for (size_t k = 0; k < law->num_weights; k++)
        others += k == 1 ? 0 : law->weights[k];
    if (others > 0 && others / total < 1e-10) /* rounding would decide whether its trees end */
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "the chance of other than one child must be 0 or at least 1e-10");
    return HUBTAIL_OK;
}

static hubtail_status require(const hubtail_law *law, size_t index, bool met, const char *domain,
                              hubtail_error *err)
{
    if (met)
        return HUBTAIL_OK;
    return hubtail_fail(err, HUBTAIL_EINVAL, "the %s law's %s must be %s, not %.15g",
                        LAWS[law->family].name, LAWS[law->family].parameters[index], domain,
                        law->parameters[index]);
}

hubtail_status hubtail_law_check(const hubtail_law *law, hubtail_error *err)
{
    double first = law->parameters[0], second = law->parameters[1];
    switch (law->family) {
    case HUBTAIL_LAW_WEIGHTS:
        return check_weights(law, err);
    case HUBTAIL_LAW_NBINOM:
        if (require(law, 1, second >= 1e-9, "at least 1e-9", err))
            return HUBTAIL_EINVAL;
        /* fall through */
    case HUBTAIL_LAW_POISSON:
    case HUBTAIL_LAW_GEOMETRIC:
        return require(law, 0, first >= 0 && first <= 1e9, "from 0 to 1e9", err);
    case HUBTAIL_LAW_BINOMIAL:
        if (require(law, 1, second >= 0 && second <= 1, "from 0 to 1", err))
            return HUBTAIL_EINVAL;
        return require(law, 0, first >= 1 && first <= 1e9 && first == floor(first),
                       "a whole number from 1 to 1e9", err);
    case HUBTAIL_LAW_ZIPF:
        return require(law, 0, first > 1 && first <= 50, "above 1 and at most 50", err);
    default:
        return hubtail_fail(err, HUBTAIL_EINVAL, "unknown offspring law");
    }
}

hubtail_status hubtail_root_law_check(const hubtail_law *law, hubtail_error *err)
{
    hubtail_error cause;
    hubtail_status status = hubtail_law_check(law, &cause);
    return status == HUBTAIL_OK ? status
                                : hubtail_fail(err, status, "for roots, %-s", cause.marked);
}

bool hubtail_law_is_closed(const hubtail_law *law, hubtail_closed_law *closed)
{
    double first = law->parameters[0], second = law->parameters[1];
    switch (law->family) {
    case HUBTAIL_LAW_POISSON:
        *closed = (hubtail_closed_law){first, INFINITY};
        return true;
    case HUBTAIL_LAW_GEOMETRIC:
        *closed = (hubtail_closed_law){first, 1};
        return true;
    case HUBTAIL_LAW_NBINOM: /* from 1e100 on it is Poisson to the last bit */
        *closed = (hubtail_closed_law){first, second < 1e100 ? second : INFINITY};
        return true;
    case HUBTAIL_LAW_BINOMIAL:
        *closed = (hubtail_closed_law){first * second, -first};
        return true;
    case HUBTAIL_LAW_WEIGHTS:
        for (size_t k = 2; k < law->num_weights; k++)
            if (law->weights[k] > 0)
                return false;
        *closed = (hubtail_closed_law){
            law->num_weights > 1 ? law->weights[1] / total_weight(law) : 0, -1};
        return true;
    default:
        return false;
    }
}

static double zeta_less_one(double s)
{
    return exp(hubtail_power_sum(s, 2, INFINITY).log_total - s * M_LN2);
}

static double log_zeta(double s)
{
    return log1p(zeta_less_one(s));
}

void hubtail_law_log_masses(const hubtail_law *law, size_t n, double *log_masses)
{
    hubtail_closed_law closed;
    if (law->family == HUBTAIL_LAW_WEIGHTS) {
        double total = total_weight(law);
        for (size_t k = 0; k < n; k++)
            log_masses[k] = k < law->num_weights ? log_share(law->weights[k], total) : -INFINITY;
    } else if (hubtail_law_is_closed(law, &closed)) {
        for (size_t k = 0; k < n; k++)
            log_masses[k] = hubtail_closed_log_mass(closed, (double)k);
    } else {
        double exponent = law->parameters[0], log_total = log_zeta(exponent);
        for (size_t k = 0; k < n && !hubtail_stops_at(k); k++)
            log_masses[k] = -exponent * log((double)k + 1) - log_total;
    }
}

hubtail_status hubtail_law_masses(const hubtail_law *law, size_t n, double *masses,
                                  hubtail_error *err)
{
    hubtail_status status = hubtail_law_check(law, err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_law_log_masses(law, n, masses);
    for (size_t k = 0; k < n; k++)
        masses[k] = exp(masses[k]);
    return HUBTAIL_OK;
}

bool hubtail_law_allows(const hubtail_law *law, double children)
{
    hubtail_closed_law closed;
    if (law->family == HUBTAIL_LAW_WEIGHTS)
        return children < (double)law->num_weights && law->weights[(size_t)children] > 0;
    return !hubtail_law_is_closed(law, &closed) ||
           hubtail_closed_log_mass(closed, children) > -INFINITY;
}

double hubtail_law_log_beyond(const hubtail_law *law, size_t from, double decay)
{
    if (law->family == HUBTAIL_LAW_WEIGHTS) {
        while (from < law->num_weights && law->weights[from] == 0)
            from++;
        double sum = 0;
        for (size_t k = from; k < law->num_weights; k++)
            sum += law->weights[k] * exp(-decay * (double)(k - from));
        return log_share(sum, total_weight(law)) - decay * (double)from;
    }
    double exponent = law->parameters[0], low = (double)from + 1, bend = decay * low;
    hubtail_arc cutoff = {true, exponent + bend, bend, log(bend)};
    double log_sum = decay > 0 ? hubtail_arc_sum(&cutoff, low, low, INFINITY).log_total
                               : hubtail_power_sum(exponent, low, INFINITY).log_total;
    return log_sum - exponent * log(low) - decay * (double)from - log_zeta(exponent);
}

/* Past the mean, the masses soon become negligible, or else so much lies beyond that the complement
 * does not cancel. */
static double closed_log_from(hubtail_closed_law law, size_t from)
{
    double log_first = hubtail_closed_log_mass(law, (double)from), term = 1, sum = 0;
    if (law.mean == -law.k) /* every contact is a child */
        return (double)from <= law.mean ? 0 : -INFINITY;
    for (size_t k = from;
         (double)from > law.mean && k < 8 * from + 200 && !hubtail_stops_at(k - from); k++) {
        sum += term;
        term *= hubtail_closed_mass_ratio(law, (double)k);
        if (!(term > 1e-18 * sum))
            return log_first + log(sum);
    }
    double left = -expm1(hubtail_closed_log_mass(law, 0));
    for (size_t k = 1; k < from && !hubtail_stops_at(k); k++)
        left -= exp(hubtail_closed_log_mass(law, (double)k));
    return log(left);
}

double hubtail_law_log_from(const hubtail_law *law, size_t from)
{
    hubtail_closed_law closed;
    return hubtail_law_is_closed(law, &closed) ? closed_log_from(closed, from)
                                               : hubtail_law_log_beyond(law, from, 0);
}

static void find_moments(const hubtail_law *law, hubtail_law_summary *summary)
{
    hubtail_closed_law closed;
    if (hubtail_law_is_closed(law, &closed)) {
        summary->mean = closed.mean;
        summary->variance = closed.mean * (1 + closed.mean / closed.k);
    } else if (law->family == HUBTAIL_LAW_WEIGHTS) {
        double total = total_weight(law);
        for (size_t k = 0; k < law->num_weights; k++)
            summary->mean += (double)k * (law->weights[k] / total);
        for (size_t k = 0; k < law->num_weights; k++)
            summary->variance += pow((double)k - summary->mean, 2) * (law->weights[k] / total);
    } else {
        double s = law->parameters[0], zeta = 1 + zeta_less_one(s);
        summary->mean = s > 2 ? (zeta_less_one(s - 1) - zeta_less_one(s)) / zeta : INFINITY;
        summary->variance = s > 3 ? (zeta_less_one(s - 2) - zeta_less_one(s)) / zeta -
                                        summary->mean * (2 + summary->mean)
                                  : INFINITY;
    }
}

hubtail_status hubtail_law_summarise(const hubtail_law *law, hubtail_law_summary *summary,
                                     hubtail_error *err)
{
    hubtail_status status = hubtail_law_check(law, err);
    if (status != HUBTAIL_OK)
        return status;
    double escape = hubtail_law_escape(law, 0);
    *summary = (hubtail_law_summary){.extinction = exp(-escape), .survival = -expm1(-escape)};
    find_moments(law, summary);
    return HUBTAIL_OK;
}
