"""Moves the global variables of a Csmith program into a private struct, whose address every function takes."""

import re

# For example, `static int32_t *volatile g_9[2] = {&g_4, &g_5};`.
DEFINITION = re.compile(r"^static (?P<declaration>[^=(\n]*\b(?P<name>g_\d+)[^=\n]*) = (?P<value>.*);.*\n", re.MULTILINE)
FUNCTION_HEAD = re.compile(r"^(static .*\bfunc_\d+\()", re.MULTILINE)


def through(prefix: str, text: str) -> str:
    return re.sub(r"\bg_\d+", lambda name: prefix + name[0], text)


def make_globals_private(text: str) -> str:
    variables = list(DEFINITION.finditer(text))
    # The first member is for a program that has no variables.
    members = "".join(f"  {variable['declaration']};\n" for variable in variables)
    struct = f"struct Globals {{\n  char first;\n{members}}};\n"
    values = "".join(f"      {through('storage.', variable['value'])},\n" for variable in variables)
    storage = f"struct Globals storage = {{0,\n{values}    }}, *globals = &storage;\n    "

    text = through("globals->", DEFINITION.sub("", text))
    text = text.replace("static long __undefined;", "")
    text = FUNCTION_HEAD.sub(r"\1struct Globals *", re.sub(r"\b(func_\d+\()", r"\1globals, ", text))
    text = text.replace("globals, void)", "globals)").replace("globals, )", "globals)")
    text = FUNCTION_HEAD.sub(lambda head: struct + head[0], text, count=1)
    return text.replace("platform_main_begin();", storage + "platform_main_begin();")
