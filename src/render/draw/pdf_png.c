#include "render/draw/pdf_png.h"

#include <stdlib.h>

#include "core/error.h"
#include "render/draw/cairo_image.h"
#include "render/report.h"

#ifdef WITHOUT_CAIRO

hubtail_status hubtail_check_image_format(hubtail_image_format format, hubtail_error *err)
{
    if (format != HUBTAIL_IMAGE_PDF && format != HUBTAIL_IMAGE_PNG)
        return HUBTAIL_OK;
    return hubtail_fail(err, HUBTAIL_EIO,
                        "this hubtail was built without cairo, which PDF and PNG need; draw SVG, "
                        "or build it again with cairo, Fontconfig, HarfBuzz and FriBidi");
}

hubtail_status hubtail_print_pdf_or_png(G_GNUC_UNUSED FILE *stream,
                                        G_GNUC_UNUSED const GPtrArray *figures,
                                        G_GNUC_UNUSED hubtail_image_format format,
                                        hubtail_error *err)
{
    return hubtail_check_image_format(HUBTAIL_IMAGE_PDF, err);
}

#else

hubtail_status hubtail_check_image_format(G_GNUC_UNUSED hubtail_image_format format,
                                          G_GNUC_UNUSED hubtail_error *err)
{
    return HUBTAIL_OK;
}

typedef struct {
    const GPtrArray *figures;
    hubtail_image_format format;
} image_request;

static hubtail_status print_image(FILE *stream, const void *context, hubtail_error *err)
{
    const image_request *image = context;
    return hubtail_cairo_image(stream, image->figures, image->format, err);
}

/* By way of memory, so that a fork never waits for the reader of a pipe. */
hubtail_status hubtail_print_pdf_or_png(FILE *stream, const GPtrArray *figures,
                                        hubtail_image_format format, hubtail_error *err)
{
    char *bytes;
    size_t size;
    hubtail_status status =
        hubtail_print_to_memory(print_image, &(image_request){figures, format}, &bytes, &size, err);
    if (status == HUBTAIL_OK) {
        fwrite(bytes, 1, size, stream);
        free(bytes);
    }
    return status;
}

#endif
