/* The options of a cascade fit that have several parts. In the structs, 0 means "not given". */
#include <hubtail/read_cascades.h>

#include <glib.h>
#include <math.h>

#include "core/error.h"
#include "io/table/cell.h"

/* The place from 1 of the name before any colon, or 0. Moves *text past the name. */
static unsigned take_name(const char **text, const char *const *names, unsigned count)
{
    hubtail_cell name = {.text = *text, .length = strcspn(*text, ":")};
    *text += name.length;
    while (count && !hubtail_cell_is(name, names[count - 1]))
        count--;
    return count;
}

/* Takes this mark and a number after it, and any spaces, if they come next. */
static bool take_number(const char **text, char mark, double *number)
{
    char *end;
    if (**text != mark)
        return false;
    *number = g_ascii_strtod(*text + 1, &end);
    if (end == *text + 1 || !isfinite(*number))
        return false;
    *text = end + strspn(end, " ");
    return true;
}

static hubtail_status refuse(const char *rule, const char *text, hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_EINVAL, "%-s; not '%s'", rule,
                        hubtail_cell_excerpt(hubtail_cell_of(text)).text);
}

hubtail_status hubtail_read_serial_interval(const char *text, hubtail_serial_interval *interval,
                                            hubtail_error *err)
{
    const char *laws[HUBTAIL_NUM_DELAY_LAWS - 1];
    for (size_t i = 0; i < G_N_ELEMENTS(laws); i++)
        laws[i] = hubtail_delay_law_name(i + 1);
    const char *at = text;
    hubtail_serial_interval read = {.law = take_name(&at, laws, G_N_ELEMENTS(laws))};
    if (!read.law || (*at && !(take_number(&at, ':', &read.mean) &&
                               take_number(&at, ',', &read.sd) && read.sd > 0 && !*at)))
        return refuse("--serial-interval takes gamma, lognormal, weibull or normal, alone or with "
                      "a mean and a positive standard deviation, as in gamma:5.8,4.4",
                      text, err);
    *interval = read;
    return HUBTAIL_OK;
}

static bool read_chance(const char *at, double *p)
{
    double whole = 1;
    if (!take_number(&at, ':', p) || (*at == '/' && !take_number(&at, '/', &whole)))
        return false;
    bool percent = whole == 1 && *at == '%';
    *p /= percent ? 100 : whole;
    return !at[percent] && whole > 0 && *p > 0 && *p <= 1;
}

hubtail_status hubtail_read_detection(const char *text, hubtail_detection *detection,
                                      hubtail_error *err)
{
    static const char *const kinds[] = {"complete", "independent", "sentinel"};
    const char *at = text;
    hubtail_detection read = {.kind = take_name(&at, kinds, G_N_ELEMENTS(kinds))};
    if (!read.kind ||
        (*at && (read.kind == HUBTAIL_DETECTION_COMPLETE || !read_chance(at, &read.p))))
        return refuse("--detection takes complete, independent[:P] or sentinel[:P], where P is a "
                      "chance above 0 and at most 1, such as 0.1, 174/1646 or 10%",
                      text, err);
    *detection = read;
    return HUBTAIL_OK;
}
