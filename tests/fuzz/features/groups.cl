#pragma OPENCL EXTENSION cl_intel_subgroups : enable
kernel void k(global uint *o, global const uint *in, local uint *tile)
{
    size_t t = get_global_linear_id();
    event_t copied = async_work_group_strided_copy(tile, in, 8, 2, 0);
    wait_group_events(1, &copied);
    uint v = work_group_scan_inclusive_add(tile[t % 8]) + work_group_broadcast(in[t], 1, 0);
    v += work_group_all(v > 3) + sub_group_reduce_min(v) + get_sub_group_size();
    v += intel_sub_group_shuffle_down(v, v + 1, 3) + intel_sub_group_block_read2(in).y;
    o[t] = v;
}
