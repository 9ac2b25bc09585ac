/* A figure's description, for drawing with something else. */
#include <math.h>

#include "render/draw/axis.h"
#include "render/draw/style.h"
#include "render/figure.h"
#include "render/json_path.h"

static json_t *axis_json(const hubtail_axis *axis)
{
    json_t *tree = json_object();
    hubtail_put_string(tree, "label", axis->label);
    hubtail_put_string(tree, "scale",
                       (const char *[]){"linear", "whole", "log", "dates"}[axis->scale]);
    hubtail_put_flag(tree, "reversed", axis->reversed);
    json_t *names = hubtail_put(tree, "categories", axis->categories ? json_array() : json_null());
    for (const char *const *name = axis->categories; name && *name; name++)
        json_array_append_new(names, json_string(*name));
    return tree;
}

static json_t *series_json(const hubtail_series *series)
{
    static const char *const kinds[] = {"points", "ranges", "line",     "band",  "area",
                                        "bars",   "cells",  "segments", "marks", "rules"};
    const hubtail_style *style = &HUBTAIL_STYLES[series->style];
    g_autofree char *colour = g_strdup_printf("#%06x", style->colour);
    json_t *tree = json_pack("{s:s, s:s, s:s, s:s, s:[]}", "kind", kinds[series->kind], "label",
                             series->label, "colour", colour, "marker", style->marker, "dashes");
    for (int i = 0; i < style->num_dashes; i++)
        json_array_append_new(hubtail_get(tree, "dashes"), json_real(style->dashes[i]));
    const char *names[] = {"x", "y", "low", "high"};
    const double *columns[] = {series->x, series->y, series->low, series->high};
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        json_t *numbers = hubtail_put(tree, names[i], columns[i] ? json_array() : json_null());
        for (size_t row = 0; columns[i] && row < series->size; row++)
            json_array_append_new(numbers, json_real(columns[i][row]));
    }
    if (series->kind == HUBTAIL_CELLS)
        hubtail_put_interval(tree, "cell",
                             (hubtail_interval){series->cell_width, series->cell_height});
    return tree;
}

json_t *hubtail_figure_json(const hubtail_figure *figure)
{
    json_t *tree = json_pack("{s:s, s:s, s:s, s:o, s:o, s:[]}", "name", figure->name, "title",
                             figure->title, "caption", figure->caption, "x", axis_json(&figure->x),
                             "y", axis_json(&figure->y), "series");
    for (int upright = 0; upright < 2; upright++)
        hubtail_put_interval(tree, upright ? "y.range" : "x.range",
                             hubtail_axis_range(figure, upright));
    for (size_t i = 0; i < figure->series->len; i++)
        json_array_append_new(hubtail_get(tree, "series"),
                              series_json(&g_array_index(figure->series, hubtail_series, i)));
    return tree;
}
