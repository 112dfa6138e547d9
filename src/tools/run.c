/* Running a tool, and putting its reply together. */
#include "core/engine.h"
#include "edit/edit_batch.h"
#include "tools/base64.h"
#include "tools/builtin_tools.h"
#include "tools/editing.h"
#include "tools/name_index.h"
#include "tools/table.h"

#define OUT_OF_MEMORY_REPLY "{\"error\": \"out of memory; the call may have taken effect\"}"

enum {
    ENDING_BYTES = 64,
};

const char *tool_reply_text(const tool_reply *reply) {
    return reply->json.failed ? OUT_OF_MEMORY_REPLY : text_buffer_text(&reply->json);
}

/* An edit whose result cannot be finished is not made. */
static bool reserve_ending(tool_call *call) {
    text_buffer *text = call->result->text;
    size_t total = text->length + ENDING_BYTES;
    return (!text->failed && (total <= text->capacity || array_grow(text->allocator, &text->data,
                                                                    &text->capacity, total, 1))) ||
           tool_fail_out_of_memory(call);
}

/* An agent that joins a running game would otherwise build a scene that it cannot save. */
static void warn_of_first_edit_in_play(tool_call *call) {
    instar_editor_status status = instar_editor_get_status(call->editor);
    if (status.state != INSTAR_EDITOR_EDITING && status.undo_count == 0) {
        json_put_string(call->result, "note",
                        "the game is in play, so edits last only until play_stop; to build the "
                        "scene, stop first");
    }
}

static bool run_checked(tool_call *call, const tool *chosen) {
    if (call->is_read_only && chosen->effect > EFFECT_INPUT) {
        return tool_fail(call, "the game is read-only here: tools can look at it and send input");
    }
    if (!tool_check_arguments(call, chosen)) {
        return false;
    }
    if (chosen->effect != EFFECT_EDIT) {
        return chosen->run(call);
    }
    if (!edit_batch_begin(call->editor)) {
        return tool_fail_as_engine(call);
    }
    warn_of_first_edit_in_play(call);
    if (!chosen->run(call) || !reserve_ending(call)) {
        edit_batch_cancel(call->editor);
        return false;
    }
    return editing_commit(call);
}

static bool run_alone(tool_call *call, const tool *chosen) {
    if (call->tools->is_running) {
        return tool_fail(call, "a tool cannot be called while another runs");
    }
    if (!engine_check_idle(call->engine, "call a tool")) {
        return tool_fail_as_engine(call);
    }
    call->tools->is_running = true;
    bool is_done = run_checked(call, chosen);
    call->tools->is_running = false;
    return is_done;
}

static void write_failure(json_writer *json, const tool_failure *failure) {
    *json = json_begin_line(json->text);
    json_put_string(json, "error",
                    failure->message.failed ? "out of memory"
                                            : text_buffer_text(&failure->message));
    if (failure->flag) {
        json_put_bool(json, failure->flag, true);
    }
    json_put_text(json, "field", failure->field);
    json_put_text(json, "reason", failure->field[0] != '\0' ? failure->why.text : NULL);
}

bool tools_run(instar_tools *tools, const tool *chosen, const json_node *arguments,
               tool_reply *reply) {
    json_writer json = json_begin_line(&reply->json);
    tool_failure failure = {.message.allocator = tools_allocator(tools)};
    name_index names = {0};
    tool_call call = {.tools = tools,
                      .editor = tools->editor,
                      .engine = tools->engine,
                      .arguments = arguments,
                      .result = &json,
                      .png = &reply->png,
                      .failure = &failure,
                      .names = &names,
                      .is_read_only = tools->is_read_only,
                      .user = chosen->user};
    uint64_t logged_before = instar_editor_log_count(tools->editor);
    bool is_done = run_alone(&call, chosen);
    if (!is_done) {
        write_failure(&json, &failure);
        text_buffer_clear(&reply->png);
    }
    /* A host's results are exactly those that it declared. */
    if (!json_member(chosen->definition, "results")) {
        tool_put_log_since(&call, logged_before);
    }
    json_end_line(&json);
    text_buffer_free(&failure.message);
    name_index_free(tools->engine, &names);
    return is_done && !reply->json.failed;
}

static void write_refusal(text_buffer *result, const char *message) {
    json_writer json = json_begin_line(result);
    json_put_string(&json, "error", message);
    json_end_line(&json);
}

/* Opens the finished object again, for one more member. */
static void add_picture(text_buffer *object, const text_buffer *png) {
    object->length--;
    text_append(object, ", \"png\": \"");
    base64_append(object, png->data, png->length);
    text_append(object, "\"}");
}

static bool parse_and_run(instar_tools *tools, const tool *chosen, instar_text arguments,
                          tool_reply *reply) {
    reason why;
    if (arguments.length > INSTAR_MAX_TOOL_REQUEST_BYTES) {
        refuse(&why, INSTAR_ERROR_LIMIT, "the arguments are longer than the limit, %d bytes",
               INSTAR_MAX_TOOL_REQUEST_BYTES);
        write_refusal(&reply->json, why.text);
        return false;
    }
    json_tree tree;
    json_problem problem;
    const json_node *root =
        json_tree_parse(&tree, tools_allocator(tools),
                        arguments.length > 0 ? arguments : (instar_text){"{}", 2}, &problem);
    if (!root) {
        refuse(&why, INSTAR_ERROR_ARGUMENT, "the arguments, at byte %zu: %s", problem.offset,
               problem.text);
        write_refusal(&reply->json, why.text);
    }
    bool is_done = root && tools_run(tools, chosen, root, reply);
    json_tree_free(&tree);
    return is_done;
}

tool_outcome tools_call(instar_tools *tools, const char *name, instar_text arguments,
                        text_buffer *result) {
    reason why;
    const tool *chosen = tools_find(tools, name, true, &why);
    if (!chosen) {
        write_refusal(result, why.text);
        return TOOL_UNKNOWN;
    }
    tool_reply reply = {.json = *result, .png.allocator = tools_allocator(tools)};
    bool is_done = parse_and_run(tools, chosen, arguments, &reply);
    if (is_done && reply.png.length > 0) {
        add_picture(&reply.json, &reply.png);
    }
    *result = reply.json;
    text_buffer_free(&reply.png);
    return is_done && !result->failed ? TOOL_DONE : TOOL_FAILED;
}

bool instar_tools_call(instar_tools *tools, const char *name, const char *arguments,
                       const char **result) {
    const char *unwanted = NULL;
    result = result ? result : &unwanted;
    if (!tools) {
        *result = "{\"error\": \"`tools` is NULL\"}";
        return false;
    }
    text_buffer reply = {.allocator = tools_allocator(tools)};
    tool_outcome outcome =
        tools_call(tools, name ? name : "", instar_value_string(arguments).as.text, &reply);
    tools_keep_reply(tools, reply);
    *result = reply.failed ? OUT_OF_MEMORY_REPLY : text_buffer_text(&reply);
    return outcome == TOOL_DONE ||
           engine_fail(tools->engine,
                       reply.failed ? INSTAR_ERROR_OUT_OF_MEMORY : INSTAR_ERROR_REFUSED,
                       "a tool failed: %s", *result);
}
