/* Fontconfig keeps its configuration to the end, behind offsets that LeakSanitizer cannot follow.
 * Without this, a sanitized build fails whenever it draws text. */
#include <glib.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void)
{
    return "leak:libfontconfig";
}

__attribute__((visibility("default"))) const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}
#endif
