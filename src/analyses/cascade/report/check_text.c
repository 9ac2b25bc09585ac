/* The report on a check, for a person to read. */
#include <string.h>

#include "analyses/cascade/report/check.h"
#include "analyses/cascade/report/input.h"

/* A row for each statistic. Cells that were not drawn are dashes. */
static void print_table(hubtail_page *page, json_t *statistics, const char *header,
                        const char *cells, const char *alignment)
{
    g_autoptr(GString) table = g_string_new(header);
    const char *name;
    json_t *statistic;
    json_object_foreach(statistics, name, statistic)
    {
        g_autofree char *label = hubtail_statistic_text(name);
        g_autofree char *row = g_strconcat(label, "\t{observed}\t", cells, NULL);
        hubtail_add_row(table, statistic, row);
    }
    hubtail_print_gap(page);
    hubtail_print_headed_rows(page, table, alignment, strchr(header, '\n') ? 2 : 1);
}

static void print_largest(hubtail_page *page, const json_t *tree)
{
    g_autofree char *law = hubtail_laws_text(tree);
    g_autofree char *chance = hubtail_chance_text(tree, "at_least");
    g_autofree char *text = g_strdup_printf(
        "Trees drawn from %s reach its {forest.largest.size|node} with chance %s. Each column has "
        "the median of {replicates} draws, and a two-sided p-value.",
        law, chance);
    hubtail_print_heading(page, NULL, "The largest tree");
    hubtail_print_paragraph(page, tree, text);
    print_table(page, hubtail_get(tree, "statistics"),
                "\t\tany\t\tsame\t\tsame\n\tobserved\tsize\tp\tsize\tp\tcounts\tp",
                "{unconditional.median:3}\t{unconditional.p:2}\t{given_size.median:3}\t"
                "{given_size.p:2}\t{given_counts.median:3}\t{given_counts.p:2}",
                "lrrlrlrl");
}

static void print_pooled(hubtail_page *page, const json_t *tree)
{
    hubtail_print_heading(page, NULL, "All trees");
    hubtail_print_paragraph(page, tree,
                            "Means over the {pooled.trees|tree} whose offspring counts allow more "
                            "than one shape, beside random trees with the same counts.");
    print_table(page, hubtail_get(tree, "pooled.statistics"), "\tobserved\texpected\tmiddle 95%\tp",
                "{mean}\t{interval}\t{p:2}", "lrrll");
}

void hubtail_print_check(hubtail_page *page, const hubtail_report *report)
{
    const json_t *tree = report->tree;
    hubtail_print_verdict(page, tree);
    hubtail_print_heading(page, NULL, "Data");
    hubtail_print_cascades(page, tree);
    print_largest(page, tree);
    if (hubtail_pool_adds(tree))
        print_pooled(page, tree);
}
