-- Luau's standard library, for editors. luau-lsp has all of it built in. lua-language-server has
-- what Lua has, so that is only named here. See definitions.lua for the form.

local ONE, TWO = "(x: number) -> number", "(x: number, count: number) -> number"
local MANY, TEST = "(...number) -> number", "(x: number) -> boolean"
local READ = "(b: buffer, offset: number) -> number"
local WRITE = "(b: buffer, offset: number, value: number) -> ()"

local BUFFER = {
    { "create", "(size: number) -> buffer", "A buffer of zeros." },
    { "fromstring", "(text: string) -> buffer", "A buffer of these bytes." },
    { "tostring", "(b: buffer) -> string", "All its bytes." },
    { "len", "(b: buffer) -> number", "Its size in bytes." },
    {
        "copy",
        "(target: buffer, offset: number, source: buffer, from: number?, count: number?) -> ()",
        "Copies bytes, which may overlap.",
    },
    { "fill", "(b: buffer, offset: number, value: number, count: number?) -> ()", "Sets bytes." },
    { "readstring", "(b: buffer, offset: number, count: number) -> string", "Reads bytes." },
    {
        "writestring",
        "(b: buffer, offset: number, text: string, count: number?) -> ()",
        "Writes bytes.",
    },
    { "readbits", "(b: buffer, bit: number, count: number) -> number", "Reads up to 32 bits." },
    {
        "writebits",
        "(b: buffer, bit: number, count: number, value: number) -> ()",
        "Writes up to 32 bits.",
    },
}
for kind in string.gmatch("i8 u8 i16 u16 i32 u32 f32 f64", "%w+") do
    local doc = " one " .. kind .. ", little-endian."
    table.insert(BUFFER, { "read" .. kind, READ, "Reads" .. doc })
    table.insert(BUFFER, { "write" .. kind, WRITE, "Writes" .. doc })
end

---@type Declaration[]
local declarations = {
    {
        global = "_G",
        doc = "The script's own globals.",
        inLua = "_G _VERSION assert collectgarbage error getmetatable ipairs newproxy next "
            .. "pairs pcall print rawequal rawget rawset select setmetatable tonumber tostring "
            .. "type unpack xpcall",
        members = {
            { "gcinfo", "() -> number", "The kilobytes that scripts hold." },
            { "rawlen", "(value: any) -> number", "The length, without `__len`." },
            {
                "require",
                "(path: string) -> any",
                'What the script at a path such as "./enemy" returns.',
            },
            {
                "typeof",
                "(value: any) -> string",
                "Like `type`, but it also names Instar's values.",
            },
        },
    },
    {
        global = "bit32",
        doc = "Bits of unsigned 32-bit numbers.",
        members = {
            { "band", MANY, "The bits that all have." },
            { "bor", MANY, "The bits that any has." },
            { "bxor", MANY, "The bits that an odd number have." },
            { "bnot", ONE, "Every bit flipped." },
            { "btest", "(...number) -> boolean", "Whether all share a bit." },
            { "lshift", TWO, "Shifts left." },
            { "rshift", TWO, "Shifts right, bringing in zeros." },
            { "arshift", TWO, "Shifts right, repeating the top bit." },
            { "lrotate", TWO, "Rotates left." },
            { "rrotate", TWO, "Rotates right." },
            {
                "extract",
                "(x: number, first: number, width: number?) -> number",
                "Some of the bits.",
            },
            {
                "replace",
                "(x: number, bits: number, first: number, width: number?) -> number",
                "Sets some.",
            },
            { "countlz", ONE, "The zeros above the highest one." },
            { "countrz", ONE, "The zeros below the lowest one." },
            { "byteswap", ONE, "The four bytes in reverse." },
        },
    },
    { type = "buffer", doc = "A fixed number of bytes.", members = {} },
    { global = "buffer", doc = "Uses buffers. Offsets count from zero.", members = BUFFER },
    {
        global = "coroutine",
        doc = "Functions that can pause.",
        inLua = "create resume running status wrap yield",
        members = {
            { "close", "(co: thread) -> (boolean, any)", "Ends a paused coroutine." },
            { "isyieldable", "() -> boolean", "Whether the running code may yield." },
        },
    },
    {
        global = "debug",
        doc = "Tracebacks.",
        members = { { "traceback", "(...any) -> string", "The calls that led here." } },
    },
    {
        global = "math",
        doc = "Numbers. Random ones come from the engine's generator.",
        inLua = "abs acos asin atan atan2 ceil cos cosh deg exp floor fmod frexp huge ldexp log "
            .. "log10 max min modf pi pow rad random randomseed sin sinh sqrt tan tanh",
        members = {
            { "clamp", "(x: number, min: number, max: number) -> number", "Kept within bounds." },
            { "lerp", "(a: number, b: number, t: number) -> number", "From a at 0 to b at 1." },
            {
                "map",
                "(x: number, low: number, high: number, toLow: number, toHigh: number) -> number",
                "Carried from one range to another.",
            },
            { "noise", "(x: number, y: number?, z: number?) -> number", "Perlin noise." },
            { "round", ONE, "The nearest whole number; a half goes away from zero." },
            { "sign", ONE, "-1, 0 or 1." },
            { "isfinite", TEST, "Whether it is neither infinite nor NaN." },
            { "isinf", TEST, "Whether it is infinite." },
            { "isnan", TEST, "Whether it is NaN." },
            { "e", "number", "The base of natural logarithms." },
            { "nan", "number", "Not a number." },
            { "phi", "number", "The golden ratio." },
            { "sqrt2", "number", "The square root of two." },
            { "tau", "number", "A whole turn, in radians." },
        },
    },
    {
        global = "string",
        doc = "Text, as bytes.",
        inLua = "byte char find format gmatch gsub len lower match rep reverse sub upper",
        members = {
            {
                "split",
                "(text: string, separator: string?) -> { string }",
                "Splits, by default at commas.",
            },
            { "pack", "(format: string, ...any) -> string", "Values as bytes." },
            { "packsize", "(format: string) -> number", "How many bytes a format takes." },
            {
                "unpack",
                "(format: string, bytes: string, start: number?) -> ...any",
                "Bytes as values.",
            },
        },
    },
    {
        global = "table",
        doc = "Lists and maps.",
        inLua = "concat foreach foreachi getn insert maxn move pack remove sort unpack",
        members = {
            { "clear", "(t: table) -> ()", "Removes every entry." },
            { "clone", "<T>(t: T) -> T", "A shallow copy." },
            { "create", "<V>(count: number, value: V?) -> { V }", "A list of one value repeated." },
            {
                "find",
                "(list: table, value: any, start: number?) -> number?",
                "Where a value first is.",
            },
            { "freeze", "<T>(t: T) -> T", "Makes it read-only." },
            { "isfrozen", "(t: table) -> boolean", "Whether it is read-only." },
        },
    },
    {
        global = "utf8",
        doc = "Text, as code points.",
        members = {
            { "char", "(...number) -> string", "The text of these code points." },
            { "charpattern", "string", "A pattern that matches one code point." },
            {
                "codepoint",
                "(text: string, first: number?, last: number?) -> ...number",
                "Its code points.",
            },
            {
                "codes",
                "(text: string) -> () -> (number, number)",
                "For a loop over positions and points.",
            },
            {
                "len",
                "(text: string, first: number?, last: number?) -> (number?, number?)",
                "Their count.",
            },
            {
                "offset",
                "(text: string, n: number, start: number?) -> number?",
                "Where the nth starts.",
            },
        },
    },
}

for _, declaration in ipairs(declarations) do
    declaration.inLuau = true
end

return declarations
