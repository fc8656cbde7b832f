typedef struct { char tag; float3 at; union { int whole; short halves[2]; }; int tail[1]; } item;
constant int table[] = {1, 2, 3};
constant int *constant ends[] = {table, table + 2};
global int calls = 5;

int first(int *p) { return to_local(p) ? *p : get_fence(p); }
item moved(item a) { a.at.y += a.halves[1]; return a; }

kernel void k(global item *items, item extra, global half *halves, global atomic_int *flag)
{
    local int shared;
    int t = get_global_linear_id(), many[200] = {0}, exponent;
    if (t)
        return;
    shared = *ends[calls++ & 1];
    items[1] = moved(items[0].tag ? extra : items[2]);
    many[items[1].tag & 7] = first(&shared) + first(many) + (&items[3] - items);
    vstore_half4_rtz(vload_half4(1, halves) * frexp(extra.at.x, &exponent), 2, halves);
    atomic_compare_exchange_strong_explicit(flag, &exponent, convert_char_sat(many[3]),
                                            memory_order_acq_rel, memory_order_relaxed);
    switch ((ulong)flag % 3) {
    case 0:
        goto inside;
    case 1:
        while (t++ < 3) {
        inside:
            many[t] ^= as_int((short2)(t, 1));
        }
    }
    items[0].tail[1] = many[1];
}
