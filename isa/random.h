/* Seeded random numbers. */
#ifndef LW_ISA_RANDOM_H
#define LW_ISA_RANDOM_H

#include <stdint.h>

/* SplitMix64 (Steele, Lea and Flood, 2014); the state starts as the seed. Users' stored results
 * and schedules depend on this sequence, so it must never change. */
static inline uint64_t lw_random(uint64_t *state)
{
    uint64_t mixed = *state += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
}

#endif
