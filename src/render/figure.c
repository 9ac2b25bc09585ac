#include "render/figure.h"

#include <stdlib.h>

#include "core/memory.h"
#include "render/figure_rows.h"
#include "render/report.h"

/* As in a report's text, a control character shows as a question mark. */
static const char *own_text(hubtail_figure *figure, const char *text)
{
    char *copy = text ? g_utf8_make_valid(text, -1) : NULL;
    for (char *c = copy; c && *c; c++)
        *c = g_ascii_iscntrl(*c) ? '?' : *c;
    g_ptr_array_add(figure->owned, copy);
    return copy;
}

static void own_axis(hubtail_figure *figure, hubtail_axis *axis)
{
    axis->label = own_text(figure, axis->label);
    if (!axis->categories)
        return;
    size_t count = g_strv_length((char **)axis->categories);
    const char **names = g_new0(const char *, count + 1);
    g_ptr_array_add(figure->owned, names);
    for (size_t i = 0; i < count; i++)
        names[i] = own_text(figure, axis->categories[i]);
    axis->categories = names;
}

hubtail_figure *hubtail_figure_add(hubtail_report *report, hubtail_figure figure)
{
    figure.series = g_array_new(FALSE, FALSE, sizeof(hubtail_series));
    figure.owned = g_ptr_array_new_with_free_func(g_free);
    figure.name = own_text(&figure, figure.name);
    figure.title = own_text(&figure, figure.title);
    figure.caption = own_text(&figure, figure.caption);
    own_axis(&figure, &figure.x);
    own_axis(&figure, &figure.y);
    hubtail_figure *added = g_memdup2(&figure, sizeof figure);
    g_ptr_array_add(report->figures, added);
    return added;
}

void hubtail_figure_recaption(hubtail_figure *figure, const char *first, const char *second)
{
    g_autofree char *caption = g_strjoin(" ", first, second, NULL);
    figure->caption = own_text(figure, caption);
}

void hubtail_figure_free(void *figure)
{
    g_array_unref(((hubtail_figure *)figure)->series);
    g_ptr_array_unref(((hubtail_figure *)figure)->owned);
    g_free(figure);
}

double *hubtail_figure_scratch(hubtail_figure *figure, size_t count)
{
    double *numbers = hubtail_allocate(count, sizeof *numbers);
    figure->incomplete |= !numbers;
    return numbers;
}

static const double *own_rows(hubtail_figure *figure, const double *column,
                              const hubtail_row_list *kept)
{
    double *copy = column ? hubtail_figure_scratch(figure, kept->size) : NULL;
    for (size_t i = 0; copy && i < kept->size; i++)
        copy[i] = column[kept->rows[i]];
    g_ptr_array_add(figure->owned, copy);
    return copy;
}

void hubtail_series_add(hubtail_figure *figure, hubtail_series series)
{
    hubtail_row_list kept = hubtail_visible_rows(figure, &series);
    figure->incomplete |= kept.failed;
    series.label = own_text(figure, series.label);
    series.style %= HUBTAIL_NUM_STYLES;
    series.size = kept.size;
    const double **columns[] = {&series.x, &series.y, &series.low, &series.high};
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        *columns[i] = own_rows(figure, *columns[i], &kept);
    if (series.size && !figure->incomplete)
        g_array_append_val(figure->series, series);
    free(kept.rows);
}
