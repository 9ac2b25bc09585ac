/* The options that a call was given. */
#ifndef HUBTAIL_API_CALL_OPTIONS_H
#define HUBTAIL_API_CALL_OPTIONS_H

#include "api/analysis.h"

/* An element of the call's `given`. */
typedef struct {
    const hubtail_option *option;
    const char *name; /* its own, or its opposite */
    char *text;
    hubtail_data *data; /* NULL unless it is in memory; the text then names it */
} hubtail_given_option;

/* NULL past the last. */
static inline hubtail_given_option *given_at(const hubtail_call *call, size_t index)
{
    return index < call->given->len ? &g_array_index(call->given, hubtail_given_option, index)
                                    : NULL;
}

/* The operands, what each option needs or excludes, and the names of the figures. */
hubtail_status hubtail_check_given(hubtail_call *call);

#endif
