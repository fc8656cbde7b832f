kernel void k(global float4 *f, global long2 *n, global uchar8 *b)
{
    int4 quotient;
    if (get_global_id(0) || get_global_id(1))
        return;
    f[0] = remquo(f[1], normalize(f[2]), &quotient) + rootn(f[3], quotient) + sinpi(f[4]);
    f[1] = select(pow(f[0], f[5]), nextafter(f[1], f[2]), isnormal(f[3])) + tgamma(f[6]);
    n[0] = mad_sat(n[1], n[2], rotate(n[3], n[4])) + convert_long2_sat_rtp(f[1].xy);
    b[0] = shuffle2(b[1], hadd(b[2], clz(b[3])), b[4]);
    vstore3(vload3(1, (global int *)n) + upsample((short)b[0].x, (ushort)1), 9, (global int *)n);
}
