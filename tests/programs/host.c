/* A program that uses jansson and GSL in its own way, and loads, calls and unloads the library. */
#include <dlfcn.h>
#include <fcntl.h>
#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_sf_log.h>
#include <jansson.h>

#include <hubtail/hubtail.h>

static size_t own_allocations, own_errors;

static void *own_malloc(size_t size)
{
    own_allocations++;
    return malloc(size);
}

static void own_handler(const char *reason, const char *file, int line, int code)
{
    (void)reason, (void)file, (void)line, (void)code;
    own_errors++;
}

/* All that a library could change, as text to free. */
static char *describe_process(void)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    json_malloc_t allocate;
    json_free_t release;
    json_get_alloc_funcs(&allocate, &release);
    gsl_error_handler_t *handler = gsl_set_error_handler(NULL);
    gsl_set_error_handler(handler);
    fprintf(stream, "jansson %p %p, GSL %p, locale %s %p, rounding %d\n", allocate, release,
            handler, setlocale(LC_ALL, NULL), uselocale(NULL), fegetround());
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    for (int number = 1; number < 32; number++) {
        struct sigaction action = {0};
        sigaction(number, NULL, &action);
        fprintf(stream, "signal %d: %p %d\n", number, action.sa_handler,
                sigismember(&blocked, number));
    }
    for (int descriptor = 0; descriptor < 64; descriptor++)
        fprintf(stream, "%d ", fcntl(descriptor, F_GETFL));
    for (char **variable = environ; *variable; variable++)
        fprintf(stream, "\n%s", *variable);
    fclose(stream);
    return text;
}

static void assert_process_is(const char *before)
{
    char *now = describe_process();
    assert_string_equal(now, before);
    free(now);
}

#define CALL(function) ((__typeof__(function) *)dlsym(library, #function))

/* On threads, through the readers that use other libraries, and into JSON and figures. */
static void survey(void *library)
{
    const char *files[] = {NETWORKS "/networks/graphml", NETWORKS "/networks/pajek",
                           NETWORKS "/bytes/zip",        NETWORKS "/bytes/utf-16",
                           NETWORKS "/missing",          NULL};
    hubtail_survey_files_options options = {0};
    CALL(hubtail_survey_options_init)(&options.survey);
    options.survey.replicates = 20;
    hubtail_run run = {.threads = 3};
    hubtail_report *report;
    hubtail_error err;
    assert_false(CALL(hubtail_survey_files)(files, &options, &run, &report, &(size_t){0}, &err));
    assert_false(CALL(hubtail_survey_figures)(report, &run, &err));
    char *text;
    assert_false(CALL(hubtail_report_string)(report, HUBTAIL_FORMAT_JSON, &text, &err));
    assert_non_null(strstr(text, "\"networks\""));
    free(text);
    for (hubtail_image_format format = HUBTAIL_IMAGE_SVG; format <= HUBTAIL_IMAGE_JSON; format++) {
        text = NULL;
        if (CALL(hubtail_report_image)(report, "verdicts", format, &text, &(size_t){0}, &err))
            assert_non_null(strstr(err.message, "built without cairo"));
        free(text);
    }
    CALL(hubtail_report_free)(report);
}

static void load_call_and_unload(void)
{
    char *before = describe_process();
    size_t allocations = own_allocations;
    void *library = dlopen(LIBRARY, RTLD_NOW);
    assert_non_null(library);
    assert_process_is(before);
    survey(library);
    assert_process_is(before);
    assert_int_equal(dlclose(library), 0);
    assert_null(dlopen(LIBRARY, RTLD_NOW | RTLD_NOLOAD));
    assert_process_is(before);
    assert_int_equal(own_allocations, allocations);
    free(before);

    json_t *list = json_pack("[s]", "still works");
    assert_string_equal(json_string_value(json_array_get(list, 0)), "still works");
    json_decref(list);
    int status;
    if (fork() == 0) /* which runs any handler that was left behind */
        _exit(0);
    assert_true(wait(&status) > 0 && status == 0);
}

static void defaults_stay(void **state)
{
    (void)state;
    load_call_and_unload();
}

static void own_settings_stay(void **state)
{
    (void)state;
    json_set_alloc_funcs(own_malloc, free);
    gsl_set_error_handler(own_handler);
    setlocale(LC_ALL, "C.UTF-8");
    load_call_and_unload();
    assert_true(own_allocations > 0);
    assert_int_equal(own_errors, 0);
    gsl_sf_log(-1);
    assert_true(own_errors > 0);
}

int main(void)
{
    alarm(300);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults_stay),
        cmocka_unit_test(own_settings_stay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
