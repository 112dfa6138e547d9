/* What a command of the tool consists of. Its usage and help are written from this. */
#ifndef INSTAR_CLI_COMMAND_H
#define INSTAR_CLI_COMMAND_H

#include "cli/console.h"

typedef enum exit_code {
    EXIT_CODE_SUCCESS = 0,
    EXIT_CODE_FAILURE = 1,
    EXIT_CODE_USAGE = 2,
} exit_code;

typedef struct optional_number {
    bool is_given;
    uint64_t value;
} optional_number;

/* Everything that a command line can say. What it does not say is zero. */
typedef struct arguments {
    const char *operand;
    const char *second_operand;
    const char *project, *record, *resume, *save, *scene;
    const char *connect, *key_file, *listen;
    optional_number inspect, port, seed, ticks;
    bool dry_run, no_jit, profile, strict;
} arguments;

typedef enum flag_kind {
    FLAG_SWITCH, /* sets a bool */
    FLAG_TEXT,   /* sets a const char * */
    FLAG_NUMBER, /* sets an optional_number */
} flag_kind;

typedef struct command_flag {
    const char *name;
    const char *value_name; /* NULL for a switch */
    const char *help;
    flag_kind kind;
    size_t offset; /* of the member of `arguments` */
} command_flag;

typedef struct command {
    const char *name;
    const char *operand_name, *operand_meaning;
    const char *second_operand_name, *second_operand_meaning; /* NULL if it takes one */
    const char *summary;                                      /* for the list of commands */
    const char *details;
    const command_flag *flags;
    size_t flag_count;
    size_t required_flag_count; /* the first so many; the command itself checks for them */
    exit_code (*run)(const arguments *given, console *output);
} command;

/* The flags of every command that starts an engine. */
#define SEED_FLAG                                                                                  \
    {                                                                                              \
        "--seed", "N", "seed the random numbers, in place of the seed in instar.json",             \
            FLAG_NUMBER, offsetof(arguments, seed)                                                 \
    }
#define SCENE_FLAG                                                                                 \
    {                                                                                              \
        "--scene", "FILE", "open this scene, in place of the project's own", FLAG_TEXT,            \
            offsetof(arguments, scene)                                                             \
    }
#define NO_JIT_FLAG                                                                                \
    {                                                                                              \
        "--no-jit", NULL, "interpret scripts: slower, with the same results", FLAG_SWITCH,         \
            offsetof(arguments, no_jit)                                                            \
    }

/* A command has a file of its own, a line here and a line in main.c. */
extern const command new_command;
extern const command run_command;
extern const command exec_command;
extern const command check_command;
extern const command migrate_command;
extern const command types_command;
extern const command replay_command;
extern const command synctest_command;
extern const command mcp_command;
extern const command serve_command;
extern const command join_command;

#endif
