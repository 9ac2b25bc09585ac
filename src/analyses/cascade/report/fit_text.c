/* The report on a cascade fit, for a person to read. */
#include <math.h>

#include "analyses/cascade/report/follow_up.h"
#include "analyses/cascade/report/input.h"
#include "io/values/format_number.h"

static void append_number(GString *row, const json_t *number, const char *if_null)
{
    double value = hubtail_number_of(number);
    if (isnan(value))
        g_string_append(row, if_null);
    else
        g_string_append(row, hubtail_rounded(value, hubtail_digits_beside_one(value)).text);
}

/* Two cells: the estimate at `path`, and its interval if it has one. A null estimate is infinite,
 * unless its interval starts at 0: then the data do not place it. */
static void append_estimate(GString *row, const json_t *tree, const char *path)
{
    g_autofree char *interval_path = g_strconcat(path, "_interval", NULL);
    const json_t *ends = hubtail_get(tree, interval_path), *low = json_array_get(ends, 0);
    g_string_append_c(row, '\t');
    append_number(row, hubtail_get(tree, path), hubtail_number_of(low) == 0 ? "-" : "infinity");
    g_string_append_c(row, '\t');
    if (json_is_null(low) || json_equal(low, json_array_get(ends, 1)))
        return;
    append_number(g_string_append_c(row, '('), low, "");
    append_number(g_string_append(row, " to "), json_array_get(ends, 1), "infinity");
    g_string_append_c(row, ')');
}

/* How much of an estimate means anything. */
typedef enum { SHOW_NOTHING, SHOW_LIMITS, SHOW_IF_BOUNDED, SHOW_ALL } showing;

static void append_as_told(GString *row, const json_t *tree, const char *path, showing show)
{
    g_autofree char *interval_path = g_strconcat(path, "_interval", NULL);
    const json_t *ends = hubtail_get(tree, interval_path), *low = json_array_get(ends, 0);
    bool bounded = hubtail_number_of(low) > 0 && !json_is_null(json_array_get(ends, 1));
    if (show == SHOW_ALL || (show == SHOW_IF_BOUNDED && (bounded || !json_is_number(low)))) {
        append_estimate(row, tree, path);
        return;
    }
    g_autofree char *limits = show == SHOW_NOTHING ? NULL : hubtail_limits_text(tree, path);
    g_string_append_printf(row, "\t-\t(%s)", limits ? limits : "not identified");
}

/* The members of `fit` that are named, as estimates, then a last pattern. */
static void add_shown(GString *table, const char *label, const json_t *fit, const char *first,
                      const char *second, const char *last, const showing show[2])
{
    g_autoptr(GString) row = g_string_new(label);
    append_as_told(row, fit, first, show[0]);
    if (second && hubtail_get(fit, second))
        append_as_told(row, fit, second, show[1]);
    else
        g_string_append(row, "\t\t");
    g_string_append(row, last);
    hubtail_add_row(table, fit, g_strchomp(row->str));
}

static void add_estimates(GString *table, const char *label, const json_t *fit, const char *first,
                          const char *second, const char *last)
{
    add_shown(table, label, fit, first, second, last,
              (showing[]){SHOW_IF_BOUNDED, SHOW_IF_BOUNDED});
}

/* An interval for R may be all that one cascade's size implies, and so no evidence. */
static bool tells_nothing(const json_t *tree)
{
    return hubtail_is(tree, "verdict.code", "cannot_tell") && !hubtail_has(tree, "options.fix_r");
}

static void print_models(hubtail_page *page, const json_t *tree, const char *title,
                         const char *which)
{
    static const char *const labels[] = {"Poisson", "geometric", "negative binomial"};
    g_autoptr(GString) table = g_string_new("\tR\t(95%)\tk\t(95%)\tAIC");
    for (hubtail_offspring_model model = HUBTAIL_NUM_MODELS; model-- > 0;) {
        const json_t *both = hubtail_get(tree, hubtail_offspring_model_name(model));
        showing show[] = {SHOW_IF_BOUNDED, SHOW_IF_BOUNDED};
        if (model == HUBTAIL_MODEL_NEGATIVE_BINOMIAL && g_str_equal(which, "corrected")) {
            show[0] = hubtail_has(tree, "identified.R") ? SHOW_ALL : SHOW_LIMITS;
            show[1] = hubtail_has(tree, "identified.k") ? SHOW_ALL : SHOW_LIMITS;
        }
        if (g_str_equal(which, "corrected") && hubtail_has(tree, "detection.fitted") &&
            !hubtail_has(tree, "identified.R"))
            show[0] = SHOW_LIMITS;
        if (tells_nothing(tree))
            show[0] = SHOW_NOTHING;
        add_shown(table, labels[model], hubtail_get(both, which), "R", "k", "\t{aic}", show);
    }
    hubtail_print_heading(page, tree, title);
    hubtail_print_rows(page, table, "lrlrlr");
}

