/* A result is described once, as a JSON tree. Its members are named by paths such as
 * "power_law.exponent". */
#ifndef HUBTAIL_RENDER_JSON_PATH_H
#define HUBTAIL_RENDER_JSON_PATH_H

#include "render/json_value.h"

/* Makes the objects along the path, takes over `value` and returns it. */
json_t *hubtail_put(json_t *tree, const char *path, json_t *value);

void hubtail_put_flag(json_t *tree, const char *path, bool flag);
void hubtail_put_count(json_t *tree, const char *path, uint64_t count);
/* 0 becomes null. */
void hubtail_put_count_or_null(json_t *tree, const char *path, uint64_t count);

/* NaN and the infinities become null. */
void hubtail_put_number(json_t *tree, const char *path, double number);
void hubtail_put_interval(json_t *tree, const char *path, hubtail_interval interval);
/* NULL becomes null, and a byte that is not UTF-8 becomes U+FFFD. */
void hubtail_put_string(json_t *tree, const char *path, const char *string);
/* A string that may name options, and holds none of users' text. */
void hubtail_put_advice(json_t *tree, const char *path, const char *words);

/* NULL if there is no such member. */
json_t *hubtail_get(const json_t *tree, const char *path);

/* Whether the member is there and is not null, false, zero or empty. */
bool hubtail_has(const json_t *tree, const char *path);

/* Whether the member is this string. */
bool hubtail_is(const json_t *tree, const char *path, const char *string);

/* NaN for anything but a number. */
double hubtail_number_of(const json_t *value);
double hubtail_number_at(const json_t *tree, const char *path);

#endif
