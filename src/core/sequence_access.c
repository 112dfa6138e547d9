/* The public functions of sequence.h. */
#include "core/engine.h"
#include "core/keypoints.h"

bool instar_value_type_register(instar_engine *engine, const instar_value_type *type) {
    static const char action[] = "register a value type";
    reason why;
    return engine_check_no_callback(engine, action) && ENGINE_CHECK_DESC(engine, type, action) &&
           (value_type_add(&engine->allocator, &engine->sequences, type, &why) ||
            engine_fail(engine, why.code, "cannot %s: %s", action, why.text));
}

const instar_value_type *instar_value_type_find(const instar_engine *engine, const char *name) {
    instar_text text = instar_value_string(name).as.text;
    const value_type *type = engine ? value_type_find(&engine->sequences, text, NULL) : NULL;
    return type ? &type->info : NULL;
}

static const value_type *value_type_resolve(instar_engine *engine, const char *name,
                                            const char *action) {
    if (!engine_check_pointer(engine, name, action, "type")) {
        return NULL;
    }
    reason why;
    const value_type *type =
        value_type_find(&engine->sequences, instar_value_string(name).as.text, &why);
    if (!type) {
        engine_fail(engine, INSTAR_ERROR_ARGUMENT, "cannot %s: %s", action, why.text);
    }
    return type;
}

static const curve *curve_resolve(instar_engine *engine, instar_sequence sequence,
                                  const char *action) {
    const curve *line = engine ? sequences_curve(&engine->sequences, sequence) : NULL;
    if (!line) {
        engine_fail(engine, INSTAR_ERROR_HANDLE,
                    "cannot %s: it is none, or not one of this engine's", action);
    }
    return line;
}

instar_sequence instar_sequence_make(instar_engine *engine, const char *type,
                                     const instar_keypoint *keypoints, size_t count) {
    static const char action[] = "make a sequence";
    const value_type *found = value_type_resolve(engine, type, action);
    instar_sequence sequence = {0};
    reason why;
    if (found && engine_check_pointer(engine, keypoints, action, "keypoints") &&
        !sequences_intern(&engine->allocator, &engine->sequences, found, keypoints, count,
                          &sequence, &why)) {
        engine_fail(engine, why.code, "cannot make a %s: %s", found->name, why.text);
    }
    return sequence;
}

instar_sequence instar_sequence_or_default(instar_engine *engine, const char *type,
                                           instar_sequence sequence) {
    const value_type *found = value_type_resolve(engine, type, "find a default sequence");
    return found ? sequences_or_default(&engine->sequences, found, sequence) : (instar_sequence){0};
}

instar_sequence_info instar_sequence_read(instar_engine *engine, instar_sequence sequence) {
    const curve *line = curve_resolve(engine, sequence, "read a sequence");
    return line ? (instar_sequence_info){&line->type->info, line->keypoints, line->count}
                : (instar_sequence_info){0};
}

bool instar_sequence_evaluate(instar_engine *engine, instar_sequence sequence, double time,
                              instar_keypoint *result) {
    static const char action[] = "evaluate a sequence";
    const curve *line = curve_resolve(engine, sequence, action);
    if (!line || !engine_check_pointer(engine, result, action, "result")) {
        return false;
    }
    *result = curve_evaluate(line, time);
    return true;
}

size_t instar_sequence_count(const instar_engine *engine) {
    return engine ? engine->sequences.curves.count : 0;
}
