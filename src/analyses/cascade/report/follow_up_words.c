/* The words on how far the cases were followed, and on the serial interval. */
#include <math.h>

#include "analyses/cascade/report/follow_up.h"
#include "io/values/format_number.h"

typedef struct {
    const char *name;
    double a_day;
} time_unit;

/* For dates, the longest that the time fills. For numbers, the one that their column is named for.
 */
static time_unit unit_of(const json_t *tree, double time)
{
    static const time_unit units[] = {
        {"days", 1}, {"hours", 24}, {"minutes", 1440}, {"seconds", 86400}};
    bool dates = hubtail_is(tree, "input.onsets.kind", "dates");
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        if (dates && (fabs(time) * units[i].a_day > 0.999 || i + 1 == G_N_ELEMENTS(units)))
            return units[i];
        if (!dates && hubtail_is(tree, "input.columns.onset.name", units[i].name))
            return (time_unit){units[i].name, 1};
    }
    return (time_unit){"time units", 1};
}

/* The time at `path`, and its interval if it has one. */
static char *time_text(const json_t *tree, const char *path)
{
    g_autofree char *interval = g_strconcat(path, "_interval", NULL);
    const json_t *ends = hubtail_get(tree, interval);
    double time = hubtail_number_at(tree, path), low = hubtail_number_of(json_array_get(ends, 0));
    double high = hubtail_number_of(json_array_get(ends, 1));
    time_unit unit = unit_of(tree, time);
    double scale = unit.a_day;
    if (isnan(time))
        return g_strdup("too large to tell");
    GString *text = g_string_new(hubtail_rounded(time * scale, 3).text);
    g_string_append_printf(text, " %.*s", (int)strlen(unit.name) - g_str_equal(text->str, "1"),
                           unit.name);
    if (!isnan(low))
        g_string_append_printf(text, " (95%% interval %s to %s)",
                               hubtail_rounded(low * scale, 3).text,
                               isnan(high) ? "infinity" : hubtail_rounded(high * scale, 3).text);
    return g_string_free(text, false);
}

/* Says the pattern, in which %s stands for that text. */
static void say_time(GString *text, const json_t *tree, const char *pattern, const char *path)
{
    g_autofree char *time = time_text(tree, path);
    g_autoptr(GString) filled = g_string_new(pattern);
    g_string_replace(filled, "%s", time, 1);
    hubtail_say(text, tree, filled->str);
}

void hubtail_word_delays(GString *text, const json_t *tree)
{
    if (!hubtail_has(tree, "serial_interval") || hubtail_has(tree, "serial_interval.given"))
        return;
    if (hubtail_has(tree, "serial_interval.identified"))
        say_time(text, tree, "The serial interval has a mean of %s.", "serial_interval.mean");
    else
        hubtail_say(text, tree,
                    "These data do not identify the serial interval, as longer delays would not "
                    "have shown yet: give it with --serial-interval.");
}

bool hubtail_is_too_shallow(const json_t *tree)
{
    return hubtail_is(tree, "verdict.code", "growing") && hubtail_has(tree, "depth_test");
}

void hubtail_word_undated(GString *text, const json_t *tree)
{
    double least = hubtail_number_of(json_array_get(hubtail_get(tree, LEAD ".R_interval"), 0));
    if (hubtail_is_too_shallow(tree))
        hubtail_say(
            text, tree,
            "These trees are too shallow to have finished under one law ({depth_test.p:p}): "
            "they are still growing, or spread falls along the chains. Cases that are "
            "still spreading have more children to come, so R, their mean number, may be "
            "above 1.");
    else
        hubtail_say(text, tree, "Trees that are still growing give too low an R.");
    g_autofree char *limit =
        g_strdup_printf("Either way, R is at least %s.",
                        hubtail_rounded(least, hubtail_digits_beside_one(least)).text);
    if (least > 0)
        hubtail_say(text, tree, limit);
    hubtail_say(text, tree,
                hubtail_has(tree, "follow_up.from_roots")
                    ? "Give --finished if they had ended, or --end for how long each was watched."
                : hubtail_has(tree, "input.onsets")
                    ? "Give --finished if they had ended."
                    : "Give --finished if they had ended, or add the dates of onset.");
}

static void word_second_fit(GString *text, const json_t *tree)
{
    const json_t *late = hubtail_get(tree, "late_reports");
    if (hubtail_has(late, "dated_only"))
        hubtail_say(text, tree,
                    "The latest cases lack dates more often than the rest, and may have come after "
                    "the end, so a second fit leaves them out.");
    if (hubtail_has(late, "age"))
        say_time(text, tree,
                 "But the trees stop dead %s after their roots, as if each was watched only so "
                 "long. Up to then,",
                 "late_reports.age");
    else if (hubtail_has(late, "span"))
        say_time(text, tree,
                 hubtail_has(late, "dead_stop")
                     ? "But the onsets all but stop before the end, as late reports, stale data or "
                       "a few wrong dates would make them: without the last %s,"
                     : "But the onsets thin out towards the end, as late reports would make them: "
                       "without the last %s,",
                 "late_reports.span");
    else
        hubtail_say(text, tree, "In that fit,");
    g_autofree char *limits = hubtail_limits_text(late, "R");
    g_autofree char *bounds = g_strconcat("R is ", limits ? limits : "not identified", ".", NULL);
    bool bounded = hubtail_number_of(json_array_get(hubtail_get(late, "R_interval"), 1)) > 0;
    hubtail_say(text, late, bounded ? "R = {R:3} ({R_interval:3})." : bounds);
}

