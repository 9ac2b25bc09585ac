/* Which options of a cascade fit go together, and with which data. */
#include <inttypes.h>
#include <math.h>

#include "analyses/cascade/estimate/parts.h"
#include "core/error.h"

static hubtail_status check_ranges(const hubtail_cascade_fit_options *options, hubtail_error *err)
{
    if (options->min_size > HUBTAIL_MAX_COUNT || options->censor_at > HUBTAIL_MAX_COUNT ||
        options->contacts > HUBTAIL_MAX_COUNT)
        return hubtail_fail(err, HUBTAIL_EINVAL, "sizes and contacts may be up to 2^53");
    if (options->censor_at == 1 || (options->censor_at && options->censor_at <= options->min_size))
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "the size to censor at must be above the least size that can be seen");
    const struct {
        const char *name;
        double value, least, most;
    } numbers[] = {
        {"the chance of detection", options->detection.p, HUBTAIL_LEAST_DETECTION, 1},
        {"the chance of an identical sequence", options->identical, 1e-6, 1},
        {"a fixed R", options->fixed_R, 1e-6, 1e6},
        {"a fixed k", isinf(options->fixed_k) ? 1 : options->fixed_k, 1e-6, 1e12},
    };
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        double value = numbers[i].value;
        if (value != 0 && !(value >= numbers[i].least && value <= numbers[i].most))
            return hubtail_fail(err, HUBTAIL_EINVAL, "%s is %g, and must be from %g to %g",
                                numbers[i].name, value, numbers[i].least, numbers[i].most);
    }
    if (options->fixed_k < 0 || options->detection.kind > HUBTAIL_DETECTION_SENTINEL)
        return hubtail_fail(err, HUBTAIL_EINVAL, "there is no such k or kind of detection");
    if (options->detection.p > 0 && options->detection.kind <= HUBTAIL_DETECTION_COMPLETE)
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "a chance of detection needs independent or sentinel detection");
    return HUBTAIL_OK;
}

/* Why these options do not suit this kind of data, or NULL. */
static const char *mismatch(hubtail_cascade_kind kind, const hubtail_cascade_fit_options *options)
{
    bool sizes = kind == HUBTAIL_CASCADE_SIZES;
    hubtail_detection_kind detection = options->detection.kind;
    if (detection == HUBTAIL_DETECTION_INDEPENDENT && !sizes)
        return "independent detection is for the sizes of clusters only, since a missed case "
               "breaks a tree or a chain apart";
    if (detection == HUBTAIL_DETECTION_SENTINEL && !sizes && kind != HUBTAIL_CASCADE_TREES)
        return "sentinel detection depends on each cluster's size, so it needs sizes or trees";
    if (options->identical > 0 && !sizes && kind != HUBTAIL_CASCADE_LENGTHS)
        return "clusters of identical sequences must be given as sizes or lengths";
    if (kind == HUBTAIL_CASCADE_GENERATIONS && (options->min_size > 1 || options->censor_at))
        return "generation totals do not tell the sizes of cascades, so they can have no least "
               "size and no censoring";
    if (options->contacts &&
        (detection > HUBTAIL_DETECTION_COMPLETE || options->fixed_R > 0 || options->fixed_k > 0))
        return "the model of contacts has its own detection and its own law, so it cannot go "
               "with another kind of detection, or a fixed R or k";
    if (kind == HUBTAIL_CASCADE_LENGTHS && options->censor_at > HUBTAIL_MAX_LENGTH)
        return "lengths may be censored at up to 10,000 generations";
    return NULL;
}

/* The same for one class of clusters. `first` is the first of them all. */
static const char *misfit(hubtail_cluster_class class, hubtail_cluster_class first,
                          hubtail_cascade_kind kind, const hubtail_cascade_fit_options *options)
{
    hubtail_detection_kind detection = options->detection.kind;
    bool open = class.more == HUBTAIL_OPEN_ENDED;
    if (detection == HUBTAIL_DETECTION_INDEPENDENT && class.index_cases > 1)
        return "has several index cases, but independent detection needs one for each cluster, "
               "since index cases may be missed too";
    if (class.detection > 0 && detection == HUBTAIL_DETECTION_AUTO)
        return "has its own chance of detection, so say whether that is independent or sentinel";
    if (detection > HUBTAIL_DETECTION_COMPLETE && options->detection.p == 0 &&
        (class.detection != 0 || first.detection != 0) &&
        !(first.detection > 0 && class.detection >= HUBTAIL_LEAST_DETECTION &&
          class.detection <= 1))
        return "needs a chance of detection from 1e-06 to 1, as all do if any has one";
    if (kind == HUBTAIL_CASCADE_GENERATIONS && class.more)
        return "is not exact, as the total of a generation must be";
    if (kind == HUBTAIL_CASCADE_LENGTHS &&
        class.size<HUBTAIL_MAX_COUNT &&class.size + (open ? 0 : class.more)> HUBTAIL_MAX_LENGTH &&
        !(options->censor_at && class.size >= options->censor_at))
        return "has over 10,000 generations: censor it at a smaller length";
    return NULL;
}

hubtail_status hubtail_check_fit_options(const hubtail_cascades *cascades,
                                         const hubtail_cascade_fit_options *options,
                                         hubtail_error *err)
{
    hubtail_status status = check_ranges(options, err);
    if (status != HUBTAIL_OK)
        return status;
    const char *reason = mismatch(cascades->kind, options);
    if (reason)
        return hubtail_fail(err, HUBTAIL_EDATA, "%s", reason);
    for (size_t i = 0; i < cascades->num_clusters; i++)
        if ((reason =
                 misfit(cascades->clusters[i], cascades->clusters[0], cascades->kind, options)))
            return hubtail_fail(err, HUBTAIL_EDATA, "a cluster of size %" PRIu64 " %s",
                                cascades->clusters[i].size, reason);
    return HUBTAIL_OK;
}
