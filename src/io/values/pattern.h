#ifndef HUBTAIL_IO_VALUES_PATTERN_H
#define HUBTAIL_IO_VALUES_PATTERN_H

#include <glib.h>

#include "core/fork_guard.h"

/* Whether the bytes of `text` hold a match for a regular expression in Perl's syntax. */
static inline gboolean hubtail_matches(const char *pattern, const char *text)
{
    hubtail_delay_forks();
    gboolean matches = g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
    hubtail_allow_forks();
    return matches;
}

#endif
