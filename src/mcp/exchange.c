#include "mcp/exchange.h"

#include "tools/json_members.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    MESSAGE_SIZE = 1024,
};

static void begin_answer(mcp_exchange *exchange, const char *kind) {
    json_writer *json = &exchange->json;
    *json = json_begin_line(json->text);
    json_put_string(json, "jsonrpc", "2.0");
    json_write_key(json, "id");
    json_write_node(json, exchange->id);
    json_put_object(json, kind);
}

static void end_answer(mcp_exchange *exchange) {
    json_end_object(&exchange->json);
    json_end_line(&exchange->json);
}

void exchange_write_server_info(mcp_exchange *exchange, const char *key) {
    json_writer *json = &exchange->json;
    json_put_object(json, key);
    json_put_string(json, "name", "instar");
    json_put_string(json, "title", "Instar");
    json_put_string(json, "version", instar_version());
    json_end_object(json);
}

void exchange_begin_result(mcp_exchange *exchange) {
    begin_answer(exchange, "result");
}

void exchange_end_result(mcp_exchange *exchange) {
    if (exchange->is_stateless) {
        json_put_string(&exchange->json, "resultType", "complete");
        json_put_object(&exchange->json, "_meta");
        exchange_write_server_info(exchange, "io.modelcontextprotocol/serverInfo");
        json_end_object(&exchange->json);
    }
    end_answer(exchange);
}

void exchange_begin_error(mcp_exchange *exchange, mcp_error code, const char *message) {
    begin_answer(exchange, "error");
    json_write_key(&exchange->json, "code");
    json_write_integer(&exchange->json, code);
    json_put_string(&exchange->json, "message", message);
}

void exchange_end_error(mcp_exchange *exchange) {
    end_answer(exchange);
}

bool exchange_fail(mcp_exchange *exchange, mcp_error code, const char *format, ...) {
    char message[MESSAGE_SIZE];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(message, sizeof message, format, values);
    va_end(values);
    exchange_begin_error(exchange, code, message);
    exchange_end_error(exchange);
    return false;
}