static void word_last_days(GString *text, const json_t *tree)
{
    if (hubtail_has(tree, "late_reports"))
        word_second_fit(text, tree);
    if (hubtail_has(tree, "resurgence"))
        say_time(text, tree,
                 "And the spread has picked up: the cases of the last %s have R = {resurgence.R:3} "
                 "({resurgence.R_interval:3}).",
                 "resurgence.span");
}

void hubtail_word_follow_up(GString *text, const json_t *tree)
{
    bool dated = hubtail_is(tree, "follow_up.kind", "date");
    if (dated)
        hubtail_say(text, tree,
                    "This allows for the time that each case has had to spread, and assumes "
                    "complete reporting up to {input.onsets.end:exact}.");
    if (dated && !hubtail_has(tree, "late_reports.dated_only"))
        hubtail_say_if(text, tree, "input.onsets.undated",
                       "Dates are taken to be missing at random.");
    if (hubtail_has(tree, "options.last_generation"))
        hubtail_say(text, tree,
                    "It counts the children of the cases before generation "
                    "{options.last_generation}, where tracing stopped.");
    if (hubtail_is_followed(tree) && hubtail_has(tree, "negative_binomial.plain.R"))
        hubtail_say(text, tree,
                    "With no allowance at all, R would read as {negative_binomial.plain.R:3}.");
    word_last_days(text, tree);
    hubtail_word_delays(text, tree);
}

void hubtail_warn_of_follow_up(hubtail_report *report)
{
    const json_t *tree = report->tree;
    bool has_law = hubtail_has(tree, "serial_interval");
    hubtail_warn_if(report, "serial_interval.negative",
                    hubtail_is(tree, "serial_interval.law", "normal") ||
                            hubtail_has(tree, "serial_interval.given")
                        ? "kept {serial_interval.negative|link} with a negative delay, where the "
                          "child's onset is before its parent's"
                        : "kept {serial_interval.negative|link} with a negative delay, but the "
                          "{serial_interval.law} law describes only the other delays; "
                          "--serial-interval normal describes all");
    if (has_law && !hubtail_has(tree, "serial_interval.identified"))
        hubtail_warn(report, NULL,
                     "the serial interval is not identified: the interval for its mean passes the "
                     "longest time that any parent was watched");
    hubtail_warn_if(report, "late_reports.span",
                    "the last onsets are too few; if they are incomplete, give an earlier --end");
    hubtail_warn_if(report, "late_reports.age",
                    "if each tree was watched for a set time, count the times from each root, and "
                    "give that with --end");
    hubtail_warn_if(report, "late_reports.dated_only",
                    "the latest cases lack dates more often than the rest; leave out those that "
                    "came after the end");
    if (!hubtail_has(tree, "input.onsets") || !hubtail_is(tree, "follow_up.kind", "unknown"))
        return;
    if (hubtail_has(tree, "follow_up.not_onsets"))
        hubtail_warn(report, NULL,
                     "made no use of the times, as children come before their parents too often "
                     "for them to be onsets");
    else if (!has_law)
        hubtail_warn(report, NULL,
                     "R makes no use of the onsets, as under " G_STRINGIFY(
                         HUBTAIL_MIN_PAIRS) " links show a delay; give --serial-interval with its "
                                            "mean and sd");
    else if (hubtail_has(tree, "serial_interval.truncated"))
        hubtail_warn(report, NULL, "R makes no use of the onsets with --contacts or --detection");
}

void hubtail_print_serial_interval(hubtail_page *page, const json_t *tree)
{
    const json_t *serial = hubtail_get(tree, "serial_interval");
    g_autoptr(GString) text = g_string_new(NULL);
    bool given = hubtail_has(serial, "given");
    hubtail_say(text, serial,
                given ? "The {law} law was given."
                      : "The {law} law is fitted to {pairs|dated link}.");
    if (hubtail_has(serial, "identified")) {
        say_time(text, tree, "Its mean is %s,", "serial_interval.mean");
        say_time(text, tree, "and its sd is %s.", "serial_interval.sd");
    } else {
        hubtail_say(text, serial, "Its mean and sd are not identified.");
    }
    if (!given)
        say_time(
            text, tree,
            hubtail_has(serial, "truncated")
                ? "The fit allows for times in steps of %s, and for the delays that would have "
                  "ended after {input.onsets.end:exact}."
                : "The fit allows for times in steps of %s.",
            "serial_interval.step");
    if (hubtail_has(serial, "aic") && !hubtail_has(serial, "negative"))
        hubtail_say(text, serial,
                    "The AICs are {aic.gamma} (gamma), {aic.lognormal} (lognormal), {aic.weibull} "
                    "(Weibull) and {aic.normal} (normal).");
    if (hubtail_has(tree, "follow_up.to_come"))
        hubtail_say(text, tree,
                    "The cases so far should have about {follow_up.to_come:2} more children.");
    hubtail_print_heading(page, NULL, "Serial interval, from a case's onset to its child's");
    hubtail_print_paragraph(page, NULL, text->str);
}
