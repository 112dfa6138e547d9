#include "json/json_syntax.h"

#include "base/array.h"
#include "json/json_source.h"

#include <string.h>

enum {
    ESCAPE_LENGTH = sizeof "\\u0000" - 1,
};

static const char merge_conflict[] = "this is a merge-conflict marker; finish the merge first";
static const char curly_quote[] = "this is a curly quote; JSON needs the straight one, \"";
static const char not_finite[] = "a number must be finite";
static const char bad_number[] = "this is not a number in JSON; write it like -0.5 or 2e3";

static const struct {
    const char *start, *cause;
} known_mistakes[] = {
    {"<<<<<<<", merge_conflict},
    {"=======", merge_conflict},
    {">>>>>>>", merge_conflict},
    {"|||||||", merge_conflict},
    {"version https://git-lfs", "this is a Git LFS pointer; fetch the file with `git lfs pull`"},
    {"```", "this is a Markdown code fence; keep only what stands between the fences"},
    {"'", "JSON needs double quotes, not single ones"},
    {"\xE2\x80\x9C", curly_quote},
    {"\xE2\x80\x9D", curly_quote},
    {"\xC2\xA0", "this is a no-break space; replace it with a plain one"},
    {"\xEF\xBB\xBF", "there is an invisible byte-order mark here; delete it"},
    {"/*", "this comment is never closed with */"},
    {"#", "a comment starts with //, not #"},
    {"NaN", not_finite},
    {"Infinity", not_finite},
    {"-Infinity", not_finite},
};

static bool starts_with(instar_text text, size_t at, const char *start) {
    size_t length = strlen(start);
    return text.length - at >= length && memcmp(text.data + at, start, length) == 0;
}

static bool is_one_of(instar_text text, size_t at, const char *characters) {
    return at < text.length && text.data[at] != '\0' && strchr(characters, text.data[at]);
}

/* `at` is the offset of a backslash. */
static bool is_escape(instar_text text, size_t at) {
    if (!is_one_of(text, at + 1, "u")) {
        return is_one_of(text, at + 1, "\"\\/bfnrt");
    }
    size_t length = 2;
    while (length < ESCAPE_LENGTH && is_one_of(text, at + length, "0123456789abcdefABCDEF")) {
        length++;
    }
    return length == ESCAPE_LENGTH;
}

static bool explain_string(json_reader *reader, instar_text text, size_t start) {
    for (size_t at = start + 1; at < text.length && !is_one_of(text, at, "\r\n"); at++) {
        if ((unsigned char)text.data[at] < ' ') {
            return json_fail(reader, at,
                             "a string cannot hold a tab or another control character; "
                             "write an escape such as \\t");
        }
        if (text.data[at] == '\\' && !is_escape(text, at++)) {
            return json_fail(reader, at - 1, "this is no escape; write a backslash as \\\\");
        }
    }
    return json_fail(reader, start, "this string is not closed on its line");
}

static bool explain_unexpected(json_reader *reader, instar_text text, size_t at,
                               const char *expected) {
    if (at == text.length) {
        return json_fail(reader, at, "the text ends too early; expected %s", expected);
    }
    for (size_t i = 0; i < COUNT_OF(known_mistakes); i++) {
        if (starts_with(text, at, known_mistakes[i].start)) {
            return json_fail(reader, at, "%s", known_mistakes[i].cause);
        }
    }
    size_t end = at + 1;
    while (end < text.length && !is_one_of(text, end, " \t\r\n,:[]{}")) {
        end++;
    }
    char found[JSON_EXCERPT_SIZE];
    return json_fail(reader, at, "expected %s, but found `%s`", expected,
                     json_excerpt((instar_text){text.data + at, end - at}, found));
}

static bool explain_item(json_reader *reader, instar_text text, size_t at, bool is_key) {
    if (is_one_of(text, at, "\"")) {
        return explain_string(reader, text, at);
    }
    if (!is_key && is_one_of(text, at, "+-.0123456789") && !starts_with(text, at, "-Inf")) {
        return json_fail(reader, at, "%s", bad_number);
    }
    return explain_unexpected(reader, text, at, is_key ? "a key in double quotes" : "a value");
}

bool json_syntax_explain(json_reader *reader, instar_text text, const json_progress *progress) {
    size_t at = json_source_skip_blanks(text, progress->end);
    if (progress->last == JSON_END) {
        return at == text.length ? json_fail(reader, at, "the text is empty")
                                 : explain_item(reader, text, at, false);
    }
    if (progress->depth == 0) {
        return explain_unexpected(reader, text, at, "the end of the text");
    }
    bool is_object = progress->is_object[progress->depth - 1];
    if (progress->last == JSON_OBJECT || progress->last == JSON_ARRAY) {
        return explain_item(reader, text, at, is_object);
    }
    bool is_after_key = progress->last == JSON_KEY;
    if (is_one_of(text, at, is_after_key ? ":" : ",")) {
        at = json_source_skip_blanks(text, at + 1);
        return explain_item(reader, text, at, is_object && !is_after_key);
    }
    const char *after_value = is_object ? "a comma or }" : "a comma or ]";
    return explain_unexpected(reader, text, at, is_after_key ? "a colon" : after_value);
}

/* High halves are D800 to DBFF and low ones DC00 to DFFF, so the second digit tells. */
static bool is_surrogate(instar_text text, size_t at, const char *second_digits) {
    return starts_with(text, at, "\\u") && is_one_of(text, at + 2, "dD") &&
           is_one_of(text, at + 3, second_digits);
}

bool json_syntax_has_half_pair(instar_text written) {
    static const char high[] = "89abAB";
    static const char low[] = "cdefCDEF";
    for (size_t at = 0; at < written.length; at++) {
        if (written.data[at] != '\\') {
            continue;
        }
        bool is_high = is_surrogate(written, at, high);
        at += is_high ? ESCAPE_LENGTH : 0;
        if (is_high != is_surrogate(written, at, low)) {
            return true;
        }
        at++;
    }
    return false;
}
