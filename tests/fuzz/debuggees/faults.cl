typedef struct { char c; float3 v; global int *p; } item;

int f(item *q) { return q->p[1]; }

kernel void k(global int *a, volatile global long *n)
{
    local int s[4];
    int t = get_local_id(0), u;
    item i = {1, 2, a + t}, *p = &i;
    s[t] = f(p) + a[70 * t];
    printf("\033[2J%c%d\n", 0, t);
    if (t < 2)
        barrier(CLK_LOCAL_MEM_FENCE);
    a[t] = u;
    while (get_group_id(0) && n[0] != 7) {
    }
}
