/* Registering and finding the host's functions. */
#include "core/functions.h"

#include "base/identifier.h"
#include "core/engine.h"
#include "core/field.h"
#include "core/kind.h"
#include "core/number.h"

#include <string.h>

enum {
    ALL_FUNCTION_FLAGS = INSTAR_FUNCTION_SIDE_EFFECT | INSTAR_FUNCTION_LEAF,
};

/* The position of the first function whose name is not before `name`. */
static size_t position_of(const function_table *table, const char *name) {
    size_t low = 0;
    size_t high = table->by_name.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(table->by_name.items[middle]->info.name, name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool is_well_formed(const char *name) {
    size_t head = identifier_length(name);
    const char *last = head > 0 && name[head] == '.' ? name + head + 1 : name;
    return is_identifier(last);
}

/* "Audio" cannot be both a function and the table that holds "Audio.play". A dot sorts before every
 * letter, so two such names would be neighbours. */
static bool check_neighbour(const instar_function_info *other, const char *name, reason *why) {
    if (!other) {
        return true;
    }
    if (strcmp(other->name, name) == 0) {
        return refuse(why, INSTAR_ERROR_REFUSED, "there is one of that name already");
    }
    size_t head = identifier_length(name);
    bool shares_head =
        head == identifier_length(other->name) && memcmp(name, other->name, head) == 0;
    return !shares_head || name[head] == other->name[head] ||
           refuse(why, INSTAR_ERROR_REFUSED,
                  "there is \"%s\", and \"%.*s\" cannot be both a function and a table of them",
                  other->name, (int)head, name);
}

static bool check_name(const instar_engine *engine, const char *name, reason *why) {
    if (!name_check(name, "the name", why)) {
        return false;
    }
    if (!is_well_formed(name)) {
        return refuse(why, INSTAR_ERROR_ARGUMENT,
                      "a name is an identifier, or two with a dot between, as in \"Audio.play\"");
    }
    size_t position = position_of(&engine->functions, name);
    return check_neighbour(instar_function_at(engine, position), name, why) &&
           (position == 0 || check_neighbour(instar_function_at(engine, position - 1), name, why));
}

static bool check_desc(const instar_function_desc *desc, reason *why) {
    if (!desc->call) {
        return refuse(why, INSTAR_ERROR_ARGUMENT, "`call` is NULL");
    }
    if (desc->flags & ~(uint32_t)ALL_FUNCTION_FLAGS) {
        return refuse(why, INSTAR_ERROR_ARGUMENT, "it has a flag that is no INSTAR_FUNCTION_ flag");
    }
    if ((desc->flags & INSTAR_FUNCTION_SIDE_EFFECT) && desc->result_count > 0) {
        return refuse(why, INSTAR_ERROR_ARGUMENT,
                      "a side effect can have no results, since a tick that skips it would end "
                      "differently; let the caller pass an id in");
    }
    if ((desc->argument_count > 0 && !desc->arguments) ||
        (desc->result_count > 0 && !desc->results)) {
        refuse(why, INSTAR_ERROR_ARGUMENT, "a count is set, but its list is NULL");
        return false;
    }
    if (desc->argument_count > INSTAR_MAX_FUNCTION_VALUES ||
        desc->result_count > INSTAR_MAX_FUNCTION_VALUES) {
        return refuse(why, INSTAR_ERROR_LIMIT, "the limit is %d arguments, and as many results",
                      INSTAR_MAX_FUNCTION_VALUES);
    }
    return true;
}

/* A schema needs a default within the limits, also where the function has no use for one. */
static instar_value stand_in_default(const instar_field_desc *field) {
    instar_value zero = instar_value_number(0);
    instar_value limit = {0};
    if (kind_is_number(field->min.kind) && number_less(&zero, &field->min)) {
        limit = field->min;
    } else if (kind_is_number(field->max.kind) && number_less(&field->max, &zero)) {
        limit = field->max;
    }
    if (limit.kind == INSTAR_NONE || kind_family_of(field->kind) != FAMILY_VECTOR) {
        return limit;
    }
    instar_value fitted;
    number_convert(&limit, INSTAR_F32, &fitted);
    float part = (float)fitted.as.number;
    return (instar_value){field->kind, {.vector = {part, part, part, part}}};
}

static schema *create_list(instar_engine *engine, instar_schema_desc desc, const char *what,
                           instar_value *defaults, reason *why) {
    instar_field_desc fields[INSTAR_MAX_FUNCTION_VALUES];
    for (size_t i = 0; i < desc.field_count; i++) {
        fields[i] = desc.fields[i];
        if (fields[i].count > 0 || fields[i].default_elements) {
            refuse(why, INSTAR_ERROR_ARGUMENT, "its %s: field %zu cannot be an array", what, i + 1);
            return NULL;
        }
        if (fields[i].default_value.kind == INSTAR_NONE) {
            fields[i].default_value = stand_in_default(&fields[i]);
        }
    }
    desc.fields = fields;
    schema *list = schema_create(engine, &desc, SCHEMA_FROM_DESCRIPTION, why);
    if (!list) {
        refuse(why, why->code, "its %s: %s", what, why->text);
        return NULL;
    }
    for (size_t i = 0; i < desc.field_count; i++) {
        const instar_field_info *field = &list->info.fields[i];
        defaults[i] =
            field_decode(engine, field, (const char *)list->info.defaults + field->offset);
    }
    return list;
}

static bool is_optional(const instar_field_desc *argument) {
    return argument->default_value.kind != INSTAR_NONE || argument->kind == INSTAR_UUID ||
           argument->kind == INSTAR_ANY || kind_family_of(argument->kind) == FAMILY_REFERENCE;
}

static bool build(host_function *function, const instar_function_desc *desc, reason *why) {
    instar_schema_desc list = {.name = desc->name,
                               .description = desc->description,
                               .fields = desc->arguments,
                               .field_count = desc->argument_count};
    function->arguments =
        create_list(function->engine, list, "arguments", function->argument_defaults, why);
    if (!function->arguments) {
        return false;
    }
    list = (instar_schema_desc){
        .name = desc->name, .fields = desc->results, .field_count = desc->result_count};
    function->results =
        create_list(function->engine, list, "results", function->result_defaults, why);
    if (!function->results) {
        return false;
    }
    for (size_t i = 0; i < desc->argument_count; i++) {
        if (!is_optional(&desc->arguments[i])) {
            function->argument_defaults[i] = (instar_value){0};
        }
    }
    function->info = (instar_function_info){
        .name = function->arguments->info.name,
        .description = function->arguments->info.description,
        .flags = desc->flags,
        .arguments = function->arguments->info.fields,
        .argument_defaults = function->argument_defaults,
        .argument_count = desc->argument_count,
        .results = function->results->info.fields,
        .result_count = desc->result_count,
    };
    return true;
}

void function_destroy(const instar_allocator *allocator, host_function *function) {
    schema_release(allocator, function->arguments);
    schema_release(allocator, function->results);
    memory_free(allocator, function);
}

host_function *function_create(instar_engine *engine, const instar_function_desc *desc,
                               reason *why) {
    if (!check_desc(desc, why)) {
        return NULL;
    }
    host_function *function = memory_allocate(&engine->allocator, sizeof *function);
    if (!function) {
        refuse_out_of_memory(why);
        return NULL;
    }
    *function = (host_function){.engine = engine, .call = desc->call, .user = desc->user};
    if (!build(function, desc, why)) {
        function_destroy(&engine->allocator, function);
        return NULL;
    }
    return function;
}

static bool add(instar_engine *engine, const instar_function_desc *desc, reason *why) {
    function_table *table = &engine->functions;
    if (table->by_name.count == INSTAR_MAX_FUNCTIONS) {
        return refuse(why, INSTAR_ERROR_LIMIT, "the limit is %d functions", INSTAR_MAX_FUNCTIONS);
    }
    if (!ARRAY_RESERVE(&engine->allocator, &table->by_name, table->by_name.count + 1)) {
        return refuse_out_of_memory(why);
    }
    host_function *function = function_create(engine, desc, why);
    if (!function) {
        return false;
    }
    size_t position = position_of(table, desc->name);
    host_function **place = &table->by_name.items[position];
    memmove(place + 1, place,
            (table->by_name.count++ - position) * ARRAY_ITEM_SIZE(&table->by_name));
    *place = function;
    return true;
}

bool instar_function_register(instar_engine *engine, const instar_function_desc *desc) {
    static const char action[] = "register a function";
    if (!ENGINE_CHECK_DESC(engine, desc, action) || !engine_check_no_callback(engine, action)) {
        return false;
    }
    reason why;
    return (check_name(engine, desc->name, &why) && add(engine, desc, &why)) ||
           engine_fail(engine, why.code, "cannot register the function \"%.*s\": %s",
                       QUOTED_TEXT(instar_value_string(desc->name).as.text), why.text);
}

const instar_function_info *instar_function_find(const instar_engine *engine, const char *name) {
    const instar_function_info *found =
        engine && name ? instar_function_at(engine, position_of(&engine->functions, name)) : NULL;
    return found && strcmp(found->name, name) == 0 ? found : NULL;
}

size_t instar_function_count(const instar_engine *engine) {
    return engine ? engine->functions.by_name.count : 0;
}

const instar_function_info *instar_function_at(const instar_engine *engine, size_t index) {
    return index < instar_function_count(engine) ? &engine->functions.by_name.items[index]->info
                                                 : NULL;
}

void function_table_free(const instar_allocator *allocator, function_table *table) {
    for (size_t i = 0; i < table->by_name.count; i++) {
        function_destroy(allocator, table->by_name.items[i]);
    }
    ARRAY_FREE(allocator, &table->by_name);
}
