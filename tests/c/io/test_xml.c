#include "check.h"
#include "scratch_file.h"
#include "xml_twin.h"

static const char PLAIN[] =
    "<r><a/><edge source=\"a\" target='b' >\r\n\t<data key=\"k\">1.5</data></edge>\n"
    "<n a='' b='é' c='>' /><a/>x</r>";

/* Each is put at each place of the plain text, with and without the byte that was there. */
static void the_fast_path_reads_as_expat_does(G_GNUC_UNUSED void **state)
{
    static const char *const pieces[] = {"",
                                         "<",
                                         ">",
                                         "/",
                                         "=",
                                         "'",
                                         "\"",
                                         " ",
                                         "\t",
                                         "\n",
                                         "\r",
                                         "\x0B",
                                         "\x7F",
                                         "a",
                                         "1",
                                         "-",
                                         ":",
                                         "&",
                                         "&lt;",
                                         "]",
                                         "]]>",
                                         "é",
                                         "\uFFFD",
                                         "\xEF\xBF\xBE",
                                         "\U0001F600",
                                         "<a>",
                                         "</a>",
                                         "<!-- <a> -->",
                                         "<![CDATA[<a/>]]>",
                                         "<?p <a/>?>",
                                         " a='1'",
                                         " xmlns='u'",
                                         " d='' e='' f='' g='' h='' i='' j=''",
                                         "<a_name_that_is_longer_than_32_bytes/>"};
    size_t counts[2] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++)
        for (size_t k = 2 * strlen("<r"); k < 2 * strlen(PLAIN); k++) {
            g_autofree char *text =
                g_strdup_printf("%.*s%s%s", (int)(k / 2), PLAIN, pieces[i], &PLAIN[(k + 1) / 2]);
            bool read;
            if (!g_utf8_validate(text, -1, NULL))
                continue;
            if (!xml_twins_agree(scratch_text(text), text, strlen(text), &read))
                fail_msg("%s", text);
            counts[read]++;
        }
    assert_true(counts[false] > 1000 && counts[true] > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_fast_path_reads_as_expat_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
