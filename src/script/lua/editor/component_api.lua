-- Declaring components and their fields, for editors. See definitions.lua for the form.

local function field(kind, default, doc)
    local defaults = string.format("(%s | { %s })?", default, default)
    return { kind, "(default: " .. defaults .. ", options: FieldOptions?) -> Field", doc }
end

local DEFINE_OPTIONS = {
    { "requires", "{ any }?", "Classes or constructed values that are added along with it." },
    { "description", "string?", "Shown by editors and tools." },
    { "order", "number?", "Classes run by this, lowest first, and then by name." },
    { "required", "boolean?", "Every object has it, and nobody removes it." },
    { "relationship", "(boolean | RelationshipOptions)?", "It links its object to a target." },
    { "was", "(string | { string })?", "Earlier names, whose instances it takes over." },
    { "version", "number?", "Raising it runs `migrate`." },
    {
        "migrate",
        "((new: any, old: any, version: number) -> ())?",
        "Fills in one migrated instance.",
    },
    { "defaults", "any", "One for each field, in order." },
    { "container", "any", "A table of your own, which becomes the class." },
    {
        "init",
        "((instance: any, ...any) -> ())?",
        "Runs after construction; it may derive or raise.",
    },
    { "__call", "((instance: any, ...any) -> ())?", "Replaces construction by position." },
    { "new", "((...any) -> any)?", "Replaces construction by name." },
}

local DEFINITION = {
    { "name", "string", "What files, tools and C know it by." },
    { "fields", "{ any }?", "Each is a name, `{ name, C type }` or `{ name, Field.* }`." },
    unpack(DEFINE_OPTIONS),
}

---@type Declaration[]
return {
    { type = "Field", doc = "A field's kind, default and options.", members = {} },
    {
        record = "FieldOptions",
        doc = "The options of a field.",
        members = {
            { "min", "number?", "The lowest value; it bounds each part of a vector." },
            { "max", "number?", "The highest value; it bounds each part of a vector." },
            { "count", "number?", "Makes it an array of this fixed length." },
            { "description", "string?", "Shown by editors and tools." },
            { "replicated", "boolean?", "Marks it as one to send to clients." },
            { "ownerOnly", "boolean?", "Replicated, and only to the object's owner." },
            { "precision", "number?", "Clients get the nearest multiple of this." },
            { "readonly", "boolean?", "Tools cannot change it." },
            { "was", "(string | { string })?", "Earlier names, whose values it takes over." },
            { "convert", "boolean?", "When its numeric kind changes, values are converted." },
            { "tuning", "boolean?", "A new default reaches the instances that hold the old one." },
        },
    },
    {
        global = "Field",
        doc = "Declares a field of a component. A list as the default makes a fixed array.",
        members = {
            field("bool", "boolean", "True or false."),
            field("i8", "number", "A whole number from -128 to 127."),
            field("i16", "number", "A whole number from -32768 to 32767."),
            field("i32", "number", "A signed whole number of 32 bits."),
            field("i64", "number", "A signed whole number of 64 bits."),
            field("u8", "number", "A whole number from 0 to 255."),
            field("u16", "number", "A whole number from 0 to 65535."),
            field("u32", "number", "An unsigned whole number of 32 bits."),
            field("u64", "number", "An unsigned whole number of 64 bits."),
            field("f32", "number", "A finite number of single precision."),
            field("f64", "number", "A finite number, as a bare number declares."),
            field("vec2", "vector", "A vector whose z is zero."),
            field("vec3", "vector", "A vector."),
            field("vec4", "Vector4", "Four numbers."),
            field("quat", "Quaternion", "A rotation."),
            field("color", "Color", "A colour."),
            field("string", "string", "UTF-8 text."),
            field("uuid", "string", "An id as text, such as an asset's, or nil."),
            {
                "enum",
                "(members: { any }, default: any, options: FieldOptions?) -> Field",
                'One of a few names. A renamed member is `{ "name", was = "old" }`.',
            },
            {
                "table",
                "(default: any, options: FieldOptions?) -> Field",
                "Any value, or nested plain tables.",
            },
            {
                "colorSequence",
                "(default: any, options: FieldOptions?) -> Field",
                "A ColorSequence.",
            },
            {
                "numberSequence",
                "(default: any, options: FieldOptions?) -> Field",
                "A NumberSequence.",
            },
            {
                "value",
                "(valueType: string, default: any, options: FieldOptions?) -> Field",
                "A sequence of a value type that the host has registered.",
            },
            {
                "object",
                "(classOrOptions: any, options: FieldOptions?) -> Field",
                "An object, or nil once it is gone. With a class or its name, one that has that.",
            },
            {
                "component",
                "(classOrOptions: any, options: FieldOptions?) -> Field",
                "A component, or nil once it is gone. With a class or its name, one of that.",
            },
        },
    },
    {
        record = "RelationshipOptions",
        doc = "How a relationship behaves.",
        members = {
            { "exclusive", "boolean?", "An object has one target at most." },
            { "cascade", "boolean?", "An object is destroyed along with its target." },
        },
    },
    { record = "ComponentOptions", doc = "The options of a component.", members = DEFINE_OPTIONS },
    { record = "ComponentDefinition", doc = "The long form of a component.", members = DEFINITION },
    {
        global = "Component",
        doc = "Defines and finds component classes.",
        members = {
            {
                "define",
                {
                    "(name: string, fields: any, options: ComponentOptions?) -> any",
                    "(definition: ComponentDefinition) -> any",
                },
                "Declares a component, at a script's top level, and gives its class.",
                afterName = ", fields: any, options: ComponentOptions?",
            },
            { "find", "(name: string) -> any", "The class of this name, or nil.", afterName = "" },
            { "isAlive", "(instance: any) -> boolean", "False once it is gone, and for nil." },
            { "id", "(instance: any) -> string", "The id that files and tools know it by." },
        },
    },
}
