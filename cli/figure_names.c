#include "figure_names.h"

#include <string.h>

#include <glib.h>

#define SHAPES "median_depth, median_depth_given_size, width, width_given_size, joint, tree"

/* A command that is not here has its names checked only at the end. */
static const struct {
    const char *command, *names;
} FIGURES[] = {
    {"fit", "ccdf, density, scan-ks, scan-exponent, hill"},
    {"degrees", "ccdf, density"},
    {"survey", "categories, exponents"},
    {"grow", "ccdf, density"},
    {"attach", "kernel, coefficients, windows"},
    {"cascade fit", "offspring, sizes, region, largest_tree"},
    {"cascade simulate", SHAPES},
    {"cascade check", SHAPES ", largest_tree"},
};

static hubtail_status check_against(cli_call *call, const char *names)
{
    g_auto(GStrv) known = g_strsplit(names, ", ", -1);
    g_auto(GStrv) wanted = g_strsplit(call->figure_names, ",", -1);
    for (char **name = wanted; *name; name++)
        if (!g_strv_contains((const char *const *)known, g_strstrip(*name)))
            return cli_usage_error(&call->err, "there is no figure '%s'; %s has %s", *name,
                                   call->command->name, names);
    return HUBTAIL_OK;
}

hubtail_status cli_check_figure_names(cli_call *call)
{
    for (size_t i = 0; call->figure_names && i < G_N_ELEMENTS(FIGURES); i++)
        if (strcmp(FIGURES[i].command, call->command->name) == 0)
            return check_against(call, FIGURES[i].names);
    return HUBTAIL_OK;
}
