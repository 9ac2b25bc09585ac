#include "report/figures/tree.h"

#include <math.h>

enum { MOST_DOTS = 100 };

hubtail_count_words hubtail_count_in_words(double count)
{
    hubtail_count_words words = {0};
    hubtail_format_rounded(words.text, count, 1);
    return words;
}

static char *title_of(const char *subject, const hubtail_drawing *drawing)
{
    hubtail_count_words size = hubtail_count_in_words(drawing->size);
    if (drawing->drawn < drawing->size)
        return g_strdup_printf("%s: top %s of %s nodes", subject,
                               hubtail_count_in_words(drawing->drawn).text, size.text);
    return drawing->size
               ? g_strdup_printf("%s: %s node%s", subject, size.text, drawing->size == 1 ? "" : "s")
               : g_strdup(subject);
}

hubtail_figure *hubtail_tree_figure(hubtail_report *report, hubtail_figure words,
                                    const hubtail_drawing *drawing, unsigned style)
{
    bool dots = drawing->drawn <= MOST_DOTS;
    g_autofree char *title = title_of(words.title, drawing);
    g_autofree char *caption = g_strconcat(
        words.caption, drawing->size ? " The root is at the top." : "",
        dots ? "" : " An upright line is a chain of only children.",
        drawing->drawn < drawing->size
            ? " The tree has too many leaves to draw, so only the nodes nearest the root are shown."
            : "",
        NULL);
    double height = drawing->drawn ? fmax(drawing->depth[drawing->drawn - 1], 1) : 1;
    words.title = title;
    words.caption = caption;
    words.y = (hubtail_axis){.label = "Depth",
                             .scale = HUBTAIL_WHOLE,
                             .range = {-0.04 * height, 1.04 * height},
                             .reversed = true};
    hubtail_figure *figure = hubtail_figure_add(report, words);
    hubtail_series_add(figure, (hubtail_series){.kind = HUBTAIL_SEGMENTS,
                                                .style = style,
                                                .size = drawing->num_segments,
                                                .x = drawing->from_x,
                                                .y = drawing->from_depth,
                                                .low = drawing->to_x,
                                                .high = drawing->to_depth});
    hubtail_series_add(figure, (hubtail_series){.kind = HUBTAIL_POINTS,
                                                .style = style,
                                                .size = dots ? drawing->drawn : 0,
                                                .x = drawing->x,
                                                .y = drawing->depth});
    return figure;
}

hubtail_status hubtail_largest_tree_figure(hubtail_report *report, const hubtail_forest *forest,
                                           hubtail_figure *beside, hubtail_error *err)
{
    hubtail_drawing drawing;
    hubtail_status status = hubtail_drawing_init(
        &drawing, hubtail_forest_tree(forest, hubtail_forest_largest(forest)), err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_figure words = {.name = "largest_tree",
                            .title = "Largest observed tree",
                            .caption = "The largest observed tree."};
    hubtail_figure *figure = hubtail_tree_figure(report, words, &drawing, HUBTAIL_STYLE_FIT);
    if (beside)
        figure->y.range = beside->y.range =
            figure->y.range.high > beside->y.range.high ? figure->y.range : beside->y.range;
    hubtail_drawing_release(&drawing);
    return HUBTAIL_OK;
}
