/* Memory straight from the operating system. A page takes none until it is written to. */
#ifndef INSTAR_BASE_PLATFORM_MEMORY_H
#define INSTAR_BASE_PLATFORM_MEMORY_H

#include <stddef.h>

/* NULL if there is no memory. */
void *platform_map(size_t size);

/* The mapping may move, with its bytes. NULL if there is no memory, and then it stays as it was. */
void *platform_enlarge_mapping(void *mapping, size_t old_size, size_t size);

void platform_unmap(void *mapping, size_t size);

#endif
