"""Modules that grow in one direction. Each shape takes a size and gives lines of LLVM text in proportion to it."""

from . import branches, code, data, metadata, pointers
from .text import SHAPES, Shape

__all__ = ["SHAPES", "Shape", "branches", "code", "data", "metadata", "pointers"]
