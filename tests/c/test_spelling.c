/* Options in messages as each front writes them, and users' text as it was. */
#include "check.h"

#include <glib.h>
#include <string.h>

#include <hubtail/api/call.h>

#include "core/error.h"
#include "core/marks.h"
#include "render/report.h"

static const hubtail_spelling PYTHON = {"=", "True", "False", "'"},
                              R = {" = ", "TRUE", "FALSE", "\""};

static void assert_spelt(hubtail_error err, const hubtail_spelling *spelling, const char *expected)
{
    hubtail_error_spell(&err, spelling);
    assert_string_equal(err.message, expected);
}

static void options_follow_their_rows(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"give --min-size 2.", "give min_size=2.", "give min_size = 2."},
        {"--undirected", "directed=False", "directed = FALSE"},
        {"--multi 2", "multi=True 2", "multi = TRUE 2"},
        {"(--as sizes), --as bins", "(kind='sizes'), kind='bins'",
         "(kind = \"sizes\"), kind = \"bins\""},
        {"--as but trees", "kind= but trees", "kind = but trees"},
        {"--detection both give", "detection= both give", "detection = both give"},
        {"--ends both", "ends='both'", "ends = \"both\""},
        {"--tree none", "tree='none'", "tree = \"none\""},
        {"--side source", "side='source'", "side = \"source\""},
        {"--time COLUMN, or", "time=COLUMN, or", "time = COLUMN, or"},
        {"--encoding UTF-16LE if", "encoding='UTF-16LE' if", "encoding = \"UTF-16LE\" if"},
        {"--detection sentinel:P.", "detection='sentinel:P'.", "detection = \"sentinel:P\"."},
        {"--quiet, --nothing, --", "--quiet, --nothing, --", "--quiet, --nothing, --"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        hubtail_error err;
        hubtail_set_message(&err, "%-s", cases[i][0]);
        assert_string_equal(err.message, cases[i][0]);
        assert_spelt(err, &PYTHON, cases[i][1]);
        assert_spelt(err, &R, cases[i][2]);
    }
}

static void a_value_may_be_an_argument(void **state)
{
    (void)state;
    hubtail_error err;
    hubtail_set_message(&err, "--no-parent %s, --no-parent %s, --%-s %zu, --history \"%.*s\" 5%%s",
                        "007", "--multi", "parent", (size_t)2, 3, "50%!");
    assert_string_equal(err.message,
                        "--no-parent 007, --no-parent --multi, --parent 2, --history \"50%\" 5%s");
    assert_spelt(err, &PYTHON, "no_parent='007', no_parent='--multi', parent=2, history='50%' 5%s");
}

/* Every text of four such pieces, through a nested error and then a warning. */
static void no_text_forges_a_mark(void **state)
{
    (void)state;
    static const char *const pieces[] = {HUBTAIL_MARK, "<", ">", "-", "--multi", ""};
    for (size_t i = 0; i < 6 * 6 * 6 * 6; i++) {
        g_autofree char *text = g_strconcat(pieces[i % 6], pieces[i / 6 % 6], pieces[i / 36 % 6],
                                            pieces[i / 216], NULL);
        hubtail_error err;
        hubtail_set_message(&err, "%s%s --multi", text, text);
        hubtail_set_message(&err, "%s: %-s", text, err.marked);
        g_autofree char *plain = g_strdup_printf("%s: %s%s --multi", text, text, text);
        g_autofree char *spelt = g_strdup_printf("%s: %s%s multi=True", text, text, text);
        assert_string_equal(err.message, plain);
        assert_spelt(err, &PYTHON, spelt);

        hubtail_report *report = hubtail_report_new(NULL, NULL);
        json_auto_t *values =
            json_pack("{s:s, s:o}", "text", text, "cause", json_marked(err.message, err.marked));
        hubtail_warn(report, values, "{cause}{text}");
        hubtail_report_spell(report, &PYTHON);
        g_autofree char *warning = g_strconcat(spelt, text, NULL);
        assert_string_equal(hubtail_report_warning(report, 0),
                            g_strdelimit(warning, HUBTAIL_MARK, '?'));
        assert_null(hubtail_report_warning(report, 1));
        hubtail_report_free(report);
    }
}

static void a_long_message_is_cut_between_characters(void **state)
{
    (void)state;
    g_autoptr(GString) text = g_string_new(NULL);
    while (text->len < 2 * HUBTAIL_MARKED_BYTES) {
        g_string_append(text, "--multi \u20ac\u20ac\u20ac");
        hubtail_error err;
        hubtail_set_message(&err, "--tree %s", text->str);
        assert_true(g_utf8_validate(err.message, -1, NULL));
        assert_true(strlen(err.message) >= MIN(text->len, sizeof err.message - 3));
        hubtail_error_spell(&err, &PYTHON);
        assert_true(g_utf8_validate(err.message, -1, NULL));
        assert_null(strstr(err.message, "multi="));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_follow_their_rows),
        cmocka_unit_test(a_value_may_be_an_argument),
        cmocka_unit_test(no_text_forges_a_mark),
        cmocka_unit_test(a_long_message_is_cut_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
