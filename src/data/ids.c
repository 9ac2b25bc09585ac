#include "data/ids.h"

#include <stdlib.h>
#include <string.h>

#include "core/cancel_checks.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/simd.h"
#include "data/hash.h"

/* Memory is asked for this many look-ups before it is needed. */
enum { AHEAD = 24 };
enum { KIND_SHIFT = 30 };

hubtail_id hubtail_ids_get(const hubtail_ids *ids, uint32_t node)
{
    hubtail_id id = {.bits = ids->keys[node], .kind = ids->kinds[node / 4] >> node % 4 * 2 & 3};
    if (id.kind == HUBTAIL_ID_LONG_TEXT) {
        const char *stored = ids->texts + id.bits;
        memcpy(&id.length, stored, sizeof id.length);
        id.text = stored + sizeof id.length;
    }
    return id;
}

static uint64_t hash_text(const char *text, size_t length)
{
    uint64_t hash = length, word;
    for (size_t i = 0; i + sizeof word < length; i += sizeof word) {
        memcpy(&word, text + i, sizeof word);
        hash = hubtail_hash(hash ^ word);
        hash ^= hash >> 32;
    }
    memcpy(&word, text + length - sizeof word, sizeof word);
    return hash ^ word;
}

/* The high half picks the slot. The low half is the tag, which starts with the kind, so that equal
 * tags mean equal kinds. */
HUBTAIL_INLINE uint64_t hash_id(hubtail_id id)
{
    uint64_t word = id.kind == HUBTAIL_ID_LONG_TEXT ? hash_text(id.text, id.length) : id.bits;
    return (hubtail_hash(word) & ~((uint64_t)3 << KIND_SHIFT)) | (uint32_t)id.kind << KIND_SHIFT;
}

/* The hashed slots: a power of two of them, probed in order. */
typedef struct {
    uint32_t *slots;
    size_t last;
    uint32_t node_mask;
} slot_table;

static slot_table hashed_slots(const hubtail_ids *ids)
{
    size_t last = ids->num_slots - 1;
    return (slot_table){ids->slots, last, last & ((1U << KIND_SHIFT) - 1)};
}

HUBTAIL_INLINE size_t home(slot_table table, uint64_t hash)
{
    return hash >> 32 & table.last;
}

/* A probe often runs on for a few slots, which may be in the next line of the cache. */
HUBTAIL_INLINE void fetch_slots(slot_table table, uint64_t hash)
{
    __builtin_prefetch(&table.slots[home(table, hash)]);
    __builtin_prefetch(&table.slots[(home(table, hash) + 6) & table.last]);
}

/* The first slot from `at` on that is empty or has this hash's tag. */
HUBTAIL_INLINE size_t probe(slot_table table, size_t at, uint64_t hash)
{
    for (;; at = (at + 1) & table.last) {
        uint32_t slot = table.slots[at], difference = (slot ^ (uint32_t)hash) & ~table.node_mask;
        if ((uint64_t)slot * difference == 0) /* one branch to mispredict, not two */
            return at;
    }
}

/* This and the next return false if their task is cancelled. */
static bool refill_direct(hubtail_ids *ids)
{
    for (size_t node = 0; node < ids->count; node++) {
        if (hubtail_stops_at(node))
            return false;
        ids->slots[ids->keys[node]] = node + 1;
    }
    return true;
}

static bool refill_hashed(hubtail_ids *ids)
{
    slot_table table = hashed_slots(ids);
    uint64_t pending[32];
    const size_t delay = sizeof pending / sizeof *pending;
    for (size_t node = 0; node < ids->count + delay; node++) {
        if (hubtail_stops_at(node))
            return false;
        uint64_t *hash = &pending[node % delay];
        if (node >= delay) {
            size_t at = home(table, *hash);
            while (table.slots[at])
                at = (at + 1) & table.last;
            table.slots[at] = ((uint32_t)*hash & ~table.node_mask) | (node - delay + 1);
        }
        if (node < ids->count) {
            *hash = hash_id(hubtail_ids_get(ids, node));
            fetch_slots(table, *hash);
        }
    }
    return true;
}

/* Shuffled ids look sparse at first, so a table of up to 64 MB may be mostly empty. */
static bool dense_enough(uint64_t largest, size_t count)
{
    return largest < count + count / 2 || (largest < 16 * count && largest < 1 << 24);
}

/* The keys hold every id, so the old slots go before the new ones come. */
static bool reserve_slots(hubtail_ids *ids, size_t count)
{
    bool direct = dense_enough(ids->largest, count);
    if (ids->direct ? direct && ids->largest < ids->num_slots : count <= ids->num_slots / 8 * 5)
        return true;
    size_t num_slots = 64;
    while (direct ? num_slots <= ids->largest : num_slots / 8 * 5 < count)
        num_slots *= 2;
    free(ids->slots);
    ids->slots = hubtail_allocate_zeros(num_slots, sizeof *ids->slots);
    ids->num_slots = ids->slots ? num_slots : 0;
    ids->direct = direct;
    return ids->slots && (direct ? refill_direct(ids) : refill_hashed(ids));
}

