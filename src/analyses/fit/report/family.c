#include "analyses/fit/report/family.h"

#include <math.h>

#include "analyses/fit/report/report.h"

#define THE_TAIL "For the tail of {n_tail|value} from {xmin:7} up, "
#define LEAD_TEXT G_STRINGIFY(HUBTAIL_FAMILY_LEAD)

static const char *const CONCLUSIONS[] = {
    [HUBTAIL_VERDICT_TOO_LITTLE_DATA] =
        "There is too little data to judge {words}: the tail has {n_tail|value}, {distinct} of "
        "them distinct.",
    [HUBTAIL_VERDICT_REJECTED] = THE_TAIL "{words} is rejected.",
    [HUBTAIL_VERDICT_SHORT_TAIL] =
        "The tail is too short to judge {words}: it has only the last {n_tail|value}, from "
        "{xmin:7} up, and most laws pass over so narrow a range.",
    [HUBTAIL_VERDICT_ALTERNATIVE] = THE_TAIL "{words} gives way to another law.",
    [HUBTAIL_VERDICT_PLAUSIBLE] = THE_TAIL "{words} is plausible, but not established.",
    [HUBTAIL_VERDICT_SUPPORTED] = THE_TAIL "{words} is supported, though no test can prove it.",
};

static void describe_intervals(json_t *tree, const hubtail_family_fit *result)
{
    const char *name;
    for (size_t i = 0; (name = hubtail_family_parameter(result->fit.distribution.family, i)); i++)
        hubtail_put_interval(tree, name, result->intervals.parameters[i]);
    hubtail_put_interval(tree, "xmin", result->intervals.xmin);
    hubtail_put_interval(tree, "n_tail", result->intervals.n_tail);
    hubtail_put_count(tree, "resamples", result->intervals.resamples);
    hubtail_put_count(tree, "failed", result->intervals.failed);
}

static void describe_rivals(json_t *tree, const hubtail_family_fit *result)
{
    for (hubtail_family family = 0; family < HUBTAIL_NUM_FAMILIES; family++) {
        if (result->rivals[family].standing == HUBTAIL_STANDING_NOT_TESTED)
            continue;
        json_t *rival = hubtail_put(tree, hubtail_family_name(family), json_object());
        hubtail_put_number(rival, "ratio", result->rivals[family].ratio);
        hubtail_put_string(rival, "standing",
                           hubtail_standing_name(result->rivals[family].standing));
    }
    hubtail_put_number(tree, "power_law.exponent", result->power_law.exponent);
    hubtail_put_number(tree, "power_law.p", result->fit.p);
}

static void describe_fit(json_t *tree, const hubtail_family_fit *result)
{
    const hubtail_distribution *law = &result->fit.distribution;
    hubtail_put_string(tree, "name", hubtail_family_name(law->family));
    json_t *parameters = hubtail_put(tree, "parameters", json_object());
    const char *name;
    for (size_t i = 0; (name = hubtail_family_parameter(law->family, i)); i++)
        hubtail_put_number(parameters, name, law->parameters[i]);
    hubtail_put_number(tree, "xmin", law->xmin);
    hubtail_put_count(tree, "n_tail", result->power_law.n_tail);
    hubtail_put_number(tree, "ks", result->ks);
    hubtail_put_number(tree, "loglik", result->fit.loglik);
    hubtail_put_constant(tree, result->log_normaliser);
    hubtail_put_flag(tree, "at_power_law_limit", result->fit.at_power_law_limit);
    hubtail_put_number(tree, "limit_exponent", result->fit.limit_exponent);
    describe_intervals(hubtail_put(tree, "intervals", json_object()), result);
    hubtail_describe_test(hubtail_put(tree, "goodness_of_fit", json_object()),
                          &result->goodness_of_fit);
    describe_rivals(hubtail_put(tree, "rivals", json_object()), result);
    hubtail_put_string(tree, "verdict.code", hubtail_verdict_name(result->verdict));
}

/* A parameter's interval, in which a null end is infinite. */
static char *interval_in_words(const json_t *family, const char *name)
{
    const json_t *interval = hubtail_get(hubtail_get(family, "intervals"), name);
    json_t *low = json_array_get(interval, 0), *high = json_array_get(interval, 1);
    json_auto_t *ends = json_pack("{s:O, s:O}", "low", low, "high", high);
    GString *text = g_string_new(NULL);
    hubtail_fill(text, ends,
                 json_is_number(low) ? (json_is_number(high) ? "{low} to {high}" : "{low} or more")
                                     : (json_is_number(high) ? "{high} or less" : "unbounded"));
    return g_string_free(text, FALSE);
}

