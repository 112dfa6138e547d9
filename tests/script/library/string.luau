local function all(...)
    local texts = table.pack(...)
    for index = 1, texts.n do
        texts[index] = tostring(texts[index])
    end
    return table.concat(texts, "|")
end

test("find and match", function()
    equal(all(("a.b"):find(".", 1, true)), "2|2")
    equal(all(("abc"):find("b", -1)), "nil")
    equal(all(("abc"):find("", 4)), "4|3")
    equal(all(("abc"):find("", 5, true)), "nil")
    equal(all(("key = 12"):find("(%a+)%s*=%s*()")), "1|6|key|7")
    equal(all(("f(a(b)c)d"):match("%b()")), "(a(b)c)")
    equal(all(("THE (big) fox"):match("%f[%l]%l+", 9)), "fox")
    equal(all(("say 'hi' now"):match("(['\"])(.-)%1")), "'|hi")
    equal(all(("a]-^"):match("[]^-]+")), "]-^")
    equal(all(("a\0b"):match("^a\0?[^\0]$")), "a\0b")
    equal(all(("  pad  "):match("^%s*(.-)%s*$")), "pad")
end)

test("a malformed pattern says what is wrong", function()
    local problems = {
        ["%"] = "ends with '%'", ["[a"] = "missing ']'", ["[%"] = "missing ']'", ["[^"] = "missing ']'",
        ["(a"] = "unfinished capture", ["a)"] = "invalid pattern capture", ["%b("] = "'%b'",
        ["%f"] = "missing '['", ["%1"] = "invalid capture index", [("()"):rep(33)] = "too many captures",
        [("a?"):rep(300)] = "too complex",
    }
    for pattern, problem in problems do
        fails(problem, string.match, ("a"):rep(300), pattern)
    end
end)

test("gsub and gmatch", function()
    equal(all(("ab cd"):gsub("(%a)(%a)", "%2%1%%%0")), "ba%ab dc%cd|2")
    equal(all(("abc"):gsub("", "-")), "-a-b-c-|4")
    equal(all(("aaa"):gsub("^a", "b")), "baa|1")
    equal(all(("aaa"):gsub("^a", string.upper)), "Aaa|1")
    equal(all(("abc"):gsub(".", { a = 0.1 + 0.2, b = false }, 2)), "0.30000000000000004bc|2")
    fails("invalid use of '%'", string.gsub, "a", "a", "%")
    fails("invalid capture index", string.gsub, "a", "a", "%2")
    fails("invalid replacement value (a table)", string.gsub, "a", "a", { a = {} })
    local found = {}
    for key, value in ("a=1, b=2"):gmatch("(%a)=(%d)") do
        table.insert(found, key .. value)
    end
    equal(table.concat(found), "a1b2")
end)

