#include <math.h>
#include <string.h>

#include "analyses/cascade/report/simulate.h"
#include "io/values/format_number.h"

enum { MASSES_SHOWN = 6 };

static void append_number(GString *text, double number, int digits)
{
    g_string_append(text, hubtail_rounded(number, digits).text);
}

static double number_at(const json_t *list, size_t index)
{
    return hubtail_number_of(json_array_get(list, index));
}

char *hubtail_chance_text(const json_t *tree, const char *name)
{
    g_autofree char *path = g_strconcat("probability.log_", name, NULL);
    double log_chance = hubtail_number_at(tree, path);
    GString *text = g_string_new(NULL);
    if (log_chance > -700) {
        append_number(text, exp(log_chance), 4);
    } else {
        double decimal = log_chance / M_LN10, exponent = floor(decimal);
        int tenths = (int)round(10 * pow(10, decimal - exponent)), carry = tenths == 100;
        tenths = carry ? 10 : tenths;
        g_string_printf(text, "%d.%de%.0f", tenths / 10, tenths % 10, exponent + carry);
    }
    return g_string_free(text, FALSE);
}

static void say_law(GString *text, json_t *law)
{
    if (!json_is_object(law) || hubtail_has(law, "weights")) {
        hubtail_say(text, NULL,
                    json_is_object(law) ? "the given weights" : "the observed offspring counts");
        return;
    }
    hubtail_say(text, law, "the {family} law with");
    const char *name, *separator = "";
    json_t *value;
    json_object_foreach(hubtail_get(law, "parameters"), name, value)
    {
        g_autofree char *pattern =
            g_strdup_printf("%s%s = {parameters.%s:exact}", separator, name, name);
        hubtail_say(text, law, pattern);
        separator = "and ";
    }
}

char *hubtail_laws_text(const json_t *tree)
{
    GString *text = g_string_new(NULL);
    json_t *root = hubtail_get(tree, "options.root_offspring");
    json_t *others = hubtail_get(tree, "options.offspring");
    bool separate = json_is_object(root) || hubtail_has(tree, "roots.separate");
    if (json_is_object(root)) {
        say_law(text, root);
        hubtail_say(text, NULL, "for roots and");
    }
    say_law(text, others);
    if (separate)
        hubtail_say(text, NULL,
                    json_is_object(root) ? "for later nodes" : "of roots and of later nodes apart");
    return g_string_free(text, FALSE);
}

char *hubtail_statistic_text(const char *name)
{
    if (strcmp(name, hubtail_statistic_name(HUBTAIL_ONE_CHILD_FRACTION)) == 0)
        return g_strdup("one-child fraction");
    return g_strdelimit(g_strdup(name), "_", ' ');
}

static void add_chances(GString *table, const char *label, const json_t *masses, size_t shown)
{
    g_string_append_printf(table, "\n%s", label);
    for (size_t k = 0; k < shown; k++)
        append_number(g_string_append_c(table, '\t'),
                      k < json_array_size(masses) ? number_at(masses, k) : 0, 4);
}

/* The root's masses may be NULL. */
static void print_masses(hubtail_page *page, const json_t *masses, const json_t *root)
{
    g_autoptr(GString) table = g_string_new("children");
    size_t most = MAX(json_array_size(masses), json_array_size(root));
    size_t shown = MIN(most, MASSES_SHOWN);
    for (size_t k = 0; k < shown; k++)
        g_string_append_printf(table, "\t%zu", k);
    g_string_append(table, shown < most ? "\t..." : "");
    if (root)
        add_chances(table, "root", root, shown);
    add_chances(table, root ? "later node" : "chance", masses, shown);
    hubtail_print_rows(page, table, "lrrrrrrl");
}

static void say_moments(GString *text, const json_t *law, const char *opening)
{
    hubtail_say(text, law, opening);
    hubtail_say(text, law,
                !json_is_number(hubtail_get(law, "mean")) ? "mean is infinite."
                : !json_is_number(hubtail_get(law, "variance"))
                    ? "mean is {mean} and the variance infinite."
                    : "mean is {mean} and the variance {variance}.");
}

static void print_offspring(hubtail_page *page, const json_t *tree)
{
    const json_t *law = hubtail_get(tree, "offspring"), *root = hubtail_get(tree, "root_offspring");
    g_autofree char *laws = hubtail_laws_text(tree);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "From %s.", laws);
    if (hubtail_has(tree, "options.observe"))
        hubtail_say(
            text, tree,
            "Each node is sampled with chance {options.observe:exact}, and we see the paths "
            "from the root to those nodes. A true tree has one with chance "
            "{probability.seen}. All below is of the seen trees, unless marked true.");
    if (root) {
        say_moments(text, root, "For roots, the");
        say_moments(text, law, "For later nodes, the");
    } else {
        say_moments(text, law, "The");
    }
    hubtail_say(text, root ? root : law, "A tree dies out with chance {extinction}.");
    hubtail_print_heading(page, NULL, "Offspring");
    hubtail_print_paragraph(page, tree, text->str);
    hubtail_print_gap(page);
    print_masses(page, hubtail_get(law, "law"), hubtail_get(root, "law"));
}

