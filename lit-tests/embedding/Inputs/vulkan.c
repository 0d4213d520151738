/* Translates the standard input for the environment that is the first argument. */
#include <llvm2spv.h>
#include <stdio.h>

int main(int argc, char **argv) {
  static char input[1 << 16];
  size_t size = fread(input, 1, sizeof input, stdin);
  llvm2spv_options *options = llvm2spv_options_new();
  if (argc != 2 || llvm2spv_options_set(options, "target-env", argv[1]) != LLVM2SPV_OK)
    return 2;
  llvm2spv_result *result = llvm2spv_translate(input, size, options);
  return fwrite(llvm2spv_result_words(result), llvm2spv_result_size(result), 1, stdout) != 1;
}
