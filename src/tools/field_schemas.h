/* JSON Schemas for fields, in the form that scene files and tools give their values. */
#ifndef INSTAR_TOOLS_FIELD_SCHEMAS_H
#define INSTAR_TOOLS_FIELD_SCHEMAS_H

#include "json/json_writer.h"

#include <instar/schema.h>

/* An object with each field's schema under its name. */
void field_schemas_write(const instar_engine *engine, json_writer *json,
                         const instar_schema_info *info);

/* The schema of an object that has these fields and no others. */
void field_schemas_write_whole(const instar_engine *engine, json_writer *json,
                               const instar_schema_info *info);

/* The names of an enum's members, as a list. */
void field_schemas_put_members(json_writer *json, const char *key, const instar_field_info *field);

#endif
