#include "check/trial.h"

#include "check/trial_values.h"
#include "core/component_access.h"
#include "core/field.h"
#include "core/kind.h"
#include "core/number.h"

#include <instar/component.h>
#include <instar/object.h>
#include <instar/relationship.h>
#include <instar/scene_file.h>

#include <string.h>

static bool refuse_as_engine(const instar_engine *engine, reason *why) {
    return refuse(why, instar_last_error_code(engine), "%s", instar_last_error(engine));
}

static instar_text first_line(const char *text) {
    text += strspn(text, " ");
    size_t length = strcspn(text, "\n");
    return (instar_text){text, length - (length > 0 && text[length - 1] == ',')};
}

static instar_component add_subject(const trial *run, instar_object object) {
    instar_engine *engine = run->engine;
    instar_type type = run->type->handle;
    if (type_is_relationship(run->type)) {
        instar_object target = instar_object_create(engine, run->scene, "target");
        return target.id != 0 ? instar_edge_add(engine, object, type, target)
                              : (instar_component){0};
    }
    /* Every object may have one already. */
    instar_component present = instar_object_component(engine, object, type);
    return present.id != 0 ? present : instar_component_add(engine, object, type);
}

bool trial_spawn(trial *run, reason *why) {
    instar_engine *engine = run->engine;
    instar_object object = instar_object_create(engine, run->scene, "trial");
    if (object.id != 0) {
        run->subject = add_subject(run, object);
    }
    if (run->subject.id == 0) {
        return refuse_as_engine(engine, why);
    }
    return instar_component_is_alive(engine, run->subject) ||
           refuse(why, INSTAR_ERROR_REFUSED, "a hook removed it as it was added");
}

static bool check_row(instar_engine *engine, const component_type *type, const char *row,
                      reason *why) {
    const instar_schema_info *info = &type->schema->info;
    for (const instar_field_info *field = info->fields; field < info->fields + info->field_count;
         field++) {
        for (size_t i = 0; i < field_element_count(field); i++) {
            instar_value value = field_decode(engine, field, row + field_element_offset(field, i));
            char bytes[LARGEST_KIND_SIZE];
            if (!field_encode(engine, field, &value, bytes, why)) {
                return refuse(why, why->code, "%s.%s: %s", info->name, field->name, why->text);
            }
        }
    }
    return schema_validate(engine, type->schema, row, why) ||
           refuse(why, why->code, "%s: %s", info->name, why->text);
}

/* Registration has checked the declared defaults. By now hooks have had their way with them. */
bool trial_check_defaults(const trial *run, reason *why) {
    instar_engine *engine = run->engine;
    instar_object object = instar_component_object(engine, run->subject);
    bool is_valid = check_row(engine, run->type, instar_component_read(engine, run->subject), why);
    for (size_t i = 0; is_valid && i < type_requirement_count(run->type); i++) {
        const component_type *required = type_requirement(&engine->types, run->type, i);
        instar_component part = instar_object_component(engine, object, required->handle);
        is_valid = check_row(engine, required, instar_component_read(engine, part), why);
    }
    return is_valid;
}

static bool write_field(const trial *run, const instar_field_info *field, size_t element,
                        instar_value value, reason *why) {
    return component_write(run->engine, component_lookup(run->engine, run->subject), field, element,
                           &value, why);
}

bool trial_check_refusal(const trial *run, const instar_field_info *field, size_t element,
                         instar_value value, reason *why) {
    char *bytes = instar_component_data(run->engine, run->subject);
    bytes += field_element_offset(field, element);
    char before[LARGEST_KIND_SIZE];
    memcpy(before, bytes, field->size);
    if (!write_field(run, field, element, value, why)) {
        return why->code != INSTAR_ERROR_OUT_OF_MEMORY;
    }
    memcpy(bytes, before, field->size);
    char number[NUMBER_TEXT_SIZE];
    return refuse(why, INSTAR_ERROR_VALUE, "%s takes %s; give it a limit, or a rule in `validate`",
                  field->name,
                  kind_is_number(value.kind) ? number_describe(&value, number) : "the value");
}

bool trial_check_declared_refusals(const trial *run, reason *why) {
    const instar_schema_info *info = &run->type->schema->info;
    for (size_t i = 0; i < info->field_count; i++) {
        instar_value values[MOST_INVALID_VALUES];
        size_t count = trial_invalid_values(&info->fields[i], values);
        while (count > 0) {
            if (!trial_check_refusal(run, &info->fields[i], 0, values[--count], why)) {
                return false;
            }
        }
    }
    return true;
}

/* What `validate` or a reference's type refuses stays as it is. An array gets its ends written. */
static bool write_values(const trial *run, range_end end, reason *why) {
    const instar_schema_info *info = &run->type->schema->info;
    for (size_t i = 0; i < info->field_count; i++) {
        const instar_field_info *field = &info->fields[i];
        instar_value value = trial_value(run->engine, field, end, run->subject);
        if (value.kind != INSTAR_NONE && !field_is_closed_to_scripts(run->type->schema, field) &&
            !(write_field(run, field, 0, value, why) &&
              write_field(run, field, field_element_count(field) - 1, value, why)) &&
            why->code == INSTAR_ERROR_OUT_OF_MEMORY) {
            return false;
        }
    }
    return true;
}

/* A saved scene has a line for each field. */
static bool compare_texts(const char *saved, const char *again, reason *why) {
    size_t line = 0;
    for (size_t i = 0; saved[i] == again[i]; i++) {
        if (saved[i] == '\0') {
            return true;
        }
        line = saved[i] == '\n' ? i + 1 : line;
    }
    return refuse(why, INSTAR_ERROR_VALUE,
                  "`%.*s` came back as `%.*s`; see `on_add` and `after_load`",
                  QUOTED_TEXT(first_line(saved + line)), QUOTED_TEXT(first_line(again + line)));
}

static bool save_and_load(trial *run, reason *why) {
    instar_engine *engine = run->engine;
    instar_uuid id = instar_component_id(engine, run->subject);
    size_t length = 0;
    char *saved = instar_scene_save_text(engine, run->scene, &length);
    bool is_loaded = saved && instar_scene_load_text(engine, run->scene, "scene", saved, length);
    char *again = is_loaded ? instar_scene_save_text(engine, run->scene, NULL) : NULL;
    bool is_same = again ? compare_texts(saved, again, why) : refuse_as_engine(engine, why);
    instar_free(engine, saved);
    instar_free(engine, again);
    run->subject = is_same ? instar_component_from_id(engine, id) : run->subject;
    return is_same && (run->subject.id != 0 || refuse_as_engine(engine, why));
}

bool trial_check_scene(trial *run, reason *why) {
    if (type_has_flag(run->type, INSTAR_SCHEMA_INTERNAL)) {
        return true; /* it is in no file */
    }
    return save_and_load(run, why) && write_values(run, END_LOW, why) && save_and_load(run, why) &&
           write_values(run, END_HIGH, why) && save_and_load(run, why);
}
