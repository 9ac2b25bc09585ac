/* Marked text is a message that still tells the library's own words from its arguments, which may
 * be users' text. Only in its own words does --name stand for an option, for a front to respell.
 *
 * An argument lies between two marks. The byte that begins a mark is doubled within an argument,
 * so no text can pass for one. A literal is marked text as it stands. */
#ifndef HUBTAIL_CORE_MARKS_H
#define HUBTAIL_CORE_MARKS_H

#include <stdarg.h>
#include <stddef.h>

#define HUBTAIL_MARK "\1"
#define HUBTAIL_BEGIN_ARGUMENT HUBTAIL_MARK "<"
#define HUBTAIL_END_ARGUMENT HUBTAIL_MARK ">"

enum { HUBTAIL_MARKED_BYTES = 2048 };

/* As vsnprintf(), and marks the text of each %s as an argument. %-s takes marked text, and adds it
 * as it is: never give it users' text. */
__attribute__((format(printf, 2, 0))) void
hubtail_format_marked(char marked[HUBTAIL_MARKED_BYTES], const char *format, va_list arguments);

/* Copies the text without its marks, cut between UTF-8 characters to fit. It may work in place. */
void hubtail_unmark(char *plain, size_t size, const char *marked);

/* Past the argument that begins at `marked`. */
const char *hubtail_skip_argument(const char *marked);

#endif