test("split keeps empty pieces", function()
    equal(all(unpack((",a,,b,"):split())), "|a||b|")
    equal(all(unpack(("a%.b"):split("%."))), "a|b")
    equal(all(unpack(("abc"):split(""))), "a|b|c")
    equal(#(""):split(","), 1)
end)

test("sub, byte and rep take any position", function()
    equal(("hello"):sub(-3, math.huge), "llo")
    equal(("hello"):sub(-2 ^ 40, 2.9), "he")
    equal(all(("abc"):byte(2, 2 ^ 32)), "98|99")
    equal(("ab"):rep(2) .. ("ab"):rep(-1) .. (""):rep(2 ^ 50), "abab")
    fails("too large", string.rep, "ab", 2 ^ 40)
    equal(("aB"):upper() .. ("aB"):lower() .. ("aB"):reverse(), "ABabBa")
end)

test("format follows C", function()
    equal(("%5d|%-5d|%+d|%03i|%d"):format(1, 2, 3, 4, -2.9), "    1|2    |+3|004|-2")
    equal(("%x|%#X|%o|%u|%x"):format(255, 255, 8, 2 ^ 53, -1), "ff|0XFF|10|9007199254740992|ffffffffffffffff")
    equal(("%.0f|%.2f|%8.1e|%g|%G"):format(2.5, 0.125, 1234, 1e20, 1e-10), "2|0.12| 1.2e+03|1e+20|1E-10")
    equal(("%f|%f"):format(0 / 0, -1 / 0), "nan|-inf")
    equal(#("%99.99f"):format(-1e308), 410)
    equal(("%3s|%-3s|%.1s|%c|%%|%s"):format("a", "b", "cd", 65, "\0"), "  a|b  |c|A|%|\0")
    equal(("%q"):format('"\\\n\r\0'), '"\\"\\\\\\\n\\r\\000"')
    equal(("%* %* %* %d"):format(nil, true, vector.one, 3), "nil true 1, 1, 1 3")
    fails("missing argument #3", string.format, "%d %d", 1)
    fails("number expected, got table", string.format, "%s %d", {}, {})
    fails("invalid option '%p'", string.format, "%p", {})
    fails("too long", string.format, "%100d", 1)
    fails("ends with '%'", string.format, "50%")
    fails("no integer representation", string.format, "%d", math.huge)
end)

test("pack lays bytes out as the format says", function()
    equal(string.pack(">I2 <i3 b", 0x0102, -2, -128), "\1\2\254\255\255\128")
    equal(string.pack("z s1 c3 x", "a", "bc", "d"), "a\0\2bcd\0\0\0")
    equal(string.pack("!4 b i4 b Xi2", 1, 2, 3), "\1\0\0\0\2\0\0\0\3\0")
    equal(string.pack(">f", 1), "\63\128\0\0")
    equal(string.packsize("h i l j T f d n"), 42)
    fails("integer overflow", string.pack, "b", 128)
    fails("unsigned overflow", string.pack, "B", -1)
    fails("contains zeros", string.pack, "z", "\0")
    fails("does not fit", string.pack, "s1", ("a"):rep(256))
    fails("out of limits", string.pack, "i17", 1)
    fails("invalid next option", string.pack, "X")
    fails("missing argument", string.pack, "i")
    fails("variable-length", string.packsize, "s")
    fails("too large", string.packsize, "c1000000000c1000000000")
end)

test("unpack reverses pack and stays within the data", function()
    for size = 1, 16 do
        for _, order in { "<", ">" } do
            local format = `{order}i{size} I{size} s{size} d z`
            local packed = string.pack(format, -100, 200, "hi", 0.1, "z")
            equal(all(string.unpack(format, packed)), `-100|200|hi|0.1|z|{#packed + 1}`)
        end
    end
    equal(all(string.unpack("B", "abc", -1)), "99|4")
    fails("too short", string.unpack, "i4", "abc")
    fails("too short", string.unpack, "s8", ("\255"):rep(9))
    fails("unfinished string", string.unpack, "z", "abc")
    fails("out of string", string.unpack, "B", "abc", 5)
    fails("does not fit", string.unpack, "I9", ("\1"):rep(9))
end)

test("utf8 counts characters and refuses what is not UTF-8", function()
    local text = "aé€😀"
    equal(utf8.char(97, 0xE9, 0x20AC, 0x1F600), text)
    equal(all(utf8.codepoint(text, 1, -1)), "97|233|8364|128512")
    equal(all(utf8.len(text), utf8.len(text, 4), utf8.len("")), "4|2|0")
    equal(all(utf8.len("a\xC0\x80")), "nil|2")
    equal(all(utf8.offset(text, 3), utf8.offset(text, -1), utf8.offset(text, 0, 5)), "4|7|4")
    equal(all(utf8.offset(text, 5), utf8.offset(text, 6), utf8.offset(text, -5)), "11|nil|nil")
    equal(select(2, text:gsub(utf8.charpattern, "")), 4)
    local positions = {}
    for position in utf8.codes(text) do
        table.insert(positions, position)
    end
    equal(all(unpack(positions)), "1|2|4|7")
    fails("invalid UTF-8", function() for _ in utf8.codes("é\x80") do end end)
    fails("continuation byte", utf8.offset, text, 1, 3)
    fails("out of range", utf8.char, 0x110000)
    fails("out of range", utf8.codepoint, text, 11)
end)
