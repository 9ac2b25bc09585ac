/* The call API, and what must hold of every option's row. */
#include "check.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "api/analysis.h"
#include "scratch_file.h"

static hubtail_call *new_call(const char *name)
{
    hubtail_call *call = NULL;
    assert_ok(hubtail_call_new(name, &call, NULL));
    return call;
}

static void for_each_option(void check(const hubtail_analysis *, const hubtail_option *, size_t))
{
    const hubtail_analysis *analysis;
    const hubtail_option *option;
    size_t place, count = 0;
    for (size_t i = 0; (analysis = hubtail_analysis_at(i)); i++)
        for (size_t j = 0;
             (option = hubtail_option_in(hubtail_find_analysis(analysis->name), j, &place));
             j++, count++)
            check(analysis, option, place);
    assert_true(count > 100);
}

static void check_default(const hubtail_analysis *analysis, const hubtail_option *option,
                          size_t place)
{
    if (!option->initial)
        return;
    hubtail_call *plain = new_call(analysis->name), *set = new_call(analysis->name);
    bool flag = option->type == HUBTAIL_OPTION_FLAG;
    assert_ok(hubtail_call_set(set, option->name, flag ? NULL : option->initial, NULL));
    const char *before = (char *)plain + place, *after = (char *)set + place;
    if (option->type >= HUBTAIL_OPTION_TEXT)
        assert_string_equal(*(char *const *)before, *(char *const *)after);
    else if (memcmp(before, after, sizeof(uint64_t)) != 0)
        fail_msg("%s: %s is not the default of %s", analysis->name, option->initial, option->name);
    hubtail_call_free(plain);
    hubtail_call_free(set);
}

static void stated_defaults_are_the_real_ones(void **state)
{
    (void)state;
    for_each_option(check_default);
}

static size_t count_named(const hubtail_analysis *analysis, const char *name)
{
    size_t count = 0;
    const hubtail_option *each;
    for (size_t i = 0; (each = hubtail_option_at(analysis, i)); i++)
        count += strcmp(each->name, name) == 0 || g_strcmp0(each->opposite, name) == 0;
    return count;
}

static void check_row(const hubtail_analysis *analysis, const hubtail_option *option, size_t place)
{
    assert_true(place < hubtail_find_analysis(analysis->name)->job_size);
    assert_true(option->help && !(option->initial && option->otherwise));
    assert_int_equal(option->value || option->words, option->type > HUBTAIL_OPTION_SWITCH);
    assert_int_equal(!option->opposite, !option->opposite_help);
    const char *lists[] = {option->name, option->opposite, option->needs, option->excludes};
    for (size_t i = 0; i < COUNT(lists); i++) {
        g_auto(GStrv) names = g_strsplit(lists[i] ? lists[i] : "", "|", -1);
        for (char **name = names; *name; name++)
            assert_int_equal(count_named(analysis, *name), 1);
    }
}

static void rows_are_whole_and_name_real_options(void **state)
{
    (void)state;
    for_each_option(check_row);
}

static void a_call_gives_the_typed_functions_report(void **state)
{
    (void)state;
    const char *path = scratch_text("degree\n1\n1\n2\n5\n");
    hubtail_sample_input sample = {.path = path};
    hubtail_degrees_options options = {true, 3};
    hubtail_degrees *degrees;
    assert_ok(hubtail_read_sample(path, NULL, NULL, &sample.histogram, &sample.info, NULL));
    assert_ok(hubtail_degrees_new(sample.histogram, &options, NULL, &degrees, NULL));
    hubtail_report *report = hubtail_degrees_report(&sample, &options, degrees);

    hubtail_call *call = new_call("degrees");
    assert_ok(hubtail_call_add_path(call, path, NULL));
    assert_ok(hubtail_call_set(call, "log-bins", "3e0", NULL));
    assert_ok(hubtail_call_run(call, NULL, NULL));
    assert_ok(hubtail_call_commit(call, NULL));
    char *expected, *actual;
    assert_ok(hubtail_report_string(report, HUBTAIL_FORMAT_JSON, &expected, NULL));
    assert_ok(hubtail_report_string(hubtail_call_report(call), HUBTAIL_FORMAT_JSON, &actual, NULL));
    assert_string_equal(actual, expected);
    assert_null(hubtail_report_figure_name(hubtail_call_report(call), 0));
    for (int twice = 0; twice < 2; twice++)
        assert_ok(hubtail_call_add_figures(call, NULL, NULL));
    assert_string_equal(hubtail_report_figure_name(hubtail_call_report(call), 1), "density");
    assert_null(hubtail_report_figure_name(hubtail_call_report(call), 2));

    free(expected);
    free(actual);
    hubtail_call_free(call);
    hubtail_report_free(report);
    hubtail_degrees_free(degrees);
    hubtail_histogram_free(sample.histogram);
}

static void a_file_appears_only_with_the_commit(void **state)
{
    (void)state;
    g_autofree char *path = g_strconcat(scratch_text(""), ".csv", NULL);
    for (int commits = 0; commits < 2; commits++) {
        hubtail_call *call = new_call("grow");
        assert_ok(hubtail_call_set(call, "nodes", "10", NULL));
        assert_ok(hubtail_call_set(call, "output", path, NULL));
        assert_ok(hubtail_call_run(call, NULL, NULL));
        g_autofree char *draft = g_strdup(hubtail_call_draft(call, 0));
        assert_true(access(draft, F_OK) == 0 && !hubtail_call_draft(call, 1));
        if (commits)
            assert_ok(hubtail_call_commit(call, NULL));
        hubtail_call_free(call);
        assert_true(access(draft, F_OK) != 0);
        assert_int_equal(unlink(path) == 0, commits);
    }
}

static void misuse_is_refused(void **state)
{
    (void)state;
    hubtail_error err;
    hubtail_call *call = NULL;
    assert_fails(hubtail_call_new("fits", &call, &err), HUBTAIL_EINVAL, &err, "no analysis 'fits'");
    call = new_call("fit");
    assert_fails(hubtail_call_set(call, "x", "1", &err), HUBTAIL_EINVAL, &err, "no option 'x'");
    assert_fails(hubtail_call_set(call, "xmin", NULL, &err), HUBTAIL_EINVAL, &err, "needs a value");
    assert_fails(hubtail_call_commit(call, &err), HUBTAIL_EINVAL, &err, "out of order");
    assert_fails(hubtail_call_add_figures(call, NULL, &err), HUBTAIL_EINVAL, &err, "out of order");
    assert_fails(hubtail_call_set(call, "seed", "9007199254740993.0", &err), HUBTAIL_EINVAL, &err,
                 "a whole number");
    assert_fails(hubtail_call_run(call, NULL, &err), HUBTAIL_EINVAL, &err, "has failed");
    hubtail_call_free(call);
    hubtail_call_free(NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stated_defaults_are_the_real_ones),
        cmocka_unit_test(rows_are_whole_and_name_real_options),
        cmocka_unit_test(a_call_gives_the_typed_functions_report),
        cmocka_unit_test(a_file_appears_only_with_the_commit),
        cmocka_unit_test(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
