/* The figure of the test that holds for any offspring law. */
#include "analyses/cascade/report/check.h"
#include "render/figure.h"

enum { MOST_SCORES = 2 * HUBTAIL_NUM_STATISTICS };

/* Statistics as standard scores among their draws. */
typedef struct {
    size_t size;
    char *names[MOST_SCORES + 1];
    double place[MOST_SCORES], observed[MOST_SCORES], low[MOST_SCORES], high[MOST_SCORES];
} score_list;

static void add_scores(score_list *list, const hubtail_comparison *comparison, const char *whose)
{
    for (hubtail_statistic s = 0; s < HUBTAIL_NUM_STATISTICS; s++) {
        const hubtail_summary *draws = &comparison->statistics[s].draws;
        if (!draws->count)
            continue;
        double scale = draws->sd > 0 ? 1 / draws->sd : 1;
        g_autofree char *name = hubtail_statistic_text(hubtail_statistic_name(s));
        size_t i = list->size++;
        list->names[i] = g_strconcat(whose, name, NULL);
        list->place[i] = (double)i;
        list->observed[i] = (comparison->statistics[s].observed - draws->mean) * scale;
        list->low[i] = (draws->quantiles[HUBTAIL_LOW] - draws->mean) * scale;
        list->high[i] = (draws->quantiles[HUBTAIL_HIGH] - draws->mean) * scale;
    }
}

void hubtail_add_exact_test_figure(hubtail_report *report, const hubtail_check_result *result)
{
    score_list list = {0};
    add_scores(&list, &result->given_counts, "Largest: ");
    if (hubtail_pool_adds(report->tree))
        add_scores(&list, &result->pooled, "Mean: ");
    hubtail_figure *figure = hubtail_figure_add(
        report, (hubtail_figure){
                    .name = "exact_test",
                    .title = "Given the offspring counts",
                    .caption = "What the verdict rests on: each statistic among those of random "
                               "trees with the same offspring counts. A mean is over the trees "
                               "whose counts allow more than one shape.",
                    .x = {.label = "Standard score"},
                    .y = {.reversed = true, .categories = (const char *const *)list.names}});
    hubtail_series_add(figure, (hubtail_series){.kind = HUBTAIL_RANGES,
                                                .label = "Middle 95% of draws",
                                                .size = list.size,
                                                .x = (double[MOST_SCORES]){0},
                                                .y = list.place,
                                                .low = list.low,
                                                .high = list.high});
    hubtail_series_add(figure, (hubtail_series){.kind = HUBTAIL_MARKS,
                                                .label = "Observed",
                                                .size = list.size,
                                                .x = list.observed,
                                                .y = list.place});
    for (size_t i = 0; i < list.size; i++)
        g_free(list.names[i]);
}
