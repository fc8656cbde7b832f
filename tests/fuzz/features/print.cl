// Every kind of conversion.
kernel void k(global int *o, constant char *format)
{
    o[0] = printf("%d %+5.3i %#x %-4c|%8s %p %%\n", o[1], -2, 255u, 'a', "text", o);
    o[1] = printf("%*.*f %e %G %a\n", o[2], o[3], 1.5f, 2.5, 1e-9f, 0.1f);
    o[2] = printf("%v4hhd %5.2v2hlf %v3lu\n", (char4)(-1), (float2)(1, 2), (ulong3)(7));
    o[3] = printf(format, o[0], 1.0f);
}
