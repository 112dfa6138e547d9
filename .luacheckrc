std = "luajit"
max_line_length = 100
self = false -- a method need not use its instance
-- Generated definitions, and a sample whose mistakes are there to be found with them.
exclude_files = { "build*/", "**/types/instar.lua", "tests/cli/editors/sample.lua" }

-- The VM gives the runtime's own modules the FFI as a global.
files["src/script/lua"] = { read_globals = { "ffi" } }

-- Game scripts see the script interface, which the runtime under src/script/lua provides.
stds.instar = {
    read_globals = {
        "Color", "Component", "Field", "GameObject", "Host", "Quaternion", "Random", "Shape",
        "Time", "Transform", "World", "typeof", "vector", "warn",
        "ColorSequence", "Event", "NumberSequence", "ParticleEmitter", "ValueType",
        "Input", "Net", "Networked", "Prefab", "Scene",
    },
}
for _, folder in ipairs({ "bench", "examples", "fuzz", "src/cli/template", "tests" }) do
    files[folder] = { std = "+instar" }
end
