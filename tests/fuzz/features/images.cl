constant sampler_t WRAP = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
kernel void k(read_only image2d_t in, write_only image2d_t out, read_only image3d_t volume,
              sampler_t given, global uint4 *o)
{
    int t = get_global_linear_id();
    float4 sum = read_imagef(in, WRAP, (float2)(t, 1) / 7) + read_imagef(in, given, (int2)(t, 0));
    o[t] = read_imageui(volume, (int4)(t & 3, 1, 2, 0)) + get_image_channel_order(in);
    if (t < get_image_width(out))
        write_imagef(out, (int2)(t, get_image_channel_data_type(in) & 1), sum);
}