HUBTAIL_KERNEL(static, raise_largest, (const hubtail_id *batch, size_t n, uint64_t *largest),
               (batch, n, largest))
{
    uint64_t most = *largest;
    for (size_t i = 0; i < n; i++) {
        uint64_t other = batch[i].kind != HUBTAIL_ID_INTEGER && batch[i].kind != HUBTAIL_ID_MISSING;
        uint64_t bits = batch[i].bits | -other;
        most = bits > most ? bits : most;
    }
    *largest = most;
}

/* Makes room for the whole batch to be new, so that nothing moves or fails during look-ups. */
static bool reserve(hubtail_ids *ids, const hubtail_id *batch, size_t n)
{
    size_t count = ids->count + n, text = ids->texts_size;
    if (ids->largest != UINT64_MAX)
        raise_largest(batch, n, &ids->largest);
    if (ids->largest == UINT64_MAX)
        for (size_t i = 0; i < n; i++)
            text += batch[i].length ? batch[i].length + sizeof batch[i].length : 0;
    if (!hubtail_reserve(&ids->keys, &ids->keys_capacity, count, sizeof *ids->keys) ||
        !hubtail_reserve(&ids->kinds, &ids->kinds_capacity, count / 4 + 1, 1) ||
        !hubtail_reserve(&ids->texts, &ids->texts_capacity, text, 1))
        return false;
    size_t used = (ids->count + 3) / 4;
    memset(ids->kinds + used, 0, count / 4 + 1 - used);
    return reserve_slots(ids, count);
}

/* Whether an id is new is a coin toss, so this does not branch on it. */
static void number_direct(hubtail_ids *ids, const hubtail_id *batch, size_t n, uint32_t *nodes)
{
    uint32_t *slots = ids->slots, count = ids->count;
    uint64_t *keys = ids->keys;
    for (size_t i = 0; i < n; i++) {
        if (i + 2 * AHEAD < n)
            __builtin_prefetch(&slots[batch[i + 2 * AHEAD].bits]);
        if (batch[i].kind == HUBTAIL_ID_MISSING) {
            nodes[i] = HUBTAIL_NO_NODE;
            continue;
        }
        uint64_t bits = batch[i].bits;
        uint32_t slot = slots[bits], is_new = slot == 0;
        keys[count] = bits;
        count += is_new;
        slot |= count & -is_new;
        slots[bits] = slot;
        nodes[i] = slot - 1;
    }
    ids->count = count;
}

HUBTAIL_INLINE uint32_t append(hubtail_ids *ids, hubtail_id id)
{
    size_t node = ids->count++;
    ids->keys[node] = id.bits;
    ids->kinds[node / 4] |= id.kind << node % 4 * 2;
    if (id.kind == HUBTAIL_ID_LONG_TEXT) {
        ids->keys[node] = ids->texts_size;
        memcpy(ids->texts + ids->texts_size, &id.length, sizeof id.length);
        memcpy(ids->texts + ids->texts_size + sizeof id.length, id.text, id.length);
        ids->texts_size += sizeof id.length + id.length;
    }
    return node;
}

/* Of more than 8 bytes. memcmp() loads whole vectors, and waits for lines that were not fetched. */
HUBTAIL_INLINE bool same_text(const char *a, const char *b, size_t length)
{
    for (size_t i = 0; i + 8 < length; i += 8)
        if (memcmp(a + i, b + i, 8) != 0)
            return false;
    return memcmp(a + length - 8, b + length - 8, 8) == 0;
}

HUBTAIL_INLINE bool same_key(const hubtail_ids *ids, uint64_t key, hubtail_id id)
{
    if (id.kind != HUBTAIL_ID_LONG_TEXT)
        return key == id.bits;
    const char *stored = ids->texts + key;
    return memcmp(stored, &id.length, sizeof id.length) == 0 &&
           same_text(stored + sizeof id.length, id.text, id.length);
}

/* *at is a slot that probe() gave, though it may have been filled since. It ends at the id's slot,
 * or at the empty one where the id belongs. */
HUBTAIL_INLINE uint32_t find(const hubtail_ids *ids, slot_table table, hubtail_id id, uint64_t hash,
                             size_t *at)
{
    uint32_t tag = (uint32_t)hash & ~table.node_mask;
    for (; table.slots[*at]; *at = probe(table, (*at + 1) & table.last, hash)) {
        uint32_t node = (table.slots[*at] ^ tag) - 1;
        if (node < table.node_mask && same_key(ids, ids->keys[node], id))
            return node;
    }
    return HUBTAIL_NO_NODE;
}

