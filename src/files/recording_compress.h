/* Rewriting a finished recording with large compressed blocks. */
#ifndef INSTAR_FILES_RECORDING_COMPRESS_H
#define INSTAR_FILES_RECORDING_COMPRESS_H

#include <instar/base.h>

/* Leaves alone anything but a regular file of `size` bytes. That is a whole recording already, so a
 * failure loses nothing and is only a warning. */
void recording_compress(instar_engine *engine, const char *path, uint64_t size);

#endif
