-- Luau's string library.

local library = {}

for name, value in pairs(string) do
    library[name] = name ~= "dump" and value or nil
end

return library
