#include "render/json_value.h"

#include <math.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <string.h>

enum { LEAST_MEMBERS = 8 };

static atomic_uint_fast64_t failures;

uint64_t hubtail_tree_failures(void)
{
    return failures;
}

static void *resize(void *block, size_t bytes)
{
    void *resized = g_try_realloc(block, bytes);
    if (!resized)
        failures++;
    return resized;
}

/* With `room` bytes after it, for its text or its first members. */
static json_t *new_value(json_t model, size_t room)
{
    json_t *value = resize(NULL, sizeof *value + room);
    if (!value)
        return NULL;
    *value = model;
    atomic_init(&value->references, 1);
    if (room)
        value->text = (char *)(value + 1);
    return value;
}

/* These have no references, and are never written. */
static const json_t CONSTANTS[] = {{.type = JSON_NULL}, {.type = JSON_FALSE}, {.type = JSON_TRUE}};

json_t *json_null(void)
{
    return (json_t *)&CONSTANTS[JSON_NULL];
}

json_t *json_boolean(bool flag)
{
    return (json_t *)&CONSTANTS[flag ? JSON_TRUE : JSON_FALSE];
}

json_t *json_integer(json_int_t integer)
{
    return new_value((json_t){.type = JSON_INTEGER, .integer = integer}, 0);
}

json_t *json_real(double real)
{
    return isfinite(real) ? new_value((json_t){.type = JSON_REAL, .real = real}, 0) : json_null();
}

json_t *json_marked(const char *text, const char *marked)
{
    if (!text)
        return json_null();
    g_autofree char *mended = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    g_autofree char *twin = marked ? g_utf8_make_valid(marked, -1) : NULL;
    text = mended ? mended : text;
    size_t size = strlen(text), more = twin ? strlen(twin) + 1 : 0;
    json_t *value = new_value(
        (json_t){.type = JSON_STRING, .has_marked = twin != NULL, .size = size}, size + 1 + more);
    if (value)
        memcpy(value->text, text, size + 1);
    if (value && twin)
        memcpy(value->text + size + 1, twin, more);
    return value;
}

json_t *json_string(const char *text)
{
    return json_marked(text, NULL);
}

json_t *json_array(void)
{
    return new_value((json_t){.type = JSON_ARRAY}, LEAST_MEMBERS * sizeof(json_member));
}

json_t *json_object(void)
{
    return new_value((json_t){.type = JSON_OBJECT}, LEAST_MEMBERS * sizeof(json_member));
}

json_t *json_incref(json_t *value)
{
    if (value && value->type > JSON_TRUE)
        value->references++;
    return value;
}

/* NULL while the members are in the value's own block. */
static json_member *separate_members(const json_t *value)
{
    return value->members == (const json_member *)(value + 1) ? NULL : value->members;
}

static void clear_member(json_member member)
{
    g_free(member.key);
    json_decref(member.value);
}

void json_decref(json_t *value)
{
    if (!value || value->type <= JSON_TRUE || --value->references > 0)
        return;
    if (value->type >= JSON_ARRAY) {
        for (size_t i = 0; i < value->size; i++)
            clear_member(value->members[i]);
        g_free(separate_members(value));
    }
    g_free(value); // NOLINT(clang-analyzer-unix.Malloc): the constants returned above
}

/* The room doubles whenever the size reaches a power of two. */
static bool make_room(json_t *parent)
{
    size_t size = parent->size;
    if (size < LEAST_MEMBERS || (size & (size - 1)))
        return true;
    json_member *old = separate_members(parent), *members = resize(old, 2 * size * sizeof *members);
    if (!members)
        return false;
    if (!old)
        memcpy(members, parent->members, size * sizeof *members);
    parent->members = members;
    return true;
}

/* Takes over the member. `parent` is NULL where there is none to add it to. */
static json_t *append(json_t *parent, json_member member)
{
    if (!parent || !member.value || !make_room(parent)) {
        clear_member(member);
        return NULL;
    }
    parent->members[parent->size++] = member;
    return member.value;
}

json_t *json_array_append_new(json_t *array, json_t *value)
{
    return append(json_is_array(array) ? array : NULL, (json_member){NULL, value});
}

static json_member *find(const json_t *object, const char *key)
{
    for (size_t i = 0, size = key ? json_object_size(object) : 0; i < size; i++)
        if (*object->members[i].key == *key && strcmp(object->members[i].key, key) == 0)
            return &object->members[i];
    return NULL;
}

json_t *json_object_get(const json_t *object, const char *key)
{
    const json_member *member = find(object, key);
    return member ? member->value : NULL;
}

json_t *json_object_set_new(json_t *object, const char *key, json_t *value)
{
    json_member *member = find(object, key);
    if (member && value) {
        json_decref(member->value);
        return member->value = value;
    }
    size_t bytes = key && json_is_object(object) ? strlen(key) + 1 : 0;
    char *copy = bytes ? resize(NULL, bytes) : NULL;
    if (copy)
        memcpy(copy, key, bytes);
    return append(copy ? object : NULL, (json_member){copy, value});
}

void json_object_del(json_t *object, const char *key)
{
    json_member *member = find(object, key);
    if (!member)
        return;
    clear_member(*member);
    const json_member *last = &object->members[--object->size];
    memmove(member, member + 1, (last - member) * sizeof *member);
}

void json_object_update(json_t *object, const json_t *other)
{
    for (size_t i = 0; i < json_object_size(other); i++)
        json_object_set(object, other->members[i].key, other->members[i].value);
}

json_t *json_copy(const json_t *object)
{
    json_t *copy = json_is_object(object) ? json_object() : NULL;
    json_object_update(copy, object);
    return copy;
}

bool json_equal(const json_t *a, const json_t *b)
{
    if (!a || !b || a->type != b->type || a->size != b->size)
        return false;
    if (a->type == JSON_STRING)
        return strcmp(a->text, b->text) == 0;
    if (a->type < JSON_ARRAY)
        return a->type == JSON_REAL ? a->real == b->real : a->integer == b->integer;
    for (size_t i = 0; i < a->size; i++) {
        json_member own = a->members[i];
        if (!json_equal(own.value, own.key ? json_object_get(b, own.key) : b->members[i].value))
            return false;
    }
    return true;
}

static char next_letter(const char **format)
{
    *format += strspn(*format, ":, ");
    return *(*format)++;
}

static json_t *pack(char letter, const char **format, va_list *arguments)
{
    json_t *made = letter == '{' ? json_object() : letter == '[' ? json_array() : NULL;
    switch (letter) {
    case '{':
        while (next_letter(format) != '}') {
            const char *key = va_arg(*arguments, const char *);
            json_object_set_new(made, key, pack(next_letter(format), format, arguments));
        }
        return made;
    case '[':
        while ((letter = next_letter(format)) != ']')
            json_array_append_new(made, pack(letter, format, arguments));
        return made;
    case 's':
        return json_string(va_arg(*arguments, const char *));
    case 'i':
        return json_integer((json_int_t)va_arg(*arguments, int));
    case 'I':
        return json_integer(va_arg(*arguments, json_int_t));
    case 'f':
        return json_real(va_arg(*arguments, double));
    case 'o':
        return va_arg(*arguments, json_t *);
    case 'O':
        return json_incref(va_arg(*arguments, json_t *));
    default:
        return json_null();
    }
}

json_t *json_pack(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_t *value = pack(next_letter(&format), &format, &arguments);
    va_end(arguments);
    return value;
}
