// Images, a sampler, a constant table, vectors, local memory, a barrier and an atomic.
constant float weights[3] = {0.25f, 0.5f, 0.25f};
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

// Blurs each row, and adds the number of pixels whose red exceeds `threshold` to `bright`.
kernel void blur(write_only image2d_t out, read_only image2d_t in, global uint *bright, float threshold) {
  local uint found;
  bool leads = get_local_id(0) == 0 && get_local_id(1) == 0;
  if (leads)
    found = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float4 sum = 0;
  for (int i = 0; i < 3; i++)
    sum = fma(read_imagef(in, nearest, at + (int2)(i - 1, 0)), weights[i], sum);
  write_imagef(out, at, sum);
  if (sum.x > threshold)
    atomic_inc(&found);

  barrier(CLK_LOCAL_MEM_FENCE);
  if (leads)
    atomic_add(bright, found);
}
