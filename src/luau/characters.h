/* Luau's classes of characters, which no locale changes. */
#ifndef INSTAR_LUAU_CHARACTERS_H
#define INSTAR_LUAU_CHARACTERS_H

#include <stdbool.h>

static inline bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static inline bool starts_name(char character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           character == '_';
}

static inline bool continues_name(char character) {
    return starts_name(character) || is_digit(character);
}

static inline bool is_space(char character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
}

#endif
