#include "progress.h"

#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include <glib.h>

#define ERASE_TO_END "\033[K"

static const char BAR[] = "##############################";
static gint64 first_drawing;
static atomic_bool visible;

static bool draw(G_GNUC_UNUSED void *user, const char *stage, uint64_t done, uint64_t total)
{
    if (g_get_monotonic_time() < first_drawing)
        return true;
    visible = true;
    if (total == 0) {
        fprintf(stderr, "\r%s: %" G_GUINT64_FORMAT ERASE_TO_END, stage, (guint64)done);
        return true;
    }
    double share = MIN((double)done / (double)total, 1);
    int width = sizeof BAR - 1;
    fprintf(stderr, "\r%s [%-*.*s] %3d%%" ERASE_TO_END, stage, width, (int)(share * width), BAR,
            (int)(share * 100));
    return true;
}

hubtail_progress_fn *cli_progress_start(void)
{
    first_drawing = g_get_monotonic_time() + G_USEC_PER_SEC;
    return isatty(STDERR_FILENO) ? draw : NULL;
}

void cli_progress_clear(void)
{
    static const char erase[] = "\r" ERASE_TO_END;
    if (visible)
        visible = write(STDERR_FILENO, erase, sizeof erase - 1) < 0;
}
