/* The table of analyses. */
#include <string.h>

#include "api/shared_options.h"

extern const hubtail_analysis_class hubtail_fit_class, hubtail_degrees_class, hubtail_survey_class,
    hubtail_grow_class, hubtail_attach_class, hubtail_cascade_fit_class,
    hubtail_cascade_simulate_class, hubtail_cascade_check_class, hubtail_demo_class;

static const hubtail_analysis_class *const ANALYSES[] = {
    &hubtail_fit_class,
    &hubtail_degrees_class,
    &hubtail_survey_class,
    &hubtail_grow_class,
    &hubtail_attach_class,
    &hubtail_cascade_fit_class,
    &hubtail_cascade_simulate_class,
    &hubtail_cascade_check_class,
    &hubtail_demo_class,
};

const hubtail_analysis *hubtail_analysis_at(size_t index)
{
    return index < G_N_ELEMENTS(ANALYSES) ? &ANALYSES[index]->about : NULL;
}

const hubtail_analysis_class *hubtail_find_analysis(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(ANALYSES); i++)
        if (strcmp(ANALYSES[i]->about.name, name) == 0)
            return ANALYSES[i];
    return NULL;
}

static bool has_own(const hubtail_analysis_class *analysis, const char *name)
{
    for (size_t i = 0; i < HUBTAIL_MAX_GROUPS; i++)
        for (const hubtail_option *row = analysis->groups[i].rows; row && row->name; row++)
            if (*row->name == *name && strcmp(row->name, name) == 0)
                return true;
    return false;
}

const hubtail_option *hubtail_option_in(const hubtail_analysis_class *analysis, size_t index,
                                        size_t *place)
{
    const hubtail_option_group common = {HUBTAIL_COMMON_OPTIONS, 0};
    for (size_t i = 0; i <= HUBTAIL_MAX_GROUPS; i++) {
        const hubtail_option_group *group = i < HUBTAIL_MAX_GROUPS ? &analysis->groups[i] : &common;
        for (const hubtail_option *row = group->rows; row && row->name; row++) {
            if ((group == &common && has_own(analysis, row->name)) || index-- > 0)
                continue;
            if (place)
                *place = group->offset + row->field;
            return row;
        }
    }
    return NULL;
}

const hubtail_option *hubtail_option_at(const hubtail_analysis *analysis, size_t index)
{
    return hubtail_option_in((const hubtail_analysis_class *)analysis, index, NULL);
}
