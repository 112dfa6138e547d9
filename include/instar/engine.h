/* Creating an engine, its errors, and its two modes. */
#ifndef INSTAR_ENGINE_H
#define INSTAR_ENGINE_H

#include <instar/base.h>

#ifdef __cplusplus
extern "C" {
#endif

#define INSTAR_VERSION "0.1.0"

/* Zeroed members mean the default. */
typedef struct instar_engine_desc {
    instar_allocator allocator;
    instar_logger logger;
    uint64_t seed;                /* for random numbers and for new ids */
    double ticks_per_second;      /* 60 */
    uint32_t max_ticks_per_frame; /* 8; a slower frame drops the rest */
    uint64_t reserved[16];
} instar_engine_desc;

typedef enum instar_error {
    INSTAR_OK,
    INSTAR_ERROR_OUT_OF_MEMORY,
    INSTAR_ERROR_ARGUMENT, /* a null pointer, a malformed descriptor, an unknown name */
    INSTAR_ERROR_HANDLE,   /* the handle is none, or what it named is gone */
    INSTAR_ERROR_VALUE,    /* a value failed a field's checks or the schema's `validate` */
    INSTAR_ERROR_REFUSED,  /* it would break a rule, such as a cycle in the hierarchy */
    INSTAR_ERROR_BUSY,     /* not possible inside a callback or a loop */
    INSTAR_ERROR_LIMIT,
    INSTAR_ERROR_SCRIPT,
    INSTAR_ERROR_FILE,
} instar_error;

typedef enum instar_mode {
    INSTAR_MODE_PLAY,
    INSTAR_MODE_EDIT, /* no script callback and no system runs, and time stands still */
} instar_mode;

/* The version of the linked library, as INSTAR_VERSION gives that of the headers. */
INSTAR_API const char *instar_version(void);

/* `desc` may be NULL. The engine is in play mode, has the built-in components and has no scene.
 * Returns NULL on failure, and the log says why. */
INSTAR_API instar_engine *instar_engine_create(const instar_engine_desc *desc);

/* Destroys every scene, which runs `OnDestroy` and `on_remove`, and frees everything, snapshots
 * included. Refused inside a callback. NULL is allowed. */
INSTAR_API void instar_engine_destroy(instar_engine *engine);

/* Why the latest failed call failed; the log has the same line. Never NULL. Success does not
 * clear it. The text is valid until the next failure. */
INSTAR_API const char *instar_last_error(const instar_engine *engine);
INSTAR_API instar_error instar_last_error_code(const instar_engine *engine);

/* Makes the code INSTAR_OK and the text empty. Call it first where false or none may also be an
 * answer, as with instar_object_parent, and the code then tells the two apart. */
INSTAR_API void instar_clear_error(instar_engine *engine);

/* Writes a line to the engine's log, so that the inspector and agents see it too. */
INSTAR_API bool instar_log(instar_engine *engine, instar_log_level level, const char *message);

/* Frees text or bytes that a call on this engine has made for the caller. NULL is allowed. */
INSTAR_API void instar_free(instar_engine *engine, void *block);

/* Entering play runs `Awake` for every component that has not had it. Refused inside a callback. */
INSTAR_API bool instar_engine_set_mode(instar_engine *engine, instar_mode mode);
INSTAR_API instar_mode instar_engine_mode(const instar_engine *engine);

#ifdef __cplusplus
}
#endif

#endif
