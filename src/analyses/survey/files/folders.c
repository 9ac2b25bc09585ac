/* Files and folders to a list of files. */
#include <hubtail/survey_files.h>

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <glib.h>
#include <zlib.h>

#include "analyses/survey/files/marks.h"
#include "core/error.h"
#include "io/stream/same_file.h"
#include "io/values/pattern.h"

typedef struct {
    GPtrArray *files;
    GHashTable *seen; /* files and folders, by identity: a link may lead in a circle */
} listing;

/* The shell makes the file that it redirects to before the survey starts. */
static bool is_redirection(const struct stat *file)
{
    struct stat out, log;
    return (fstat(STDOUT_FILENO, &out) == 0 && hubtail_same_file(file, &out) &&
            file->st_size == 0) ||
           (fstat(STDERR_FILENO, &log) == 0 && hubtail_same_file(file, &log) && file->st_size == 0);
}

/* Pages and images are told by their names, and tables by how they start. */
static bool is_own_output(const char *path)
{
    static const char *const patterns[] = {HUBTAIL_JOURNAL_MARK "*",
                                           HUBTAIL_SURVEY_TEXT_MARK "*",
                                           HUBTAIL_SURVEY_CSV_MARK "*",
                                           HUBTAIL_SURVEY_OLD_CSV_MARK "*",
                                           "{\n  \"version\": \"*\",\n  \"warnings\": [*",
                                           "{\n  \"version\": \"*\",\n  \"figures\": [*"};
    if (hubtail_matches("(?i)\\.(html?|svg|pdf|png)(\\.gz)?$", path))
        return true;
    char start[64] = "";
    gzFile file = gzopen(path, "rbe"); /* which reads a plain file too */
    if (!file)
        return false;
    gzread(file, start, sizeof start - 1);
    gzclose(file);
    g_autofree char *text = g_utf8_make_valid(start, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++)
        if (g_pattern_match_simple(patterns[i], text))
            return true;
    return false;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* NULL if the folder cannot be read. */
static GPtrArray *visible_paths(const char *folder)
{
    DIR *dir = opendir(folder);
    if (!dir)
        return NULL;
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (const struct dirent *entry; (entry = readdir(dir));)
        if (*entry->d_name != '.')
            g_ptr_array_add(paths, g_build_filename(folder, entry->d_name, NULL));
    closedir(dir);
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

static void visit(listing *list, const char *path, bool named)
{
    struct stat file;
    g_autoptr(GPtrArray) inside = NULL;
    if (strcmp(path, "-") != 0 && stat(path, &file) == 0) {
        if (S_ISDIR(file.st_mode))
            inside = visible_paths(path);
        else if (!named && (!S_ISREG(file.st_mode) || is_redirection(&file) || is_own_output(path)))
            return;
        char *identity = g_strdup_printf("%jx:%jx", (uintmax_t)file.st_dev, (uintmax_t)file.st_ino);
        if (!g_hash_table_add(list->seen, identity))
            return;
    }
    if (!inside)
        g_ptr_array_add(list->files, g_strdup(path));
    for (size_t i = 0; inside && i < inside->len; i++)
        visit(list, inside->pdata[i], false);
}

hubtail_status hubtail_list_files(const char *const *paths, char ***files, hubtail_error *err)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    size_t from_input = 0;
    for (const char *const *path = paths; *path; path++)
        if (strcmp(*path, "-") == 0 && from_input++)
            return hubtail_fail(err, HUBTAIL_EINVAL, "standard input can be read only once");
    for (const char *const *path = paths; *path; path++)
        visit(&(listing){found, seen}, *path, true);
    if (!found->len) {
        g_autofree char *names = g_strjoinv(", ", (char **)paths);
        g_autofree char *valid = g_utf8_make_valid(names, -1);
        return hubtail_fail(err, HUBTAIL_EDATA, "there is no file to survey in '%s'", valid);
    }
    g_ptr_array_add(found, NULL);
    *files = (char **)g_ptr_array_free(g_steal_pointer(&found), false);
    return HUBTAIL_OK;
}

void hubtail_file_list_free(char **files)
{
    g_strfreev(files);
}

bool hubtail_is_listed(const char *path, const char *const *files)
{
    struct stat file;
    return hubtail_find_file(path, STDOUT_FILENO, &file) && hubtail_is_input(&file, files);
}
