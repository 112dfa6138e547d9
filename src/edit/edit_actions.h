/* What each action does, within a transaction. */
#ifndef INSTAR_EDIT_EDIT_ACTIONS_H
#define INSTAR_EDIT_EDIT_ACTIONS_H

#include "edit/transaction.h"

#include <instar/edit.h>

enum {
    EDIT_LABEL_SIZE = 128,
};

typedef struct edit_context {
    transaction *work;
    id_source *ids;
    struct override_choice *choice; /* for a revert or an apply */
    instar_uuid result;
    bool has_reported; /* the failure is the engine's last error, and not in the transaction */
    char subject[EDIT_LABEL_SIZE]; /* what the edit was about, for the step's label */
} edit_context;

bool edit_perform(edit_context *context, const instar_edit *edit);

/* "rename an object", for messages. */
const char *edit_action_phrase(instar_edit_action action);
/* "Rename", for labels. */
const char *edit_action_verb(instar_edit_action action);

/* For actions in other files. */
void edit_concerns_object(edit_context *context, uint32_t index);
instar_uuid edit_new_id(const edit_context *context, const instar_edit *edit);
/* Renames a new object, if the edit has a name for it. */
bool edit_give_name(edit_context *context, const instar_edit *edit, uint32_t index);

/* Cuts a label to fit, between two characters. */
void edit_label_format(char label[EDIT_LABEL_SIZE], const char *format, ...) PRINTF_LIKE(2);

#endif
