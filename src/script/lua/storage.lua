-- Core's storage as compiled code reads it. The structs repeat the first members of those in
-- src/core/pool.h, edges.h and object_table.h, with signed words, which compile to integers.
-- `rowCount` is read from its low word, since the interpreter allocates for a 64-bit one.

local native = require("native.storage")

ffi.cdef([[
typedef struct { int32_t stamp, row; } pool_slot;
typedef struct { int32_t owner, slotAndState; } row_link;
typedef struct { int32_t object, next, previous; } edge_link;
typedef struct { edge_link owner, target; } edge_record;
typedef struct { int32_t *ring; uint64_t written, mask; } change_log;
typedef struct {
    pool_slot *slots;     size_t slotCount, slotCapacity;
    row_link *links;      union { size_t boxedRowCount; int32_t rowCount; }; size_t rowCapacity;
    uint8_t *dirty;       size_t dirtyCount, dirtyCapacity;
    int32_t **ownerPages; size_t ownerPageCount, ownerPageCapacity;
    change_log *changes;
    uint8_t **pages;
    uint8_t unread[$];
    edge_record *edges;
} pool;

typedef struct {
    int32_t stamp, typeHints, parent, firstChild, nextSibling, previousSibling, name;
    uint16_t scene, flags;
} object_record;
typedef struct { object_record *records; size_t count; } object_table;

typedef struct { uint64_t tick, frame; double tickSeconds, frameSeconds, unspent; } instar_time;
typedef struct {
    const char *(*stringText)(void *engine, int32_t id);
    bool (*fits)(void *engine, pool *pool, int32_t position, int32_t index, int32_t stamp);
} storage_calls;
]], native.POOL_EDGES_OFFSET - native.POOL_PAGES_OFFSET - ffi.sizeof("void *"))

assert(
    ffi.offsetof("pool", "pages") == native.POOL_PAGES_OFFSET
        and ffi.sizeof("edge_record") == native.EDGE_RECORD_SIZE
        and ffi.offsetof("object_record", "flags") == native.OBJECT_FLAGS_OFFSET
        and ffi.sizeof("object_record") == native.OBJECT_RECORD_SIZE
        and ffi.sizeof("instar_time") == native.TIME_SIZE
        and ffi.abi("le"),
    "storage.lua does not match core's structs"
)

---@class Storage
---@field [string] any
local storage = {
    constants = native,
    ---A proxy cast to this has its slot at [0] and its stamp at [1].
    Handle = ffi.typeof("const int32_t *"),
    Pool = ffi.typeof("pool *"),
    engine = ffi.cast("void *", native.engine),
    objects = ffi.cast("object_table *", native.objects),
    time = ffi.cast("const instar_time *", native.time),
    isLoading = ffi.cast("const bool *", native.isLoading),
    isResimulating = ffi.cast("const bool *", native.isResimulating),
    calls = ffi.cast("const storage_calls *", native.calls),
    ---Whether script code is compiled. Interpreted, the FFI is far slower than C functions.
    isCompiled = (jit.status()),
}

return storage
