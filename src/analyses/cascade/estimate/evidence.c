#include "analyses/cascade/estimate/evidence.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/cancel_checks.h"
#include "core/error.h"
#include "core/memory.h"

static hubtail_status no_memory(hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to sort the cascades");
}

static hubtail_status count_index_cases(const hubtail_cluster_class *clusters, size_t n,
                                        hubtail_histogram **histogram, hubtail_error *err)
{
    double *values = hubtail_allocate(n, sizeof *values);
    uint64_t *counts = hubtail_allocate(n, sizeof *counts);
    for (size_t i = 0; values && counts && i < n; i++) {
        values[i] = (double)clusters[i].index_cases;
        counts[i] = clusters[i].count;
    }
    hubtail_status status = values && counts
                                ? hubtail_histogram_new(values, counts, n, histogram, err)
                                : no_memory(err);
    free(values);
    free(counts);
    return status;
}

/* The place of a value that the histogram holds. Most are among the first. */
static size_t place_of(const hubtail_histogram *histogram, double value)
{
    size_t low = 0, high = (size_t)fmin(value, (double)histogram->size - 1);
    while (histogram->values[high] > value) {
        size_t middle = low + (high - low) / 2;
        if (histogram->values[middle] < value)
            low = middle + 1;
        else
            high = middle;
    }
    return high;
}

/* Both arrays count the values of cascades->offspring. */
static void count_whole_trees(const hubtail_cascades *cascades, hubtail_interval sizes,
                              uint64_t *all, uint64_t *roots)
{
    const hubtail_histogram *offspring = cascades->offspring, *first = cascades->root_offspring;
    memcpy(all, offspring->counts, offspring->size * sizeof *all);
    for (size_t i = 0; i < first->size; i++)
        roots[place_of(offspring, first->values[i])] = first->counts[i];
    size_t trees =
        sizes.low > 1 || isfinite(sizes.high) ? hubtail_forest_num_trees(cascades->forest) : 0;
    for (size_t i = 0, unpolled = 0; i < trees && !hubtail_stops_after(&unpolled); i++) {
        hubtail_tree tree = hubtail_forest_tree(cascades->forest, i);
        unpolled += tree.size;
        if (tree.size >= sizes.low && tree.size <= sizes.high)
            continue;
        roots[place_of(offspring, tree.first_child[1] - tree.first_child[0])]--;
        for (uint32_t node = 0; node < tree.size; node++)
            all[place_of(offspring, tree.first_child[node + 1] - tree.first_child[node])]--;
    }
}

/* Of the trees with these sizes. */
static hubtail_status split_trees(const hubtail_cascades *cascades, hubtail_interval sizes,
                                  hubtail_evidence *evidence, hubtail_error *err)
{
    const double *values = cascades->offspring->values;
    size_t n = cascades->offspring->size;
    uint64_t *all = hubtail_allocate_zeros(2 * n, sizeof *all);
    if (!all)
        return no_memory(err);
    uint64_t *roots = all + n;
    count_whole_trees(cascades, sizes, all, roots);
    hubtail_status status = hubtail_histogram_new(values, all, n, &evidence->offspring, err);
    if (status == HUBTAIL_OK)
        status = hubtail_histogram_new(values, roots, n, &evidence->roots, err);
    for (size_t i = 0; i < n; i++)
        all[i] -= roots[i];
    if (status == HUBTAIL_OK)
        status = hubtail_histogram_new(values, all, n, &evidence->others, err);
    free(all);
    return status;
}

/* A min_size that is read off one cluster makes that cluster look as small as can be, and R too
 * low. So its size is taken as given, unless a tie or many others make that a trifle. */
static const hubtail_cluster_class *lone_smallest(const hubtail_cluster_class *clusters,
                                                  uint64_t total)
{
    bool lone = clusters[0].count == 1 && !clusters[0].more && clusters[0].size < clusters[1].size;
    return lone && clusters[0].size > 1 && total < HUBTAIL_MIN_ROOTS ? clusters : NULL;
}

hubtail_size_term hubtail_term_of(hubtail_cluster_class class, double censor_at)
{
    double size = (double)class.size;
    hubtail_size_term term = {size, size + (double)class.more, (double)class.index_cases,
                              class.detection, (double)class.count};
    if (class.more == HUBTAIL_OPEN_ENDED) {
        term.from = class.size == HUBTAIL_MAX_COUNT ? INFINITY : size;
        term.to = INFINITY;
    }
    if (censor_at > 0 && size >= censor_at) {
        term.from = censor_at;
        term.to = INFINITY;
    }
    return term;
}

