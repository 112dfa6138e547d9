/* string.find, match and gsub, and the step that gmatch repeats.
 *
 * None of these calls a script back: recursion through C could overflow the C stack. So a gsub with
 * a function or a table is a loop in lua/library/string.lua. */
#include "script/library/native.h"
#include "script/library/pattern.h"

#include <string.h>

/* `start` is NULL if nothing was found. */
typedef struct span {
    const char *start, *end;
} span;

/* Takes the subject and the pattern from the first two arguments. */
static void start_matcher(lua_State *lua, pattern_matcher *matcher) {
    instar_text subject = native_check_text(lua, 1);
    instar_text pattern = native_check_text(lua, 2);
    matcher->lua = lua;
    matcher->subject = subject.data;
    matcher->subject_end = subject.data + subject.length;
    matcher->pattern = pattern.data;
    matcher->pattern_end = pattern.data + pattern.length;
    matcher->unpaid_work = 0;
    matcher->depth = 0;
    matcher->capture_count = 0;
}

static bool take_anchor(pattern_matcher *matcher) {
    bool anchored = *matcher->pattern == '^';
    matcher->pattern += anchored;
    return anchored;
}

/* Where the third argument says to start, or NULL if that is past the end. */
static const char *starting_point(const pattern_matcher *matcher) {
    int64_t length = matcher->subject_end - matcher->subject;
    int64_t position = native_optional_position(matcher->lua, 3, 1, (size_t)length);
    if (position > length + 1) {
        return NULL;
    }
    return matcher->subject + (position > 0 ? position - 1 : 0);
}

static span search_pattern(pattern_matcher *matcher, const char *from, bool anchored) {
    for (const char *start = from; start && start <= matcher->subject_end; start++) {
        const char *end = pattern_match(matcher, start);
        if (end) {
            return (span){start, end};
        }
        if (anchored) {
            break;
        }
    }
    return (span){0};
}

static span search_plain(pattern_matcher *matcher, const char *from) {
    size_t length = (size_t)(matcher->pattern_end - matcher->pattern);
    for (const char *start = from; start && length <= (size_t)(matcher->subject_end - start);
         start++) {
        size_t same = 0;
        while (same < length && start[same] == matcher->pattern[same]) {
            same++;
        }
        pattern_spend(matcher, same + 1);
        if (same == length) {
            return (span){start, start + length};
        }
    }
    return (span){0};
}

static bool is_plain(const pattern_matcher *matcher) {
    for (const char *byte = matcher->pattern; byte < matcher->pattern_end; byte++) {
        if (*byte != '\0' && strchr("^$*+?.([%-", *byte)) {
            return false;
        }
    }
    return true;
}

static void push_span(lua_State *lua, span text) {
    lua_pushlstring(lua, text.start, (size_t)(text.end - text.start));
}

static void push_capture(const pattern_matcher *matcher, int index) {
    const pattern_capture *capture = &matcher->captures[index];
    if (!capture->end) {
        vm_raise(matcher->lua, "unfinished capture");
    }
    if (capture->is_position) {
        lua_pushinteger(matcher->lua, capture->start - matcher->subject + 1);
    } else {
        push_span(matcher->lua, (span){capture->start, capture->end});
    }
}

static int push_captures(const pattern_matcher *matcher) {
    luaL_checkstack(matcher->lua, matcher->capture_count, "too many captures");
    for (int index = 0; index < matcher->capture_count; index++) {
        push_capture(matcher, index);
    }
    return matcher->capture_count;
}

static int push_captures_or_match(const pattern_matcher *matcher, span found) {
    if (matcher->capture_count > 0) {
        return push_captures(matcher);
    }
    push_span(matcher->lua, found);
    return 1;
}

static int push_bounds(const pattern_matcher *matcher, span found) {
    lua_pushinteger(matcher->lua, found.start - matcher->subject + 1);
    lua_pushinteger(matcher->lua, found.end - matcher->subject);
    return 2;
}

static int push_nil(lua_State *lua) {
    lua_pushnil(lua);
    return 1;
}