static void print_laws(hubtail_page *page, const json_t *tree)
{
    if (hubtail_is_followed(tree)) {
        print_models(page, tree, "Offspring law, allowing for how far each case was followed",
                     "corrected");
        print_models(page, tree, "Plain fit, as if every cascade had been seen to its end",
                     "plain");
    } else if (hubtail_has(tree, "corrects")) {
        print_models(page, tree,
                     !hubtail_is(tree, "detection.kind", "complete")
                         ? "Offspring law, corrected for {detection.kind} detection"
                     : hubtail_is(tree, "input.kind", "lengths")
                         ? "Offspring law, corrected for seeing only lengths of {min_size} or more"
                         : "Offspring law, corrected for seeing only sizes of {min_size} or more",
                     "corrected");
        print_models(page, tree, "Plain fit, as if every cascade had been seen", "plain");
    } else {
        print_models(page, tree, "Offspring law, with cascades of every size seen", "corrected");
    }
    hubtail_print_gap(page);
    if (hubtail_is(tree, "follow_up.kind", "unknown") && !tells_nothing(tree))
        hubtail_print_paragraph(page, tree,
                                "These figures take the trees as finished. If they are not, only "
                                "the lower limits of R hold.");
    hubtail_print_paragraph(page, tree,
                            "R is the mean number of children. The smaller k is, the more it "
                            "varies from case to case. Within a table, the lowest AIC fits best.");
}

static void print_spread(hubtail_page *page, const json_t *tree)
{
    const json_t *spread = hubtail_get(tree, "spread");
    if (tells_nothing(tree) || hubtail_is_too_shallow(tree) ||
        hubtail_has(tree, "follow_up.by_later_cases") ||
        !(hubtail_has(tree, "identified.R") || hubtail_has(tree, "identified.k")))
        return;
    const showing show[2] = {hubtail_has(tree, "identified.spread") ? SHOW_ALL : SHOW_LIMITS};
    g_autoptr(GString) table = g_string_new(NULL);
    add_shown(table, "chance that one case's cascade dies out", spread, "extinction", NULL, "",
              show);
    add_shown(table, "share of cases behind 80% of the spread", spread, "top_share", NULL, "",
              show);
    hubtail_print_heading(page, NULL, "Spread, by the first law above");
    hubtail_print_headed_rows(page, table, "lrl", 0);
}

static void print_roots(hubtail_page *page, const json_t *roots)
{
    if (hubtail_is(roots, "outcome", "no_trees"))
        return;
    hubtail_print_heading(page, NULL, "Do first cases spread differently?");
    if (!hubtail_get(roots, "p")) {
        hubtail_print_paragraph(
            page, roots,
            hubtail_is(roots, "outcome", "too_few")
                ? "Not tested: that needs " G_STRINGIFY(HUBTAIL_MIN_ROOTS) " trees and a link."
            : hubtail_is(roots, "outcome", "other_model")
                ? "Not tested: that needs complete detection, with R and k both free."
                : "Not tested: that needs --min-size and --censor-at to be at most " G_STRINGIFY(
                      HUBTAIL_MAX_SIZE_BOUND) ".");
        return;
    }
    g_autoptr(GString) text = g_string_new(
        hubtail_is(roots, "outcome", "differ") ? "Yes:" : "There is no clear sign of it:");
    hubtail_say(text, roots, "{p:p} by the likelihood ratio, with AIC {aic} for two laws.");
    hubtail_print_paragraph(page, roots, text->str);
    if (!hubtail_is(roots, "outcome", "differ"))
        return;
    g_autoptr(GString) table = g_string_new("\tR\t\tk\t\tas seen");
    add_estimates(table, "first cases", hubtail_get(roots, "root"), "R", "k", "\t{mean:3}");
    add_estimates(table, "later cases", hubtail_get(roots, "others"), "R", "k", "\t{mean:3}");
    hubtail_print_rows(page, table, "lrlrlr");
    if (!hubtail_has(roots, "root.R"))
        hubtail_print_paragraph(page, roots,
                                "An R of 0 for first cases means that the fit is best when nearly "
                                "all of them have no children and so go unseen. The ones that were "
                                "seen have {root.mean:3} on average.");
}

