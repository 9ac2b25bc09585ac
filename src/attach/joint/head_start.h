/* A node may have edges before it is first a candidate: from its own year, if times are years, or
 * from a network that was already there. Those edges are not scored, but they tell of its fitness,
 * and of how old it really is. Left alone, that would pass for an effect of degree. So a node's
 * weight may have a factor that depends on its head start: its log degree at that point, less the
 * mean of those that became candidates with it. */
#ifndef HUBTAIL_ATTACH_JOINT_HEAD_START_H
#define HUBTAIL_ATTACH_JOINT_HEAD_START_H

#include "attach/joint/ledger.h"

/* Sets the record's head starts, or leaves them NULL if too few nodes differ so. False without
 * memory.
 */
bool hubtail_find_head_starts(hubtail_joint_record *record);

#endif
