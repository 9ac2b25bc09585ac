#include "scratch_file.h"

#include <glib.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "check.h"

static char *scratch_path;

static void remove_scratch(void)
{
    unlink(scratch_path);
}

const char *scratch_file(const void *bytes, size_t size)
{
    if (!scratch_path) {
        assert_int_equal(close(g_file_open_tmp("hubtail-XXXXXX", &scratch_path, NULL)), 0);
        atexit(remove_scratch);
    }
    unlink(scratch_path); /* truncating would make some file systems flush */
    FILE *file = fopen(scratch_path, "wbx");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return scratch_path;
}

const char *scratch_text(const char *text)
{
    return scratch_file(text, strlen(text));
}

const char *describe_sample(const char *path, const hubtail_sample_options *options)
{
    static const char *const kinds[] = {"", "values", "counts", "edges"};
    static GString *text;
    text = text ? text : g_string_new("");
    hubtail_histogram *sample;
    hubtail_sample_info info;
    hubtail_error err;
    if (hubtail_read_sample(path, options, NULL, &sample, &info, &err) != HUBTAIL_OK) {
        g_string_printf(text, "error: %s", err.message);
        return text->str;
    }
    g_string_printf(text, "%s%s", info.graph.directed ? "directed " : "", kinds[info.kind]);
    for (size_t i = 0; i < sample->size; i++) {
        g_string_append_printf(text, " %.15g", sample->values[i]);
        if (sample->counts[i] > 1)
            g_string_append_printf(text, "*%" PRIu64, sample->counts[i]);
    }
    if (sample->missing)
        g_string_append_printf(text, ", %" PRIu64 " missing", sample->missing);
    hubtail_histogram_free(sample);
    return text->str;
}
