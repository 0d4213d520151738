"""Usage: run_wasm.py LIBRARY.wasm BITCODE...

Translates each file with the C library's WebAssembly build, for each target, and compares with $LLVM2SPV.
"""

import os
import subprocess
import sys
from pathlib import Path

import wasmtime

PAGE_BYTES = 1 << 16
TARGETS = ["opencl", "vulkan1.2"]


class Library:
    def __init__(self, path: str) -> None:
        self.store = wasmtime.Store()
        module = wasmtime.Module.from_file(self.store.engine, path)
        self.exports = wasmtime.Instance(self.store, module, []).exports(self.store)
        memory = self.exports["memory"]
        assert isinstance(memory, wasmtime.Memory)
        self.memory = memory

    def call(self, name: str, *arguments: int) -> int:
        function = self.exports[f"llvm2spv_{name}"]
        assert isinstance(function, wasmtime.Func)
        result: int = function(self.store, *arguments)
        return result

    def place(self, data: bytes) -> int:
        """Puts the bytes and a NUL into new pages, which the library's allocator leaves alone."""
        address = PAGE_BYTES * self.memory.grow(self.store, len(data) // PAGE_BYTES + 1)
        self.memory.write(self.store, data, address)
        return address

    def translate(self, bitcode: bytes, target: str) -> bytes:
        """Gives no bytes after a failure."""
        options = self.call("options_new")
        self.call("options_set", options, self.place(b"target-env"), self.place(target.encode()))
        result = self.call("translate", self.place(bitcode), len(bitcode), options)
        start = self.call("result_words", result)
        return bytes(self.memory.read(self.store, start, start + self.call("result_size", result)))


def main() -> None:
    library, inputs = Library(sys.argv[1]), sys.argv[2:]
    for path in inputs:
        for target in TARGETS:
            command = [os.environ["LLVM2SPV"], "--target-env", target, path, "-o", "-"]
            expected = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
            if library.translate(Path(path).read_bytes(), target) != expected:
                sys.exit(f"{path}: the WebAssembly build gives other words for {target}")
    print(f"ok: the WebAssembly build gives the same words for {len(inputs)} modules")


if __name__ == "__main__":
    main()
