-- Programs that Debian 12's LuaJIT gets wrong once it has compiled them.

local HOT = 300

test("varargs keep their places in a loop inside their function", function()
    local function check(...)
        for _ = 1, HOT do
            local a, b, c, d = ...
            local e, f
            e, f = 0, ...
            equal(a * 100 + b * 10 + c, 123)
            equal(d, nil)
            equal((...) + f + e, 2)
        end
    end
    check(1, 2, 3)
end)

test("missing varargs are nil, and the last in a list gives them all", function()
    local function spread(...)
        local a, b = ...
        return a, b, #{ ..., ... }, select("#", ...), ...
    end
    equal(select("#", spread()), 4)
    equal(spread(), nil)
    equal(table.concat({ spread(7, 8, 9) }, " "), "7 8 4 3 7 8 9")
end)
