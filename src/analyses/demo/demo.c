#include <hubtail/demo.h>

#include <math.h>
#include <string.h>

#include "analyses/demo/demo.h"
#include "analyses/report_kinds.h"
#include "render/figure.h"

void hubtail_demo_absorb(hubtail_report *demo, const char *path, hubtail_report *part,
                         const hubtail_demo_figure *figures)
{
    if (path)
        hubtail_put(demo->tree, path, json_incref(part->tree));
    for (; figures && figures->name; figures++)
        for (unsigned i = 0; i < part->figures->len; i++) {
            hubtail_figure *figure = part->figures->pdata[i];
            if (strcmp(figure->name, figures->name) != 0)
                continue;
            figure->name = figures->new_name;
            hubtail_figure_recaption(figure, figures->lead, figure->caption);
            g_ptr_array_add(demo->figures, g_ptr_array_steal_index(part->figures, i));
            break;
        }
    hubtail_report_free(part);
}

void hubtail_demo_compare(json_t *tree, const char *path, const char *quantity, double published,
                          double ours, double se, double rounding)
{
    json_t *row = json_object(), *rows = hubtail_get(tree, path);
    hubtail_put_string(row, "quantity", quantity);
    hubtail_put_number(row, "published", published);
    hubtail_put_number(row, "ours", ours);
    hubtail_put_number(row, "se", se);
    hubtail_put_flag(row, "agrees", fabs(ours - published) <= 4 * se + rounding);
    json_array_append_new(rows ? rows : hubtail_put(tree, path, json_array()), row);
}

static void judge(json_t *tree)
{
    static const char *const LISTS[] = {"chapter.comparison", "paper.comparison"};
    size_t compared = 0, agreed = 0;
    for (size_t list = 0; list < G_N_ELEMENTS(LISTS); list++) {
        const json_t *rows = hubtail_get(tree, LISTS[list]);
        for (size_t i = 0; i < json_array_size(rows); i++, compared++)
            agreed += hubtail_has(json_array_get(rows, i), "agrees");
    }
    hubtail_put_string(tree, "verdict.code", agreed == compared ? "reproduced" : "differs");
    hubtail_put_count(tree, "verdict.compared", compared);
    hubtail_put_count(tree, "verdict.agreed", agreed);
    g_autoptr(GString) text = g_string_new(NULL);
    hubtail_say(text, tree,
                "Of {verdict.compared} numbers from the two texts, {verdict.agreed} agree with "
                "ours to within four standard errors and their rounding. A network grown with "
                "alpha 0.8 gives back {chapter.fit.growth_model.alpha:3} from its degrees and "
                "{chapter.attach.models.mixture.alpha:3} from its history. Chain letters that grow "
                "as large as those observed are deep and narrow, with a median depth near "
                "{paper.simulation.statistics.median_depth.median} and a width near "
                "{paper.simulation.statistics.width.median}, though each reader acts alone and by "
                "chance.");
    hubtail_put_string(tree, "verdict.text", text->str);
}

static void print_comparison(hubtail_page *page, const json_t *list)
{
    g_autoptr(GString) rows = g_string_new(NULL);
    hubtail_add_row(rows, list, "\tpublished\tours\tagrees");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *row = json_array_get(list, i);
        hubtail_add_row(rows, row,
                        hubtail_has(row, "agrees") ? "{quantity}\t{published:exact}\t{ours}\tyes"
                                                   : "{quantity}\t{published:exact}\t{ours}\tno");
    }
    hubtail_print_gap(page);
    hubtail_print_rows(page, rows, "lrrl");
    hubtail_print_gap(page);
}

