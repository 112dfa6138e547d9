/* Hints for the few paths that a game takes for every object. Without them the code is the same,
 * only slower. */
#ifndef INSTAR_BASE_INLINING_H
#define INSTAR_BASE_INLINING_H

#if defined(__GNUC__)
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
/* The branches that lead to a call of it are laid out of the way. */
#define RARELY_CALLED __attribute__((cold))
#else
#define ALWAYS_INLINE inline
#define NEVER_INLINE
#define RARELY_CALLED
#endif

#endif
