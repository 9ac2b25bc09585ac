/* Breaking text into lines, and what drawing does to the process around it. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <hubtail/hubtail.h>

#include "check.h"
#include "render/draw/axis.h"
#include "render/draw/line_breaks.h"
#include "render/report.h"

static void assert_lines(const char *text, double width, int most, const char *expected)
{
    hubtail_text_block block = hubtail_break_lines(text, width, most);
    g_autoptr(GString) joined = g_string_new(NULL);
    for (int i = 0; i < block.num_lines; i++)
        g_string_append_printf(joined, i ? "|%s" : "%s", block.lines[i]);
    assert_string_equal(joined->str, expected);
}

/* A digit is a little over 5 points wide, and a Chinese character or an ellipsis 8. */
static void lines_break_between_words_if_they_can(void **state)
{
    (void)state;
    assert_lines(NULL, 30, 2, "");
    assert_lines("123 45  6789", 32, 3, "123 45|6789");
    assert_lines("12-3456 7", 30, 3, "12-|3456 7");
    assert_lines("123456789012345678", 30, 3, "12345|67890|1234…");
    assert_lines("1 年齢と性別", 32, 2, "1 年齢と|性別");
    assert_lines("123456789", 0, 2, "1|2…");
    assert_lines("12345\u03016", 30, 2, "12345\u0301|6");
}

static void no_text_breaks_the_xml_or_overruns_a_line(void **state)
{
    (void)state;
    assert_lines("a\x01\xc2\x85\u2028\xef\xbf\xbe\xef\xbf\xbfz", 100, 1, "a?????z");
    g_autoptr(GString) marks = g_string_new("a");
    for (int i = 0; i < HUBTAIL_LINE_BYTES; i++)
        g_string_append_unichar(marks, 0xE0100); /* four bytes, and no width */
    hubtail_text_block block = hubtail_break_lines(marks->str, 100, 2);
    assert_true(g_utf8_validate(block.lines[1], -1, NULL));
    assert_true(g_str_has_suffix(block.lines[1], "…"));
    assert_true(strlen(block.lines[1]) < HUBTAIL_LINE_BYTES);
}

static void dates_are_labelled_as_glib_would(void **state)
{
    (void)state;
    const struct {
        double span;
        const char *format;
    } scales[] = {{40, "%T"}, {9e3, "%m-%d %R"}, {2e6, "%F"}, {4e7, "%Y-%m"}, {2e9, "%Y"}};
    const double starts[] = {-2e10, -30, 951782390 /* just before a leap day */, 2.5e11};
    for (size_t i = 0; i < COUNT(scales) * COUNT(starts); i++) {
        double low = starts[i / COUNT(scales)], high = low + scales[i % COUNT(scales)].span;
        g_autoptr(GArray) ticks = hubtail_axis_ticks(
            &(hubtail_axis){.label = "", .scale = HUBTAIL_DATES}, (hubtail_interval){low, high}, 6);
        assert_in_range(ticks->len, 2, 7);
        for (size_t t = 0; t < ticks->len; t++) {
            hubtail_tick tick = g_array_index(ticks, hubtail_tick, t);
            g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc((gint64)tick.place);
            g_autofree char *label = g_date_time_format(date, scales[i % COUNT(scales)].format);
            assert_string_equal(tick.label, label);
        }
    }
}

/* 12 * 0.003 / 0.003 rounds to more than 12, the darkest shade. */
static void the_densest_cell_is_drawn(void **state)
{
    (void)state;
    hubtail_report *report = hubtail_report_new(NULL, NULL);
    const double share[] = {0.003};
    hubtail_series_add(hubtail_figure_add(report, (hubtail_figure){.name = "a"}),
                       (hubtail_series){HUBTAIL_CELLS, .size = 1, .x = share, .y = share,
                                        .low = share, .cell_width = 1, .cell_height = 1});
    char *svg;
    assert_ok(hubtail_report_image(report, NULL, HUBTAIL_IMAGE_SVG, &svg, &(size_t){0}, NULL));
    assert_non_null(strstr(svg, "fill=\"#0072b2\"/>"));
    free(svg);
    hubtail_report_free(report);
}

static int make_report(void **state)
{
    hubtail_report *report = *state = hubtail_report_new(NULL, NULL);
    hubtail_figure *figure = hubtail_figure_add(
        report, (hubtail_figure){.name = "a", .x.label = "Возраст", .y.label = "العمر"});
    const double values[] = {0.25, 0.5};
    hubtail_series_add(figure, (hubtail_series){.size = 2, .x = values, .y = values});
    return 0;
}

static int free_report(void **state)
{
    hubtail_report_free(*state);
    return 0;
}

static bool draws(const hubtail_report *report, hubtail_image_format format)
{
    char *bytes = NULL;
    hubtail_status status = hubtail_report_image(report, NULL, format, &bytes, &(size_t){0}, NULL);
    free(bytes);
    return status == HUBTAIL_OK;
}

static bool draws_every_format(const hubtail_report *report)
{
    return draws(report, HUBTAIL_IMAGE_SVG) && draws(report, HUBTAIL_IMAGE_PNG) &&
           draws(report, HUBTAIL_IMAGE_PDF);
}

static int count_threads(void)
{
    g_autoptr(GDir) tasks = g_dir_open("/proc/self/task", 0, NULL);
    int count = 0;
    while (g_dir_read_name(tasks))
        count++;
    return count;
}

static void drawing_leaves_no_thread(void **state)
{
    int before = count_threads();
    assert_true(draws_every_format(*state));
    assert_int_equal(count_threads(), before);
}

static atomic_bool stop;

static void *keep_drawing(void *report)
{
    while (!stop)
        if (!draws(report, HUBTAIL_IMAGE_PDF))
            return report;
    return NULL;
}

static void a_child_forked_meanwhile_can_draw(void **state)
{
#ifdef __SANITIZE_ADDRESS__
    skip(); /* the child could find the locks of the sanitizer's own allocator held */
#endif
    enum { CHILDREN = 20 };
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, keep_drawing, *state), 0);
    int status = 0;
    for (int i = 0; i < CHILDREN && status == 0; i++) {
        usleep(1000 * i);
        pid_t child = fork();
        if (child == 0) {
            alarm(60);
            _exit(!draws_every_format(*state));
        }
        assert_int_equal(waitpid(child, &status, 0), child);
    }
    stop = true;
    void *failed;
    pthread_join(thread, &failed);
    assert_null(failed);
    assert_int_equal(status, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_break_between_words_if_they_can),
        cmocka_unit_test(no_text_breaks_the_xml_or_overruns_a_line),
        cmocka_unit_test(dates_are_labelled_as_glib_would),
        cmocka_unit_test(the_densest_cell_is_drawn),
        cmocka_unit_test(drawing_leaves_no_thread),
        cmocka_unit_test(a_child_forked_meanwhile_can_draw),
    };
    return cmocka_run_group_tests(tests, make_report, free_report);
}
