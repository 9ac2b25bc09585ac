/* The report on a check, for a person to read. */
#include "report/cascade_check.h"
#include "report/cascade_input.h"

/* A row for each statistic. Cells that were not drawn are dashes. */
static void print_table(FILE *stream, json_t *statistics, const char *header, const char *cells,
                        const char *alignment)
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
    fputc('\n', stream);
    hubtail_print_rows(stream, table, alignment);
}

static void print_largest(FILE *stream, const json_t *tree)
{
    json_t *given = hubtail_get(tree, "options.offspring");
    g_autofree char *law = json_is_object(given) ? hubtail_law_text(given)
                                                 : g_strdup("the forest's own offspring counts");
    g_autofree char *chance = hubtail_chance_text(tree, "at_least");
    g_autofree char *text = g_strdup_printf(
        "Trees drawn from %s reach its {forest.largest.size|node} with chance %s. Each column has "
        "the median of {replicates} draws, and a two-sided p-value.",
        law, chance);
    fputs("\nThe largest tree\n", stream);
    hubtail_print_paragraph(stream, tree, text);
    print_table(stream, hubtail_get(tree, "statistics"),
                "\t\tany\t\tsame\t\tsame\n\tobserved\tsize\tp\tsize\tp\tcounts\tp",
                "{unconditional.median:3}\t{unconditional.p:2}\t{given_size.median:3}\t"
                "{given_size.p:2}\t{given_counts.median:3}\t{given_counts.p:2}",
                "lrrlrlrl");
}

static void print_pooled(FILE *stream, const json_t *tree)
{
    fputs("\nAll trees\n", stream);
    hubtail_print_paragraph(stream, tree,
                            "Means over the {pooled.trees|tree} whose offspring counts allow more "
                            "than one shape, beside random trees with the same counts.");
    print_table(stream, hubtail_get(tree, "pooled.statistics"),
                "\tobserved\texpected\tmiddle 95%\tp", "{mean}\t{interval}\t{p:2}", "lrrll");
}

void hubtail_print_check(FILE *stream, const hubtail_report *report)
{
    const json_t *tree = report->tree;
    hubtail_print_verdict(stream, tree);
    fputs("\nData\n", stream);
    hubtail_print_cascades(stream, tree);
    print_largest(stream, tree);
    if (hubtail_pool_adds(tree))
        print_pooled(stream, tree);
}
