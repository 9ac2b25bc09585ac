#include "analyses/cascade/read/cluster_cells.h"

#include <glib.h>
#include <hubtail/forest.h>
#include <math.h>

#include "io/sample/bin_label.h"
#include "io/values/date.h"
#include "io/values/number.h"

static char decimal_mark(const hubtail_table *t)
{
    if (t->decimal_mark)
        return t->decimal_mark;
    return t->separator == ';' ? ',' : '.';
}

/* A spreadsheet shows the band 5-9 as 05-Sep, 9-May or 05/09/2024. */
static bool is_date(hubtail_cell cell)
{
    g_autofree char *with_year =
        g_strdup_printf("%.*s 2000", (int)MIN(cell.length, HUBTAIL_LONGEST_DATE), cell.text);
    hubtail_date date;
    return hubtail_parse_date(cell, &date) ||
           (strpbrk(with_year, "abcelnprtuvyABCELNPRTUVY") &&
            hubtail_parse_date(hubtail_cell_of(with_year), &date));
}

static bool is_count(double x)
{
    return x >= 0 && x <= HUBTAIL_MAX_COUNT && x == floor(x);
}

/* Returns what is wrong with a cell that is not a number, or NULL. */
static const char *read_band(hubtail_cell cell, char mark, uint64_t *size, uint64_t *more)
{
    hubtail_bin_label band = {.low = HUBTAIL_MAX_COUNT, .high = INFINITY};
    if (!hubtail_cell_is_infinity(cell) && !hubtail_parse_bin_label(cell, mark, &band))
        return is_date(cell)
                   ? "is a date, which is what a spreadsheet makes of a band such as 5-9; type the "
                     "band again as 5 to 9, or in a column that is formatted as text"
                   : "is not a number, nor a band such as 5-9 or 50+";
    double low = band.low + (band.low_end == HUBTAIL_END_EXCLUDED),
           high = band.high - (band.high_end == HUBTAIL_END_EXCLUDED);
    if (!is_count(low) || !(isinf(high) || is_count(high)) || high < low)
        return "is not a band of whole numbers from the smaller to the larger, such as 5-9";
    *size = (uint64_t)low;
    *more = isinf(high) ? HUBTAIL_OPEN_ENDED : (uint64_t)(high - low);
    return NULL;
}

hubtail_status hubtail_rows_sizes(const hubtail_rows *rows, size_t column, uint64_t *sizes,
                                  uint64_t *more, hubtail_error *err)
{
    memset(more, 0, rows->count * sizeof *more);
    if (hubtail_rows_counts(rows, column, sizes, NULL) == HUBTAIL_OK)
        return HUBTAIL_OK;
    hubtail_status status = HUBTAIL_OK;
    for (size_t i = 0; i < rows->count && status == HUBTAIL_OK; i++) {
        hubtail_cell cell = hubtail_rows_cell(rows, i, column);
        hubtail_rows row = hubtail_rows_one(rows, i);
        const char *fault;
        if (hubtail_cell_is_missing(cell) || cell.length > HUBTAIL_MAX_NUMBER_LENGTH ||
            hubtail_cell_is_number(cell))
            status = hubtail_rows_counts(&row, column, &sizes[i], err);
        else if ((fault = read_band(cell, decimal_mark(rows->table), &sizes[i], &more[i])))
            status = hubtail_rows_refuse(rows, i, column, fault, err);
    }
    return status;
}

hubtail_status hubtail_rows_ongoing(const hubtail_rows *rows, size_t column, uint64_t *more,
                                    hubtail_error *err)
{
    const char *yes = "1|true|yes|t|y|x|1.0|1,0|ongoing|open|active";
    const char *no = "0|false|no|f|n|-|0.0|0,0|finished|ended|closed|inactive";
    for (size_t i = 0; i < rows->count; i++) {
        hubtail_cell cell = hubtail_rows_cell(rows, i, column);
        if (hubtail_cell_is_among(cell, no) || hubtail_cell_is_missing(cell))
            continue;
        if (!hubtail_cell_is_among(cell, yes))
            return hubtail_rows_refuse(rows, i, column,
                                       "does not say whether a cluster is ongoing; write 1 or 0, "
                                       "TRUE or FALSE, or yes or no, or give --ongoing none",
                                       err);
        more[i] = HUBTAIL_OPEN_ENDED;
    }
    return HUBTAIL_OK;
}

/* NaN if it is no number, percentage or fraction. */
static double read_share(hubtail_cell cell, char mark)
{
    const char *slash = memchr(cell.text, '/', cell.length);
    bool percent = cell.text[cell.length - 1] == '%';
    hubtail_cell top = {.text = cell.text,
                        .length = slash ? slash - cell.text : cell.length - percent};
    double part, whole = percent ? 100 : 1;
    while (top.length && top.text[top.length - 1] == ' ')
        top.length--;
    if (slash &&
        !hubtail_parse_decimal(
            (hubtail_cell){.text = slash + 1, .length = cell.text + cell.length - slash - 1}, mark,
            &whole))
        return NAN;
    return hubtail_parse_decimal(top, mark, &part) && whole > 0 ? part / whole : NAN;
}

hubtail_status hubtail_rows_chances(const hubtail_rows *rows, size_t column, double *chances,
                                    hubtail_error *err)
{
    for (size_t i = 0; i < rows->count; i++) {
        hubtail_cell cell = hubtail_rows_cell(rows, i, column);
        chances[i] = NAN;
        if (hubtail_cell_is_missing(cell))
            continue;
        chances[i] = read_share(cell, memchr(cell.text, ',', cell.length) ? ',' : '.');
        if (!(chances[i] > 0 && chances[i] <= 1))
            return hubtail_rows_refuse(rows, i, column,
                                       "is not a chance of detection, which is above 0 and at most "
                                       "1, such as 0.1, 174/1646 or 10%",
                                       err);
    }
    return HUBTAIL_OK;
}
