// RUN: clang-22 %opencl -O2 %s -o %t.bc
// RUN: clang-14 %opencl -O0 %s -o %t.14.bc
// RUN: %translate %t.14.bc | FileCheck %s --check-prefix=SPIRV && mv %t.spv %t.14.spv
// RUN: %translate %t.bc | FileCheck %s --check-prefix=SPIRV
// RUN: run-kernel %t.spv %t.14.spv --vulkan-refuses 'no pipes' --not-on rusticl 'no pipes' \
// RUN:   --kernel produce pipe:p:8:16 'out:i32[2]' --kernel together pipe:p:8:16 --global 4 --local 4 \
// RUN:   --kernel consume pipe:p:8:16 'out:i32[10]' > %t.out
// RUN: FileCheck %s < %t.out
// RUN: sort -u %t.out | grep '\[' | count 2

typedef struct { int key; float value; } Packet;

// CHECK: produce[1]: 0 16
kernel void produce(write_only pipe Packet p, global int *out) {
  Packet packet = {1, 10};
  out[0] = write_pipe(p, &packet);
  reserve_id_t id = reserve_write_pipe(p, 2);
  if (is_valid_reserve_id(id)) {
    write_pipe(p, id, 1, &(Packet){3, 30});
    write_pipe(p, id, 0, &(Packet){2, 20});
    commit_write_pipe(p, id);
  }
  out[1] = get_pipe_max_packets(p);
}

kernel void together(write_only pipe Packet p) {
  reserve_id_t id = work_group_reserve_write_pipe(p, 4);
  write_pipe(p, id, get_local_id(0), &(Packet){4 + get_local_id(0), 0});
  work_group_commit_write_pipe(p, id);
}

// CHECK: consume[1]: 7 33 11 22 4 5 6 7 1 0
kernel void consume(read_only pipe Packet p, global int *out) {
  Packet packet;
  *out++ = get_pipe_num_packets(p);
  reserve_id_t id = reserve_read_pipe(p, 3);
  for (int i = 2; i < 5; i++) {
    read_pipe(p, id, i % 3, &packet);
    *out++ = packet.key + packet.value;
  }
  commit_read_pipe(p, id);
  while (read_pipe(p, &packet) == 0) *out++ = packet.key;
  *out = 1;
}

// Only metadata says that this parameter is a pipe.
// SPIRV: [[READ_END:%[^ ]+]] = OpTypePipe ReadOnly
// SPIRV: %unused = OpFunction
// SPIRV-NEXT: OpFunctionParameter [[READ_END]]
kernel void unused(read_only pipe int p) {}
