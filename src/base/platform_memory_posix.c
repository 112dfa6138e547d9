/* NOLINTNEXTLINE(bugprone-reserved-identifier): this is how mremap is asked for */
#define _GNU_SOURCE

#include "base/platform_memory.h"

#include <string.h>
#include <sys/mman.h>

static void *null_if_failed(void *mapping) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): that is how the constant is defined */
    return mapping != MAP_FAILED ? mapping : NULL;
}

void *platform_map(size_t size) {
    return null_if_failed(
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

/* ThreadSanitizer does not follow mremap, and would take two threads' use of an address for a race.
 */
void *platform_enlarge_mapping(void *mapping, size_t old_size, size_t size) {
#if defined(MREMAP_MAYMOVE) && !defined(__SANITIZE_THREAD__)
    return null_if_failed(mremap(mapping, old_size, size, MREMAP_MAYMOVE));
#else
    void *larger = platform_map(size);
    if (larger) {
        memcpy(larger, mapping, old_size);
        platform_unmap(mapping, old_size);
    }
    return larger;
#endif
}

void platform_unmap(void *mapping, size_t size) {
    (void)munmap(mapping, size);
}
