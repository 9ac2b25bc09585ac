/* Numbers ids 0, 1, 2, ... in order of first appearance, in memory that follows how many are
 * distinct. Ids that count only within a group, as within one tree, take two sets: number the
 * labels in one, and then the integers `group << 32 | label` in the other. */
#ifndef HUBTAIL_DATA_IDS_H
#define HUBTAIL_DATA_IDS_H

#include <hubtail/graph.h>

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
 * batches are fastest, since their look-ups overlap. */
hubtail_status hubtail_ids_number(hubtail_ids *ids, const hubtail_id *batch, size_t n,
                                  uint32_t *nodes, hubtail_error *err);

/* The id that a node was given for. A long text lasts until the set next changes. */
hubtail_id hubtail_ids_get(const hubtail_ids *ids, uint32_t node);

/* Releases the memory and leaves an empty set. */
void hubtail_ids_clear(hubtail_ids *ids);

#endif
