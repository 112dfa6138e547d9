-- The loop that Instar and Lua 5.4 both run. `scale` is a C function of two numbers.
return function(count)
    local call, sum = scale, 0 -- luacheck: ignore 113
    for i = 1, count do
        sum = sum + call(i + 0.5, 0.25)
    end
    return sum
end
