// The cache hierarchy, as delays on top of a first-level hit.
#pragma once

#include "cache.h"
#include "settings.h"

class Memory {
public:
    explicit Memory(const Settings &s)
        : line_(s["line"]), l2_delay_(s["l2.latency"] - s["l1d.latency"]),
          memory_delay_(s["memory_cycles"]), l1i_(make(s, "l1i")), l1d_(make(s, "l1d")),
          l2_(make(s, "l2")) {}

    uint64_t line_of(uint64_t address) const { return line_.quotient(address); }
    uint32_t fetch_delay(uint64_t address) { return delay(l1i_, line_of(address)); }
    uint32_t data_delay(uint64_t address) { return delay(l1d_, line_of(address)); }

private:
    static Cache make(const Settings &s, const std::string &name) {
        return Cache(s[name + ".size"] / s["line"] / s[name + ".ways"], s[name + ".ways"]);
    }

    // The prefetchers are taken to hide a miss on the line after one that is in the cache.
    uint32_t delay(Cache &first, uint64_t line) {
        if (first.access(line))
            return 0;
        const uint32_t cycles = l2_.access(line) ? l2_delay_ : memory_delay_;
        return first.holds(line - 1) ? 0 : cycles;
    }

    const Divisor line_;
    const uint32_t l2_delay_, memory_delay_;
    Cache l1i_, l1d_, l2_;
};
