#include "tools/text_search.h"

#include <string.h>

static int lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool text_contains(instar_text text, const char *part) {
    size_t length = strlen(part);
    for (size_t start = 0; start + length <= text.length; start++) {
        size_t same = 0;
        while (same < length && lower(text.data[start + same]) == lower(part[same])) {
            same++;
        }
        if (same == length) {
            return true;
        }
    }
    return false;
}
