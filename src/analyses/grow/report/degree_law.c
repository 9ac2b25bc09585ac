#include <hubtail/degree_law_report.h>

#include "analyses/grow/report/report.h"
#include "analyses/report_kinds.h"
#include "render/report.h"

static hubtail_report *report_of(const hubtail_report_kind *kind, const hubtail_grow_options *model,
                                 hubtail_columns table)
{
    hubtail_report *report = hubtail_report_new(kind, hubtail_print_last_table);
    hubtail_describe_growth(report->tree, model);
    hubtail_put_string(report->tree, "degree", model->directed ? "in" : "total");
    report->tables[report->num_tables++] = table;
    return report;
}

hubtail_report *hubtail_grown_degrees_report(const hubtail_grow_options *options,
                                             const hubtail_histogram *histogram)
{
    hubtail_grow_options model = *options;
    hubtail_grow_settle(options, NULL, &model, NULL);
    hubtail_report *report = report_of(&HUBTAIL_GROW_REPORT, &model,
                                       (hubtail_columns){"histogram",
                                                         histogram->size,
                                                         {{"degree", histogram->values, NULL},
                                                          {"count", NULL, histogram->counts}}});
    uint64_t ends = 0;
    for (size_t i = 0; i < histogram->size; i++)
        ends += (uint64_t)histogram->values[i] * histogram->counts[i];
    hubtail_put_count(report->tree, "nodes", histogram->total);
    hubtail_put_count(report->tree, "edges", model.directed ? ends : ends / 2);
    return report;
}

static const char *law_pattern(const hubtail_degree_law *law)
{
    if (law->kind == HUBTAIL_DEGREES_BINOMIAL)
        return "is binomial, with mean {law.mean:7}: no power law, so it has no exponent.";
    if (law->kind == HUBTAIL_DEGREES_GEOMETRIC)
        return "tends to a geometric law with mean {law.mean}: no power law, so it has no "
               "exponent.";
    if (law->kind == HUBTAIL_DEGREES_POWER_LAW)
        return "tends to a law with mean {law.mean} and a power-law tail of exponent "
               "{law.exponent}.";
    return law->model.power > 0
               ? "tends to a law with mean {law.mean} and a stretched-exponential tail: no power "
                 "law, so it has no exponent."
               : "tends to a law with mean {law.mean} and a tail that is exponential or lighter: "
                 "no power law, so it has no exponent.";
}

hubtail_report *hubtail_degree_law_report(const hubtail_degree_law *law)
{
    static const char *const kinds[] = {"power_law", "geometric", "sublinear", "binomial"};
    hubtail_report *report = report_of(&HUBTAIL_DEGREE_LAW_REPORT, &law->model,
                                       (hubtail_columns){"table",
                                                         law->rows,
                                                         {{"degree", law->degree, NULL},
                                                          {"probability", law->probability, NULL},
                                                          {"ccdf", law->ccdf, NULL}}});
    json_t *tree = report->tree;
    hubtail_put(tree, "seed", json_null());
    hubtail_put_string(tree, "law.kind", kinds[law->kind]);
    hubtail_put_number(tree, "law.exponent", law->exponent);
    hubtail_put_count(tree, "law.least", (uint64_t)law->least);
    hubtail_put_number(tree, "law.mean", law->mean);
    hubtail_put_number(tree, "law.mean_weight", law->mean_weight);
    g_autoptr(GString) words = g_string_new(law->model.directed ? "The in-degree" : "The degree");
    hubtail_say(words, tree, law_pattern(law));
    hubtail_put_string(tree, "law.text", words->str);
    if (law->rows > HUBTAIL_CONSECUTIVE_DEGREES)
        hubtail_warn(
            report, NULL,
            "after " G_STRINGIFY(HUBTAIL_CONSECUTIVE_DEGREES) " rows the degrees go up in "
                                                              "steps of 1%, so the probabilities "
                                                              "listed do not add up to 1");
    return report;
}

const char *hubtail_degree_law_words(const hubtail_report *report)
{
    return json_string_value(hubtail_get(report->tree, "law.text"));
}
