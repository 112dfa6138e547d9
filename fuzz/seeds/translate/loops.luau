for i = 1, #t, 2 do if i then continue end t[i].x += 1 end
for k, v in t do t.a[k] ..= v; break end
while a do a //= 2 end
repeat local a = f() if a then continue elseif b then return f(a) else local c end until a
