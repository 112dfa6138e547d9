#include "luau/emitter.h"

#include "base/array.h"
#include "base/number_text.h"

#include <math.h>

/* The operators on hot paths get a local each, which the JIT takes for a constant. */
static const char *const hot_operators[] = {
    "steps", "results", "length",      "iterate", "key",
    "wrap",  "unwrap",  "floorDivide", "power",   "tostring",
};

enum {
    LUAJIT_MAX_UPVALUES = 60,
    HIDDEN_UPVALUES = COUNT_OF(hot_operators) + 2, /* with the operators and the shared locals */
};

_Static_assert(LUAU_MAX_CAPTURES + HIDDEN_UPVALUES == LUAJIT_MAX_UPVALUES, "the stated limit");

void luau_emit_start(luau_emitter *emitter) {
    text_buffer_clear(emitter->lua);
    emitter->line = 1;
    emit(emitter, "local " HIDDEN "=... ");
    for (size_t i = 0; i < COUNT_OF(hot_operators); i++) {
        text_append_format(emitter->lua, "local " HIDDEN "%s=" HIDDEN ".%s ", hot_operators[i],
                           hot_operators[i]);
    }
    emit(emitter, "return function(...)");
    if (emitter->shares_top_level) {
        emit(emitter, "local " HIDDEN "shared={} return (function(...)");
    }
    emit_budget_check(emitter);
}

void luau_emit_finish(luau_emitter *emitter) {
    emit(emitter, emitter->shares_top_level ? "end)(...) end" : "end");
    if (emitter->lua->failed) {
        luau_source_out_of_memory(emitter->source);
    }
}

/* Debug hooks do not fire in compiled code, so counting steps is part of the program. */
void emit_budget_check(luau_emitter *emitter) {
    emit(emitter, " " HIDDEN "steps.left=" HIDDEN "steps.left-1 "
                  "if " HIDDEN "steps.left<0 then " HIDDEN ".overrun() end ");
}

void emit_reach_line(luau_emitter *emitter, uint32_t line) {
    for (; emitter->line < line; emitter->line++) {
        emit(emitter, "\n");
    }
}

void emit_number(luau_emitter *emitter, double number) {
    char text[NUMBER_TEXT_SIZE];
    number_format_double(number, text);
    emit(emitter, isinf(number) ? "1e999" : text);
}

/* On one line, whatever it holds. */
void emit_string(luau_emitter *emitter, instar_text text) {
    emit(emitter, "\"");
    size_t written = 0;
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if (byte < ' ' || byte == '"' || byte == '\\') {
            static const char digits[] = "0123456789ABCDEF";
            char escape[] = {'\\', 'x', digits[byte >> 4], digits[byte & 0xF]};
            emit_text(emitter, (instar_text){text.data + written, i - written});
            emit_text(emitter, (instar_text){escape, sizeof escape});
            written = i + 1;
        }
    }
    emit_text(emitter, (instar_text){text.data + written, text.length - written});
    emit(emitter, "\"");
}

void emit_variable(luau_emitter *emitter, const variable *local) {
    if (emitter->shares_top_level && local->is_shareable) {
        emit(emitter, HIDDEN "shared.");
    }
    emit_text(emitter, local->name);
}
