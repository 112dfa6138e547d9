const a, b = 0x1F + 0b1_0 - .5e3 ^ -2, 'a\x41\u{e9}\65\z  \n' .. [=[
long]=] .. `x{a}y{f(`{1}`)}\{` --[[ comment ]]
goto, type.export = if not a then nil elseif b ~= 1 then function() end else {1, [a] = 2; c = ...}
function M.a:b() Component.define("n", {x = 1, ["y"] = nil}) end
(f or g) "s" {}
