/* Any bytes are a session of MCP messages. Each answer is one line of JSON, a call that fails
 * changes nothing, and undoing everything gives the first scene back. There is no project, so no
 * input can reach a file. */
#include "checks.h"
#include "target.h"

#include "mcp/lines.h"
#include "tools/json_tree.h"

#include <instar/instar.h>

static const char *echo(instar_engine *engine, const instar_value *given, instar_value *results,
                        void *user) {
    (void)engine, (void)user;
    memcpy(results, given, 3 * sizeof *results);
    return NULL;
}

static const instar_field_desc fields[] = {
    {.name = "text", .kind = INSTAR_STRING},
    {.name = "other", .kind = INSTAR_OBJECT},
    {.name = "bag", .kind = INSTAR_ANY},
    {.name = "part", .kind = INSTAR_COMPONENT, .refers_to = INSTAR_SHAPE},
    {.name = "slots", .kind = INSTAR_I8, .count = 2},
};

static void build_world(instar_engine *engine) {
    instar_schema_desc desc = {.name = "thing", .fields = fields, .field_count = COUNT_OF(fields)};
    instar_type types[] = {instar_engine_register_component_schema(engine, &desc),
                           instar_engine_component_type(engine, INSTAR_SHAPE),
                           instar_engine_component_type(engine, INSTAR_PARTICLE_EMITTER)};
    desc.name = "link";
    desc.flags = INSTAR_SCHEMA_RELATIONSHIP | INSTAR_SCHEMA_CASCADE;
    require(instar_engine_register_component_schema(engine, &desc).id != 0);
    instar_scene scene = instar_scene_create(engine, "main");
    require(instar_object_set_parent(engine, instar_object_spawn(engine, scene, "b", types, 3),
                                     instar_object_spawn(engine, scene, "a", types, 2)));
    require(instar_input_register_button(engine,
                                         &(instar_button_desc){.name = "fire", .keys = "Space"}));
    require(instar_input_register_axis(engine, &(instar_axis_desc){.name = "move"}));
    require(instar_engine_set_mode(engine, INSTAR_MODE_EDIT));
}

/* Returns whether it tells of a failure. */
static bool check_answer(instar_text answer) {
    json_tree tree;
    json_problem problem;
    const json_node *root = json_tree_parse(&tree, &(instar_allocator){0}, answer, &problem);
    const json_node *result = json_member(root, "result");
    require(!result != !json_member(root, "error"));
    require(!memchr(answer.data, '\n', answer.length - 1));
    bool has_failed = !result || json_member(result, "isError");
    json_tree_free(&tree);
    return has_failed;
}

static void converse(instar_engine *engine, instar_tools *tools, instar_text rest) {
    mcp_lines lines = mcp_lines_start(tools);
    while (rest.length > 0) {
        uint64_t before = instar_engine_checksum(engine);
        size_t taken = mcp_lines_take(&lines, rest);
        rest = (instar_text){rest.data + taken, rest.length - taken};
        instar_text answer = mcp_lines_answer(&lines);
        if (answer.length == 0 || check_answer(answer)) {
            require(instar_engine_checksum(engine) == before);
        }
    }
    /* What has no newline arrives as HTTP would bring it. */
    const mcp_headers headers = {"2026-07-28", "tools/call", "echo"};
    instar_text last = {text_buffer_text(&lines.line), lines.line.length};
    if (mcp_handle(tools, last, &headers, &lines.answer) != MCP_NEEDS_NO_ANSWER) {
        check_answer(mcp_lines_answer(&lines));
    }
    mcp_lines_free(&lines);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    instar_engine *engine = instar_engine_create(&(instar_engine_desc){.logger.write = ignore_log});
    build_world(engine);
    char *first = instar_scene_save_text(engine, instar_engine_active_scene(engine), NULL);
    instar_editor *editor = instar_editor_create(engine, NULL);
    instar_tools *tools = instar_tools_create(editor);
    require(instar_tools_register(tools, &(instar_tool_desc){.name = "echo",
                                                             .arguments = fields,
                                                             .argument_count = 3,
                                                             .results = fields,
                                                             .result_count = 3,
                                                             .call = echo}));
    converse(engine, tools, (instar_text){(const char *)data, size});

    require(instar_editor_stop(editor));
    while (instar_editor_get_status(editor).undo_count > 0) {
        require(instar_editor_undo(editor));
    }
    char *last = instar_scene_save_text(engine, instar_engine_active_scene(engine), NULL);
    require(first && last && strcmp(first, last) == 0);
    instar_free(engine, first);
    instar_free(engine, last);
    instar_tools_destroy(tools);
    instar_editor_destroy(editor);
    instar_engine_destroy(engine);
    return 0;
}
