/* Stand-ins for the functions that need large libraries. Each loads its module when it is
 * first called; cmake/modules.cmake says why. $ORIGIN is the folder of the file that holds this. */
#include <dlfcn.h>

#include "core/error.h"
#include "core/fork_guard.h"
#include "io/stream/layer.h"
#include "render/draw/cairo_image.h"

/* A module is never closed, and opening it again only counts a reference. */
static void *load(const char *name, hubtail_error *err)
{
    hubtail_delay_forks();
    void *module = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    void *const *entry = module ? dlsym(module, "hubtail_module_entry") : NULL;
    if (!entry)
        hubtail_set_message(err, "a part of hubtail is missing, or finds no memory: %s", dlerror());
    hubtail_allow_forks();
    return entry ? *entry : NULL;
}

hubtail_status hubtail_cairo_image(FILE *stream, const GPtrArray *figures,
                                   hubtail_image_format format, hubtail_error *err)
{
    __typeof__(hubtail_cairo_image) *draw = load("$ORIGIN/hubtail-cairo.so", err);
    return draw ? draw(stream, figures, format, err) : HUBTAIL_EIO;
}

hubtail_status hubtail_push_archive(hubtail_layer **top, hubtail_packing packing,
                                    const hubtail_dialect *dialect, hubtail_error *err)
{
    __typeof__(hubtail_push_archive) *push = load("$ORIGIN/hubtail-archive.so", err);
    return push ? push(top, packing, dialect, err) : HUBTAIL_EIO;
}
