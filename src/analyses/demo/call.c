/* `demo`: both source texts, computed afresh. */
#include <hubtail/demo.h>

#include "analyses/cascade/options.h"

static const char DEFAULT_PATH[] = "hubtail-demo.html";

static const hubtail_option OPTIONS[] = {
    {"report", HUBTAIL_OPTION_OUTPUT, offsetof(hubtail_call, html_path), "FILE",
     "Write the result as one .html page", .initial = DEFAULT_PATH},
    {0},
};

static void init(void *job)
{
    ((hubtail_call *)job)->html_path = DEFAULT_PATH;
}

static hubtail_status run(void *job)
{
    hubtail_call *call = job;
    hubtail_status status = hubtail_demo(call->seed, &call->run, &call->report, call->err);
    if (status == HUBTAIL_OK && !call->quiet)
        hubtail_call_say(call, "the report, with its figures, goes to %s", call->html_path);
    return status;
}

const hubtail_analysis_class hubtail_demo_class = {
    {"demo", "", "Reproduce the two texts, and write a report", "hubtail demo --report demo.html",
     "degrees, density, tail, kernel, " HUBTAIL_SHAPE_FIGURES ", micromodel",
     .more = "It computes the two texts behind hubtail afresh, and sets each published number "
             "beside ours."},
    sizeof(hubtail_call),
    {{OPTIONS}},
    .init = init,
    .run = run,
};