static void say_parameters(GString *text, const json_t *family)
{
    const char *name, *opening = " Its fit has", *label = "95% interval ";
    json_t *value;
    json_object_foreach(hubtail_get(family, "parameters"), name, value)
    {
        g_autofree char *pattern = g_strdup_printf("%s %s {parameters.%s}", opening, name, name);
        g_autofree char *interval = interval_in_words(family, name);
        hubtail_fill(text, family, pattern);
        if (hubtail_has(family, "intervals.resamples"))
            g_string_append_printf(text, " (%s%s)", label, interval);
        opening = " and";
        label = "";
    }
    g_string_append_c(text, '.');
}

static const char *test_in_words(double p)
{
    if (isnan(p))
        return "Its goodness of fit was not tested.";
    if (p == 0)
        return "No sample from it, out of {replicates}, fits as badly as these data.";
    return p < HUBTAIL_SIGNIFICANCE
               ? "Samples from it seldom fit as badly as these data (p = {p:2})."
               : "The goodness-of-fit test does not reject it (p = {p:2}).";
}

static void say_rivals(GString *text, const hubtail_family_fit *result)
{
    json_auto_t *lists = json_object();
    if (!result->fit.at_power_law_limit)
        hubtail_put(lists, hubtail_standing_name(result->rivals[HUBTAIL_POWER_LAW].standing),
                    json_pack("[s]", "the pure power law"));
    for (hubtail_family family = HUBTAIL_POWER_LAW + 1; family < HUBTAIL_NUM_FAMILIES; family++)
        if (result->rivals[family].standing != HUBTAIL_STANDING_NOT_TESTED)
            hubtail_list_family(lists, hubtail_standing_name(result->rivals[family].standing),
                                family);
    hubtail_say_if(text, lists, "better", "It fits that tail worse than {better}.");
    hubtail_say_if(text, lists, "worse", "It fits better than {worse}.");
    hubtail_say_if(text, lists, "undecided", "The data cannot tell it from {undecided}.");
}

static void say_verdict(GString *text, json_t *family, const hubtail_family_fit *result)
{
    json_auto_t *values = json_copy(family);
    hubtail_list_family(values, "words", result->fit.distribution.family);
    hubtail_put_count(values, "distinct", result->power_law.size);
    hubtail_say(text, values, CONCLUSIONS[result->verdict]);
    hubtail_say(text, hubtail_get(family, "goodness_of_fit"),
                test_in_words(result->goodness_of_fit.p));
    if (result->fit.at_power_law_limit)
        hubtail_say(text, family,
                    "Its best fit lies at the limit where it becomes a power law, of exponent "
                    "{limit_exponent:3}.");
    else
        say_parameters(text, family);
    if (result->verdict != HUBTAIL_VERDICT_TOO_LITTLE_DATA)
        say_rivals(text, result);
}

static void say_caveat(GString *text, const json_t *tree, const hubtail_family_fit *result)
{
    const hubtail_power_law *tail = &result->power_law;
    if (result->verdict == HUBTAIL_VERDICT_REJECTED) {
        if (!tail->discrete && tail->n_tail > 2 * tail->size)
            hubtail_say(
                text, tree,
                "Most of the tail's values are tied, which counts against any continuous "
                "law. If they have a fixed number of decimals, scale them to whole numbers.");
    } else if (result->retreated && !hubtail_xmin_is_fixed(tree)) {
        hubtail_say(text, tree,
                    "The search kept under a tenth of the values, and a wrong family often fits "
                    "so small a part. To test it on more, fix a lower xmin.");
    }
}

void hubtail_describe_family(hubtail_report *report, const hubtail_family_fit *result)
{
    json_t *family = hubtail_put(report->tree, "family", json_object());
    describe_fit(family, result);
    g_autoptr(GString) text = g_string_new(NULL);
    say_verdict(text, family, result);
    say_caveat(text, report->tree, result);
    hubtail_put_string(family, "verdict.text", text->str);
    if (hubtail_is_borderline(&result->goodness_of_fit) &&
        result->verdict != HUBTAIL_VERDICT_TOO_LITTLE_DATA)
        hubtail_warn(report, NULL,
                     "the family's p is within Monte Carlo error of " SIGNIFICANCE_TEXT
                     ", so another seed could change its verdict: raise --replicates");
    hubtail_warn_if(report, "family.goodness_of_fit.failed",
                    "the family's p-value leaves out {family.goodness_of_fit.failed|replicate} "
                    "that could not be fitted");
    hubtail_warn_if(report, "family.intervals.failed",
                    "the family's intervals leave out {family.intervals.failed|resample} that "
                    "could not be fitted");
}

