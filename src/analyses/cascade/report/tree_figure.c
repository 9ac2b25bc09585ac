#include "analyses/cascade/report/tree_figure.h"

#include "core/parallel.h"

#include <math.h>

#include "io/values/format_number.h"

/* A panel's width holds about MOST_SPOKES lines from one point that can be told apart. */
enum { MOST_DOTS = 100, MOST_SPOKES = 50, LEAST_FAN = 20 };

static char *title_of(const char *subject, const hubtail_drawing *drawing)
{
    hubtail_number_text size = hubtail_rounded(drawing->size, 1);
    if (drawing->drawn < drawing->size)
        return g_strdup_printf("%s: top %s of %s nodes", subject,
                               hubtail_rounded(drawing->drawn, 1).text, size.text);
    return drawing->size
               ? g_strdup_printf("%s: %s node%s", subject, size.text, drawing->size == 1 ? "" : "s")
               : g_strdup(subject);
}

static bool is_spoke(const hubtail_drawing *drawing, size_t segment, size_t first)
{
    for (size_t i = segment + 1; i < drawing->num_segments; i++)
        if (drawing->from_x[i] == drawing->to_x[segment] &&
            drawing->from_depth[i] == drawing->to_depth[segment])
            return false;
    return drawing->from_x[segment] == drawing->from_x[first] &&
           drawing->from_depth[segment] == drawing->from_depth[first];
}

/* A fan is a node's lines to a row of leaves. Drawn whole, a large one is a solid triangle, so most
 * of its lines get NaN in this copy of from_x. Returns whether any did. */
static bool thin_fans(const hubtail_drawing *drawing, double *from_x)
{
    double leaves = 0;
    for (size_t i = 0; i < drawing->num_segments; i++) {
        from_x[i] = drawing->from_x[i];
        leaves = fmax(leaves, drawing->to_x[i] + 1);
    }
    bool thinned = false;
    for (size_t first = 0, end; leaves > MOST_DOTS && first < drawing->num_segments; first = end) {
        for (end = first; end < drawing->num_segments && is_spoke(drawing, end, first);)
            end++;
        double gaps = (double)(end - first) - 1, step = gaps / ceil(gaps * MOST_SPOKES / leaves);
        for (size_t i = 1; end - first >= LEAST_FAN && i + 1 < end - first; i++)
            if (fabs(remainder((double)i + 0.01, step)) > 0.5) {
                from_x[first + i] = NAN;
                thinned = true;
            }
        end += end == first;
    }
    return thinned;
}

hubtail_figure *hubtail_tree_figure(hubtail_report *report, hubtail_figure words,
                                    const hubtail_drawing *drawing, unsigned style)
{
    bool dots = drawing->drawn <= MOST_DOTS;
    double from_x[HUBTAIL_DRAWN_SEGMENTS];
    bool thinned = thin_fans(drawing, from_x);
    g_autofree char *title = title_of(words.title, drawing);
    g_autofree char *caption = g_strconcat(
        words.caption, drawing->size ? " The root is at the top." : "",
        dots ? "" : " An upright line is a chain of only children.",
        thinned ? " Of a node's lines to a long row of leaves, only some are drawn." : "",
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
                                                .x = from_x,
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

typedef struct {
    const hubtail_forest *forest;
    hubtail_drawing *drawing;
} drawing_job;

static hubtail_status draw_largest(void *context, G_GNUC_UNUSED unsigned worker,
                                   G_GNUC_UNUSED uint64_t item, hubtail_error *err)
{
    const drawing_job *job = context;
    hubtail_tree tree = hubtail_forest_tree(job->forest, hubtail_forest_largest(job->forest));
    return hubtail_drawing_init(job->drawing, tree, err);
}

hubtail_status hubtail_largest_tree_figure(hubtail_report *report, const hubtail_forest *forest,
                                           hubtail_figure *beside, const hubtail_run *run,
                                           hubtail_error *err)
{
    hubtail_drawing drawing = {0};
    hubtail_status status = hubtail_parallel_for(run, "drawing", 1, 1, draw_largest,
                                                 &(drawing_job){forest, &drawing}, err);
    if (status != HUBTAIL_OK) {
        hubtail_drawing_release(&drawing);
        return status;
    }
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
