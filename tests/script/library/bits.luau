local ONES = 0xFFFFFFFF

test("bit32 is unsigned and wraps its operands", function()
    for _ = 1, 100 do
        equal(bit32.band(), ONES)
        equal(bit32.band(-1, 0xF0F0, 0xFF00, 0x1FFF, 0xFFFF), 0x1000)
        equal(bit32.bor(2 ^ 32 + 1, 2.9, -2 ^ 31), 0x80000003)
        equal(bit32.bxor(2 ^ 53 + 2, -1.5), ONES - 2)
        equal(bit32.bor(0 / 0, math.huge), 0)
        equal(bit32.bnot(0), ONES)
        equal(bit32.btest(1, 2), false)
        equal(bit32.byteswap(0x11223380), 0x80332211)
    end
    fails("bad argument #2 to 'band' (number expected, got nil)", bit32.band, 1, nil)
end)

test("shifts and counts agree with arithmetic", function()
    for distance = -40, 40 do
        local scaled = math.floor(0x80000001 * 2 ^ distance) % 2 ^ 32
        equal(bit32.lshift(0x80000001, distance), scaled)
        equal(bit32.rshift(0x80000001, -distance), scaled)
        equal(bit32.arshift(0x80000001, -distance), math.floor(-0x7FFFFFFF * 2 ^ distance) % 2 ^ 32)
        equal(bit32.lrotate(1, distance), 2 ^ (distance % 32))
        equal(bit32.rrotate(1, distance), 2 ^ (-distance % 32))
        equal(bit32.countrz(2 ^ (distance % 32)), distance % 32)
        equal(bit32.countlz(2 ^ (distance % 32)), 31 - distance % 32)
    end
    equal(bit32.countlz(0) + bit32.countrz(0), 64)
end)

test("bit fields stay within 32 bits", function()
    equal(bit32.extract(0xABCD, 4, 8), 0xBC)
    equal(bit32.extract(ONES, 0, 32), ONES)
    equal(bit32.replace(ONES, 0x10, 28, 4), 0x0FFFFFFF)
    fails("non-existent bits", bit32.extract, 1, 31, 2)
    fails("cannot be negative", bit32.extract, 1, -1)
    fails("must be positive", bit32.replace, 1, 1, 0, 0)
end)

test("a buffer holds numbers in little-endian order", function()
    local b = buffer.create(9)
    for index = 1, 200 do
        buffer.writeu32(b, 1, 0xFFFFFF00 + index)
        equal(buffer.readu8(b, 1), index)
        equal(buffer.readi8(b, 2), -1)
        equal(buffer.readi16(b, 1), index - 256)
        equal(buffer.readu16(b, 3), 0xFFFF)
        equal(buffer.readi32(b, 1), index - 256)
        buffer.writef32(b, 5, -2)
        equal(buffer.readu32(b, 5), 0xC0000000)
        buffer.writef64(b, 1, index / 7)
        equal(buffer.readf64(b, 1), index / 7)
        buffer.writei8(b, 0, 0x1FE)
        equal(buffer.readi8(b, 0), -2)
        equal(buffer.len(b), 9)
    end
end)

test("a buffer's strings, copies, fills and bits", function()
    local b = buffer.fromstring("abcdef")
    buffer.copy(b, 1, b, 0, 3)
    buffer.fill(b, 5, 33)
    buffer.writestring(b, 0, "XYZ", 1)
    equal(buffer.tostring(b), "Xabce!")
    equal(buffer.readstring(b, 6, 0), "")
    buffer.fill(b, 0, 0)
    buffer.writebits(b, 7, 32, ONES)
    buffer.writebits(b, 8, 2, 0)
    equal(buffer.tostring(b), "\128\252\255\255\127\0")
    equal(buffer.readbits(b, 7, 32), ONES - 6)
    equal(buffer.readbits(b, 48, 0), 0)
end)

test("no access leaves a buffer", function()
    local b = buffer.create(8)
    for _, bad in { -1, 9, 2 ^ 31, 2 ^ 32, -2 ^ 32, 2 ^ 62, -2 ^ 62, 2 ^ 64, math.huge, 0 / 0 } do
        local accesses = {
            { buffer.readu8, b, bad }, { buffer.writef64, b, bad, 1 }, { buffer.readstring, b, bad, 0 },
            { buffer.readstring, b, 0, bad }, { buffer.writestring, b, bad, "" },
            { buffer.writestring, b, 0, "abc", bad }, { buffer.fill, b, bad, 0 },
            { buffer.fill, b, 0, 0, bad }, { buffer.copy, b, bad, b }, { buffer.copy, b, 0, b, bad },
            { buffer.copy, b, 0, b, 0, bad }, { buffer.readbits, b, bad * 8, 1 },
            { buffer.writebits, b, 0, bad * 8, 1 },
        }
        for _, access in accesses do
            equal(pcall(unpack(access)), false)
        end
    end
    fails("out of bounds", buffer.readu32, b, 5)
    fails("out of bounds", buffer.readu8, buffer.create(0), -0.5)
    fails("out of bounds", buffer.readu16, buffer.create(1), -0.5)
    fails("out of bounds", buffer.readbits, b, 60, 5)
    fails("size must be", buffer.create, 2 ^ 30 + 1)
    fails("buffer expected, got string", buffer.readu8, "text", 0)
    fails("attempt to index", function() return b.size end)
end)

test("any bits read as a number", function()
    local b = buffer.create(8)
    for high = 0xFFF0, 0xFFFF do
        buffer.fill(b, 0, 0x41)
        buffer.writeu16(b, 6, high)
        for _, number in { buffer.readf64(b, 0), buffer.readf32(b, 4), (string.unpack("d", buffer.tostring(b))) } do
            assert(type(number) == "number" and number ~= number)
        end
    end
end)
