#include "analyses/grow/friends.h"

#include <stdlib.h>
#include <string.h>

#include "core/cancel_checks.h"
#include "core/memory.h"
#include "core/sort.h"

/* Each list is sorted, which costs nothing as new nodes come last. */
typedef struct {
    uint64_t start;
    uint32_t size, capacity;
} friend_list;

struct hubtail_friends {
    bool directed;
    double closure;
    uint32_t nodes;
    friend_list *lists;
    uint32_t *store; /* a list that is full moves to its end */
    size_t used, capacity;
    uint64_t *keys; /* scratch, for one step's targets */
};

static bool move_list(hubtail_friends *friends, friend_list *list, uint32_t capacity)
{
    if (!hubtail_reserve(&friends->store, &friends->capacity, friends->used + capacity,
                         sizeof *friends->store))
        return false;
    memcpy(friends->store + friends->used, friends->store + list->start,
           list->size * sizeof *friends->store);
    *list = (friend_list){friends->used, list->size, capacity};
    friends->used += capacity;
    return true;
}

static bool append(hubtail_friends *friends, uint32_t node, uint32_t friend)
{
    friend_list *list = &friends->lists[node];
    if (list->size == list->capacity && !move_list(friends, list, 2 * list->size + 1))
        return false;
    friends->store[list->start + list->size++] = friend;
    return true;
}

static bool add_start(hubtail_friends *friends, hubtail_start_graph graph)
{
    size_t n = (friends->directed ? 1 : 2) * graph.edges;
    uint64_t *keys = hubtail_allocate(n, sizeof *keys);
    for (size_t i = 0; keys && i < n && !hubtail_stops_at(i); i++) {
        size_t end = friends->directed ? 2 * i : i;
        keys[i] = (uint64_t)graph.ends[end] << 32 | graph.ends[end ^ 1];
    }
    bool done = keys && !hubtail_cut_short(n) && hubtail_sort(keys, NULL, n);
    for (size_t i = 0; done && i < n; i++)
        done =
            !hubtail_stops_at(i) && append(friends, (uint32_t)(keys[i] >> 32), (uint32_t)keys[i]);
    free(keys);
    return done;
}

static size_t likely_entries(const hubtail_grow_options *settled)
{
    return settled->nodes * settled->edges_per_node * (settled->directed ? 1 : 5);
}

double hubtail_friends_memory(const hubtail_grow_options *settled)
{
    return settled->closure > 0 ? (double)(settled->nodes * sizeof(friend_list) +
                                           likely_entries(settled) * sizeof(uint32_t))
                                : 0;
}

hubtail_friends *hubtail_friends_new(const hubtail_growth *growth)
{
    const hubtail_grow_options *options = &growth->options;
    hubtail_friends *friends = malloc(sizeof *friends);
    if (!friends)
        return NULL;
    *friends =
        (hubtail_friends){.directed = options->directed,
                          .closure = options->closure,
                          .nodes = (uint32_t)options->start.nodes,
                          .lists = hubtail_allocate_zeros(options->nodes, sizeof *friends->lists),
                          .keys = hubtail_allocate(options->edges_per_node, sizeof *friends->keys)};
    if (friends->lists && friends->keys &&
        hubtail_reserve(&friends->store, &friends->capacity, likely_entries(options),
                        sizeof *friends->store) &&
        add_start(friends, options->start))
        return friends;
    hubtail_friends_free(friends);
    return NULL;
}

void hubtail_friends_free(hubtail_friends *friends)
{
    if (!friends)
        return;
    free(friends->lists);
    free(friends->store);
    free(friends->keys);
    free(friends);
}

bool hubtail_friends_add(hubtail_friends *friends, const uint32_t *targets, size_t n)
{
    uint32_t node = friends->nodes++;
    for (size_t i = 0; i < n; i++)
        friends->keys[i] = targets[i];
    bool done =
        hubtail_sort(friends->keys, NULL, n) &&
        move_list(friends, &friends->lists[node], (uint32_t)(friends->directed ? n : 2 * n));
    for (size_t i = 0; done && i < n; i++)
        done = append(friends, node, (uint32_t)friends->keys[i]) &&
               (friends->directed || append(friends, targets[i], node));
    return done;
}

void hubtail_friends_prefetch(const hubtail_friends *friends, const uint32_t *nodes, size_t n)
{
    for (size_t i = 0; i < n; i++)
        __builtin_prefetch(&friends->lists[nodes[i]]);
    for (size_t i = 0; i < n; i++) {
        friend_list list = friends->lists[nodes[i]];
        __builtin_prefetch(friends->store + list.start);
        __builtin_prefetch(friends->store + list.start + list.size);
    }
}

static bool is_friend(const hubtail_friends *friends, uint32_t node, uint32_t friend)
{
    if (!friends->directed && friends->lists[friend].size < friends->lists[node].size) {
        uint32_t shorter = friend;
        friend = node;
        node = shorter;
    }
    const uint32_t *first = friends->store + friends->lists[node].start;
    size_t size = friends->lists[node].size;
    for (; size > 1; size -= size / 2)
        first += first[size / 2] <= friend ? size / 2 : 0;
    return size == 1 && *first == friend;
}

static bool among(const uint32_t *nodes, size_t n, uint32_t node)
{
    bool found = false;
    for (size_t i = 0; i < n; i++)
        found |= nodes[i] == node;
    return found;
}

static bool has_other_friend(const hubtail_friends *friends, const uint32_t *nodes, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        friend_list list = friends->lists[nodes[i]];
        for (size_t j = 0; j < list.size; j++)
            if (list.size >= n || !among(nodes, n, friends->store[list.start + j]))
                return true;
    }
    return false;
}

/* A uniform entry of all the lists counts only in the first list that has it. */
bool hubtail_friends_draw(hubtail_friends *friends, const uint32_t *nodes, size_t n,
                          hubtail_rng *rng, uint32_t *drawn)
{
    if (n == 0 || hubtail_rng_uniform(rng) >= friends->closure ||
        !has_other_friend(friends, nodes, n))
        return false;
    uint64_t entries = 0, *before = friends->keys;
    for (size_t i = 0; i < n; i++) {
        before[i] = entries;
        entries += friends->lists[nodes[i]].size;
    }
    for (;;) {
        uint64_t entry = hubtail_rng_below(rng, entries);
        size_t owner = 0, earlier = 0;
        for (size_t left = n; left > 1; left -= left / 2)
            owner += before[owner + left / 2] <= entry ? left / 2 : 0;
        *drawn = friends->store[friends->lists[nodes[owner]].start + entry - before[owner]];
        __builtin_prefetch(&friends->lists[*drawn]);
        while (earlier < owner && !is_friend(friends, nodes[earlier], *drawn))
            earlier++;
        if (earlier == owner && !among(nodes, n, *drawn))
            return true;
    }
}
