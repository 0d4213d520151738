/* Usage: tools translate|link|legalize|disassemble|reflect FLAGS FILE...
 * Prints a module to standard output and a text to standard error. After a failure, prints the files that are at fault,
 * and exits with the status. */
#include <llvm2spv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILES = 4, MAX_BYTES = 1 << 16 };

static llvm2spv_result *call(const char *name, uint32_t flags, const llvm2spv_input *inputs, size_t count) {
  if (!strcmp(name, "translate"))
    return llvm2spv_translate_several(inputs, count, NULL);
  if (!strcmp(name, "link"))
    return llvm2spv_link(inputs, count, flags);
  if (!strcmp(name, "legalize"))
    return llvm2spv_legalize(inputs->data, inputs->size, flags);
  if (!strcmp(name, "disassemble"))
    return llvm2spv_disassemble(inputs->data, inputs->size);
  return llvm2spv_reflect(inputs->data, inputs->size);
}

int main(int argc, char **argv) {
  static char contents[MAX_FILES][MAX_BYTES];
  llvm2spv_input inputs[MAX_FILES] = {{NULL, 0}};
  char **files = argv + 3;
  size_t count = argc - 3;
  for (size_t index = 0; index < count; index++) {
    /* No input needs to be aligned. */
    inputs[index].data = contents[index] + 1;
    inputs[index].size = fread(contents[index] + 1, 1, MAX_BYTES - 1, fopen(files[index], "rb"));
  }
  llvm2spv_result *result = call(argv[1], atoi(argv[2]), inputs, count);
  if (llvm2spv_result_words(result))
    fwrite(llvm2spv_result_words(result), 1, llvm2spv_result_size(result), stdout);
  for (size_t index = 0; index < count; index++)
    if (llvm2spv_result_blames_input(result, index))
      fprintf(stderr, "%s: ", files[index]);
  fprintf(stderr, "%s%s", llvm2spv_result_text(result), llvm2spv_result_message(result));
  int status = llvm2spv_result_status(result);
  llvm2spv_result_free(result);
  return status;
}
