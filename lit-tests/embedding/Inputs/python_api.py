"""Checks the Python module against the command. It runs in the folder that python.test has filled."""

import json
import pickle
import subprocess
import sys
import threading
import unittest
import warnings
from pathlib import Path

import llvm2spv


def command(*words):
    return subprocess.run(["llvm2spv", *words], stdout=subprocess.PIPE, check=True).stdout


def read(name):
    return Path(name).read_bytes()


class Api(unittest.TestCase):
    def test_any_kind_of_bytes(self):
        for kind in bytes, bytearray, memoryview:
            self.assertEqual(llvm2spv.translate(kind(read("main.bc"))), command("main.bc", "-o-"))
        self.assertRaises(TypeError, llvm2spv.translate, [4])

    def test_options(self):
        options = {"strip_debug": True, "spirv_max_version": 1.2, "spirv_ext": ["-all", "+all"], "driver": None}
        expected = command("main.bc", "-o-", "--strip-debug", "--spirv-max-version=1.2", "--spirv-ext=+all")
        self.assertEqual(llvm2spv.translate(read("main.bc"), **options), expected)
        self.assertNotEqual(llvm2spv.translate(read("main.bc")), expected)
        self.assertRaisesRegex(ValueError, "no option", llvm2spv.translate, b"", colour="red")
        self.assertRaisesRegex(ValueError, "driver=red: expected one of", llvm2spv.translate, b"", driver="red")

    def test_the_option_whose_value_is_optional(self):
        for value in True, "llvm.unheard", ["llvm.other", "llvm.unheard"]:
            llvm2spv.translate(read("unknown.bc"), spirv_allow_unknown_intrinsics=value)
        for value in False, None, [], "llvm.other":
            with self.assertRaises(llvm2spv.UnsupportedError):
                llvm2spv.translate(read("unknown.bc"), spirv_allow_unknown_intrinsics=value)

    def test_several_inputs(self):
        inputs = ["main.bc", "library.bc"]
        self.assertEqual(llvm2spv.translate(map(read, inputs)), command(*inputs, "-o-"))

    def test_an_error_has_its_parts(self):
        with self.assertRaises(llvm2spv.UnsupportedError) as caught:
            llvm2spv.translate([read("library.bc"), read("assembly.bc")])
        # A process pool sends it this way.
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertIn("wait", error.symbol)
        self.assertIn("call void asm", error.instruction)
        self.assertEqual((error.source_location, error.inputs), ("assembly.cl:1:22", (1,)))
        self.assertTrue(str(error).startswith("in @") and error.message in str(error) and error.help in str(error))
        self.assertRaises(llvm2spv.InvalidError, llvm2spv.translate, read("main.bc")[:100])

    def test_a_warning_is_at_the_call(self):
        with warnings.catch_warnings(record=True) as caught:
            llvm2spv.translate(read("lossy.bc"))
        (warning,) = caught
        self.assertEqual((warning.category, warning.filename), (llvm2spv.TranslationWarning, __file__))
        self.assertEqual(warning.message.symbol, "own")
        self.assertRaises(llvm2spv.UnsupportedError, llvm2spv.translate, read("lossy.bc"), strict=True)

    def test_link_and_disassemble(self):
        main, library = (llvm2spv.translate(read(name), strip_debug=True) for name in ["main.bc", "library.bc"])
        self.assertEqual(llvm2spv.disassemble(main).encode(), command("main.bc", "-S", "--strip-debug"))
        self.assertNotIn("Linkage", llvm2spv.disassemble(llvm2spv.link([main, library])))
        self.assertIn("Export", llvm2spv.disassemble(llvm2spv.link([library], create_library=True)))
        self.assertIn('"twice" Import', llvm2spv.disassemble(llvm2spv.link([main], allow_partial_linkage=True)))
        self.assertRaisesRegex(llvm2spv.Error, "twice", llvm2spv.link, [main])

    def test_legalize(self):
        self.assertEqual(llvm2spv.legalize(read("vert.spv")), command("legalize", "vert.spv", "-o-"))
        self.assertEqual(llvm2spv.legalize(read("vert.spv"), keep_builtin_blocks=True), read("vert.spv"))

    def test_reflect(self):
        shader = llvm2spv.translate([read("main.bc"), read("library.bc")], target_env="vulkan1.2")
        Path("shader.spv").write_bytes(shader)
        self.assertEqual(llvm2spv.reflect(shader), json.loads(command("reflect", "shader.spv")))

    def test_other_threads_run_meanwhile(self):
        # With no forced switches, this thread goes on only when the other lets go of the GIL.
        sys.setswitchinterval(1000)
        data, has_run = read("main.bc"), []

        def work():
            for _ in range(1000):
                if has_run:
                    return
                llvm2spv.translate(data)
            has_run.append("the other thread")

        thread = threading.Thread(target=work)
        thread.start()
        has_run.append("this thread")
        thread.join()
        self.assertEqual(has_run, ["this thread"])


unittest.main()
