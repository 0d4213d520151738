/* Translates a module and runs its kernel `scale(global int *values, int factor)` on the first OpenCL device.
 *
 *   cc capi/example.c $(pkg-config --cflags --libs llvm2spv) -lOpenCL -o example
 *   ./example llvm-fixtures/scale.clang22.bc
 */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <llvm2spv.h>
#include <stdio.h>
#include <stdlib.h>

static void require(int holds, const char *otherwise) {
  if (!holds) {
    fprintf(stderr, "example: %s\n", otherwise);
    exit(1);
  }
}

static llvm2spv_result *translate_file(const char *path) {
  static char input[1 << 20];
  FILE *file = fopen(path, "rb");
  require(file != NULL, "cannot open the input");
  size_t size = fread(input, 1, sizeof input, file);
  require(feof(file), "cannot read the whole input");
  fclose(file);

  llvm2spv_options *options = llvm2spv_options_new();
  require(llvm2spv_options_set(options, "spirv-max-version", "1.2") == LLVM2SPV_OK, "bad option");
  llvm2spv_result *result = llvm2spv_translate(input, size, options);
  llvm2spv_options_free(options);
  require(llvm2spv_result_status(result) == LLVM2SPV_OK, llvm2spv_result_message(result));
  for (size_t index = 0; index < llvm2spv_result_warning_count(result); index++)
    fprintf(stderr, "example: warning: %s\n", llvm2spv_result_warning(result, index));
  return result;
}

int main(int argc, char **argv) {
  require(argc == 2, "usage: example MODULE");
  llvm2spv_result *spirv = translate_file(argv[1]);

  cl_platform_id platform;
  cl_device_id device;
  require(clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS, "no OpenCL platform");
  require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS, "no OpenCL device");
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);

  cl_program program = clCreateProgramWithIL(context, llvm2spv_result_words(spirv), llvm2spv_result_size(spirv), NULL);
  llvm2spv_result_free(spirv);
  require(clBuildProgram(program, 1, &device, "", NULL, NULL) == CL_SUCCESS, "the build failed");

  cl_int values[] = {1, 2, 3, 4}, factor = 10;
  size_t count = sizeof values / sizeof *values;
  cl_kernel kernel = clCreateKernel(program, "scale", NULL);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
  cl_int failed = clSetKernelArg(kernel, 0, sizeof buffer, &buffer) ||
                  clSetKernelArg(kernel, 1, sizeof factor, &factor) ||
                  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL) ||
                  clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
  require(!failed, "the kernel did not run");
  printf("%d %d %d %d\n", values[0], values[1], values[2], values[3]);

  clReleaseMemObject(buffer);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return 0;
}
