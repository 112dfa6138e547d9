/* The tables that scripts have read out of fields of kind ANY, and may be changing in place.
 *
 * The first read in a callback makes a copy, which later reads give again, also in the callbacks
 * that it causes. It is written back and its loan ends when that callback does. A loan is void once
 * the field's value has been replaced, by anybody. core/loans.h has core's side. */
#ifndef INSTAR_SCRIPT_TABLE_LOANS_H
#define INSTAR_SCRIPT_TABLE_LOANS_H

#include "core/any_builder.h"
#include "core/loans.h"
#include "script/bound_sequences.h"
#include "script/scripts.h"

typedef struct loan {
    component_type *type;
    instar_component component;
    size_t offset; /* of the element in its row */
    /* What follows holds only while these two are those of the type and the engine. */
    uint64_t revision, restore_count;
    const instar_field_info *field; /* NULL once the loan is void */
    size_t element;
    instar_any stored; /* what the field held when the two last agreed */
    instar_any copied; /* what the table held then, which lacks what refers to the dead */
    bool has_failed;
} loan;

typedef struct table_loans {
    borrower for_core; /* first, so that a pointer to it leads back here */
    scripts *host;
    ARRAY(loan) open; /* those of inner callbacks last */
    hash_index by_place;
    int tables;     /* in the registry: two entries for each loan, its table and what is unseen */
    int marked;     /* in the registry: the tables that were given to `ValueType.bind` */
    int write_back; /* in the registry: the function that writes one loan back */
    bool is_writing;
    uint64_t failure_count, failures_seen_at;
    any_builder builder; /* here, so that an error in the VM cannot leak its memory */
    bound_sequences bound;
} table_loans;

/* Failure is reported. */
bool table_loans_create(scripts *host);
void table_loans_destroy(scripts *host);

/* Pushes what a live component's field of kind ANY reads as. */
bool table_loans_push(scripts *host, lua_State *lua, component_place place,
                      const instar_field_info *field, size_t element, reason *why);

/* After a script has assigned to the field, even the value that it held. */
void table_loans_cancel(scripts *host, instar_component component, const instar_field_info *field,
                        size_t element);

bool table_loans_was_bound(const scripts *host, lua_State *lua, int index);

static inline size_t table_loans_count(const scripts *host) {
    return host->loans->open.count;
}

/* Ends the loans after the first `count`. It never raises: what cannot be written back is logged.
 */
void table_loans_end(scripts *host, lua_State *lua, size_t count);

#endif
