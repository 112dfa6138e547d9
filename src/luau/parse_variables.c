/* Declaring variables, using them and assigning to them. */
#include "luau/parser.h"

variable *parser_new_variable(luau_parser *parser, instar_text name) {
    luau_arena *arena = parser_at_top_level(parser) ? &parser->top_level_variables : &parser->nodes;
    variable *local = parser_allocate(parser, arena, sizeof *local, &parser->spare_variable);
    local->name = name;
    local->function = parser->function->number;
    return local;
}

variable *parse_binding(luau_parser *parser) {
    variable *local = parser_new_variable(parser, parser_expect_name(parser, "a variable's name"));
    if (parser_accept(parser, TOKEN_COLON)) {
        parse_type(parser);
    }
    return local;
}

variable *parse_bindings(luau_parser *parser) {
    variable *first = parse_binding(parser);
    for (variable *last = first; parser_accept(parser, TOKEN_COMMA); last = last->next) {
        last->next = parse_binding(parser);
    }
    return first;
}

void parser_declare(luau_parser *parser, variable *list) {
    for (variable *local = list; local && !parser->source->failed; local = local->next) {
        if (!luau_scopes_declare(&parser->scopes, local)) {
            luau_source_out_of_memory(parser->source);
        }
        local->is_shareable = parser_at_top_level(parser) && !local->shadowed;
    }
}

/* Every function between the use and the declaration holds the variable as an upvalue. One that is
 * still open has counted it already if it, or any function opened since, has used it. */
static void count_capture(luau_parser *parser, variable *local) {
    for (open_function *function = parser->function;
         function->number > local->function && function->number > local->last_captor;
         function = function->outer) {
        if (++function->captures > parser->most_captures) {
            parser->most_captures = function->captures;
        }
    }
    if (parser->function->number > local->last_captor) {
        local->last_captor = parser->function->number;
    }
}

expression *parse_name_use(luau_parser *parser) {
    expression *node = parser_new_expression(parser, EXPRESSION_GLOBAL);
    instar_text name = parser_expect_name(parser, "a name");
    variable *local = luau_scopes_find(&parser->scopes, name);
    if (!local) {
        node->text = name;
        return node;
    }
    if (local->skipped_by != 0) {
        luau_source_fail(parser->source, name.data,
                         "the 'continue' on line %u jumps over the declaration of a local that "
                         "'until' uses; declare '%.*s' before it",
                         (unsigned)local->skipped_by, (int)name.length, name.data);
    }
    count_capture(parser, local);
    node->kind = EXPRESSION_LOCAL;
    node->local = local;
    return node;
}

void parser_check_target(luau_parser *parser, const expression *target, bool keeps_number) {
    if (parser->source->failed) {
        return;
    }
    if (target->kind == EXPRESSION_LOCAL) {
        variable *local = target->local;
        local->is_number = local->is_number && keeps_number;
        if (local->is_const) {
            luau_source_fail(parser->source, target->place,
                             "cannot assign to the const '%.*s'; declare it with 'local'",
                             (int)local->name.length, local->name.data);
        }
    } else if (target->kind != EXPRESSION_GLOBAL && target->kind != EXPRESSION_FIELD &&
               target->kind != EXPRESSION_INDEX) {
        luau_source_fail(parser->source, target->place,
                         "only a variable or a field can be assigned to");
    }
}