HUBTAIL_INLINE uint32_t find_or_add(hubtail_ids *ids, slot_table table, hubtail_id id,
                                    uint64_t hash, size_t at)
{
    uint32_t node = find(ids, table, id, hash, &at);
    if (node == HUBTAIL_NO_NODE) {
        node = append(ids, id);
        table.slots[at] = ((uint32_t)hash & ~table.node_mask) | (node + 1);
    }
    return node;
}

HUBTAIL_INLINE void fetch_text(const hubtail_ids *ids, slot_table table, size_t at, size_t length)
{
    if (table.slots[at] >> KIND_SHIFT != HUBTAIL_ID_LONG_TEXT)
        return;
    const char *stored = ids->texts + ids->keys[(table.slots[at] & table.node_mask) - 1];
    __builtin_prefetch(stored);
    __builtin_prefetch(stored + length + 3);
}

/* A look-up misses the cache at the slot, the key and any long text. Each is fetched some look-ups
 * before it is needed, so that the misses overlap. */
static void number_hashed(hubtail_ids *shared, const hubtail_id *batch, size_t n, uint32_t *nodes)
{
    hubtail_ids ids = *shared; /* a copy, which can stay in registers */
    slot_table table = hashed_slots(&ids);
    uint64_t hashes[HUBTAIL_ID_BATCH + AHEAD];
    for (size_t i = 0; i < n; i++)
        hashes[i] = hash_id(batch[i]);
    memset(hashes + n, 0, AHEAD * sizeof *hashes);
    for (size_t i = 0; i < AHEAD; i++)
        fetch_slots(table, hashes[i]);

    uint32_t *positions = nodes;
    for (size_t i = 0; i < n; i++) {
        fetch_slots(table, hashes[i + AHEAD]);
        positions[i] = probe(table, home(table, hashes[i]), hashes[i]);
        uint32_t entry = table.slots[positions[i]] & table.node_mask;
        __builtin_prefetch(&ids.keys[entry - (entry > 0)]);
    }
    for (size_t i = 0; i < n; i++) {
        if (ids.texts_size && i + AHEAD < n)
            fetch_text(&ids, table, positions[i + AHEAD], batch[i + AHEAD].length);
        nodes[i] = batch[i].kind == HUBTAIL_ID_MISSING
                       ? HUBTAIL_NO_NODE
                       : find_or_add(&ids, table, batch[i], hashes[i], positions[i]);
    }
    *shared = ids;
}

hubtail_status hubtail_ids_number(hubtail_ids *ids, const hubtail_id *batch, size_t n,
                                  uint32_t *nodes, hubtail_error *err)
{
    if (n == 0)
        return HUBTAIL_OK;
    if (!reserve(ids, batch, n))
        return hubtail_task_cancelled()
                   ? hubtail_fail(err, HUBTAIL_ECANCELLED, "cancelled")
                   : hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for %zu nodes", ids->count + n);
    (ids->direct ? number_direct : number_hashed)(ids, batch, n, nodes);
    if (ids->count > HUBTAIL_MAX_NODES)
        return hubtail_fail(err, HUBTAIL_ELIMIT, "more than %d nodes", HUBTAIL_MAX_NODES);
    return HUBTAIL_OK;
}

hubtail_status hubtail_ids_fill(hubtail_ids *ids, uint64_t first, size_t count,
                                const hubtail_run *run, hubtail_error *err)
{
    hubtail_progress progress = {.run = run, .stage = "reading"};
    hubtail_status status = HUBTAIL_OK;
    while (status == HUBTAIL_OK && ids->count < count) {
        hubtail_id batch[HUBTAIL_ID_BATCH];
        uint32_t nodes[HUBTAIL_ID_BATCH];
        size_t left = count - ids->count, n = left < HUBTAIL_ID_BATCH ? left : HUBTAIL_ID_BATCH;
        for (size_t i = 0; i < n; i++)
            batch[i] = (hubtail_id){.bits = first + ids->count + i};
        status = hubtail_ids_number(ids, batch, n, nodes, err);
        if (status == HUBTAIL_OK)
            status = hubtail_progress_report(&progress, 0, err);
    }
    return status;
}

uint32_t hubtail_ids_find(const hubtail_ids *ids, hubtail_id id)
{
    if (!ids->slots || id.kind == HUBTAIL_ID_MISSING)
        return HUBTAIL_NO_NODE;
    if (ids->direct)
        return id.kind == HUBTAIL_ID_INTEGER && id.bits < ids->num_slots ? ids->slots[id.bits] - 1
                                                                         : HUBTAIL_NO_NODE;
    slot_table table = hashed_slots(ids);
    uint64_t hash = hash_id(id);
    size_t at = probe(table, home(table, hash), hash);
    return find(ids, table, id, hash, &at);
}

void hubtail_ids_clear(hubtail_ids *ids)
{
    free(ids->keys);
    free(ids->kinds);
    free(ids->texts);
    free(ids->slots);
    *ids = (hubtail_ids){0};
}
