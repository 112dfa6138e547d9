#include "script/library/pattern.h"

#include "script/library/native.h"

#include <string.h>

enum {
    DEEPEST_BACKTRACKING = 200,
    WORK_PER_STEP = 4,
    WORK_PER_CHARGE = 256,
};

/* How far a match has come. `text` is NULL once it has failed. */
typedef struct progress {
    const char *text, *pattern;
} progress;

void pattern_spend(pattern_matcher *matcher, size_t work) {
    matcher->unpaid_work += work;
    if (matcher->unpaid_work >= WORK_PER_CHARGE) {
        native_charge(matcher->lua, matcher->unpaid_work / WORK_PER_STEP);
        matcher->unpaid_work = 0;
    }
}

static bool between(char byte, char low, char high) {
    return (unsigned char)byte >= (unsigned char)low && (unsigned char)byte <= (unsigned char)high;
}

static bool is_letter(char byte) {
    return between(byte, 'a', 'z') || between(byte, 'A', 'Z');
}

/* Whether the byte matches "%" and `name`. Classes are ASCII, whatever the locale. */
static bool in_class(char byte, char name) {
    bool wanted = !between(name, 'A', 'Z');
    bool digit = between(byte, '0', '9');
    switch (wanted ? name : name - 'A' + 'a') {
    case 'a':
        return wanted == is_letter(byte);
    case 'c':
        return wanted == (between(byte, '\0', '\x1F') || byte == '\x7F');
    case 'd':
        return wanted == digit;
    case 'g':
        return wanted == between(byte, '!', '~');
    case 'l':
        return wanted == between(byte, 'a', 'z');
    case 'p':
        return wanted == (between(byte, '!', '~') && !is_letter(byte) && !digit);
    case 's':
        return wanted == (byte == ' ' || between(byte, '\t', '\r'));
    case 'u':
        return wanted == between(byte, 'A', 'Z');
    case 'w':
        return wanted == (is_letter(byte) || digit);
    case 'x':
        return wanted == (digit || between(byte, 'a', 'f') || between(byte, 'A', 'F'));
    case 'z':
        return wanted == (byte == '\0');
    default:
        return byte == name;
    }
}

/* The set runs from its "[" at `set` to its "]" at `last`. */
static bool in_set(char byte, const char *set, const char *last) {
    bool wanted = set[1] != '^';
    const char *member = set + (wanted ? 1 : 2);
    bool found = false;
    while (member < last && !found) {
        if (*member == '%') {
            found = in_class(byte, member[1]);
            member += 2;
        } else if (member + 2 < last && member[1] == '-') {
            found = between(byte, member[0], member[2]);
            member += 3;
        } else {
            found = *member++ == byte;
        }
    }
    return found == wanted;
}

/* An item stands for one byte: a literal, ".", a class or a set. */
static const char *end_of_item(pattern_matcher *matcher, const char *item) {
    const char *end = matcher->pattern_end;
    if (*item == '%') {
        if (item + 1 == end) {
            vm_raise(matcher->lua, "malformed pattern (ends with '%%')");
        }
        return item + 2;
    }
    if (*item != '[') {
        return item + 1;
    }
    const char *first = item + (item + 1 < end && item[1] == '^' ? 2 : 1);
    const char *member = first;
    while (member < end && (*member != ']' || member == first)) {
        member += *member == '%' ? 2 : 1;
    }
    if (member >= end) {
        vm_raise(matcher->lua, "malformed pattern (missing ']')");
    }
    return member + 1;
}

static bool item_matches(pattern_matcher *matcher, progress at, const char *item_end) {
    pattern_spend(matcher, (size_t)(item_end - at.pattern));
    if (at.text == matcher->subject_end) {
        return false;
    }
    switch (*at.pattern) {
    case '.':
        return true;
    case '%':
        return in_class(*at.text, at.pattern[1]);
    case '[':
        return in_set(*at.text, at.pattern, item_end - 1);
    default:
        return *at.text == *at.pattern;
    }
}

static const char *match_rest(pattern_matcher *matcher, const char *text, const char *pattern);

/* For the steps that have had to match all the rest themselves. */
static progress finished(const pattern_matcher *matcher, const char *end) {
    return (progress){end, matcher->pattern_end};
}

static progress match_longest(pattern_matcher *matcher, progress at, const char *item_end,
                              size_t fewest, size_t most) {
    size_t count = 0;
    while (count < most &&
           item_matches(matcher, (progress){at.text + count, at.pattern}, item_end)) {
        count++;
    }
    if (count < fewest) {
        return finished(matcher, NULL);
    }
    for (; count > fewest; count--) {
        const char *end = match_rest(matcher, at.text + count, item_end + 1);
        if (end) {
            return finished(matcher, end);
        }
    }
    return (progress){at.text + fewest, item_end + 1};
}

static progress match_shortest(pattern_matcher *matcher, progress at, const char *item_end) {
    for (; item_matches(matcher, at, item_end); at.text++) {
        const char *end = match_rest(matcher, at.text, item_end + 1);
        if (end) {
            return finished(matcher, end);
        }
    }
    return (progress){at.text, item_end + 1};
}

