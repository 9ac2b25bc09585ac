/* A survey for people: the verdicts, their reasons, and then the categories. */
#include "analyses/survey/files/marks.h"
#include "analyses/survey/report/report.h"

static const char *const CRITERIA[] = {"passes.P", "passes.T", "passes.A", "passes.N"};

static void add_kind(GString *rows, const json_t *input)
{
    static const char *const kinds[] = {"weighted", "bipartite", "multiplex"};
    g_string_append(rows, hubtail_has(input, "directed") ? "directed" : "undirected");
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (hubtail_has(input, kinds[i]))
            g_string_append_printf(rows, ", %s", kinds[i]);
}

static void print_networks(hubtail_page *page, const json_t *networks)
{
    g_autoptr(GString) rows =
        g_string_new("file\tverdict\texponent\t95% interval\tcategory\tnodes\tedges\tkind");
    for (size_t i = 0; i < json_array_size(networks); i++) {
        const json_t *row = json_array_get(networks, i);
        if (hubtail_has(row, "error")) {
            hubtail_add_row(rows, row, "{file}\terror\t-\t-\t-\t-\t-\t{error}");
            continue;
        }
        hubtail_add_row(rows, row,
                        hubtail_has(row, "exponent_interval")
                            ? "{file}\t{verdict}\t{exponent:3i}\t{exponent_interval:3i}"
                            : "{file}\t{verdict}\t-\t-");
        hubtail_fill(rows, row, "\t{category}\t{input.nodes}\t{input.edges}\t");
        add_kind(rows, hubtail_get(row, "input"));
    }
    hubtail_print_rows(page, rows, "llrllrrl");
    hubtail_print_paragraph(page, NULL,
                            "The verdict and the exponent are those of a shifted power law. The "
                            "category is Broido and Clauset's, for comparison with their work.");
}

static void print_counts(hubtail_page *page, const json_t *summary)
{
    g_autoptr(GString) rows = g_string_new("verdict\tnetworks\tshare");
    double all = hubtail_number_at(summary, "files") - hubtail_number_at(summary, "failed");
    const char *name;
    json_t *count;
    json_object_foreach(hubtail_get(summary, "verdicts"), name, count)
    {
        g_string_append_printf(rows, "\n%s\t%.0f\t%.0f%%", name, hubtail_number_of(count),
                               100 * hubtail_number_of(count) / all);
    }
    hubtail_print_heading(page, NULL, "Verdicts");
    hubtail_print_rows(page, rows, "lrr");
}

static void print_tails(hubtail_page *page, const json_t *sequences)
{
    g_autoptr(GString) rows =
        g_string_new("sequence\tverdict\texponent\t95% interval\tabove\ttail");
    for (size_t i = 0; i < json_array_size(sequences); i++) {
        const json_t *sequence = json_array_get(sequences, i);
        if (hubtail_is(sequence, "verdict", "plausible") ||
            hubtail_is(sequence, "verdict", "undecided"))
            hubtail_add_row(rows, sequence,
                            "{name}\t{verdict}\t{tail.exponent:3i}\t{tail.interval:3i}\t"
                            "{tail.threshold:exact}\t{tail.n_tail}");
        else
            hubtail_add_row(rows, sequence, "{name}\t{verdict}\t-\t-\t-\t-");
    }
    hubtail_print_heading(page, NULL, "Degree sequences");
    hubtail_print_rows(page, rows, "llrlrr");
}

static void print_sequences(hubtail_page *page, const json_t *sequences)
{
    g_autoptr(GString) rows = g_string_new("sequence\tmean\txmin\ttail\texponent\tp\tpasses");
    for (size_t i = 0; i < json_array_size(sequences); i++) {
        const json_t *sequence = json_array_get(sequences, i);
        hubtail_add_row(rows, sequence,
                        "{name}\t{mean_degree:3}\t{power_law.xmin}\t{power_law.n_tail}\t"
                        "{power_law.exponent:3}\t{goodness_of_fit.p:2}\t");
        for (size_t c = 0; c < G_N_ELEMENTS(CRITERIA); c++)
            g_string_append_c(rows, hubtail_has(sequence, CRITERIA[c]) ? "PTAN"[c] : '-');
    }
    hubtail_print_heading(page, NULL, "Broido and Clauset's tests of a pure power law");
    hubtail_print_rows(page, rows, "lrrrrrl");
    hubtail_print_paragraph(page, NULL,
                            "P: not rejected. T: 50 tail nodes or more. A: exponent between 2 and "
                            "3. N: no alternative is favoured.");
}

static void print_details(hubtail_page *page, const json_t *row)
{
    const json_t *dropped = hubtail_get(row, "dropped");
    const json_t *judged = hubtail_has(row, "sequences") ? hubtail_get(row, "sequences") : dropped;
    if (json_array_size(judged) > 1)
        print_tails(page, judged);
    if (hubtail_has(row, "sequences"))
        print_sequences(page, hubtail_get(row, "sequences"));
    if (json_array_size(dropped))
        hubtail_print_heading(page, NULL, "Dropped from their tests");
    for (size_t i = 0; i < json_array_size(dropped); i++)
        hubtail_print_paragraph(page, json_array_get(dropped, i), "{name}: {reason}");
}

static void print_reasons(hubtail_page *page, const json_t *networks)
{
    hubtail_print_heading(page, NULL, "Reasons");
    for (size_t i = 0, shown = 0; i < json_array_size(networks); i++) {
        const json_t *row = json_array_get(networks, i);
        if (hubtail_has(row, "error"))
            continue;
        if (shown++)
            hubtail_print_gap(page);
        hubtail_print_paragraph(page, row, "{file}: {verdict}. {verdict_text}");
        hubtail_print_paragraph(
            page, row,
            hubtail_has(row, "category")
                ? "By Broido and Clauset's rules it meets {categories_met}. {reason}"
                : "By Broido and Clauset's rules it has no category. {reason}");
    }
}

static void print_shares(hubtail_page *page, const json_t *summary)
{
    g_autoptr(GString) rows = g_string_new("category\thighest\tshare\tmet\tshare");
    const char *name;
    json_t *share;
    json_object_foreach(hubtail_get(summary, "categories"), name, share)
    {
        g_string_append_printf(
            rows, "\n%s\t%.0f\t%.0f%%\t%.0f\t%.0f%%", name, hubtail_number_at(share, "highest"),
            100 * hubtail_number_at(share, "share"), hubtail_number_at(share, "met"),
            100 * hubtail_number_at(share, "share_met"));
    }
    hubtail_print_heading(page, summary,
                          "Broido and Clauset's categories, for {classified|network}");
    hubtail_print_rows(page, rows, "lrrrr");
}

void hubtail_print_survey(hubtail_page *page, const hubtail_report *report)
{
    const json_t *tree = report->tree, *networks = hubtail_get(tree, "networks");
    hubtail_print_heading(page, tree,
                          HUBTAIL_SURVEY_TEXT_MARK
                          "{summary.files|file} "
                          "({options.replicates|replicate}, seed {seed:exact})");
    print_networks(page, networks);
    if (json_array_size(networks) > 1)
        print_counts(page, hubtail_get(tree, "summary"));
    print_reasons(page, networks);
    if (json_array_size(networks) == 1)
        print_details(page, json_array_get(networks, 0));
    if (json_array_size(networks) > 1 && hubtail_has(tree, "summary.classified"))
        print_shares(page, hubtail_get(tree, "summary"));
}
