/* Which terms the choices call for. Each is kept if its likelihood ratio passes a test at the 1%
 * level, given the others that are kept. The search fits only the variants that may come out best.
 */
#ifndef HUBTAIL_ANALYSES_ATTACH_JOINT_SELECTION_H
#define HUBTAIL_ANALYSES_ATTACH_JOINT_SELECTION_H

#include "analyses/attach/joint/variants.h"

/* Settles `kept`, and fits the variants that its tests need. HUBTAIL_ELIMIT if none can be fitted.
 * Release the selection even after a failure. */
hubtail_status hubtail_select(hubtail_selection *selection, hubtail_error *err);

/* Sets the law, the tests and what they found. */
void hubtail_describe_selection(const hubtail_selection *selection, hubtail_node_effects *effects);

#endif