static void say_condition(GString *text, const json_t *tree)
{
    const json_t *size = hubtail_get(tree, "options.size");
    double low = number_at(size, 0), high = number_at(size, 1);
    if (low == 1 && isnan(high)) {
        hubtail_say(text, tree, "of any size.");
        return;
    }
    g_autofree char *window = hubtail_chance_text(tree, "window");
    g_autofree char *at_least = hubtail_chance_text(tree, "at_least");
    json_auto_t *values = json_pack("{s:f, s:O, s:s, s:s}", "low", low, "size", size, "window",
                                    window, "at_least", at_least);
    hubtail_say(text, values,
                isnan(high)   ? "given at least {low|node}."
                : low == high ? "given exactly {low|node}."
                              : "given {size} nodes.");
    hubtail_say(text, values, "A tree has such a size with chance {window}");
    if (!isnan(high) && low > 1)
        hubtail_say(g_string_append_c(text, ','), values,
                    "and at least {low} with chance {at_least}");
    g_string_append_c(text, '.');
}

static void print_trees(hubtail_page *page, const json_t *tree)
{
    g_autoptr(GString) text = g_string_new("{options.trees|tree} with seed {seed:exact},");
    say_condition(text, tree);
    if (hubtail_has(tree, "trees.capped"))
        hubtail_say(text, tree,
                    hubtail_has(tree, "trees.built")
                        ? "{trees.capped} of them would pass the cap of {options.cap|node}, or "
                          "never end, and are left out. So what follows is also given a size of at "
                          "most {options.cap}, and understates how large the trees grow."
                        : "All would pass the cap of {options.cap|node}, or never end, so none was "
                          "built. Give --size an upper end to see the finite ones.");
    hubtail_print_heading(page, NULL, "Trees");
    hubtail_print_paragraph(page, tree, text->str);
}

static void print_statistics(hubtail_page *page, const json_t *tree)
{
    g_autoptr(GString) table = g_string_new("\tmean\tsd\tmedian\tmiddle 95%");
    const char *name;
    json_t *summary;
    json_object_foreach(hubtail_get(tree, "statistics"), name, summary)
    {
        g_autofree char *label = hubtail_statistic_text(name);
        g_autofree char *row = g_strconcat(label, "\t{mean}\t{sd:3}\t{median}\t{interval}", NULL);
        hubtail_add_row(table, summary, row);
    }
    hubtail_print_gap(page);
    hubtail_print_rows(page, table, "lrrrl");
}

/* A bin is named by where it starts, and the first by where it ends. */
static void append_bin(GString *text, const json_t *cuts, size_t bin)
{
    size_t num_cuts = json_array_size(cuts);
    g_string_append(text, !num_cuts ? "any" : bin == 0 ? "<" : "");
    if (num_cuts)
        append_number(text, number_at(cuts, bin ? bin - 1 : 0), 4);
    g_string_append(text, bin && bin == num_cuts ? "+" : "");
}

static void print_joint(hubtail_page *page, const json_t *tree)
{
    const json_t *rows = hubtail_get(tree, "joint.counts");
    size_t columns = json_array_size(json_array_get(rows, 0));
    if (json_array_size(rows) * columns == 1)
        return;
    g_autoptr(GString) table = g_string_new(NULL);
    for (size_t j = 0; j < columns; j++)
        append_bin(g_string_append_c(table, '\t'), hubtail_get(tree, "joint.width"), j);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        append_bin(g_string_append_c(table, '\n'), hubtail_get(tree, "joint.median_depth"), i);
        for (size_t j = 0; j < columns; j++)
            append_number(g_string_append_c(table, '\t'), number_at(json_array_get(rows, i), j), 4);
    }
    g_autofree char *alignment = g_strnfill(columns + 1, 'r');
    hubtail_print_heading(
        page, NULL, "Trees by median depth (down) and width (across), from each value to the next");
    hubtail_print_rows(page, table, alignment);
}

void hubtail_print_simulation(hubtail_page *page, const hubtail_report *report)
{
    print_offspring(page, report->tree);
    print_trees(page, report->tree);
    if (hubtail_has(report->tree, "trees.built")) {
        print_statistics(page, report->tree);
        print_joint(page, report->tree);
    }
}
