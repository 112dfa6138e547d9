/* Parsed Luau, with its types already gone and its names resolved. Lists are linked by `next`, and
 * names point into the source. */
#ifndef INSTAR_LUAU_SYNTAX_TREE_H
#define INSTAR_LUAU_SYNTAX_TREE_H

#include "luau/lexer.h"

typedef struct expression expression;
typedef struct statement statement;

/* A local variable or a parameter. */
typedef struct variable {
    instar_text name;
    struct variable *next;     /* declared with it */
    struct variable *shadowed; /* what the name meant before */
    const expression *initial; /* NULL if it has no expression of its own */
    uint32_t symbol;
    uint32_t function;    /* the number of the function that declares it */
    uint32_t last_captor; /* the highest number of a function that uses it from inside */
    uint32_t skipped_by;  /* the line of a `continue` that jumps over its declaration */
    bool is_const;
    bool is_shareable; /* the first of its name at the top level of the file */
    bool is_number;    /* it is known never to hold anything else, nor NaN */
} variable;

typedef struct function_body {
    variable *parameters; /* without the `self` of a method */
    statement *body;
    uint32_t end_line;
    bool is_variadic;
} function_body;

typedef enum expression_kind {
    EXPRESSION_KEYWORD,       /* operation: nil, true or false */
    EXPRESSION_VARARGS,       /* nothing */
    EXPRESSION_NUMBER,        /* number */
    EXPRESSION_STRING,        /* text */
    EXPRESSION_GLOBAL,        /* text */
    EXPRESSION_LOCAL,         /* local */
    EXPRESSION_FUNCTION,      /* function */
    EXPRESSION_GROUP,         /* (left), or a cast: either gives exactly one value */
    EXPRESSION_FIELD,         /* left.text */
    EXPRESSION_METHOD,        /* left:text, only as a callee or the name of a function */
    EXPRESSION_INDEX,         /* left[right] */
    EXPRESSION_CALL,          /* left(right, ...) */
    EXPRESSION_UNARY,         /* operation left */
    EXPRESSION_BINARY,        /* left operation right */
    EXPRESSION_TABLE,         /* { right, ... } */
    EXPRESSION_PAIR,          /* [left] = right in a table; condition and value in an IF */
    EXPRESSION_IF,            /* the pairs left, ... else right */
    EXPRESSION_INTERPOLATION, /* right, ...: strings, with a value between each two */
    EXPRESSION_HELD_TARGET,   /* the emitter's own: reads again the target `left` of a `+=` */
} expression_kind;

struct expression {
    expression_kind kind;
    token_kind operation;
    uint32_t first_line;
    union {
        uint32_t last_line; /* of a member's name, or of the end of a call */
        bool has_late_call; /* an interpolation that calls something after its first value */
    };
    const char *place; /* for messages */
    expression *next, *left;
    union {
        expression *right;
        instar_text text;
        double number;
        variable *local;
        function_body *function;
    };
};

typedef enum statement_kind {
    STATEMENT_CALL,           /* values */
    STATEMENT_LOCAL,          /* local variables = values */
    STATEMENT_LOCAL_FUNCTION, /* local function variables values */
    STATEMENT_FUNCTION,       /* function targets values */
    STATEMENT_ASSIGN,         /* targets = values */
    STATEMENT_COMPOUND,       /* targets operation= values */
    STATEMENT_DO,             /* do body end */
    STATEMENT_IF,             /* if values then body, and `otherwise`: an IF, a DO or NULL */
    STATEMENT_WHILE,          /* while values do body end */
    STATEMENT_REPEAT,         /* repeat body until values */
    STATEMENT_NUMERIC_FOR,    /* for variables = values do body end */
    STATEMENT_GENERIC_FOR,    /* for variables in values do body end */
    STATEMENT_RETURN,         /* return values */
    STATEMENT_BREAK,
    STATEMENT_CONTINUE,
} statement_kind;

struct statement {
    statement_kind kind;
    token_kind operation;
    uint32_t line;
    bool has_first_continue; /* of the loop in whose body it stands */
    statement *next, *body;
    expression *values;
    union {
        expression *targets;
        variable *variables;
        statement *otherwise;
    };
};

/* What stands inside any parentheses and casts. */
static inline const expression *expression_ungrouped(const expression *node) {
    while (node->kind == EXPRESSION_GROUP) {
        node = node->left;
    }
    return node;
}

#endif
