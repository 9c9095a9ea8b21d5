// Which lines a set-associative cache with least-recently-used replacement holds.
#pragma once

#include "divisor.h"

#include <algorithm>
#include <cstdint>
#include <vector>

class Cache {
public:
    // No ways make a cache that holds nothing.
    Cache(uint64_t sets, uint64_t ways) : sets_(sets), ways_(ways), lines_(sets * ways, ~0ull) {}

    // Whether the line is held. If so, it becomes the most recently used.
    bool touch(uint64_t line) {
        const auto first = set_of(line), found = std::find(first, first + ways_, line);
        if (found == first + ways_)
            return false;
        for (auto way = found; way != first; way--)
            std::iter_swap(way, way - 1);
        return true;
    }

    bool holds(uint64_t line) {
        const auto first = set_of(line);
        return std::find(first, first + ways_, line) != first + ways_;
    }

    void insert(uint64_t line) {
        if (!ways_)
            return;
        const auto first = set_of(line);
        std::copy_backward(first, first + ways_ - 1, first + ways_);
        *first = line;
    }

    // Touches the line, and brings it in on a miss.
    bool access(uint64_t line) {
        if (touch(line))
            return true;
        insert(line);
        return false;
    }

private:
    std::vector<uint64_t>::iterator set_of(uint64_t line) {
        return lines_.begin() + sets_.remainder(line) * ways_;
    }

    Divisor sets_;
    uint64_t ways_;
    std::vector<uint64_t> lines_; // within a set, the most recently used first
};
