/* Checks a call against the part of JSON Schema that the tools' own arguments use. What is inside
 * an object, and what a field accepts, is left to the tool. */
#include "base/number_text.h"
#include "base/suggestion.h"
#include "tools/table.h"

#include <math.h>

static bool is_number_text(const char *text, bool is_whole) {
    double number = 0;
    bool is_negative = false;
    uint64_t magnitude = 0;
    return is_whole ? number_parse_integer(text, strlen(text), &is_negative, &magnitude)
                    : number_parse_double(text, strlen(text), &number) && isfinite(number);
}

/* The kind that the value has as a `type`; JSON_END if it is none. */
static json_kind kind_as(const json_node *value, const char *type) {
    bool has_text = value->kind == JSON_STRING || value->kind == JSON_NUMBER;
    bool is_whole = strcmp(type, "integer") == 0;
    if (is_whole || strcmp(type, "number") == 0) {
        return has_text && is_number_text(value->text, is_whole) ? JSON_NUMBER : JSON_END;
    }
    if (strcmp(type, "string") == 0) {
        return has_text ? JSON_STRING : JSON_END;
    }
    if (strcmp(type, "boolean") == 0) {
        if (value->kind == JSON_TRUE || strcmp(value->text, "true") == 0) {
            return JSON_TRUE;
        }
        return value->kind == JSON_FALSE || strcmp(value->text, "false") == 0 ? JSON_FALSE
                                                                              : JSON_END;
    }
    json_kind container = strcmp(type, "array") == 0 ? JSON_ARRAY : JSON_OBJECT;
    return value->kind == container ? container : JSON_END;
}

static const json_node *rules_of_items(const json_node *rules) {
    const json_node *items = json_member(rules, "items");
    return items ? items : json_member(rules, "additionalProperties");
}

/* In words: "an array, at least 2 long, of which each is a number". */
static void describe(text_buffer *text, const json_node *rules) {
    static const char *const limits[][2] = {
        {"minimum", ""}, {"maximum", ""}, {"minItems", " long"}, {"maxItems", " long"}};
    const char *type = json_string_or(json_member(rules, "type"), "value");
    text_append_format(text, "%s %s", strchr("aio", type[0]) ? "an" : "a", type);
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        const json_node *limit = json_member(rules, limits[i][0]);
        if (limit) {
            text_append_format(text, ", at %s %s%s", i % 2 == 0 ? "least" : "most", limit->text,
                               limits[i][1]);
        }
    }
    const json_node *first = json_first(json_member(rules, "enum"));
    for (const json_node *choice = first; choice; choice = json_following(choice)) {
        text_append_format(text, "%s%s", choice == first ? ", one of " : ", ", choice->text);
    }
    if (rules_of_items(rules)) {
        text_append(text, ", in which each value is ");
        describe(text, rules_of_items(rules));
    }
}

static bool fail_to_fit(tool_call *call, const json_node *given, const json_node *rules) {
    const char *description = json_string_or(json_member(rules, "description"), "");
    tool_fail(call, "the argument \"%s\" must be ", given->key);
    describe(&call->failure->message, rules);
    if (given->kind == JSON_STRING && (given->text[0] == '{' || given->text[0] == '[')) {
        tool_advise(call, ", and not JSON inside a string");
    }
    tool_advise(call, description[0] != '\0' ? ". " : "");
    return tool_advise(call, description);
}

static bool is_listed(const json_node *list, const char *text) {
    const json_node *item = json_first(list);
    while (item && strcmp(item->text, text) != 0) {
        item = json_following(item);
    }
    return item != NULL;
}

static bool is_within(const json_node *rules, const char *least, const char *most, double number) {
    return number >= json_number_or(json_member(rules, least), -INFINITY) &&
           number <= json_number_or(json_member(rules, most), INFINITY);
}

static bool fits(const json_node *value, const json_node *rules) {
    const char *type = json_string_or(json_member(rules, "type"), NULL);
    json_kind kind = type ? kind_as(value, type) : value->kind;
    if (kind == JSON_END) {
        return false;
    }
    ((json_node *)value)->kind = kind;
    const json_node *choices = json_member(rules, "enum");
    if (choices && !is_listed(choices, value->text)) {
        return false;
    }
    if (kind == JSON_NUMBER) {
        return is_within(rules, "minimum", "maximum", json_number_or(value, 0));
    }
    const json_node *items = rules_of_items(rules);
    for (const json_node *item = items ? json_first(value) : NULL; item;
         item = json_following(item)) {
        if (!fits(item, items)) {
            return false;
        }
    }
    return kind != JSON_ARRAY || is_within(rules, "minItems", "maxItems", value->count);
}

static bool advise_usage(tool_call *call, const tool *chosen) {
    const json_node *first = json_first(json_member(chosen->definition, "arguments"));
    text_buffer *message = &call->failure->message;
    text_append_format(message, " %s takes %s", chosen->name, first ? "" : "no arguments");
    for (const json_node *argument = first; argument; argument = json_following(argument)) {
        bool is_required = is_listed(json_member(chosen->definition, "required"), argument->key);
        text_append_format(message, "%s%s%s", argument == first ? "" : ", ", argument->key,
                           is_required ? " (required)" : "");
    }
    return false;
}

static bool fail_unknown(tool_call *call, const tool *chosen, const char *name) {
    suggestion search = {.typed = {name, strlen(name)}};
    for (const json_node *known = json_first(json_member(chosen->definition, "arguments")); known;
         known = json_following(known)) {
        suggestion_offer(&search, known->key);
    }
    reason why;
    refuse(&why, INSTAR_ERROR_ARGUMENT, "there is no argument \"%.*s\"", QUOTED_TEXT(search.typed));
    refuse_with_suggestion(&why, search.best);
    tool_fail(call, "%s%s", why.text, search.best ? "" : ";");
    return advise_usage(call, chosen);
}

bool tool_check_arguments(tool_call *call, const tool *chosen) {
    if (call->arguments && call->arguments->kind != JSON_OBJECT &&
        call->arguments->kind != JSON_NULL) {
        tool_fail(call, "the arguments must be a JSON object;");
        return advise_usage(call, chosen);
    }
    const json_node *known = json_member(chosen->definition, "arguments");
    for (const json_node *given = known ? json_first(call->arguments) : NULL; given;
         given = json_following(given)) {
        const json_node *rules = table_argument_schema(call->tools, json_member(known, given->key));
        if (!rules) {
            return fail_unknown(call, chosen, given->key);
        }
        if (given->kind != JSON_NULL && !fits(given, rules)) {
            return fail_to_fit(call, given, rules);
        }
    }
    for (const json_node *name = json_first(json_member(chosen->definition, "required")); name;
         name = json_following(name)) {
        if (!tool_argument(call, name->text)) {
            tool_fail(call, "the argument \"%s\" is missing;", name->text);
            return advise_usage(call, chosen);
        }
    }
    return true;
}
