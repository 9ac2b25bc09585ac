/* An option's text as the value in its field, whatever the locale. */
#ifndef HUBTAIL_API_OPTION_VALUES_H
#define HUBTAIL_API_OPTION_VALUES_H

#include <hubtail/api/call.h>

/* The field is a bool for a flag; an enum for a switch (0, on, off) or a word; bools for words; a
 * uint64_t, a double or a hubtail_interval; and for the other types the text itself, borrowed. */
hubtail_status hubtail_store_option(const hubtail_option *option, const char *text, bool on,
                                    void *field, hubtail_error *err);

/* For an option's own parser. The first fails with "--NAME takes EXPECTED, not 'TEXT'". */
hubtail_status hubtail_refuse_value(const hubtail_option *option, const char *expected,
                                    const char *text, hubtail_error *err);
hubtail_status hubtail_store_words(const hubtail_option *option, const char *text, void *field,
                                   hubtail_error *err);
bool hubtail_read_count(const char *text, uint64_t *count);

/* The word's place in a list such as "a|b|c", in any letter case; or -1. */
int hubtail_place_of_word(const char *words, const char *word);

#endif
