/* The command, which also writes to the file "trace" a line of JSON for each path that it looks up,
 * and for each report's tree. The linker's --wrap sends those calls here. */
#include "render/json.h"
#include "render/report.h"

static void trace(json_t *line)
{
    static GMutex lock;
    static FILE *stream;
    g_mutex_lock(&lock);
    stream = stream ? stream : fopen("trace", "w");
    hubtail_print_json_line(stream, line);
    fputc('\n', stream);
    g_mutex_unlock(&lock);
    json_decref(line);
}

/* A path that meets a null on its way says nothing about the rest of its spelling. */
static void trace_path(const char *if_absent, const json_t *tree, const char *path)
{
    g_auto(GStrv) keys = g_strsplit(path, ".", 0);
    for (char **key = keys; *key; key++) {
        if (!tree || json_is_null(tree))
            return;
        tree = json_object_get(tree, *key);
        if (!tree)
            break;
    }
    trace(json_pack("{s:s}", tree ? "found" : if_absent, path));
}

// NOLINTBEGIN: the names are the linker's.
#define WRAP(name, type, parameters, arguments, first)                                             \
    __typeof__(name) __real_##name, __wrap_##name;                                                 \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        first;                                                                                     \
        return __real_##name arguments;                                                            \
    }
#define PATH const json_t *tree, const char *path

WRAP(hubtail_get, json_t *, (PATH), (tree, path), trace_path("absent", tree, path))
WRAP(hubtail_has, bool, (PATH), (tree, path), trace_path("absent", tree, path))
WRAP(hubtail_number_at, double, (PATH), (tree, path), trace_path("absent", tree, path))
WRAP(hubtail_is, bool, (PATH, const char *text), (tree, path, text),
     trace_path("absent", tree, path))
WRAP(hubtail_report_free, void, (hubtail_report * report), (report),
     trace(json_pack("{s:O}", "tree", report ? report->tree : NULL)))

/* Patterns are filled by this copy of the code, whose look-ups are marked as printed. */
#define hubtail_get(tree, path) (trace_path("dash", tree, path), __real_hubtail_get(tree, path))
#include "render/text.c"
// NOLINTEND
