#include "render/json_path.h"

#include <math.h>
#include <string.h>

enum { KEY_BYTES = 128 }; /* the keys before a dot are our own words */

/* Moves the path past its first key, unless that is its last. */
static bool take_key(const char **path, char key[KEY_BYTES])
{
    const char *dot = strchr(*path, '.');
    if (!dot)
        return false;
    *(char *)mempcpy(key, *path, MIN(dot - *path, KEY_BYTES - 1)) = '\0';
    *path = dot + 1;
    return true;
}

json_t *hubtail_put(json_t *tree, const char *path, json_t *value)
{
    for (char key[KEY_BYTES]; take_key(&path, key);) {
        if (!json_object_get(tree, key))
            json_object_set_new(tree, key, json_object());
        tree = json_object_get(tree, key);
    }
    return json_object_set_new(tree, path, value);
}

void hubtail_put_flag(json_t *tree, const char *path, bool flag)
{
    hubtail_put(tree, path, json_boolean(flag));
}

void hubtail_put_count(json_t *tree, const char *path, uint64_t count)
{
    hubtail_put(tree, path, json_integer(count));
}

void hubtail_put_count_or_null(json_t *tree, const char *path, uint64_t count)
{
    hubtail_put(tree, path, count ? json_integer(count) : json_null());
}

void hubtail_put_number(json_t *tree, const char *path, double number)
{
    hubtail_put(tree, path, json_real(number));
}

void hubtail_put_interval(json_t *tree, const char *path, hubtail_interval interval)
{
    hubtail_put(tree, path, json_pack("[ff]", interval.low, interval.high));
}

void hubtail_put_string(json_t *tree, const char *path, const char *string)
{
    hubtail_put(tree, path, json_string(string));
}

void hubtail_put_advice(json_t *tree, const char *path, const char *words)
{
    hubtail_put(tree, path, json_marked(words, words));
}

json_t *hubtail_get(const json_t *tree, const char *path)
{
    for (char key[KEY_BYTES]; take_key(&path, key);)
        tree = json_object_get(tree, key);
    return json_object_get(tree, path);
}

bool hubtail_has(const json_t *tree, const char *path)
{
    const json_t *value = hubtail_get(tree, path);
    return json_is_true(value) || fabs(hubtail_number_of(value)) > 0 || (value && value->size);
}

bool hubtail_is(const json_t *tree, const char *path, const char *string)
{
    return g_strcmp0(json_string_value(hubtail_get(tree, path)), string) == 0;
}

double hubtail_number_of(const json_t *value)
{
    return json_is_real(value) ? value->real : json_is_number(value) ? (double)value->integer : NAN;
}

double hubtail_number_at(const json_t *tree, const char *path)
{
    return hubtail_number_of(hubtail_get(tree, path));
}
