/* Host functions: what an engine lets its scripts call, declared by description. */
#ifndef INSTAR_FUNCTION_H
#define INSTAR_FUNCTION_H

#include <instar/schema.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    INSTAR_MAX_FUNCTIONS = 16384,
    INSTAR_MAX_FUNCTION_VALUES = 16, /* arguments, and results */
};

enum {
    /* It acts on the world outside, as a sound does, and is skipped while the engine resimulates.
     * So it can have no results, and should change nothing in the engine. */
    INSTAR_FUNCTION_SIDE_EFFECT = 1 << 0,
    /* It promises not to re-enter the engine, and compiled scripts call it directly. It may still
     * read objects and fields. Changes, loops, scripts and other host functions are refused. */
    INSTAR_FUNCTION_LEAF = 1 << 1,
};

/* Each argument has passed its field's checks and has that field's kind; text ends in a zero. Each
 * result starts as its field's default, and is checked afterwards. Returns NULL, or why the call
 * failed. That text, and any in a result, is copied after the return: keep it off the stack. */
typedef const char *instar_function_body(instar_engine *engine, const instar_value *arguments,
                                         instar_value *results, void *user);

/* Zeroed members mean the default. Registration copies everything but `user`. */
typedef struct instar_function_desc {
    const char *name; /* "playSound", or "Audio.play" */
    const char *description;
    /* Single values, not arrays. A caller may leave out those that have a `default_value`, and
     * ids, references and values of kind ANY, which are then none. */
    const instar_field_desc *arguments;
    size_t argument_count;
    const instar_field_desc *results;
    size_t result_count;
    uint32_t flags; /* INSTAR_FUNCTION_ */
    instar_function_body *call;
    void *user;
    uint64_t reserved[8];
} instar_function_desc;

/* The engine owns it, and it lasts as long. */
typedef struct instar_function_info {
    const char *name;
    const char *description; /* never NULL */
    uint32_t flags;
    const instar_field_info *arguments;
    const instar_value *argument_defaults; /* of kind INSTAR_NONE where one must be given */
    size_t argument_count;
    const instar_field_info *results;
    size_t result_count;
} instar_function_info;

/* Scripts that are already loaded see it too. A name is taken once. Refused inside a callback. */
INSTAR_API bool instar_function_register(instar_engine *engine, const instar_function_desc *desc);

/* Calls it as a script would. An argument of kind INSTAR_NONE is one left out. `results` has room
 * for all of them, or is NULL; their text is valid until the frame ends. */
INSTAR_API bool instar_function_call(instar_engine *engine, const char *name,
                                     const instar_value *arguments, size_t argument_count,
                                     instar_value *results);

/* NULL if no function has the name; that is not an error. */
INSTAR_API const instar_function_info *instar_function_find(const instar_engine *engine,
                                                            const char *name);

/* Lists the functions in order of name. NULL past the last. */
INSTAR_API size_t instar_function_count(const instar_engine *engine);
INSTAR_API const instar_function_info *instar_function_at(const instar_engine *engine,
                                                          size_t index);

/* Set this while ticks that have run before run again, as after a rollback. It is not part of a
 * snapshot. Refused inside a callback. */
INSTAR_API bool instar_engine_set_resimulating(instar_engine *engine, bool is_resimulating);
INSTAR_API bool instar_engine_is_resimulating(const instar_engine *engine);

#ifdef __cplusplus
}
#endif

#endif
