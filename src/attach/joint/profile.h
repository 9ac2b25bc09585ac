/* Beta's interval, from its profile likelihood. */
#ifndef HUBTAIL_ATTACH_JOINT_PROFILE_H
#define HUBTAIL_ATTACH_JOINT_PROFILE_H

#include "attach/joint/selection.h"

/* The first parameter, under the kept variant. A term too weak to be kept can still move it, and so
 * can the law. So the interval also takes in the profile over all laws with both fitness and aging,
 * as far as those are allowed. The standard error is the kept variant's own. */
hubtail_status hubtail_profile_beta(hubtail_selection *selection, hubtail_estimate *beta,
                                    hubtail_error *err);

#endif
