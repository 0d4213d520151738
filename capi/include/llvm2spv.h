/* llvm2spv: translates LLVM IR to SPIR-V for OpenCL and Vulkan, and links and legalizes SPIR-V. Link with -lllvm2spv.
 *
 * The shared library exports only these functions, so it can share a process with any LLVM.
 * Any number of threads may translate at once, also with the same options. Damaged bitcode of LLVM 14 and later is
 * an error. Text and older bitcode go through LLVM, which can crash on them: translate those in a process of their own
 * if you do not trust them.
 */
#ifndef LLVM2SPV_H
#define LLVM2SPV_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Later releases may add statuses. Treat every one but LLVM2SPV_OK as a failure. */
typedef enum llvm2spv_status {
  LLVM2SPV_OK = 0,
  /* The input is damaged, or breaks the rules of its format. */
  LLVM2SPV_INVALID = 1,
  /* The input is sound, but SPIR-V cannot express it under the given options. */
  LLVM2SPV_UNSUPPORTED = 2,
  /* The input passes a documented limit. */
  LLVM2SPV_LIMIT = 3,
  /* An unknown option, value or flag, or NULL where something is needed. */
  LLVM2SPV_BAD_ARGUMENT = 4,
  /* A bug in llvm2spv. */
  LLVM2SPV_INTERNAL = 5
} llvm2spv_status;

typedef struct llvm2spv_options llvm2spv_options;
typedef struct llvm2spv_result llvm2spv_result;

/* One of several modules: `size` bytes, at any alignment. */
typedef struct llvm2spv_input {
  const void *data;
  size_t size;
} llvm2spv_input;

/* The library's version, such as "0.1.0". */
const char *llvm2spv_version(void);
/* The newest major version of LLVM whose text can be read as well as its bitcode, or 0 in a build without LLVM. */
uint32_t llvm2spv_llvm_major_version(void);

/* The defaults: SPIR-V up to 1.4, no extensions, and debug info if the input has it. */
llvm2spv_options *llvm2spv_options_new(void);

/* Sets an option, named and spelled as on the command line. On failure the options stay as they were.
 *
 *   target-env                       opencl, vulkan1.2 or vulkan1.3
 *   driver                           mesa, pocl, intel-cpu, intel-gpu or legacy; sets the defaults of the next three
 *   spirv-max-version                1.0 to 1.6
 *   spirv-ext                        +NAME,-NAME,... where NAME may be all; calls add up
 *   spirv-debug-info-version         ocl-100 or nonsemantic-shader-100
 *   spirv-fp-contract                on, off or fast
 *   spirv-ext-inst                   OpenCL.std or none
 *   spirv-allow-unknown-intrinsics   PREFIX,... or the empty string for all; calls add up
 *   vulkan-push-constant-bytes       a number, like the next two
 *   vulkan-uniform-buffer-bytes
 *   vulkan-printf-bytes
 *   vulkan-float-modes               MODE:WIDTH,...
 *   vulkan-native-builtins           NAME,...
 *   strip-debug                      true or false, like all that follow
 *   strict                           makes the first warning a failure, LLVM2SPV_UNSUPPORTED
 *   single-threaded
 *   vulkan-plain-data
 *   spirv-preserve-auxdata
 *   spirv-replace-fmuladd-with-ocl-mad
 *   preserve-ocl-kernel-arg-type-metadata-through-string
 */
llvm2spv_status llvm2spv_options_set(llvm2spv_options *options, const char *name, const char *value);

/* Accepts NULL. */
void llvm2spv_options_free(llvm2spv_options *options);

/* None of the next six functions returns NULL. Those that take SPIR-V take it in either byte order. */

/* Translates `size` bytes of bitcode or text. `options` may be NULL for the defaults. */
llvm2spv_result *llvm2spv_translate(const void *input, size_t size, const llvm2spv_options *options);

/* Merges `count` modules of bitcode or text as llvm-link does, and translates the result. */
llvm2spv_result *llvm2spv_translate_several(const llvm2spv_input *inputs, size_t count, const llvm2spv_options *options);

/* Keep the exports, so that the output can be linked again. */
#define LLVM2SPV_LINK_CREATE_LIBRARY 1u
/* Keep the imports that no input defines. */
#define LLVM2SPV_LINK_ALLOW_PARTIAL_LINKAGE 2u
/* Links `count` SPIR-V modules into one. */
llvm2spv_result *llvm2spv_link(const llvm2spv_input *inputs, size_t count, uint32_t flags);

/* Remove no member of gl_PerVertex, because a later stage is in another module. */
#define LLVM2SPV_LEGALIZE_KEEP_BUILTIN_BLOCKS 1u
/* Removes faults that break drivers from a SPIR-V module. The result's text has a line for each change. */
llvm2spv_result *llvm2spv_legalize(const void *input, size_t size, uint32_t flags);

/* The result's text is a SPIR-V module as assembly for spirv-as. */
llvm2spv_result *llvm2spv_disassemble(const void *input, size_t size);

/* The result's text is what a host must know of a Vulkan module, as the JSON of `llvm2spv reflect`. */
llvm2spv_result *llvm2spv_reflect(const void *input, size_t size);

/* What these return lives as long as the result. */
llvm2spv_status llvm2spv_result_status(const llvm2spv_result *result);
/* The module, or NULL if there is none. */
const uint32_t *llvm2spv_result_words(const llvm2spv_result *result);
/* The module's size in bytes, as clCreateProgramWithIL takes it, or 0 if there is none. */
size_t llvm2spv_result_size(const llvm2spv_result *result);
/* The text in UTF-8, or the empty string. */
const char *llvm2spv_result_text(const llvm2spv_result *result);
/* The place and cause of a failure in UTF-8, or the empty string. */
const char *llvm2spv_result_message(const llvm2spv_result *result);
/* Whether the input at this position, of several, is known to be at fault. Two are if they disagree. */
int llvm2spv_result_blames_input(const llvm2spv_result *result, size_t position);
/* How many kinds of thing in the input the module does not carry, though they may have mattered. 0 after a failure. */
size_t llvm2spv_result_warning_count(const llvm2spv_result *result);
/* The place and cause of a warning in UTF-8, or NULL if there are not that many. */
const char *llvm2spv_result_warning(const llvm2spv_result *result, size_t index);

/* Accepts NULL. */
void llvm2spv_result_free(llvm2spv_result *result);

#ifdef __cplusplus
}
#endif

#endif
