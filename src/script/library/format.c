/* string.format. LuaJIT's own shows addresses, and rounds halves up where C and Luau round them to
 * even. */
#include "script/library/native.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_FLAGS = 5,
    MOST_DIGITS = 2,
    /* Holds the largest double written in full with the largest precision. */
    ITEM_SIZE = 512,
};

/* What stands between "%" and the conversion letter. */
typedef struct specifier {
    char flags[MOST_FLAGS + 1];
    int width;
    int precision; /* negative if absent */
    char conversion;
} specifier;

static int read_digits(lua_State *lua, const char **cursor) {
    int number = 0;
    for (int count = 0; **cursor >= '0' && **cursor <= '9'; count++) {
        if (count == MOST_DIGITS) {
            vm_raise(lua, "invalid format (width or precision too long)");
        }
        number = number * 10 + (*(*cursor)++ - '0');
    }
    return number;
}

static specifier read_specifier(lua_State *lua, const char **cursor) {
    specifier result = {.precision = -1};
    size_t flag_count = strspn(*cursor, "-+ #0");
    if (flag_count > MOST_FLAGS) {
        vm_raise(lua, "invalid format (repeated flags)");
    }
    memcpy(result.flags, *cursor, flag_count);
    *cursor += flag_count;
    result.width = read_digits(lua, cursor);
    if (**cursor == '.') {
        ++*cursor;
        result.precision = read_digits(lua, cursor);
    }
    result.conversion = *(*cursor)++;
    return result;
}

static void add_padded(luaL_Buffer *result, const specifier *how, instar_text text) {
    bool left = strchr(how->flags, '-') != NULL;
    if (left) {
        luaL_addlstring(result, text.data, text.length);
    }
    for (size_t length = text.length; length < (size_t)how->width; length++) {
        luaL_addchar(result, ' ');
    }
    if (!left) {
        luaL_addlstring(result, text.data, text.length);
    }
}

static void add_integer(luaL_Buffer *result, const specifier *how, uint64_t bits) {
    char form[sizeof "%-+ #0*.*lld"];
    char item[ITEM_SIZE];
    (void)snprintf(form, sizeof form, "%%%s*.*ll%c", how->flags, how->conversion);
    (void)snprintf(item, sizeof item, form, how->width, how->precision, (long long)bits);
    luaL_addstring(result, item);
}

static void add_float(luaL_Buffer *result, const specifier *how, double number) {
    static const char portable[] = "0123456789+- eEinfaINFA";
    char form[sizeof "%-+ #0*.*f"];
    char item[ITEM_SIZE];
    (void)snprintf(form, sizeof form, "%%%s*.*%c", how->flags, how->conversion);
    /* The sign of a NaN may differ between compiled and interpreted code. */
    (void)snprintf(item, sizeof item, form, how->width, how->precision,
                   isnan(number) ? NAN : number);

    /* Anything else is the decimal point of the host's locale. */
    size_t point = strspn(item, portable);
    luaL_addlstring(result, item, point);
    if (item[point] != '\0') {
        luaL_addchar(result, '.');
        luaL_addstring(result, item + point + strcspn(item + point, portable));
    }
}

static void add_quoted(luaL_Buffer *result, instar_text text) {
    luaL_addchar(result, '"');
    for (const char *byte = text.data; byte < text.data + text.length; byte++) {
        if (*byte == '\r' || *byte == '\0') {
            luaL_addstring(result, *byte == '\r' ? "\\r" : "\\000");
            continue;
        }
        if (*byte == '"' || *byte == '\\' || *byte == '\n') {
            luaL_addchar(result, '\\');
        }
        luaL_addchar(result, *byte);
    }
    luaL_addchar(result, '"');
}

static void add_string(lua_State *lua, luaL_Buffer *result, const specifier *how, int argument) {
    instar_text text = native_check_text(lua, argument);
    if (how->precision >= 0 && text.length > (size_t)how->precision) {
        text.length = (size_t)how->precision;
    }
    native_charge_bytes(lua, text.length);
    add_padded(result, how, text);
}

/* False if the argument has to go through tostring first. */
static bool add_argument(lua_State *lua, luaL_Buffer *result, const specifier *how, int argument) {
    char conversion = how->conversion;
    if (conversion == 's' || conversion == '*') {
        if (!lua_isstring(lua, argument)) {
            return false;
        }
        add_string(lua, result, how, argument);
    } else if (conversion == 'q') {
        add_quoted(result, native_check_text(lua, argument));
    } else if (conversion == 'c') {
        char byte = (char)native_check_bits(lua, argument);
        add_padded(result, how, (instar_text){&byte, 1});
    } else if (conversion == '\0') {
        vm_raise(lua, "invalid format (ends with '%%')");
    } else if (strchr("di", conversion)) {
        double number = luaL_checknumber(lua, argument);
        luaL_argcheck(lua, number >= -0x1p63 && number < 0x1p63, argument,
                      "number has no integer representation");
        add_integer(result, how, native_bits_of(number));
    } else if (strchr("ouxX", conversion)) {
        add_integer(result, how, native_check_bits(lua, argument));
    } else if (strchr("eEfgG", conversion)) {
        add_float(result, how, luaL_checknumber(lua, argument));
    } else {
        vm_raise(lua, "invalid option '%%%c' to 'format'", conversion);
    }
    return true;
}

/* Returns nothing if a "%s" or "%*" was given neither a string nor a number. The caller converts
 * those and tries again, because a __tostring called from here could overflow the C stack. */
static int string_format(lua_State *lua) {
    instar_text format = native_check_text(lua, 1);
    native_charge_bytes(lua, format.length);
    int last_argument = lua_gettop(lua);
    int argument = 1;
    bool complete = true;
    luaL_Buffer result;
    luaL_buffinit(lua, &result);
    for (const char *cursor = format.data; cursor < format.data + format.length;) {
        char byte = *cursor++;
        if (byte != '%' || *cursor == '%') {
            luaL_addchar(&result, byte);
            cursor += byte == '%';
            continue;
        }
        specifier how = read_specifier(lua, &cursor);
        if (++argument > last_argument && how.conversion != '\0') {
            vm_raise(lua, "missing argument #%d to 'format'", argument);
        }
        complete = add_argument(lua, &result, &how, argument) && complete;
    }
    luaL_pushresult(&result);
    return complete ? 1 : 0;
}

void native_provide_format(lua_State *lua) {
    static const luaL_Reg functions[] = {{"format", string_format}, {NULL, NULL}};
    native_provide(lua, "native.format", functions);
}
