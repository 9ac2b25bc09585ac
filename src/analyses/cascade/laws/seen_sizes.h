/* The size of a seen tree of the micromodel, whose true law is binomial. */
#ifndef HUBTAIL_ANALYSES_CASCADE_LAWS_SEEN_SIZES_H
#define HUBTAIL_ANALYSES_CASCADE_LAWS_SEEN_SIZES_H

/* The chance that a true tree has a sampled node. */
double hubtail_contacts_reach(double contacts, double q, double rate);

typedef struct {
    double log_exactly, log_at_least; /* the second includes the trees that never end */
} hubtail_seen_size;

/* For q and a rate above 0, and a whole n >= 2. It sums a few dozen terms, whatever n is.
 * The relative rounding error is about 1e-14 times n. */
hubtail_seen_size hubtail_seen_size_chance(double contacts, double q, double rate, double n);

#endif