static int compare(double a, double b)
{
    return (a > b) - (a < b);
}

/* Those that condition on being seen at all come last. */
static int compare_terms(const void *first, const void *second)
{
    const hubtail_size_term *a = first, *b = second;
    int order = compare(a->count < 0 && a->from == 1, b->count < 0 && b->from == 1);
    order = order ? order : compare(a->p, b->p);
    order = order ? order : compare(a->index_cases, b->index_cases);
    order = order ? order : compare(a->from, b->from);
    order = order ? order : compare(a->to, b->to);
    return order ? order : compare(a->count > 0, b->count > 0);
}

static void add_term(hubtail_evidence *evidence, hubtail_size_term term)
{
    hubtail_size_term *end = evidence->terms + evidence->num_terms;
    if (evidence->num_terms && compare_terms(end - 1, &term) == 0) {
        end[-1].count += term.count;
    } else {
        *end = term;
        evidence->num_terms++;
    }
}

static void merge_terms(hubtail_evidence *evidence)
{
    hubtail_likelihood *likelihood = &evidence->likelihood;
    size_t n = evidence->num_terms;
    qsort(evidence->terms, n, sizeof *evidence->terms, compare_terms);
    evidence->num_terms = 0;
    for (size_t i = 0; i < n; i++)
        add_term(evidence, evidence->terms[i]);
    n = evidence->num_terms;
    while (n && likelihood->sighting.detection == HUBTAIL_DETECTION_COMPLETE &&
           evidence->terms[n - 1].count < 0 && evidence->terms[n - 1].from == 1)
        n--;
    likelihood->terms = evidence->terms;
    likelihood->num_terms = n;
}

/* Each class is either seen in full or a term, and has a term for its selection. */
static hubtail_status list_terms(hubtail_evidence *evidence, hubtail_error *err)
{
    enum { MOST_KEPT = 256 };
    hubtail_likelihood *likelihood = &evidence->likelihood;
    hubtail_sighting *sighting = &likelihood->sighting;
    size_t n = evidence->num_classes;
    likelihood->clusters = evidence->whole = hubtail_allocate(n, sizeof *evidence->whole);
    evidence->terms = hubtail_allocate_zeros(2 * n, sizeof *evidence->terms);
    if (!evidence->whole || !evidence->terms)
        return no_memory(err);
    bool in_full = !sighting->lengths && sighting->detection != HUBTAIL_DETECTION_INDEPENDENT;
    bool own_p = sighting->detection != HUBTAIL_DETECTION_COMPLETE && sighting->p == 0;
    for (const hubtail_cluster_class *next = evidence->classes; n--; next++) {
        hubtail_size_term term = hubtail_term_of(*next, likelihood->censor_at);
        term.p = own_p ? term.p : 0;
        if (in_full && term.from == term.to && isfinite(term.to))
            evidence->whole[likelihood->num_clusters++] = *next;
        else
            add_term(evidence, term);
        if (next == likelihood->given) {
            add_term(evidence,
                     (hubtail_size_term){term.from, term.to, term.index_cases, term.p, -1});
            continue; /* its size stands in for its selection */
        }
        add_term(evidence, (hubtail_size_term){likelihood->min_size, INFINITY, term.index_cases,
                                               term.p, -term.count});
    }
    merge_terms(evidence);
    sighting->num_kept = evidence->num_terms < MOST_KEPT / 2 ? 2 * evidence->num_terms : MOST_KEPT;
    sighting->kept = hubtail_allocate_zeros(sighting->num_kept, sizeof *sighting->kept);
    return sighting->kept ? HUBTAIL_OK : no_memory(err);
}

/* Returns how many of the classes are under censor_at. */
static size_t count_clusters(hubtail_evidence *evidence)
{
    const hubtail_likelihood *likelihood = &evidence->likelihood;
    bool grew = likelihood->min_size == 1;
    size_t uncensored = 0;
    for (size_t i = 0; i < evidence->num_classes; i++) {
        hubtail_cluster_class class = evidence->classes[i];
        double size = (double)class.size;
        evidence->clusters += class.count;
        grew |= size > likelihood->min_size &&
                (likelihood->sighting.lengths || class.size > class.index_cases);
        if (likelihood->censor_at > 0 && size >= likelihood->censor_at)
            continue;
        uncensored++;
        evidence->open_ended += class.more == HUBTAIL_OPEN_ENDED ? class.count : 0;
    }
    evidence->tells_nothing = !likelihood->generations && (evidence->clusters == 1 || !grew);
    return uncensored;
}

