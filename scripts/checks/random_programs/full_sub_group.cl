// Runs a program as the first work-item of a group that fills lavapipe's lanes.
kernel void run(global ulong *out, global int *first, global int *second, constant int *third, local int *fourth);

kernel void run_first(global ulong *out, global int *first, global int *second, constant int *third, local int *fourth) {
  if (get_local_id(0) == 0)
    run(out, first, second, third, fourth);
}
