#include "render/draw/canvas.h"

#include <math.h>

void hubtail_canvas_trace(hubtail_canvas *canvas, double x, double y)
{
    const hubtail_back_end *back_end = canvas->back_end;
    if (!back_end || isnan(x + y))
        return;
    (canvas->pen_down ? back_end->line : back_end->move)(canvas, (hubtail_point){x, y});
    canvas->has_path = canvas->pen_down = true;
}

void hubtail_canvas_lift(hubtail_canvas *canvas)
{
    canvas->pen_down = false;
}

void hubtail_canvas_close(hubtail_canvas *canvas)
{
    if (canvas->pen_down)
        canvas->back_end->close(canvas);
    canvas->pen_down = false;
}

void hubtail_canvas_segment(hubtail_canvas *canvas, double x1, double y1, double x2, double y2)
{
    if (isnan(x1 + y1 + x2 + y2))
        return;
    hubtail_canvas_trace(canvas, x1, y1);
    hubtail_canvas_trace(canvas, x2, y2);
    hubtail_canvas_lift(canvas);
}

void hubtail_canvas_circle(hubtail_canvas *canvas, double x, double y, double radius)
{
    if (!canvas->back_end || isnan(x + y))
        return;
    canvas->back_end->circle(canvas, (hubtail_point){x, y}, radius);
    canvas->has_path = true;
}

void hubtail_canvas_paint(hubtail_canvas *canvas, hubtail_ink ink)
{
    if (canvas->has_path)
        canvas->back_end->paint(canvas, &ink);
    canvas->has_path = canvas->pen_down = false;
}

void hubtail_canvas_text(hubtail_canvas *canvas, hubtail_text_line line)
{
    if (canvas->back_end && *line.text)
        canvas->back_end->text(canvas, &line);
}

void hubtail_canvas_begin_group(hubtail_canvas *canvas, hubtail_point shift,
                                const hubtail_box *clip)
{
    if (canvas->back_end)
        canvas->back_end->begin_group(canvas, shift, clip);
}

void hubtail_canvas_end_group(hubtail_canvas *canvas)
{
    if (canvas->back_end)
        canvas->back_end->end_group(canvas);
}
