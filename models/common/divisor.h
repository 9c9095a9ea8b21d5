// Division by a setting, which is nearly always a power of two, and then only a shift.
#pragma once

#include <cstdint>

struct Divisor {
    explicit Divisor(uint64_t value)
        : value(value), shift(value & (value - 1) ? -1 : __builtin_ctzll(value)) {}

    uint64_t quotient(uint64_t n) const { return shift < 0 ? n / value : n >> shift; }
    uint64_t remainder(uint64_t n) const { return shift < 0 ? n % value : n & (value - 1); }

    const uint64_t value;
    const int shift;
};