static void add_estimate(GString *table, const json_t *family, const char *estimate,
                         const char *interval)
{
    bool resampled = hubtail_has(family, "intervals.resamples");
    g_autofree char *row = g_strjoin("\t", estimate, resampled ? interval : NULL, NULL);
    hubtail_add_row(table, family, row);
}

static void print_estimates(hubtail_page *page, const json_t *family, bool fixed)
{
    g_autoptr(GString) table = g_string_new(NULL);
    add_estimate(table, family, "\testimate", "95% interval ({intervals.resamples|resample})");
    const char *name;
    json_t *value;
    json_object_foreach(hubtail_get(family, "parameters"), name, value)
    {
        g_autofree char *estimate = g_strdup_printf("%s\t{parameters.%s}", name, name);
        g_autofree char *interval = interval_in_words(family, name);
        add_estimate(table, family, estimate, interval);
    }
    if (hubtail_has(family, "at_power_law_limit"))
        hubtail_add_row(table, family, "exponent at the limit\t{limit_exponent}");
    add_estimate(table, family, "xmin\t{xmin:7}", fixed ? "fixed" : "{intervals.xmin:7}");
    add_estimate(table, family, "values in the tail\t{n_tail}", "{intervals.n_tail:1}");
    hubtail_add_row(table, family,
                    hubtail_has(family, "normaliser") ? "normaliser\t{normaliser}"
                                                      : "log of the normaliser\t{log_normaliser}");
    hubtail_print_rows(page, table, "lrl");
}

static void print_rivals(hubtail_page *page, const json_t *family)
{
    g_autoptr(GString) table = g_string_new("\tratio\tstanding");
    const char *name;
    json_t *rival;
    json_object_foreach(hubtail_get(family, "rivals"), name, rival)
    {
        g_autofree char *row = g_strconcat(name, "\t{ratio:3}\t{standing}", NULL);
        hubtail_add_row(table, rival, row);
    }
    g_strdelimit(table->str, "_", ' ');
    hubtail_print_heading(page, NULL, "Rivals on the main model's tail");
    hubtail_print_rows(page, table, "lrl");
    hubtail_print_gap(page);
    hubtail_print_paragraph(page, hubtail_get(family, "rivals.power_law"),
                            "A negative log-likelihood ratio favours the rival. It counts if its "
                            "size is over " LEAD_TEXT
                            ". The power law is a pure one, with exponent {exponent}, "
                            "and its ratio has {p:p}.");
}

void hubtail_print_family(hubtail_page *page, const json_t *tree)
{
    if (!hubtail_has(tree, "family"))
        return;
    json_auto_t *family = json_copy(hubtail_get(tree, "family"));
    json_object_set(family, "seed", hubtail_get(tree, "seed"));
    hubtail_print_heading(page, family, "Main model: {name}");
    print_estimates(page, family, hubtail_xmin_is_fixed(tree));
    hubtail_print_gap(page);
    hubtail_print_paragraph(page, family, "KS distance {ks:3}");
    hubtail_print_paragraph(page, family,
                            hubtail_p_value_pattern(hubtail_get(family, "goodness_of_fit")));
    print_rivals(page, family);
}

void hubtail_say_family_method(GString *text, const json_t *tree)
{
    const json_t *family = hubtail_get(tree, "family");
    if (!family)
        return;
    hubtail_say(text, family,
                "As the main model, we fitted the {name} family by maximum likelihood to the "
                "values from {xmin:7} up.");
    if (!hubtail_xmin_is_fixed(tree))
        hubtail_say(text, family,
                    "That start gave the least Kolmogorov–Smirnov distance of at most " G_STRINGIFY(
                        HUBTAIL_FAMILY_CANDIDATES) " candidates.");
    hubtail_say_if(text, family, "goodness_of_fit.replicates",
                   "Its fit was tested by a semi-parametric bootstrap of "
                   "{goodness_of_fit.replicates|replicate}.");
    hubtail_say_if(text, family, "intervals.resamples",
                   "Its 95% intervals come from {intervals.resamples|bootstrap resample}.");
    if (hubtail_has(family, "intervals.resamples") && !hubtail_has(family, "at_power_law_limit"))
        hubtail_say(text, family, "They were widened, if need be, to hold the profile intervals.");
    hubtail_say(text, family,
                "Other laws were fitted to the same values, and one law counted as better than "
                "another if its log-likelihood was over " LEAD_TEXT " higher.");
}
