/* Where both ends of an edge are scored, what holds of the pair is counted twice: that they have a
 * friend in common, or share a group. What holds of each end, such as its degree, is not. */
#ifndef HUBTAIL_ANALYSES_ATTACH_BOTH_ENDS_H
#define HUBTAIL_ANALYSES_ATTACH_BOTH_ENDS_H

#include <hubtail/attach.h>

/* How many times too small that leaves the variance of a pair's effect. */
static inline double hubtail_double_counting(const hubtail_attach_result *result)
{
    return 1 + 2 * (double)(result->choices - result->scored) / (double)result->choices;
}

/* Widens the errors of the logit's features of a pair, and of the latent shares. */
void hubtail_allow_for_both_ends(hubtail_attach_result *result,
                                 const hubtail_attach_options *options);

#endif
