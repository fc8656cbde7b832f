// Little but calls of built-ins, of each shape, so that an edit often turns one into another.
kernel void k(global float4 *f, global int4 *n)
{
    int4 whole;
    float4 part;
    *f = fma(fdim(sign(f[1]), sincos(f[2], &part)), pown(f[3], n[1]), lgamma_r(f[4], &whole));
    *n = mad24((int)abs_diff(n[1], n[2]).x, ilogb(length(f[1])), popcount(whole.x));
}
