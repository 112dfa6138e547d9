/* Ken Perlin's improved noise, in single precision as Luau computes it. */
#ifndef INSTAR_SCRIPT_LIBRARY_NOISE_H
#define INSTAR_SCRIPT_LIBRARY_NOISE_H

/* NaN if a coordinate is not finite. */
double perlin_noise(double x, double y, double z);

#endif
