/* JSON values in memory, with counted references. Objects keep their members in order, and find
 * one by a linear search. Integers are unsigned, so that they hold any seed.
 *
 * Trees are built unchecked: a value that finds no memory is NULL, every function takes NULL or a
 * value of another type in place of any value, and hubtail_tree_failures() counts the losses. */
#ifndef HUBTAIL_RENDER_JSON_VALUE_H
#define HUBTAIL_RENDER_JSON_VALUE_H

#include <glib.h>

#include <hubtail/core.h>

/* A program that links the static library may have a JSON library with the same short names. */
#define json_array hubtail_json_array
#define json_array_append_new hubtail_json_array_append_new
#define json_boolean hubtail_json_boolean
#define json_copy hubtail_json_copy
#define json_decref hubtail_json_decref
#define json_equal hubtail_json_equal
#define json_incref hubtail_json_incref
#define json_integer hubtail_json_integer
#define json_marked hubtail_json_marked
#define json_null hubtail_json_null
#define json_object hubtail_json_object
#define json_object_del hubtail_json_object_del
#define json_object_get hubtail_json_object_get
#define json_object_set_new hubtail_json_object_set_new
#define json_object_update hubtail_json_object_update
#define json_pack hubtail_json_pack
#define json_real hubtail_json_real
#define json_string hubtail_json_string

typedef enum {
    JSON_NULL,
    JSON_FALSE,
    JSON_TRUE,
    JSON_INTEGER,
    JSON_REAL,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT
} json_type;

typedef uint64_t json_int_t;
typedef struct json_t json_t;

typedef struct {
    char *key; /* NULL in an array */
    json_t *value;
} json_member;

struct json_t {
    json_type type : 8;
    bool has_marked;             /* the marked form of the text follows its zero */
    _Atomic unsigned references; /* several threads may print one report */
    size_t size;                 /* in members, or in bytes of text */
    union {
        json_int_t integer;
        double real;
        char *text;
        json_member *members;
    };
};

/* How many allocations for values have failed in this process. A tree is whole if this has not
 * changed since it was begun. */
uint64_t hubtail_tree_failures(void);

/* Each of these returns a reference, to release with json_decref() or to give away. */
json_t *json_null(void);
json_t *json_boolean(bool flag);
json_t *json_integer(json_int_t integer);
/* NaN and the infinities become null. */
json_t *json_real(double real);
/* NULL becomes null, and a byte that is not UTF-8 becomes U+FFFD. */
json_t *json_string(const char *text);
/* A string that may name options, with its marked form (core/marks.h), which no JSON shows. */
json_t *json_marked(const char *text, const char *marked);
json_t *json_array(void);
json_t *json_object(void);
json_t *json_incref(json_t *value);
/* A new object that shares the members of this one. */
json_t *json_copy(const json_t *object);

/* A value in the shape of `format`, such as "{s:f, s:[ss]}", from the arguments. s is a string, i
 * an int, I a json_int_t, f a double, n null, o a value that is given away and O a shared one. */
json_t *json_pack(const char *format, ...);

void json_decref(json_t *value);

static inline void json_release(json_t **value)
{
    json_decref(*value);
}

/* Declares a reference that is released at the end of its scope. */
#define json_auto_t __attribute__((cleanup(json_release))) json_t

/* These take over `value`, and return it, or NULL if they could not add it. */
json_t *json_array_append_new(json_t *array, json_t *value);
json_t *json_object_set_new(json_t *object, const char *key, json_t *value);

#define json_array_append(array, value) json_array_append_new(array, json_incref(value))
#define json_object_set(object, key, value) json_object_set_new(object, key, json_incref(value))

void json_object_del(json_t *object, const char *key);
/* Sets each member that `other` has. */
void json_object_update(json_t *object, const json_t *other);

/* False if either is NULL. The order of an object's members does not count. */
bool json_equal(const json_t *a, const json_t *b);

static inline bool json_is(const json_t *value, json_type type)
{
    return value && value->type == type;
}

#define json_is_null(value) json_is(value, JSON_NULL)
#define json_is_true(value) json_is(value, JSON_TRUE)
#define json_is_real(value) json_is(value, JSON_REAL)
#define json_is_string(value) json_is(value, JSON_STRING)
#define json_is_array(value) json_is(value, JSON_ARRAY)
#define json_is_object(value) json_is(value, JSON_OBJECT)

static inline bool json_is_boolean(const json_t *value)
{
    return json_is(value, JSON_FALSE) || json_is_true(value);
}

static inline bool json_is_number(const json_t *value)
{
    return json_is(value, JSON_INTEGER) || json_is_real(value);
}

/* The rest give 0 or NULL for what is not there, and lend what they return. */

static inline json_int_t json_integer_value(const json_t *value)
{
    return json_is(value, JSON_INTEGER) ? value->integer : 0;
}

static inline const char *json_string_value(const json_t *value)
{
    return json_is_string(value) ? value->text : NULL;
}

static inline const char *json_marked_value(const json_t *value)
{
    return json_is_string(value) && value->has_marked ? value->text + value->size + 1 : NULL;
}

static inline size_t json_array_size(const json_t *array)
{
    return json_is_array(array) ? array->size : 0;
}

static inline size_t json_object_size(const json_t *object)
{
    return json_is_object(object) ? object->size : 0;
}

static inline json_t *json_array_get(const json_t *array, size_t index)
{
    return index < json_array_size(array) ? array->members[index].value : NULL;
}

json_t *json_object_get(const json_t *object, const char *key);

static inline json_member json_object_member(const json_t *object, size_t index)
{
    return index < json_object_size(object) ? object->members[index] : (json_member){0};
}

/* Sets the variables `name` and `member` to each key and value in turn. */
#define json_object_foreach(object, name, member)                                                  \
    for (size_t name##_index = 0; ((member) = json_object_member(object, name##_index).value) &&   \
                                  ((name) = json_object_member(object, name##_index).key);         \
         name##_index++)

#endif