static progress match_item(pattern_matcher *matcher, progress at) {
    const char *item_end = end_of_item(matcher, at.pattern);
    switch (item_end < matcher->pattern_end ? *item_end : '\0') {
    case '*':
        return match_longest(matcher, at, item_end, 0, SIZE_MAX);
    case '+':
        return match_longest(matcher, at, item_end, 1, SIZE_MAX);
    case '?':
        return match_longest(matcher, at, item_end, 0, 1);
    case '-':
        return match_shortest(matcher, at, item_end);
    default:
        return (progress){item_matches(matcher, at, item_end) ? at.text + 1 : NULL, item_end};
    }
}

static progress open_capture(pattern_matcher *matcher, progress at) {
    if (matcher->capture_count == PATTERN_MAX_CAPTURES) {
        vm_raise(matcher->lua, "too many captures (the limit is %d)", PATTERN_MAX_CAPTURES);
    }
    bool is_position = at.pattern + 1 < matcher->pattern_end && at.pattern[1] == ')';
    matcher->captures[matcher->capture_count++] =
        (pattern_capture){at.text, is_position ? at.text : NULL, is_position};
    const char *end = match_rest(matcher, at.text, at.pattern + (is_position ? 2 : 1));
    if (!end) {
        matcher->capture_count--;
    }
    return finished(matcher, end);
}

static progress close_capture(pattern_matcher *matcher, progress at) {
    int index = matcher->capture_count - 1;
    while (index >= 0 && matcher->captures[index].end) {
        index--;
    }
    if (index < 0) {
        vm_raise(matcher->lua, "invalid pattern capture (a ')' has no '(')");
    }
    matcher->captures[index].end = at.text;
    const char *end = match_rest(matcher, at.text, at.pattern + 1);
    if (!end) {
        matcher->captures[index].end = NULL;
    }
    return finished(matcher, end);
}

/* %bxy */
static progress match_balanced(pattern_matcher *matcher, progress at) {
    if (matcher->pattern_end - at.pattern < 4) {
        vm_raise(matcher->lua, "malformed pattern (missing arguments to '%%b')");
    }
    if (at.text == matcher->subject_end || *at.text != at.pattern[2]) {
        return finished(matcher, NULL);
    }
    size_t open = 1;
    const char *text = at.text + 1;
    for (; text < matcher->subject_end && open > 0; text++) {
        if (*text == at.pattern[3]) {
            open--;
        } else if (*text == at.pattern[2]) {
            open++;
        }
    }
    pattern_spend(matcher, (size_t)(text - at.text));
    return (progress){open == 0 ? text : NULL, at.pattern + 4};
}

/* %f[set]. A zero byte stands before and after the subject. */
static progress match_frontier(pattern_matcher *matcher, progress at) {
    const char *set = at.pattern + 2;
    if (set == matcher->pattern_end || *set != '[') {
        vm_raise(matcher->lua, "missing '[' after '%%f' in pattern");
    }
    const char *set_end = end_of_item(matcher, set);
    pattern_spend(matcher, (size_t)(set_end - set));
    const char *previous = at.text > matcher->subject ? at.text - 1 : "";
    const char *next = at.text < matcher->subject_end ? at.text : "";
    bool enters = !in_set(*previous, set, set_end - 1) && in_set(*next, set, set_end - 1);
    return (progress){enters ? at.text : NULL, set_end};
}

/* %1 to %9 */
static progress match_capture_again(pattern_matcher *matcher, progress at) {
    int index = at.pattern[1] - '1';
    if (index < 0 || index >= matcher->capture_count || !matcher->captures[index].end) {
        vm_raise(matcher->lua, "invalid capture index %%%d", index + 1);
    }
    const pattern_capture *capture = &matcher->captures[index];
    size_t length = (size_t)(capture->end - capture->start);
    pattern_spend(matcher, length + 1);
    bool same = !capture->is_position && length <= (size_t)(matcher->subject_end - at.text) &&
                memcmp(capture->start, at.text, length) == 0;
    return (progress){same ? at.text + length : NULL, at.pattern + 2};
}

static progress advance(pattern_matcher *matcher, progress at) {
    bool is_last = at.pattern + 1 == matcher->pattern_end;
    if (*at.pattern == '(') {
        return open_capture(matcher, at);
    }
    if (*at.pattern == ')') {
        return close_capture(matcher, at);
    }
    if (*at.pattern == '$' && is_last) {
        return finished(matcher, at.text == matcher->subject_end ? at.text : NULL);
    }
    if (*at.pattern == '%' && !is_last) {
        if (at.pattern[1] == 'b') {
            return match_balanced(matcher, at);
        }
        if (at.pattern[1] == 'f') {
            return match_frontier(matcher, at);
        }
        if (between(at.pattern[1], '0', '9')) {
            return match_capture_again(matcher, at);
        }
    }
    return match_item(matcher, at);
}

static const char *match_rest(pattern_matcher *matcher, const char *text, const char *pattern) {
    if (++matcher->depth > DEEPEST_BACKTRACKING) {
        vm_raise(matcher->lua, "pattern too complex (more than %d repetitions and captures)",
                 DEEPEST_BACKTRACKING);
    }
    pattern_spend(matcher, 1);
    progress at = {text, pattern};
    while (at.text && at.pattern < matcher->pattern_end) {
        at = advance(matcher, at);
    }
    matcher->depth--;
    return at.text;
}

const char *pattern_match(pattern_matcher *matcher, const char *start) {
    matcher->capture_count = 0;
    return match_rest(matcher, start, matcher->pattern);
}
