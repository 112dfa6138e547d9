-- script_fixture.c puts the test's own text before this, as the function `body`, so that its lines
-- keep their numbers. It also sets `chosenCase`.

local LIST_CASES = 9999

local cases = {}

function test(title: string, run: () -> ())
    table.insert(cases, run)
    if chosenCase == LIST_CASES then
        print(`case: {title}`)
    end
end

function expectEqual(actual, expected)
    if actual ~= expected then
        error(`expected {expected}, got {actual}`, 2)
    end
end

-- The text must hold each of the parts.
function expectText(text: string, ...: string)
    for _, part in { ... } do
        if not string.find(text, part, 1, true) then
            error(`expected "{part}" in "{text}"`, 2)
        end
    end
end

-- The action must raise an error that holds each of the parts. Returns the error.
function expectError(action: () -> (), ...: string): string
    local succeeded, problem = pcall(action)
    if succeeded then
        error(`expected an error with "{...}", got none`, 2)
    end
    expectText(problem, ...)
    return problem
end

function expectLoad(name: string, source: string)
    local succeeded, problem = Host.load(name, source)
    if not succeeded then
        error(problem, 2)
    end
end

-- The load must fail with a message that holds each of the parts. Returns the message.
function expectLoadError(name: string, source: string, ...: string): string
    local succeeded, problem = Host.load(name, source)
    if succeeded then
        error(`expected {name} to fail with "{...}", but it loaded`, 2)
    end
    expectText(problem, ...)
    return problem
end

body()
if not chosenCase then
    assert(#cases == 0, "test() belongs in a file of cases")
elseif chosenCase ~= LIST_CASES then
    cases[chosenCase]()
end