static hubtail_status gather_clusters(const hubtail_cascades *cascades,
                                      const hubtail_cascade_fit_options *options,
                                      hubtail_evidence *evidence, hubtail_error *err)
{
    hubtail_likelihood *likelihood = &evidence->likelihood;
    const hubtail_cluster_class *clusters = evidence->classes;
    size_t n = evidence->num_classes;
    uint64_t min_size = options->min_size         ? options->min_size
                        : likelihood->generations ? 1
                                                  : clusters[0].size;
    if (clusters[0].size < min_size)
        return hubtail_fail(err, HUBTAIL_EDATA,
                            "a cascade of size %" PRIu64 " was seen, so the least size that can "
                            "be seen is not %" PRIu64 ": lower it, or leave out the smaller ones",
                            clusters[0].size, min_size);
    likelihood->min_size = (double)min_size;
    size_t whole = count_clusters(evidence);
    if (whole == 0)
        return hubtail_fail(err, HUBTAIL_EDATA,
                            "every cascade is censored at size %" PRIu64 ", which leaves nothing "
                            "to fit: the smallest has size %" PRIu64,
                            options->censor_at, clusters[0].size);
    if (!options->min_size && min_size > 1 && !evidence->tells_nothing && whole > 1)
        likelihood->given = lone_smallest(clusters, evidence->clusters);

    hubtail_status status = count_index_cases(clusters, n, &evidence->selected, err);
    if (status == HUBTAIL_OK && whole < n)
        status = count_index_cases(clusters + whole, n - whole, &evidence->censored, err);
    if (status == HUBTAIL_OK &&
        evidence->open_ended + (whole < n ? evidence->censored->total : 0) == evidence->clusters)
        return hubtail_fail(err, HUBTAIL_EDATA,
                            "no cascade is known to have ended, so their sizes set no limit on R "
                            "and leave nothing to fit");
    hubtail_interval sizes = {clusters > cascades->clusters ? likelihood->min_size : 1,
                              whole < n ? likelihood->censor_at - 1 : INFINITY};
    if (status == HUBTAIL_OK && cascades->forest)
        status = split_trees(cascades, sizes, evidence, err);
    likelihood->offspring = evidence->offspring;
    return status == HUBTAIL_OK ? list_terms(evidence, err) : status;
}

/* In whole trees every case but a root is a child, so the counts tell how many trees there are. */
static hubtail_status gather_counts(const hubtail_histogram *offspring,
                                    const hubtail_cascade_fit_options *options,
                                    hubtail_evidence *evidence, hubtail_error *err)
{
    if (options->censor_at)
        return hubtail_fail(err, HUBTAIL_EDATA,
                            "offspring counts do not tell the sizes of cascades, so none can be "
                            "censored: that needs trees or sizes");
    hubtail_likelihood *likelihood = &evidence->likelihood;
    likelihood->offspring = offspring;
    likelihood->min_size = fmax((double)options->min_size, 1);
    hubtail_likelihood_prepare(likelihood);
    double trees = likelihood->cases - likelihood->children;
    evidence->clusters = (uint64_t)fmax(trees, 0);
    evidence->tells_nothing = trees == 1 || (likelihood->min_size > 1 &&
                                             trees * likelihood->min_size == likelihood->cases);
    if (likelihood->min_size == 1)
        return HUBTAIL_OK;
    double leaves = offspring->values[0] == 0 ? (double)offspring->counts[0] : 0;
    if (trees < 1 || trees * likelihood->min_size > likelihood->cases ||
        likelihood->cases - leaves < trees)
        return hubtail_fail(err, HUBTAIL_EDATA,
                            "these %.0f cases with %.0f children cannot be whole trees of size "
                            "%.0f or more, which a correction of offspring counts needs",
                            likelihood->cases, likelihood->children, likelihood->min_size);
    evidence->terms = calloc(1, sizeof *evidence->terms);
    if (!evidence->terms)
        return no_memory(err);
    add_term(evidence, (hubtail_size_term){likelihood->min_size, INFINITY, 1, 0, -trees});
    merge_terms(evidence);
    return hubtail_histogram_new(&(double){1}, &evidence->clusters, 1, &evidence->selected, err);
}

