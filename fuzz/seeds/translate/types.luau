export type A<T = {x: T?, read [string]: "s"}, U... = ...any> = <V>(a: V, U...) -> (T | nil) & M.B<()>
type function F(t) return t end
@[deprecated{use = "g"}] @native local function f<T...>(a: typeof(x), ...: T...): ...T
    return a:m<<number>>(... :: any)
end
