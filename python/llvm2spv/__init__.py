"""Translates LLVM IR to SPIR-V for OpenCL and Vulkan, and links and legalizes SPIR-V modules.

Every function releases the GIL, and raises an `Error` for an input that it turns down.
"""

import json
import warnings
from collections.abc import Iterable
from typing import Any

from . import _native
from .errors import Error, InvalidError, LimitError, TranslationWarning, UnsupportedError

__all__ = [
    "Error",
    "InvalidError",
    "LimitError",
    "TranslationWarning",
    "UnsupportedError",
    "disassemble",
    "legalize",
    "link",
    "reflect",
    "translate",
]
__version__: str = _native.VERSION

_Binary = bytes | bytearray | memoryview
_Source = _Binary | str
_Option = str | bool | int | float | Iterable[str] | None


def translate(data: _Source | Iterable[_Source], /, **options: _Option) -> bytes:
    """Translates a module of LLVM IR, or a list of them as one, to a SPIR-V module.

    The options are the command's, with `_` for `-`: `target_env="vulkan1.2"`, `strip_debug=True`,
    `spirv_ext=["+all", "-SPV_KHR_linkonce_odr"]`. An unknown name or value raises `ValueError`.
    What the module does not carry of its input gives a `TranslationWarning`.
    """
    sources = [data] if isinstance(data, _Source) else data
    inputs = [source.encode() if isinstance(source, str) else _frozen(source) for source in sources]
    settings = [(name, text) for name, value in options.items() if (text := _spelling(name, value)) is not None]
    module, losses = _native.translate(inputs, settings)
    for loss in losses:
        warnings.warn(loss, stacklevel=2)
    return module


def link(modules: Iterable[_Binary], /, *, create_library: bool = False, allow_partial_linkage: bool = False) -> bytes:
    """Links SPIR-V modules into one.

    `create_library` keeps the exports, and `allow_partial_linkage` the imports that no module defines.
    """
    return _native.link([_frozen(module) for module in modules], create_library, allow_partial_linkage)


def legalize(module: _Binary, /, *, keep_builtin_blocks: bool = False) -> bytes:
    """Removes faults that break drivers from a SPIR-V module.

    `keep_builtin_blocks` removes no member of `gl_PerVertex`, because a later stage is in another module.
    """
    return _native.legalize(_frozen(module), keep_builtin_blocks)


def disassemble(module: _Binary, /) -> str:
    """Prints a SPIR-V module as assembly for `spirv-as`."""
    return _native.disassemble(_frozen(module))


def reflect(module: _Binary, /) -> dict[str, Any]:
    """What a host must know of a Vulkan module, as `llvm2spv reflect` prints it."""
    reflection: dict[str, Any] = json.loads(_native.reflect(_frozen(module)))
    return reflection


def _frozen(data: _Binary) -> bytes:
    """Other threads run meanwhile, so what they could change is copied."""
    return data if isinstance(data, bytes) else memoryview(data).tobytes()


def _spelling(name: str, value: _Option) -> str | None:
    """A value as on the command line, or None for the default."""
    # Its value is a list of prefixes, and the empty one matches every name.
    if name == "spirv_allow_unknown_intrinsics" and not isinstance(value, str):
        if value is True:
            return ""
        if not value:
            return None
    if value is None:
        return None
    if isinstance(value, str | int | float):
        return str(value)
    return ",".join(value)
