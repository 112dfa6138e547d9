#include "core/diff_report.h"

#include "base/number_text.h"
#include "base/utf8.h"

#include <instar/value.h>

#include <stdarg.h>
#include <stdio.h>

enum {
    LONGEST_QUOTE = 60,
    BYTES_BEFORE_FOCUS = 20,
    CONTINUATION_MASK = 0xC0,
    CONTINUATION = 0x80,
};

diff_report diff_report_begin(const instar_allocator *allocator, size_t limit) {
    return (diff_report){
        .limit = limit, .texts.allocator = allocator, .lines.allocator = allocator};
}

static void add_line(text_buffer *lines, const diff_subject *subject, const char *field,
                     const char *first, const char *second) {
    if (subject->kind != INSTAR_DIFFERENCE_ENGINE) {
        instar_text name = instar_value_string(subject->object).as.text;
        text_append_format(lines, "%s (%.8s) ", diff_quoted(name, 0).text,
                           diff_id(subject->object_id).text);
    }
    if (subject->component) {
        text_append_format(lines, "%s%s", subject->component,
                           subject->kind == INSTAR_DIFFERENCE_FIELD ? "." : " ");
    }
    text_append_format(lines, "%s: %s, against %s\n", field, first, second);
}

void diff_report_add(diff_report *report, const diff_subject *subject, const char *field,
                     diff_text first, diff_text second) {
    if (report->total++ >= report->limit) {
        return;
    }
    instar_difference entry = {.kind = subject->kind, .object_id = subject->object_id};
    report->texts.failed |= !ARRAY_PUSH(report->texts.allocator, &report->listed, entry);
    const char *texts[] = {subject->object, subject->component, field, first.text, second.text};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const char *text = texts[i] ? texts[i] : "";
        text_append_bytes(&report->texts, text, strlen(text) + 1);
    }
    add_line(&report->lines, subject, field, first.text, second.text);
}

static void lay_out(const diff_report *report, instar_diff *diff) {
    instar_difference *entries = (instar_difference *)(diff + 1);
    char *next = (char *)(entries + report->listed.count);
    memcpy(next, text_buffer_text(&report->texts), report->texts.length);
    for (size_t i = 0; i < report->listed.count; i++) {
        instar_difference *entry = &entries[i];
        *entry = report->listed.items[i];
        const char **texts[] = {&entry->object, &entry->component, &entry->field, &entry->first,
                                &entry->second};
        for (size_t j = 0; j < COUNT_OF(texts); j++) {
            *texts[j] = next;
            next += strlen(next) + 1;
        }
    }
    memcpy(next, text_buffer_text(&report->lines), report->lines.length + 1);
    *diff = (instar_diff){entries, report->listed.count, report->total, next};
}

instar_diff *diff_report_finish(diff_report *report) {
    const instar_allocator *allocator = report->texts.allocator;
    if (report->total > report->limit) {
        text_append_format(&report->lines, "and %zu more\n", report->total - report->limit);
    }
    size_t size = sizeof(instar_diff) + report->listed.count * sizeof(instar_difference) +
                  report->texts.length + report->lines.length + 1;
    instar_diff *diff =
        report->texts.failed || report->lines.failed ? NULL : memory_allocate(allocator, size);
    if (diff) {
        lay_out(report, diff);
    }
    ARRAY_FREE(allocator, &report->listed);
    text_buffer_free(&report->texts);
    text_buffer_free(&report->lines);
    return diff;
}

diff_text diff_format(const char *format, ...) {
    diff_text made;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    made.text[utf8_valid_length(made.text, strlen(made.text))] = '\0';
    return made;
}

diff_text diff_number(double number) {
    diff_text made;
    number_format_double(number, made.text);
    return made;
}

diff_text diff_id(instar_uuid id) {
    diff_text made;
    instar_uuid_format(id, made.text);
    return made;
}

diff_text diff_quoted(instar_text text, size_t focus) {
    size_t start =
        text.length > LONGEST_QUOTE && focus > BYTES_BEFORE_FOCUS ? focus - BYTES_BEFORE_FOCUS : 0;
    while (start > 0 && ((unsigned char)text.data[start] & CONTINUATION_MASK) == CONTINUATION) {
        start--;
    }
    size_t left = text.length - start;
    size_t length =
        utf8_valid_length(text.data + start, left < LONGEST_QUOTE ? left : LONGEST_QUOTE);
    char escaped[LONGEST_QUOTE * sizeof "\\31"] = "";
    size_t used = 0;
    for (size_t i = start; i < start + length; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        char *end = escaped + used;
        size_t room = sizeof escaped - used;
        bool is_special = byte == '"' || byte == '\\' || byte == '\n';
        used +=
            (size_t)(byte < ' ' && !is_special ? snprintf(end, room, "\\%02d", byte)
                                               : snprintf(end, room, "%s%c", is_special ? "\\" : "",
                                                          byte == '\n' ? 'n' : byte));
    }
    return diff_format("%s\"%s\"%s", start > 0 ? "..." : "", escaped, length < left ? "..." : "");
}
