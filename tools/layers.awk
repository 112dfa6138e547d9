# Checks that includes under src/ point down the layers, and that each outside library and the
# operating system stay behind their one module. A file directly in src/ may include any layer.

BEGIN {
    below["cli"] = "inspector mcp net check"
    below["inspector"] = "mcp http tools"
    below["mcp"] = "http tools"
    below["tools"] = "edit json"
    below["http"] = "base"
    below["edit"] = "script files builtin"
    below["net"] = "builtin sim core"
    below["script"] = "luau files builtin sim"
    below["check"] = "files sim"
    below["builtin"] = "sim core"
    below["files"] = "json sim core"
    below["sim"] = "core"
    below["core"] = "base"
    below["luau"] = "base"
    below["json"] = "base"
    below["base"] = ""

    home["^(luajit[^/]*/)?(lua|lualib|lauxlib|luajit)\\.h$"] = "src/script/"
    home["^enet/|^sodium"] = "src/net/"
    home["^microhttpd"] = "src/http/"
    home["^png\\.h$"] = "src/tools/"
    home["^yajl/"] = "src/json/"
    home["^(sys/.*|(unistd|fcntl|dirent|poll|pthread|termios|windows)\\.h)$"] = "src/base/platform_"
}

function reaches(from, to,    layers, count, i) {
    count = split(below[from], layers, " ")
    for (i = 1; i <= count; i++) {
        if (reaches(layers[i], to)) {
            return 1
        }
    }
    return from == to
}

function refuse(message) {
    print FILENAME ":" FNR ": " message
    status = 1
}

FNR == 1 {
    layer = split(FILENAME, parts, "/") > 2 ? parts[2] : ""
    if (layer != "" && !(layer in below)) {
        refuse("the folder " layer " has no place among the layers in tools/layers.awk")
    }
}

/^[ \t]*#[ \t]*include/ {
    split($0, parts, /["<>]/)
    header = parts[2]
    for (pattern in home) {
        if (header ~ pattern && index(FILENAME, home[pattern]) != 1) {
            refuse("only " home[pattern] "* may include " header)
        }
    }
    split(header, parts, "/")
    if (parts[1] == "..") {
        refuse("name " header " by its path below src/")
    } else if (layer != "" && parts[1] in below && !reaches(layer, parts[1])) {
        refuse(layer " may not include " header ", which is not in a layer below it")
    }
}

END {
    exit status
}
