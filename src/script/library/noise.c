#include "script/library/noise.h"

#include <math.h>
#include <stdint.h>

enum {
    PERIOD = 256,
    GRADIENT_COUNT = 16,
    AXES = 3,
    CORNERS = 8,
};

/* The published permutation and gradients, which define the function. */
static const uint8_t permutation[PERIOD] = {
    151, 160, 137, 91,  90,  15,  131, 13,  201, 95,  96,  53,  194, 233, 7,   225, 140, 36,  103,
    30,  69,  142, 8,   99,  37,  240, 21,  10,  23,  190, 6,   148, 247, 120, 234, 75,  0,   26,
    197, 62,  94,  252, 219, 203, 117, 35,  11,  32,  57,  177, 33,  88,  237, 149, 56,  87,  174,
    20,  125, 136, 171, 168, 68,  175, 74,  165, 71,  134, 139, 48,  27,  166, 77,  146, 158, 231,
    83,  111, 229, 122, 60,  211, 133, 230, 220, 105, 92,  41,  55,  46,  245, 40,  244, 102, 143,
    54,  65,  25,  63,  161, 1,   216, 80,  73,  209, 76,  132, 187, 208, 89,  18,  169, 200, 196,
    135, 130, 116, 188, 159, 86,  164, 100, 109, 198, 173, 186, 3,   64,  52,  217, 226, 250, 124,
    123, 5,   202, 38,  147, 118, 126, 255, 82,  85,  212, 207, 206, 59,  227, 47,  16,  58,  17,
    182, 189, 28,  42,  223, 183, 170, 213, 119, 248, 152, 2,   44,  154, 163, 70,  221, 153, 101,
    155, 167, 43,  172, 9,   129, 22,  39,  253, 19,  98,  108, 110, 79,  113, 224, 232, 178, 185,
    112, 104, 218, 246, 97,  228, 251, 34,  242, 193, 238, 210, 144, 12,  191, 179, 162, 241, 81,
    51,  145, 235, 249, 14,  239, 107, 49,  192, 214, 31,  181, 199, 106, 157, 184, 84,  204, 176,
    115, 121, 50,  45,  127, 4,   150, 254, 138, 236, 205, 93,  222, 114, 67,  29,  24,  72,  243,
    141, 128, 195, 78,  66,  215, 61,  156, 180,
};

static const float gradients[GRADIENT_COUNT][AXES] = {
    {1, 1, 0}, {-1, 1, 0}, {1, -1, 0}, {-1, -1, 0}, {1, 0, 1}, {-1, 0, 1}, {1, 0, -1}, {-1, 0, -1},
    {0, 1, 1}, {0, -1, 1}, {0, 1, -1}, {0, -1, -1}, {1, 1, 0}, {0, -1, 1}, {-1, 1, 0}, {0, -1, -1},
};

static float fade(float t) {
    return t * t * t * (t * (t * 6 - 15) + 10);
}

/* Bit n of `corner` chooses the far side of the cell along axis n. */
static float corner_value(const unsigned cell[AXES], const float offset[AXES], unsigned corner) {
    unsigned hash = 0;
    for (unsigned axis = 0; axis < AXES; axis++) {
        hash = permutation[(hash + cell[axis] + ((corner >> axis) & 1U)) % PERIOD];
    }
    float value = 0;
    for (unsigned axis = 0; axis < AXES; axis++) {
        float distance = offset[axis] - (float)((corner >> axis) & 1U);
        value += gradients[hash % GRADIENT_COUNT][axis] * distance;
    }
    return value;
}

double perlin_noise(double x, double y, double z) {
    const double point[AXES] = {x, y, z};
    unsigned cell[AXES];
    float offset[AXES];
    for (unsigned axis = 0; axis < AXES; axis++) {
        if (!isfinite(point[axis])) {
            return NAN;
        }
        float coordinate = (float)fmod(point[axis], PERIOD);
        cell[axis] = (unsigned)(floorf(coordinate) + PERIOD);
        offset[axis] = coordinate - floorf(coordinate);
    }
    float values[CORNERS];
    for (unsigned corner = 0; corner < CORNERS; corner++) {
        values[corner] = corner_value(cell, offset, corner);
    }
    /* Blending along each axis in turn halves the number of values. */
    for (unsigned axis = 0; axis < AXES; axis++) {
        for (unsigned low = 0; low < (unsigned)CORNERS >> axis; low += 2) {
            values[low / 2] = values[low] + fade(offset[axis]) * (values[low + 1] - values[low]);
        }
    }
    return values[0];
}
