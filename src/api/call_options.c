#include "api/call_options.h"

#include <string.h>
#include <sys/random.h>

#include "api/option_values.h"

/* The first that was given, of a list such as "a|b". */
static const hubtail_given_option *given_among(const hubtail_call *call, const char *names)
{
    const hubtail_given_option *given;
    for (size_t i = 0; (given = given_at(call, i)); i++)
        if (hubtail_place_of_word(names, given->option->name) >= 0)
            break;
    return given;
}

bool hubtail_call_has(const hubtail_call *call, const char *name)
{
    return given_among(call, name) != NULL;
}

static hubtail_status refuse_both(const char *a, const char *b, hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_EINVAL, "--%-s and --%-s exclude each other", a, b);
}

hubtail_status hubtail_call_set(hubtail_call *call, const char *name, const char *text,
                                hubtail_error *err)
{
    const hubtail_option *option;
    size_t place = 0;
    for (size_t i = 0; (option = hubtail_option_in(call->analysis, i, &place)); i++)
        if (strcmp(option->name, name) == 0 || g_strcmp0(option->opposite, name) == 0)
            break;
    if (!option)
        return hubtail_fail(err, HUBTAIL_EINVAL, "%s has no option '%s'",
                            call->analysis->about.name, name);
    if (call->stage != HUBTAIL_CALL_NEW)
        return hubtail_fail(err, HUBTAIL_EINVAL, "a call takes no option once it is open");
    if (!text != (option->type <= HUBTAIL_OPTION_SWITCH))
        return hubtail_fail(err, HUBTAIL_EINVAL, "--%-s %-s", name,
                            text ? "takes no value" : "needs a value");
    bool on = strcmp(option->name, name) == 0;
    hubtail_given_option given = {option, on ? option->name : option->opposite};
    const hubtail_given_option *earlier = given_among(call, option->name);
    if (earlier && earlier->name != given.name)
        return refuse_both(option->name, option->opposite, err);
    given.text = g_strdup(text);
    g_array_append_val(call->given, given);
    if (option->type == HUBTAIL_OPTION_INPUT)
        g_ptr_array_add(call->inputs, given.text);
    hubtail_status status = hubtail_store_option(option, given.text, on, (char *)call + place, err);
    if (status != HUBTAIL_OK)
        call->stage = HUBTAIL_CALL_FAILED;
    return status;
}

hubtail_status hubtail_call_draw_seed(hubtail_call *call)
{
    uint32_t seed; /* short enough to type */
    if (hubtail_call_has(call, "seed"))
        return HUBTAIL_OK;
    if (getentropy(&seed, sizeof seed) != 0)
        return hubtail_fail(call->err, HUBTAIL_EIO, "the system gave no random seed: give --seed");
    call->seed = seed;
    call->drew_seed = true;
    return HUBTAIL_OK;
}

static hubtail_status check_operands(hubtail_call *call)
{
    const char *operand = call->analysis->about.operand;
    size_t count = g_strv_length((char **)call->paths), needed = *operand ? 1 : 0;
    if (count < needed)
        return hubtail_call_refuse(call, "%s is missing; - means standard input", operand);
    if (count > needed && !g_str_has_suffix(operand, "..."))
        return hubtail_call_refuse(call, "unexpected argument '%s'", call->paths[needed]);
    return HUBTAIL_OK;
}

static hubtail_status check_company(hubtail_call *call, const hubtail_given_option *given)
{
    const char *needs = given->option->needs, *excludes = given->option->excludes;
    const hubtail_given_option *rival = excludes ? given_among(call, excludes) : NULL;
    if (rival)
        return refuse_both(given->name, rival->name, call->err);
    if (!needs || given_among(call, needs))
        return HUBTAIL_OK;
    g_autoptr(GString) any = g_string_new(needs);
    g_string_replace(any, "|", " or --", 0);
    return hubtail_call_refuse(call, "--%-s needs --%-s", given->name, any->str);
}

/* Whether a result has one of its analysis's figures is known only at the end. */
static hubtail_status check_figure_names(hubtail_call *call)
{
    const hubtail_analysis *about = &call->analysis->about;
    g_auto(GStrv) known = g_strsplit(about->figures, ", ", -1);
    g_auto(GStrv) wanted = g_strsplit(call->figure_names, ",", -1);
    for (char **name = wanted; *name; name++)
        if (!g_strv_contains((const char *const *)known, g_strstrip(*name)))
            return hubtail_call_refuse(call, "there is no figure '%s'; %s has %s", *name,
                                       about->name, about->figures);
    if (!call->plot_path && !call->html_path)
        return hubtail_call_refuse(call, "--figures needs --plot or --report");
    return HUBTAIL_OK;
}

hubtail_status hubtail_check_given(hubtail_call *call)
{
    hubtail_status status = check_operands(call);
    for (size_t i = 0; status == HUBTAIL_OK && given_at(call, i); i++)
        status = check_company(call, given_at(call, i));
    return status == HUBTAIL_OK && call->figure_names ? check_figure_names(call) : status;
}
