/* Reports and output files as a C program uses them. The command's tests cover the rest. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include <hubtail/hubtail.h>

#include "check.h"
#include "polls.h"
#include "render/json.h"
#include "render/page.h"
#include "scratch_file.h"

static void patterns_are_filled_from_the_tree(void **state)
{
    (void)state;
    json_auto_t *tree = json_pack("{s:[sss]}", "list", "a", "b", "c");
    hubtail_put_count(tree, "in.one", 1);
    hubtail_put_count(tree, "in.seed", UINT64_MAX);
    hubtail_put_number(tree, "x", 1234.5678);
    hubtail_put_interval(tree, "range", (hubtail_interval){0.25, INFINITY});
    hubtail_put_string(tree, "name", "{x}\t\xff");
    g_autoptr(GString) text = g_string_new(NULL);
    hubtail_say(text, tree, "{in.one|loop}, {x|loop}, {x:6}, {in.seed:exact};");
    hubtail_say(text, tree, "{list}; {range:2}; {name}");
    assert_string_equal(text->str, "1 loop, 1,235 loops, 1234.57, 18446744073709551615; "
                                   "a, b and c; 0.25 to -; {x}?\xef\xbf\xbd");
}

static void tables_align_and_paragraphs_wrap(void **state)
{
    (void)state;
    char text[256] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    hubtail_page page = {.medium = &HUBTAIL_PLAIN_TEXT, .stream = stream};
    g_autoptr(GString) rows = g_string_new(NULL);
    hubtail_add_row(rows, NULL, "é\t1\tx");
    hubtail_add_row(rows, NULL, "abc\t100\tyyy");
    hubtail_print_rows(&page, rows, "lrl");
    g_autofree char *word = g_strnfill(76, 'w'), *words = g_strconcat(word, " a b", NULL);
    hubtail_print_paragraph(&page, NULL, words);
    assert_int_equal(fclose(stream), 0);
    g_autofree char *expected =
        g_strdup_printf("  é      1  x\n  abc  100  yyy\n  %s a\n  b\n", word);
    assert_string_equal(text, expected);
}

static hubtail_report *report_on_a_fit(hubtail_fit_result *result)
{
    hubtail_sample_input sample = {0};
    assert_ok(hubtail_histogram_new((double[]){1, 2, 3, 4, 6, 11}, (uint64_t[]){80, 12, 4, 2, 1, 1},
                                    6, &sample.histogram, NULL));
    assert_ok(hubtail_fit(sample.histogram, NULL, NULL, result, NULL));
    hubtail_report *report = hubtail_fit_report(&sample, NULL, result);
    hubtail_histogram_free(sample.histogram);
    return report;
}

static void json_reads_back_exactly(void **state)
{
    (void)state;
    hubtail_fit_result result;
    hubtail_report *report = report_on_a_fit(&result);
    char *text;
    assert_ok(hubtail_report_string(report, HUBTAIL_FORMAT_JSON, &text, NULL));
    json_auto_t *tree = hubtail_parse_json(text);
    assert_close(hubtail_number_of(hubtail_get(tree, "power_law.exponent")),
                 result.power_law.exponent, 0);
    assert_true(hubtail_is(tree, "input.kind", "values"));
    assert_null(hubtail_report_warning(report, json_array_size(hubtail_get(tree, "warnings"))));
    free(text);
    hubtail_report_free(report);
}

static void a_line_of_json_keeps_types_and_escapes(void **state)
{
    (void)state;
    const char line[] = "{\"a\\\"\":[1,1.0,-2.5e-07,18446744073709551615,5,6,7,8,9,[],{}],"
                        "\"b\":\"é/\\\\\\n\\t\\u001B\",\"c\":[null,true,false]}";
    json_auto_t *tree = hubtail_parse_json(line);
    json_auto_t *packed =
        json_pack("{s:[noo], s:s, s:[iffIiiiii[]{}]}", "c", json_boolean(true), json_boolean(false),
                  "b", "é/\\\n\t\x1b", "a\"", 1, 1.0, -2.5e-7, UINT64_MAX, 5, 6, 7, 8, 9);
    assert_true(json_equal(tree, packed));
    hubtail_put_count(packed, "b", 1);
    assert_false(json_equal(tree, packed));
    char text[2 * sizeof line] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    hubtail_print_json_line(stream, tree);
    assert_int_equal(fclose(stream), 0);
    assert_string_equal(text, line);
    for (size_t length = strlen(line); length--;) {
        text[length] = '\0';
        assert_null(hubtail_parse_json(text));
    }
    g_autofree char *deep = g_strnfill(1000000, '[');
    const char *bad[] = {deep, "[1,]", "[1 2]", "{1:2}", "1 1", "-", "\"\\x\"", "\"\\u0000\""};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        assert_null(hubtail_parse_json(bad[i]));
}

static void html_comes_whole_or_as_a_fragment(void **state)
{
    (void)state;
    hubtail_fit_result result;
    hubtail_report *report = report_on_a_fit(&result);
    char *whole, *fragment;
    assert_ok(hubtail_report_html(report, NULL, NULL, &whole, NULL));
    assert_true(g_str_has_prefix(whole, "<!DOCTYPE html>"));
    assert_null(strstr(whole, "<pre"));
    free(whole);
    assert_ok(hubtail_report_html(report, NULL, "fit(x < 1)\xff", &whole, NULL));
    assert_non_null(strstr(whole, "fit(x &lt; 1)\xef\xbf\xbd</pre>"));
    assert_ok(hubtail_report_string(report, HUBTAIL_FORMAT_HTML, &fragment, NULL));
    assert_true(g_str_has_prefix(fragment, "<div") && g_str_has_suffix(fragment, "</div>\n"));
    assert_non_null(strstr(fragment, "<h2>Verdict: "));
    assert_non_null(strstr(fragment, "<th scope=\"row\">exponent</th><td class=\"number\">"));
    free(whole);
    free(fragment);
    assert_int_equal(hubtail_report_html(report, "ccdf", NULL, &whole, NULL), HUBTAIL_EDATA);
    hubtail_report_free(report);
}

static void a_file_appears_at_the_commit_with_the_same_bytes(void **state)
{
    (void)state;
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL), *written = NULL;
    g_autofree char *path = g_build_filename(folder, "fit.txt", NULL);
    hubtail_fit_result result;
    hubtail_report *report = report_on_a_fit(&result);
    hubtail_output *output;
    assert_ok(hubtail_output_open(path, NULL, &output, NULL));
    assert_ok(hubtail_report_write(report, HUBTAIL_FORMAT_TEXT, output, NULL));
    assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
    assert_ok(hubtail_output_commit(output, NULL));
    hubtail_output_free(output);

    char *text;
    assert_ok(hubtail_report_string(report, HUBTAIL_FORMAT_TEXT, &text, NULL));
    assert_true(g_file_get_contents(path, &written, NULL, NULL));
    assert_string_equal(written, text);
    assert_int_equal(unlink(path), 0);
    assert_int_equal(rmdir(folder), 0);
    free(text);
    hubtail_report_free(report);
}

static void gzip_is_whole_when_empty_and_after_a_flush(void **state)
{
    (void)state;
    g_autofree char *path = g_strconcat(scratch_text(""), ".gz", NULL);
    for (int writes = 0; writes < 3; writes++) {
        hubtail_output *output;
        assert_ok(hubtail_output_open(path, NULL, &output, NULL));
        for (int i = 0; i < writes; i++) {
            assert_ok(hubtail_output_write(output, &"ab"[i], 1, NULL));
            assert_ok(hubtail_output_flush(output, NULL));
        }
        assert_ok(hubtail_output_commit(output, NULL));
        hubtail_output_free(output);
        char text[4];
        gzFile file = gzopen(path, "rb");
        assert_int_equal(gzread(file, text, sizeof text), writes);
        assert_memory_equal(text, "ab", writes);
        assert_false(gzdirect(file));
        assert_int_equal(gzclose(file), Z_OK);
    }
    assert_int_equal(unlink(path), 0);
}

static void a_failed_write_fails_the_commit(void **state)
{
    (void)state;
    static const char block[1 << 20];
    hubtail_error err;
    hubtail_output *output;
    assert_ok(hubtail_output_open("/dev/full", NULL, &output, &err));
    assert_fails(hubtail_output_write(output, block, sizeof block, &err), HUBTAIL_EIO, &err,
                 "No space");
    assert_fails(hubtail_output_write(output, "x", 1, &err), HUBTAIL_EIO, &err, "No space");
    assert_fails(hubtail_output_commit(output, &err), HUBTAIL_EIO, &err, "No space");
    hubtail_output_free(output);
}

static void degrees_refuse_what_they_cannot_describe(void **state)
{
    (void)state;
    hubtail_error err;
    hubtail_histogram *empty;
    hubtail_degrees *degrees;
    assert_ok(hubtail_histogram_new((double[]){NAN}, NULL, 1, &empty, NULL));
    hubtail_degrees_options options = {.log_bins = HUBTAIL_MAX_BINS};
    assert_fails(hubtail_degrees_new(empty, &options, NULL, &degrees, &err), HUBTAIL_EDATA, &err,
                 "no values");
    options.log_bins++;
    assert_fails(hubtail_degrees_new(empty, &options, NULL, &degrees, &err), HUBTAIL_EINVAL, &err,
                 "1000001 bins");
    hubtail_histogram_free(empty);
}

static void degrees_stop_when_asked(void **state)
{
    (void)state;
    enum { N = 200000 };
    static double values[N];
    hubtail_histogram *data;
    hubtail_degrees *degrees = NULL;
    hubtail_error err;
    for (size_t i = 0; i < N; i++)
        values[i] = (double)i;
    assert_ok(hubtail_histogram_new(values, NULL, N, &data, NULL));
    listener heard = {.stop_at = 1};
    hubtail_run run = {.progress = count_poll, .user = &heard};
    hubtail_degrees_options options = {true, 20};
    assert_fails(hubtail_degrees_new(data, &options, &run, &degrees, &err), HUBTAIL_ECANCELLED,
                 &err, "cancelled");
    assert_int_equal(heard.polls, 1);
    assert_null(degrees);

    assert_ok(hubtail_degrees_new(data, &options, NULL, &degrees, &err));
    assert_close(degrees->mean, (N - 1) / 2.0, 1e-15);
    assert_int_equal(degrees->zeros, 1);
    for (size_t i = 0; i < N; i++)
        assert_close(degrees->ccdf[i], (double)(N - i) / N, 1e-15);
    assert_close(degrees->poisson_ccdf[N / 2 - 20000], 1, 1e-15);
    hubtail_degrees_free(degrees);
    hubtail_histogram_free(data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patterns_are_filled_from_the_tree),
        cmocka_unit_test(tables_align_and_paragraphs_wrap),
        cmocka_unit_test(json_reads_back_exactly),
        cmocka_unit_test(a_line_of_json_keeps_types_and_escapes),
        cmocka_unit_test(html_comes_whole_or_as_a_fragment),
        cmocka_unit_test(a_file_appears_at_the_commit_with_the_same_bytes),
        cmocka_unit_test(gzip_is_whole_when_empty_and_after_a_flush),
        cmocka_unit_test(a_failed_write_fails_the_commit),
        cmocka_unit_test(degrees_refuse_what_they_cannot_describe),
        cmocka_unit_test(degrees_stop_when_asked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
