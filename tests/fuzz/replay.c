/* Gives each target its seeds, and the inputs that once broke it. */
#include <glib.h>

#include "check.h"
#include "targets.h"

static void replay(void **state)
{
    const char *target = *state;
    g_autofree char *folder = g_build_filename(TEST_SOURCE_DIR, "fuzz", "inputs", target, NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    size_t count = 0, size;
    for (const char *name; (name = g_dir_read_name(listing)); count++) {
        g_autofree char *path = g_build_filename(folder, name, NULL), *bytes = NULL;
        assert_true(g_file_get_contents(path, &bytes, &size, NULL));
        print_message("%s\n", name);
        fuzz_reader(target, bytes, size);
    }
    assert_true(count > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(replay, "values"),
                                       cmocka_unit_test_prestate(replay, "networks"),
                                       cmocka_unit_test_prestate(replay, "times"),
                                       cmocka_unit_test_prestate(replay, "cascades"),
                                       cmocka_unit_test_prestate(replay, "bytes"),
                                       cmocka_unit_test_prestate(replay, "xml"),
                                       cmocka_unit_test_prestate(replay, "workbooks")};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
