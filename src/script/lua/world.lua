-- `World`: what a script asks of all the loaded scenes at once.

local query = require("query")
local queryTerms = require("query_terms")
local sandbox = require("sandbox")

local library = {
    count = query.count,
    includeInactive = queryTerms.includeInactive,
    optional = queryTerms.optional,
    query = query.query,
    singleton = require("singleton"),
    targeting = queryTerms.targeting,
    without = queryTerms.without,
}

require("space")(library)

return sandbox.readOnly(library, "World")