static hubtail_likelihood settings_of(const hubtail_cascades *cascades,
                                      const hubtail_cascade_fit_options *options)
{
    hubtail_detection detection = options->detection;
    bool complete = detection.kind <= HUBTAIL_DETECTION_COMPLETE;
    bool fits_p = !complete && detection.p == 0 && cascades->clusters[0].detection == 0;
    return (hubtail_likelihood){
        .generations = cascades->kind == HUBTAIL_CASCADE_GENERATIONS,
        .sighting = {.lengths = cascades->kind == HUBTAIL_CASCADE_LENGTHS,
                     .detection = complete ? HUBTAIL_DETECTION_COMPLETE : detection.kind,
                     .p = complete ? 1
                          : fits_p ? 0.5
                                   : detection.p},
        .fits_p = fits_p,
        .identical = options->identical,
        .fixed_R = options->fixed_R,
        .fixed_k = options->fixed_k,
        .censor_at = (double)options->censor_at};
}

/* The smallest `strays` clusters are left out. */
static hubtail_status gather(const hubtail_cascades *cascades,
                             const hubtail_cascade_fit_options *options, uint64_t strays,
                             hubtail_evidence *evidence, hubtail_error *err)
{
    *evidence = (hubtail_evidence){.likelihood = settings_of(cascades, options),
                                   .classes = cascades->clusters,
                                   .num_classes = cascades->num_clusters};
    for (; strays; evidence->num_classes--)
        strays -= evidence->classes++->count;
    bool counts = cascades->kind == HUBTAIL_CASCADE_OFFSPRING;
    hubtail_status status = counts ? gather_counts(cascades->offspring, options, evidence, err)
                                   : gather_clusters(cascades, options, evidence, err);
    if (status != HUBTAIL_OK)
        return status;
    evidence->likelihood.selected = evidence->selected;
    evidence->likelihood.censored = evidence->censored;
    hubtail_likelihood_prepare(&evidence->likelihood);
    return HUBTAIL_OK;
}

hubtail_status hubtail_evidence_gather(const hubtail_cascades *cascades,
                                       const hubtail_cascade_fit_options *options,
                                       hubtail_evidence *evidence, hubtail_error *err)
{
    return gather(cascades, options, 0, evidence, err);
}

hubtail_status hubtail_evidence_plain(const hubtail_cascades *cascades,
                                      const hubtail_cascade_fit_options *options,
                                      hubtail_evidence *evidence, hubtail_error *err)
{
    hubtail_cascade_fit_options plain = *options;
    plain.min_size = 1;
    plain.detection = (hubtail_detection){HUBTAIL_DETECTION_COMPLETE, 0};
    return gather(cascades, &plain, 0, evidence, err);
}

hubtail_status hubtail_evidence_checked(const hubtail_cascades *cascades,
                                        const hubtail_cascade_fit_options *options,
                                        const hubtail_selection_check *check,
                                        hubtail_evidence *evidence, hubtail_error *err)
{
    hubtail_cascade_fit_options chosen = *options;
    if (check->outcome == HUBTAIL_SELECTION_SENTINEL)
        chosen.detection.kind = HUBTAIL_DETECTION_SENTINEL;
    return gather(cascades, &chosen, check->strays, evidence, err);
}

double hubtail_seen_share_from(const hubtail_evidence *evidence, hubtail_closed_law law,
                               double size)
{
    const hubtail_likelihood *likelihood = &evidence->likelihood;
    double sum = 0, total = 0;
    for (size_t i = 0; i < evidence->num_terms; i++) {
        hubtail_size_term seen = evidence->terms[i];
        if (seen.count > 0 || isfinite(seen.to) || (i % 16 == 15 && hubtail_task_cancelled()))
            continue;
        const hubtail_size_term terms[] = {{seen.from, INFINITY, seen.index_cases, seen.p, -1},
                                           {size, INFINITY, seen.index_cases, seen.p, 1}};
        sum += seen.count * exp(hubtail_sum_terms(&likelihood->sighting, law, terms, 2));
        total += seen.count;
    }
    return sum / total;
}

void hubtail_evidence_clear(hubtail_evidence *evidence)
{
    free(evidence->whole);
    free(evidence->terms);
    free(evidence->likelihood.sighting.kept);
    hubtail_histogram_free(evidence->offspring);
    hubtail_histogram_free(evidence->roots);
    hubtail_histogram_free(evidence->others);
    hubtail_histogram_free(evidence->selected);
    hubtail_histogram_free(evidence->censored);
}
