/* The options that a call was given. */
#ifndef HUBTAIL_API_CALL_OPTIONS_H
#define HUBTAIL_API_CALL_OPTIONS_H

#include "api/analysis.h"

/* An element of the call's `given`. */
typedef struct {
    const hubtail_option *option;
    const char *name; /* its own, or its opposite */
    char *text;
} hubtail_given_option;

/* The operands, what each option needs or excludes, and the names of the figures. */
hubtail_status hubtail_check_given(hubtail_call *call);

#endif
