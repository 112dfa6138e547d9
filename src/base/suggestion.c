#include "base/suggestion.h"

#include <string.h>

enum {
    LONGEST_NAME = 128,
};

static bool same_letter(char first, char second) {
    bool is_letter = (first | 0x20) >= 'a' && (first | 0x20) <= 'z';
    return is_letter ? (first | 0x20) == (second | 0x20) : first == second;
}

static size_t smaller(size_t first, size_t second) {
    return first < second ? first : second;
}

/* Insertions, deletions, changes and swaps of neighbours each count one. Case is ignored. */
static size_t edit_distance(instar_text from, instar_text to) {
    size_t rows[3][LONGEST_NAME + 1] = {{0}};
    for (size_t j = 0; j <= to.length; j++) {
        rows[0][j] = j;
    }
    for (size_t i = 1; i <= from.length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        const size_t *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= to.length; j++) {
            size_t change = same_letter(from.data[i - 1], to.data[j - 1]) ? 0 : 1;
            row[j] = smaller(above[j - 1] + change, smaller(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(from.data[i - 1], to.data[j - 2]) &&
                same_letter(from.data[i - 2], to.data[j - 1])) {
                row[j] = smaller(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return rows[from.length % 3][to.length];
}

void suggestion_offer(suggestion *search, const char *name) {
    instar_text known = {name, strlen(name)};
    if (search->typed.length > LONGEST_NAME || known.length > LONGEST_NAME) {
        return;
    }
    size_t distance = edit_distance(search->typed, known);
    bool is_close = distance <= (known.length + 1) / 3;
    if (is_close && (!search->best || distance < search->distance)) {
        search->best = name;
        search->distance = distance;
    }
}
