#include "render/draw/style.h"

/* The colours are from Okabe and Ito's set, but for the greys and the last. */
const hubtail_style HUBTAIL_STYLES[HUBTAIL_NUM_STYLES] = {
    {0x0072B2, "circle", 0, {0}},
    {0x000000, "square", 0, {0}},
    {0x777777, "diamond", 2, {1, 2}},
    {0xD55E00, "triangle", 2, {5, 2.5}},
    {0x009E73, "diamond", 4, {5, 2, 1.2, 2}},
    {0xCC79A7, "square", 2, {2.2, 1.6}},
    {0xE69F00, "circle", 2, {10, 2.5}},
    {0x56B4E9, "triangle", 6, {5, 1.6, 1.2, 1.6, 1.2, 1.6}},
    {0x555555, "square", 2, {3, 4}},
    {0x882255, "diamond", 4, {9, 1.6, 3, 1.6}},
};
