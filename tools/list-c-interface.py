#!/usr/bin/env python3
"""Prints tests/compatibility/released_c.inc. Run it at a release, once the old one passes."""

import pathlib
import re
import subprocess
import tempfile

INCLUDE = pathlib.Path(__file__).resolve().parent.parent / "include"

# The engine hands these out singly and by pointer, so they may grow at their end.
GROWING = {"instar_schema_info", "instar_function_info", "instar_migration_report",
           "instar_message", "instar_diff"}
PRIVATE = {"instar_loop_cursor"}


def members(body):
    """Yields each member's name, and the type of a pointer to it."""
    union = re.search(r"union \{(.*)\} (\w+);", body)
    if union:
        yield from members(body.replace(union[0], ""))
        yield from ((f"{union[2]}.{name}", type_) for name, type_ in members(union[1]))
        return
    for declaration in map(str.strip, body.split(";")[:-1]):
        callback = re.search(r"\(\*(\w+)\)", declaration)
        if callback:
            yield callback[1], declaration.replace(callback[0], "(**)")
            continue
        base, declarators = re.fullmatch(r"((?:const |struct )*\w+) (.*)", declaration).groups()
        for declarator in declarators.split(", "):
            stars, name, length = re.fullmatch(r"(.*?)(\w+)(\[.*\])?", declarator).groups("")
            yield name, f"{base} {stars}(*){length}"


def claims(header):
    """Yields lines of the listing, each with the C expression that fills in its %lld."""
    text = " ".join(re.sub(r"/\*.*?\*/|^#.*?(?<!\\)$", "", header, flags=re.S | re.M).split())
    for body in re.findall(r"enum (?:\w+ )?\{(.*?)\}", text):
        for name in re.findall(r"(?:^|,) (INSTAR_\w+)", body):
            yield f"{'LIMIT' if name.startswith('INSTAR_MAX_') else 'CONSTANT'}({name}, %lld)", name
    for struct, body in re.findall(r"typedef struct (\w+) \{(.*?)\} \1;", text):
        yield f"{'GROWING' if struct in GROWING else 'STRUCT'}({struct}, %lld)", f"sizeof({struct})"
        for name, type_ in members(body):
            if name != "reserved" and struct not in PRIVATE:
                yield f"MEMBER({struct}, {name}, %lld, {type_})", f"offsetof({struct}, {name})"
    for result, name, parameters in re.findall(r"INSTAR_API (.*?)(\w+)(\(.*?\));", text):
        yield f"FUNCTION({name}, {result}(*){parameters})", None


def main():
    calls = [f'printf("{line}\\n", (long long){number});' if number else f'puts("{line}");'
             for path in sorted(INCLUDE.glob("instar/*.h"))
             for line, number in claims(path.read_text())]
    program = "#include <instar/instar.h>\n#include <stdio.h>\nint main(void) {%s}" % "\n".join(calls)
    print("/* Made by tools/list-c-interface.py. */", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["cc", f"-I{INCLUDE}", "-x", "c", "-", "-o", f"{folder}/list"],
                       input=program, text=True, check=True)
        subprocess.run([f"{folder}/list"], check=True)


main()
