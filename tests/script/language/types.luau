--!strict
-- Type syntax is read and has no effect.

type Name = string
export type Point = { x: number, y: number }
type Pair<A, B = A> = { first: A; second: B; }
type Callback<Args... = ...any> = (Args...) -> ()
type Results<T, Rest... = (string, number)> = () -> (T, Rest...)
type Nothing = Callback<()>
type Defaults = Callback<>
type Nested = Pair<Pair<number>, { Pair<string, Pair<boolean>> }>
type Mood =
    | "calm"
    | 'angry'
    | true
    | nil
type Both = & Point & { z: number }
type Lookup = { [string]: { number }?, ["odd key"]: boolean, count: number }
type Access = { read a: number, write b: string, read: boolean, write: nil, read [number]: any }
type ReadOnlyList = { read number }
type Curried = <T, U...>(named: T, U...) -> (T) -> (...T) -> ...T
type Optional = ((number) -> string)? | (() -> ())
type Imported = Module.Thing<number, (string, boolean), ...number>
type Same = typeof(error("types are never evaluated"))
type typeof = number
type Empty = {}

type function Keys(subject)
    error("type functions never run")
    for key in subject:properties() do
        if key then continue end
    end
end
export type function Other() end

test("annotations leave values alone", function()
    local a: number, b: string?, c = 1, nil, 3
    local list: Pair<number>= { first = 1, second = 2 }
    for index: number = 1, 1 do
        for _: any, value: number in { 10 } do
            a += index + value
        end
    end
    equal(a, 12)
    equal(b, nil)
    equal(c + list.second, 5)
end)

test("functions take generics, packs and return types", function()
    local function swap<A, B>(a: A, b: B): (B, A) return b, a end
    local function count<T...>(...: T...): number return select("#", ...) end
    local function rest(_: number, ...: string): ...string return ... end
    local function maker(): () -> number return function(): number return 7 end end
    local function maybe(): (number)? return nil end
    local function none(): () (count)() end
    equal(swap(1, 2), 2)
    equal(count(nil, nil), 2)
    equal(rest(1, "a"), "a")
    equal(maker()(), 7)
    equal(maybe(), nil)
    equal(count(none()), 0)
end)

test("a cast binds tightly and keeps one value", function()
    local function two() return 1, 2 end
    equal(select("#", two() :: any), 1)
    equal(2 :: number * 3 :: number + 1, 7)
    equal((("x" :: any) :: { [string]: any }):upper(), "X")
    equal(-2 :: number ^ 2, -4)
    equal(#({ 1, 2 } :: { number }), 2)
end)

test("type arguments can be given to a call", function()
    local function same<T>(value: T): T return value end
    local object = { get = function<T>(_, value: T) return value end }
    equal(same<<number>>(1), 1)
    equal(same<<Pair<Pair<number>>>>(2), 2)
    equal(object:get<<string, (number) -> ()>>("a"), "a")
    local instantiated = same<<{ number }>>
    equal(instantiated, same)
end)

test("attributes are accepted on every kind of function", function()
    @native local function first() return 1 end
    @checked @native function second() return 2 end
    @[deprecated { use = "first", reason = "slow" }, native] const function third() return 3 end
    local fourth = @[native] function() return 4 end
    equal(first() + second() + third() + fourth(), 10)
end)

test("contextual keywords are ordinary names", function()
    local type, export, const, continue, goto, read = 1, 2, 3, 4, 5, 6
    type = type + 1
    export += 1
    const, continue = continue, const
    goto *= 2
    equal(`{type}{export}{const}{continue}{goto}{read}`, "2343106")

    local t = { type = 1, continue = 2, goto = 3 }
    function t:goto() return self.continue end
    equal(t:goto() + t.type, 3)
end)

test("contextual keywords can be called", function()
    local calls = 0
    local function continue() calls += 1 end
    local export, const, type, goto = continue, continue, continue, continue
    for _ = 1, 2 do
        continue()
        continue "text"
        export {}
        const(1)
        type "text"
        goto()
    end
    equal(calls, 12)
end)

test("const fixes the name and not the value", function()
    const list: { number } = {}
    list[1] = 5
    list[1] += 1
    const a, b, c = 1, table.unpack({ 2, 3 })
    const function double(n) return if n == 0 then 0 else double(n - 1) + 2 end
    local a = a + 1
    a += 1
    equal(list[1] + a + b + c + double(2), 18)
end)
