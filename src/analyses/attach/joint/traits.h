/* How a node became a candidate can tell of its fitness. Left alone, that would pass for an effect
 * of degree, so a node's weight may have a factor for each of two things.
 *
 * Its head start is the edges that it had by then: from its own year, if times are years, or from a
 * network that was already there. The traits are its log degree, less the mean of the nodes that
 * became candidates with it, and the square of that.
 *
 * Its cohort matters where nodes were there all along, and only come into view with their first
 * edge, since the fittest do so first. The traits are its rank in order of entry, and the log of
 * that. */
#ifndef HUBTAIL_ANALYSES_ATTACH_JOINT_TRAITS_H
#define HUBTAIL_ANALYSES_ATTACH_JOINT_TRAITS_H

#include "analyses/attach/joint/ledger.h"

/* Sets the record's traits, and the bits of those that the network gives cause to try. False
 * without memory. */
bool hubtail_find_traits(hubtail_joint_record *record);

#endif
