#include "io/stream/archive_members.h"

#include <fnmatch.h>
#include <glib.h>
#include <string.h>

#include "core/error.h"
#include "io/stream/file_signature.h"

/* Hidden files, notes, and what KONECT puts beside its out.NAME. The first pattern that matches the
 * file's own name decides. */
static bool is_aside(const char *path)
{
    static const struct {
        const char *pattern;
        bool aside;
    } rules[] = {{".?*", true},           {"thumbs.db", true},        {"desktop.ini", true},
                 {"meta.txt", false},     {"ent.txt", false},         {"rel.txt", false},
                 {"*.[ct]sv", false},     {"meta.?*", true},          {"ent.?*", true},
                 {"rel.?*", true},        {"readme", true},           {"readme[._-]*", true},
                 {"licen[cs]e", true},    {"licen[cs]e[._-]*", true}, {"copying", true},
                 {"copying[._-]*", true}, {"citation", true},         {"citation[._-]*", true}};
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    if (strstr(path, "__MACOSX/"))
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        if (fnmatch(rules[i].pattern, name, FNM_CASEFOLD) == 0)
            return rules[i].aside;
    return false;
}

static bool is_asked(const char *path, const char *asked)
{
    size_t length = strlen(path), end = strlen(asked);
    return g_str_has_suffix(path, asked) && (length == end || path[length - end - 1] == '/');
}

void hubtail_members_list(hubtail_members *m, const char *path)
{
    g_autofree char *name = g_utf8_make_valid(path, -1);
    for (char *c = name; *c; c++)
        if (g_ascii_iscntrl(*c))
            *c = ' ';
    size_t used = strlen(m->names);
    if (used + strlen(name) + sizeof ", \"\"" <= sizeof m->names)
        g_snprintf(m->names + used, sizeof m->names - used, "%s\"%s\"", used ? ", " : "", name);
    else
        m->full = true;
    m->listed++;
}

hubtail_status hubtail_members_add(hubtail_members *m, const char *path, hubtail_error *err)
{
    if (strcmp(path, "[Content_Types].xml") == 0 || strcmp(path, "mimetype") == 0)
        return hubtail_refuse_document(m->archive, err);
    bool asked = m->asked && is_asked(path, m->asked);
    if (asked || !is_aside(path)) {
        hubtail_members_list(m, path);
        m->chosen += asked || !m->asked;
    }
    return HUBTAIL_OK;
}

hubtail_status hubtail_members_check(const hubtail_members *m, hubtail_error *err)
{
    const char *more = m->full ? " and more" : "";
    if (m->chosen == 1)
        return HUBTAIL_OK;
    if (!m->listed)
        return hubtail_fail(err, HUBTAIL_EDATA, "%s: the archive holds no data file", m->archive);
    if (m->asked)
        return hubtail_fail(err, HUBTAIL_EDATA, "%s: %s named \"%s\"; the archive holds %s%s",
                            m->archive, m->chosen ? "several files are" : "no file is", m->asked,
                            m->names, more);
    return hubtail_fail(err, HUBTAIL_EDATA,
                        "%s: the archive holds %zu data files; say which with --member NAME: %s%s",
                        m->archive, m->listed, m->names, more);
}
