-- A merge sort. It is stable, takes n log n comparisons at worst, and whatever the comparator
-- answers it ends with the same elements in some order.

local newTable = require("table.new")

local min = math.min

-- Runs of this length are sorted by insertion first.
local RUN = 8

local function sortRun(list, first, last, before)
    for index = first + 1, last do
        local item, place = list[index], index
        while place > first and before(item, list[place - 1]) do
            list[place] = list[place - 1]
            place = place - 1
        end
        list[place] = item
    end
end

local function merge(from, to, first, middle, last, before)
    local left, right = first, middle + 1
    for index = first, last do
        if left > middle or (right <= last and before(from[right], from[left])) then
            to[index] = from[right]
            right = right + 1
        else
            to[index] = from[left]
            left = left + 1
        end
    end
end

---@param list any[] has no metatable, and is out of the comparator's reach
---@param count integer
---@param before fun(a: any, b: any): any
return function(list, count, before)
    for first = 1, count, RUN do
        sortRun(list, first, min(first + RUN - 1, count), before)
    end
    if count <= RUN then
        return
    end
    local from, to, width = list, newTable(count, 0), RUN
    while width < count do
        for first = 1, count, 2 * width do
            local middle, last = min(first + width - 1, count), min(first + 2 * width - 1, count)
            merge(from, to, first, middle, last, before)
        end
        from, to, width = to, from, 2 * width
    end
    if from ~= list then
        table.move(from, 1, count, 1, list)
    end
end