enum { CLASSES_SHOWN = 6 };

static void print_offspring(hubtail_page *page, const json_t *offspring)
{
    const json_t *counts = hubtail_get(offspring, "counts");
    g_autoptr(GString) table = g_string_new("children\tcases\tshare\t(95%)");
    double more = 0, share = 0;
    for (size_t i = 0; i < json_array_size(counts); i++) {
        if (i >= CLASSES_SHOWN) {
            more += hubtail_number_of(json_array_get(counts, i));
            share += hubtail_number_of(json_array_get(hubtail_get(offspring, "shares"), i));
            continue;
        }
        json_t *row = json_pack("{s:i, s:O, s:O, s:O}", "children", (int)i, "count",
                                json_array_get(counts, i), "share",
                                json_array_get(hubtail_get(offspring, "shares"), i), "interval",
                                json_array_get(hubtail_get(offspring, "share_intervals"), i));
        hubtail_add_row(table, row, "{children}\t{count}\t{share:3}\t({interval:3})");
        json_decref(row);
    }
    json_t *rest = json_pack("{s:f, s:f}", "more", more, "share", share);
    if (more > 0)
        hubtail_add_row(table, rest, "more\t{more}\t{share:3}");
    json_decref(rest);
    hubtail_print_heading(page, NULL, "Children per case, as seen");
    hubtail_print_rows(page, table, "rrrl");
}

static void print_contacts(hubtail_page *page, const json_t *tree)
{
    const json_t *model = hubtail_get(tree, "micromodel"), *whole = hubtail_get(model, "true_tree");
    g_autoptr(GString) table = g_string_new(NULL);
    add_estimates(table, "chance q that a contact becomes a case", model, "q", NULL, "");
    add_estimates(table, "chance that a case is sampled", model, "rate", NULL, "");
    if (whole) {
        add_estimates(table, "true size of the largest tree", whole, "size", NULL, "");
        add_estimates(table, "its true width", whole, "width", NULL, "");
    }
    hubtail_print_heading(page, NULL, "If only the paths to a sample of the cases were seen");
    hubtail_print_headed_rows(page, table, "lrl", 0);
    g_autoptr(GString) text = g_string_new("Each case has {options.contacts|contact}.");
    if (hubtail_has(model, "fits_badly"))
        g_string_append(text, " This model fits far worse than the negative binomial law, so do "
                              "not rely on these figures.");
    if (hubtail_has(model, "uncorrected"))
        g_string_append(text, " These figures make no allowance for selection by size or for "
                              "censoring, and may be far off if there was much.");
    if (hubtail_has(model, "true_cases"))
        g_string_append(text, " About {micromodel.true_cases:1} cases lie behind all those seen.");
    if (whole)
        g_string_append(text, " The true tree's ranges hold 95% of {micromodel.true_tree.draws} "
                              "draws at the fitted chances, whose own error they leave out.");
    hubtail_print_paragraph(page, tree, text->str);
}

void hubtail_print_cascade_fit(hubtail_page *page, const hubtail_report *report)
{
    const json_t *tree = report->tree;
    hubtail_print_verdict(page, tree);
    hubtail_print_heading(page, NULL, "Data");
    hubtail_print_cascades(page, tree);
    if (hubtail_has(tree, "censored") && !hubtail_is_followed(tree))
        hubtail_print_paragraph(page, tree,
                                "Of {censored|cascade}, the fits use only that the size reached "
                                "{options.censor_at}.");
    if (hubtail_has(tree, "serial_interval"))
        hubtail_print_serial_interval(page, tree);
    if (hubtail_is(tree, "follow_up.kind", "untraced"))
        return;
    print_laws(page, tree);
    print_spread(page, tree);
    print_roots(page, hubtail_get(tree, "roots"));
    if (hubtail_has(tree, "offspring"))
        print_offspring(page, hubtail_get(tree, "offspring"));
    if (hubtail_has(tree, "micromodel"))
        print_contacts(page, tree);
}
