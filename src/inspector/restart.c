#include "inspector/restart.h"

#include "base/number_text.h"
#include "base/platform.h"

enum {
    KEY_DIGITS = HTTP_TOKEN_SIZE - 1,
    NOTE_SIZE = KEY_DIGITS + sizeof " 65535\n",
};

static const char digits[] = "0123456789abcdef";

/* The file is one line: the key, a space and the port. */
restart_note restart_note_read(const instar_allocator *allocator, const char *path) {
    restart_note note = {0};
    text_buffer text = {.allocator = allocator};
    bool is_negative = false;
    uint64_t port = 0;
    if (platform_read_file(path, NOTE_SIZE, &text, NULL) && text.length > KEY_DIGITS + 2 &&
        strspn(text.data, digits) == KEY_DIGITS &&
        number_parse_integer(text.data + KEY_DIGITS + 1, text.length - KEY_DIGITS - 2, &is_negative,
                             &port) &&
        port <= UINT16_MAX) {
        note.port = (uint16_t)port;
        memcpy(note.key, text.data, KEY_DIGITS);
    }
    text_buffer_free(&text);
    return note;
}

bool restart_note_write(const char *path, uint16_t port, const char key[HTTP_TOKEN_SIZE]) {
    char text[NOTE_SIZE];
    (void)snprintf(text, sizeof text, "%.*s %u\n", KEY_DIGITS, key, port);
    return platform_replace_private_file(path, text, strlen(text), NULL);
}

static size_t value_of(char digit) {
    return (size_t)(strchr(digits, digit) - digits);
}

void restart_seal(const restart_note *note, const char token[HTTP_TOKEN_SIZE],
                  char sealed[HTTP_TOKEN_SIZE]) {
    for (size_t i = 0; i < KEY_DIGITS; i++) {
        sealed[i] = digits[value_of(token[i]) ^ value_of(note->key[i])];
    }
    sealed[KEY_DIGITS] = '\0';
}