static int string_find(lua_State *lua) {
    pattern_matcher matcher;
    start_matcher(lua, &matcher);
    const char *from = starting_point(&matcher);
    span found = lua_toboolean(lua, 4) || is_plain(&matcher)
                     ? search_plain(&matcher, from)
                     : search_pattern(&matcher, from, take_anchor(&matcher));
    if (!found.start) {
        return push_nil(lua);
    }
    int count = push_bounds(&matcher, found);
    return count + push_captures(&matcher);
}

static int string_match(lua_State *lua) {
    pattern_matcher matcher;
    start_matcher(lua, &matcher);
    span found = search_pattern(&matcher, starting_point(&matcher), take_anchor(&matcher));
    return found.start ? push_captures_or_match(&matcher, found) : push_nil(lua);
}

/* scan(subject, pattern, from, mayAnchor): the bounds, then what string.match would return. */
static int scan(lua_State *lua) {
    pattern_matcher matcher;
    start_matcher(lua, &matcher);
    bool anchored = lua_toboolean(lua, 4) && take_anchor(&matcher);
    span found = search_pattern(&matcher, starting_point(&matcher), anchored);
    if (!found.start) {
        return push_nil(lua);
    }
    int count = push_bounds(&matcher, found);
    return count + push_captures_or_match(&matcher, found);
}

static void add_span(pattern_matcher *matcher, luaL_Buffer *result, span text) {
    pattern_spend(matcher, (size_t)(text.end - text.start));
    luaL_addlstring(result, text.start, (size_t)(text.end - text.start));
}

static void add_escape(pattern_matcher *matcher, luaL_Buffer *result, span found, char escape) {
    if (escape == '%') {
        luaL_addchar(result, '%');
    } else if (escape < '0' || escape > '9') {
        vm_raise(matcher->lua, "invalid use of '%%' in replacement string");
    } else if (escape == '0' || (escape == '1' && matcher->capture_count == 0)) {
        add_span(matcher, result, found);
    } else if (escape - '0' > matcher->capture_count) {
        vm_raise(matcher->lua, "invalid capture index %%%c in replacement string", escape);
    } else {
        push_capture(matcher, escape - '1');
        pattern_spend(matcher, lua_objlen(matcher->lua, -1));
        luaL_addvalue(result);
    }
}

static void add_replacement(pattern_matcher *matcher, luaL_Buffer *result, span found,
                            instar_text replacement) {
    pattern_spend(matcher, replacement.length);
    for (size_t i = 0; i < replacement.length; i++) {
        if (replacement.data[i] == '%') {
            add_escape(matcher, result, found, replacement.data[++i]);
        } else {
            luaL_addchar(result, replacement.data[i]);
        }
    }
}

/* replace(subject, pattern, replacement, limit): gsub with a string. */
static int replace(lua_State *lua) {
    pattern_matcher matcher;
    start_matcher(lua, &matcher);
    instar_text replacement = native_check_text(lua, 3);
    int64_t limit = native_check_integer(lua, 4);
    bool anchored = take_anchor(&matcher);
    if (anchored && limit > 1) {
        limit = 1;
    }
    luaL_Buffer result;
    luaL_buffinit(lua, &result);
    const char *copied = matcher.subject;
    const char *from = matcher.subject;
    int64_t count = 0;
    for (; count < limit; count++) {
        span found = search_pattern(&matcher, from, anchored);
        if (!found.start) {
            break;
        }
        add_span(&matcher, &result, (span){copied, found.start});
        add_replacement(&matcher, &result, found, replacement);
        copied = found.end;
        from = found.end + (found.end == found.start);
    }
    add_span(&matcher, &result, (span){copied, matcher.subject_end});
    luaL_pushresult(&result);
    lua_pushnumber(lua, (double)count);
    return 2;
}

void native_provide_search(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"find", string_find}, {"match", string_match}, {"replace", replace}, {"scan", scan},
        {NULL, NULL},
    };
    native_provide(lua, "native.search", functions);
}
