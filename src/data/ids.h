/* Numbers ids 0, 1, 2, ... in order of first appearance, in memory that follows how many are
 * distinct. */
#ifndef HUBTAIL_DATA_IDS_H
#define HUBTAIL_DATA_IDS_H

#include <hubtail/graph.h>
#include <string.h>

typedef enum {
    HUBTAIL_ID_INTEGER,
    HUBTAIL_ID_NEGATIVE,   /* `bits` is the magnitude */
    HUBTAIL_ID_SHORT_TEXT, /* `bits` holds the bytes, padded with zeros */
    HUBTAIL_ID_LONG_TEXT,  /* more than 8 bytes */
    HUBTAIL_ID_MISSING
} hubtail_id_kind;

typedef struct {
    union {
        uint64_t bits;
        const char *text; /* of a long text, which the set copies */
    };
    uint32_t length; /* of a long text */
    hubtail_id_kind kind;
} hubtail_id;

static inline bool hubtail_ids_differ(const hubtail_id *a, const hubtail_id *b)
{
    if (a->kind == HUBTAIL_ID_LONG_TEXT && a->length == b->length)
        return memcmp(a->text, b->text, a->length) != 0;
    return (a->bits != b->bits) | (a->kind != b->kind);
}

#define HUBTAIL_NO_NODE UINT32_MAX
enum { HUBTAIL_ID_BATCH = 2048 };

/* Start it as all zeros. Only the first two fields are for callers. */
typedef struct {
    size_t count;
    uint64_t largest; /* id, or UINT64_MAX once any is not a plain integer */
    uint64_t *keys;   /* a node's bits, or where its long text starts in `texts` */
    uint8_t *kinds;   /* two bits a node */
    char *texts;      /* each follows its 32-bit length */
    size_t keys_capacity, kinds_capacity, texts_capacity, texts_size;
    uint32_t *slots; /* 0, or a node + 1 below some bits of its hash */
    size_t num_slots;
    bool direct; /* an id is its own slot */
} hubtail_ids;

/* Writes the node of each of n <= HUBTAIL_ID_BATCH ids, or HUBTAIL_NO_NODE for a missing one. Full
 * batches are fastest, since their look-ups overlap. Inside a task it can be cancelled. After a
 * failure the set is only fit to be cleared. */
hubtail_status hubtail_ids_number(hubtail_ids *ids, const hubtail_id *batch, size_t n,
                                  uint32_t *nodes, hubtail_error *err);

/* Gives an empty set the ids from `first` up, until it has `count`. A full one is left as it is. */
hubtail_status hubtail_ids_fill(hubtail_ids *ids, uint64_t first, size_t count,
                                const hubtail_run *run, hubtail_error *err);

/* The node of an id, or HUBTAIL_NO_NODE if the set lacks it. */
uint32_t hubtail_ids_find(const hubtail_ids *ids, hubtail_id id);

/* The id that a node was given for. A long text lasts until the set next changes. */
hubtail_id hubtail_ids_get(const hubtail_ids *ids, uint32_t node);

/* The bytes of an id that is text, without a terminator. They may lie in the id itself. */
static inline const char *hubtail_id_bytes(const hubtail_id *id, size_t *length)
{
    bool is_long = id->kind == HUBTAIL_ID_LONG_TEXT;
    *length = is_long ? id->length : strnlen((const char *)&id->bits, sizeof id->bits);
    return is_long ? id->text : (const char *)&id->bits;
}

/* Releases the memory and leaves an empty set. */
void hubtail_ids_clear(hubtail_ids *ids);

#endif
