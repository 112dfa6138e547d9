test("numbers in every base, with separators", function()
    equal(0b1010_1010, 170)
    equal(0B11, 3)
    equal(0xFF_ff, 65535)
    equal(0X_10, 16)
    equal(1_000_000, 1000000)
    equal(1_0.2_5e0_1, 102.5)
    equal(.5 + 5. + 1E+2 + 25e-2, 105.75)
    equal(0xE+1, 15)
    equal(010, 10)
end)

test("numbers at the edges", function()
    equal(0xFFFFFFFF, 4294967295)
    equal(0xFFFFFFFFFFFFFFFF, 18446744073709551616)
    equal(0x1FFFFFFFFFFFFFFFF, 18446744073709551616)
    equal(9007199254740993, 9007199254740992)
    equal(1e999999999999, math.huge)
    equal(5e-324 > 0, true)
    equal(1 / -0, -math.huge)
    equal(- -1, 1)
    equal(1 - -1, 2)
end)

test("escapes", function()
    equal("\a\b\f\n\r\t\v\\\"\'", string.char(7, 8, 12, 10, 13, 9, 11, 92, 34, 39))
    equal("\65\0661\0\255", string.char(65, 66, 49, 0, 255))
    equal("\x41\xfF0", string.char(65, 255, 48))
    equal("\u{41}\u{e9}\u{20AC}\u{0001F600}", "Aé€😀")
    equal("\q\-", "q-")
    equal("a\z
           b", "ab")
    equal("a\
b", "a\nb")
end)

test("long strings are taken as written", function()
    equal([[a\n"b"]], 'a\\n"b"')
    equal([==[]] ]=]]==], "]] ]=]")
    equal([[

x]], "\nx")
    equal(#[[]], 0)
    equal(({ [ [[k]] ] = 1 }).k, 1)
end)

test("comments end where they should", function()
    local a = 1 --[[ inline ]] + 2 --[==[ ]] ]==] + 3 --[ not long
    --[=x not long either
    equal(a, 6)
end)

test("interpolated strings take any value", function()
    local named = setmetatable({}, { __tostring = function() return "named" end })
    equal(`plain`, "plain")
    equal(``, "")
    equal(`{nil} {true} {1 / 3} {"s"} {named}`, "nil true 0.3333333333333333 s named")
    equal(`{vector.create(1, 2, 3)}`, "1, 2, 3")
    equal(type(`{1}`), "string")
    equal(`100% {"%s"} %d`, "100% %s %d")
end)

test("interpolated strings nest and escape", function()
    equal(`a{`b{`c{1 + 1}`}`}d`, "abc2d")
    equal(`{ ({ x = { 7 } }).x[1] }`, "7")
    equal(`\{x} \` \u{41} {"}"} "'`, "{x} ` A } \"'")
    equal(`{(function() return `{1}` end)()}`, "1")
    equal(`a{
        1 -- a comment
    }b\z
      c`, "a1bc")
end)

test("a hole gives exactly one value", function()
    local function none() end
    local function two() return 1, 2 end
    equal(`{none()}`, "nil")
    equal(`{two()}{none()}{two()}`, "1nil1")
end)

test("all holes are evaluated before any becomes text", function()
    local counter = setmetatable({ n = 0 }, { __tostring = function(self) return `n={self.n}` end })
    local function bump()
        counter.n += 1
        return "bumped"
    end
    equal(`{counter} {bump()}`, "n=1 bumped")
    equal(`<{counter}{1}{2}{3}{bump()}>`, "<n=2123bumped>")
end)

test("interpolation does not use the script's tostring", function()
    local tostring = error
    local n = 1
    equal(`{n}{n}{n}{n}{n}{n}{n}{n}{n}{nil}{n}{n}`, "111111111nil11")
    equal(tostring, error)
end)
