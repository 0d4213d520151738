// Checks the C API's contract, and translates standard input to standard output.
#include <llvm2spv.h>

#include <cassert>
#include <cstring>
#include <future>
#include <iostream>
#include <iterator>
#include <string>
#include <vector>

extern "C" void *LLVMContextCreate();

static void expect_failure(const char *text, llvm2spv_status status, const char *message) {
  llvm2spv_result *result = llvm2spv_translate(text, text ? strlen(text) : 1, nullptr);
  assert(llvm2spv_result_status(result) == status);
  assert(strstr(llvm2spv_result_message(result), message));
  assert(!llvm2spv_result_words(result) && llvm2spv_result_size(result) == 0);
  llvm2spv_result_free(result);
}

static std::string translate(const std::string &input, const llvm2spv_options *options) {
  llvm2spv_result *result = llvm2spv_translate(input.data(), input.size(), options);
  assert(llvm2spv_result_status(result) == LLVM2SPV_OK && !*llvm2spv_result_message(result));
  std::string module(reinterpret_cast<const char *>(llvm2spv_result_words(result)), llvm2spv_result_size(result));
  llvm2spv_result_free(result);
  return module;
}

static void check_warnings() {
  const char *text = "target triple = \"spir64\" @own = thread_local addrspace(1) global i32 0";
  llvm2spv_result *result = llvm2spv_translate(text, strlen(text), nullptr);
  assert(llvm2spv_result_status(result) == LLVM2SPV_OK && llvm2spv_result_warning_count(result) == 1);
  assert(strstr(llvm2spv_result_warning(result, 0), "in @own: `thread_local`") && !llvm2spv_result_warning(result, 1));
  llvm2spv_result_free(result);

  llvm2spv_options *options = llvm2spv_options_new();
  assert(llvm2spv_options_set(options, "strict", "true") == LLVM2SPV_OK);
  result = llvm2spv_translate(text, strlen(text), options);
  assert(llvm2spv_result_status(result) == LLVM2SPV_UNSUPPORTED && llvm2spv_result_warning_count(result) == 0);
  assert(strstr(llvm2spv_result_message(result), "in @own: `thread_local`"));
  llvm2spv_result_free(result);
  llvm2spv_options_free(options);
}

int main() {
  check_warnings();
  assert(LLVMContextCreate());
  assert(llvm2spv_llvm_major_version() == 22 && strchr(llvm2spv_version(), '.'));

  expect_failure(nullptr, LLVM2SPV_BAD_ARGUMENT, "NULL");
  expect_failure("", LLVM2SPV_INVALID, "empty");
  expect_failure("target triple = \"x86_64\"", LLVM2SPV_UNSUPPORTED, "x86_64");
  expect_failure("target triple = \"spir64\" @g = addrspace(1) global i99999 0", LLVM2SPV_LIMIT, "@g");

  llvm2spv_options *options = llvm2spv_options_new();
  assert(llvm2spv_options_set(options, "strip-debug", "true") == LLVM2SPV_OK);
  assert(llvm2spv_options_set(options, "spirv-ext", "+all") == LLVM2SPV_OK);
  assert(llvm2spv_options_set(options, "spirv-ext", "-all,nonsense") == LLVM2SPV_BAD_ARGUMENT);
  assert(llvm2spv_options_set(options, "driver", "legacy") == LLVM2SPV_OK);
  assert(llvm2spv_options_set(options, "driver", "unknown") == LLVM2SPV_BAD_ARGUMENT);
  assert(llvm2spv_options_set(options, "unknown", "true") == LLVM2SPV_BAD_ARGUMENT);
  assert(llvm2spv_options_set(options, "strip-debug", nullptr) == LLVM2SPV_BAD_ARGUMENT);
  assert(llvm2spv_options_set(nullptr, "strip-debug", "true") == LLVM2SPV_BAD_ARGUMENT);

  const std::string input(std::istreambuf_iterator<char>(std::cin), {});
  std::vector<std::future<std::string>> modules;
  for (int i = 0; i < 8; i++)
    modules.push_back(std::async(std::launch::async, translate, input, options));
  const std::string expected = translate(input, options);
  for (auto &module : modules)
    assert(module.get() == expected);
  std::cout << expected;

  llvm2spv_options_free(options);
  llvm2spv_options_free(nullptr);
  llvm2spv_result_free(nullptr);
}