static void print_chapter(hubtail_page *page, const json_t *chapter)
{
    hubtail_print_heading(page, chapter, "The chapter: preferential attachment");
    hubtail_print_paragraph(page, chapter,
                            "From one edge, each of {steps} steps adds a node and links it to an "
                            "older one: by degree with chance alpha, and otherwise uniformly.");
    print_comparison(page, hubtail_get(chapter, "comparison"));
    hubtail_print_paragraph(page, chapter,
                            "The degrees follow the model's exact law, and not the Poisson law of "
                            "a random graph with the same mean:");
    g_autoptr(GString) rows = g_string_new(NULL);
    hubtail_add_row(rows, chapter, "degree\tshare of nodes\texact law\tPoisson");
    const json_t *shares = hubtail_get(chapter, "shares");
    for (size_t i = 0; i < json_array_size(shares); i++)
        hubtail_add_row(rows, json_array_get(shares, i),
                        "{degree}\t{observed:3}\t{exact:3}\t{poisson:3}");
    hubtail_print_gap(page);
    hubtail_print_rows(page, rows, "rrrr");
    hubtail_print_gap(page);
    hubtail_print_paragraph(page, chapter, "The tail: {fit.verdict.text}");
    hubtail_print_gap(page);
    hubtail_print_paragraph(page, chapter, "All the degrees: {fit.growth_model.text}");
}

static void print_paper(hubtail_page *page, const json_t *paper)
{
    hubtail_print_heading(page, paper, "The paper: selection bias in chain letters");
    hubtail_print_paragraph(
        page, paper,
        "Table 1 is the offspring law of a petition's tree of 2,442 nodes. We drew "
        "{simulation.trees.built} trees from it, each with {simulation.options.size} nodes, the "
        "range of the observed ones. Our two chances of a size are exact; the paper's come from "
        "10,000 draws.");
    print_comparison(page, hubtail_get(paper, "comparison"));
    hubtail_print_paragraph(
        page, paper,
        "In the micromodel, each signer sends the letter to {fit.options.contacts} people, who "
        "each sign with chance q, and only the paths to sampled copies are seen. The paper does "
        "not give q or the sampling rate. Fitted to Table 1, q is {fit.micromodel.q} and the rate "
        "is {fit.micromodel.rate:3} ({fit.micromodel.rate_interval:2}). The trees that are seen "
        "look like Table 1's, and the true trees behind them do not:");
    g_autoptr(GString) rows = g_string_new(NULL);
    hubtail_add_row(rows, paper, "median of\tTable 1\tmicromodel, seen\tmicromodel, true");
    hubtail_add_row(rows, paper,
                    "size\t{simulation.statistics.size.median:exact}\t"
                    "{micromodel.statistics.size.median:exact}\t"
                    "{micromodel.statistics.true_size.median:exact}");
    hubtail_add_row(rows, paper,
                    "width\t{simulation.statistics.width.median}\t"
                    "{micromodel.statistics.width.median}\t"
                    "{micromodel.statistics.true_width.median}");
    hubtail_add_row(rows, paper,
                    "median depth\t{simulation.statistics.median_depth.median}\t"
                    "{micromodel.statistics.median_depth.median}\t-");
    hubtail_print_gap(page);
    hubtail_print_rows(page, rows, "lrrr");
}

static void print_demo(hubtail_page *page, const hubtail_report *report)
{
    print_chapter(page, hubtail_get(report->tree, "chapter"));
    print_paper(page, hubtail_get(report->tree, "paper"));
    hubtail_print_verdict(page, report->tree);
}

static void say_methods(GString *text, const json_t *tree)
{
    HUBTAIL_FIT_REPORT.say_methods(text, hubtail_get(tree, "chapter.fit"));
    HUBTAIL_ATTACH_REPORT.say_methods(text, hubtail_get(tree, "chapter.attach"));
    HUBTAIL_SIMULATION_REPORT.say_methods(text, hubtail_get(tree, "paper.simulation"));
}

static const hubtail_report_kind DEMO_REPORT = {"Two texts, computed afresh", say_methods};

hubtail_status hubtail_demo(uint64_t seed, const hubtail_run *run, hubtail_report **report,
                            hubtail_error *err)
{
    hubtail_demo_job job = {hubtail_report_new(&DEMO_REPORT, print_demo), seed, run, err};
    hubtail_put_count(job.report->tree, "seed", seed);
    hubtail_status status = hubtail_demo_chapter(&job);
    if (status == HUBTAIL_OK)
        status = hubtail_demo_paper(&job);
    if (status != HUBTAIL_OK) {
        hubtail_report_free(job.report);
        return status;
    }
    judge(job.report->tree);
    *report = job.report;
    return HUBTAIL_OK;
}
