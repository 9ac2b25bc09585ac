/* Beta's interval, from its profile likelihood. */
#ifndef HUBTAIL_ANALYSES_ATTACH_JOINT_PROFILE_H
#define HUBTAIL_ANALYSES_ATTACH_JOINT_PROFILE_H

#include "analyses/attach/joint/selection.h"

/* The first parameter, under the kept variant, whose standard error must be right. A term too weak
 * to be kept can still move it, and so can the law. So the interval also takes in the profile over
 * all laws with both fitness and aging, as far as those are allowed. It is then stretched by as far
 * as beta moves if a chooser's tied picks are taken as distinct, which is `shift`. */
hubtail_status hubtail_profile_beta(hubtail_selection *selection, hubtail_estimate *beta,
                                    double *shift, hubtail_error *err);

/* One parameter of the kept variant, fitted again with another held at a value; or NaN. */
hubtail_status hubtail_refit_holding(const hubtail_selection *selection, size_t held, double value,
                                     size_t parameter, double *found, hubtail_error *err);

#endif
