#include "core.h"

using std::max;

// A bit for each byte of the 8-byte word that lies between `first` and `last`.
static uint8_t bytes_of(uint64_t word, uint64_t first, uint64_t last) {
    const uint64_t low = max(first, 8 * word) % 8, high = std::min(last, 8 * word + 7) % 8;
    return uint8_t((2u << high) - (1u << low));
}

Core::Core(const Settings &s)
    : fetch_bytes_(s["fetch_bytes"]), fetch_ahead_(s["fetch_ahead"]),
      taken_bubble_(s["taken_branch_bubble"]), mispredict_penalty_(s["mispredict_penalty"]),
      store_forward_(s["store_forward_latency"]),
      writeback_{uint32_t(s["writeback.pipes"]), uint32_t(s["writeback.busy"])},
      decoders_(s["decode_width"]), window_(s["window"]), vector_renames_(s["vector_renames"]),
      memory_(s), predictor_(s), turns_(1 << s["pipe_count"]) {
    for (int i = 0; i < s["pipe_count"]; i++) {
        const std::string pipe = "pipes." + std::to_string(i);
        pipes_.emplace_back(s[pipe + ".queue"], s[pipe + ".dispatch"]);
    }
}

uint64_t Core::execute(const Decoded &d, uint64_t address, uint64_t next_address,
                       uint64_t data_address) {
    fetch(address);
    dispatched_ = max({dispatched_, fetched_, decoders_.free_at(1), window_.free_at(1)});
    if (d.vector_halves)
        dispatched_ = max(dispatched_, vector_renames_.free_at(d.vector_halves));

    const uint64_t address_ready = operands_ready(d.reads);
    uint64_t ready = max(address_ready, operands_ready(d.data));
    if (d.accumulator != NO_REGISTER) {
        const Register &sum = registers_[d.accumulator];
        ready = max(ready, d.accumulate ? sum.accumulate_ready : sum.ready);
    }
    // The latency runs from the first micro-op. The others follow it, and only take up pipelines.
    uint64_t issued = max(dispatched_ + 1, ready);
    for (size_t i = 0; i < d.uses.size(); i++) {
        const uint64_t start = issue(d.uses[i], i ? issued : ready);
        issued = i ? issued : start;
    }
    if (d.updated_base != NO_REGISTER) {
        const uint64_t updated = issue(writeback_, address_ready) + 1;
        registers_[d.updated_base] = {updated, updated};
    }

    uint64_t done = issued + d.latency;
    if (d.action == LOAD) {
        done = load(d, data_address, done);
    } else if (d.action == STORE) {
        store(d, data_address, issued);
    } else if (d.action != COMPUTE) {
        if (!predictor_.predicts(d.action, address, next_address))
            fetched_ = done + mispredict_penalty_;
        else if (next_address != address + 4)
            fetched_ += taken_bubble_;
        if (next_address != address + 4)
            fetch_block_ = 0;
    }
    for (const int r : d.writes)
        registers_[r] = {done, d.accumulate ? issued + d.accumulate : done};

    const uint64_t previous = retired_;
    retired_ = max(retired_, done);
    decoders_.hold_until(dispatched_ + 1);
    window_.hold_until(retired_ + 1);
    for (uint32_t i = 0; i < d.vector_halves; i++)
        vector_renames_.hold_until(retired_ + 1);
    return retired_ - previous;
}

void Core::drain() {
    fetched_ = dispatched_ = retired_;
}

// An aligned block a cycle, running ahead of dispatch by no more than the buffers hold.
void Core::fetch(uint64_t address) {
    if (address - fetch_block_ < fetch_bytes_.value)
        return;
    fetch_block_ = address - fetch_bytes_.remainder(address);
    fetched_ = max(fetched_ + 1, dispatched_ - std::min(dispatched_, fetch_ahead_));
    if (const uint64_t line = memory_.line_of(address); line != fetch_line_) {
        fetch_line_ = line;
        fetched_ += memory_.fetch_delay(address);
    }
}

uint64_t Core::operands_ready(const std::vector<int> &registers) const {
    uint64_t ready = 0;
    for (const int r : registers)
        ready = max(ready, registers_[r].ready);
    return ready;
}

// A micro-op that has a choice of pipelines is given them in turn at dispatch, however full each
// is, and dispatch waits if that one has no room.
uint64_t Core::issue(MicroOp use, uint64_t ready) {
    uint32_t &left = turns_[use.pipes];
    left = left ? left : use.pipes;
    Pipe &pipe = pipes_[__builtin_ctz(left)];
    left &= left - 1;
    dispatched_ = pipe.accepts_at(dispatched_);
    return pipe.issue(dispatched_, ready, use.busy);
}

uint64_t Core::load(const Decoded &d, uint64_t address, uint64_t done) {
    const uint64_t last = address + d.bytes - 1;
    uint32_t delay = memory_.data_delay(address);
    if (memory_.line_of(last) != memory_.line_of(address))
        delay = max(delay, memory_.data_delay(last)) + 1;
    done += delay;
    for (uint64_t word = address / 8; word <= last / 8; word++) {
        const StoredWord &stored = stored_[word % STORED_WORDS];
        const uint8_t wanted = bytes_of(word, address, last);
        if (stored.word == word && stored.bytes & wanted)
            done = max(done, stored.ready);
    }
    return done;
}

// A store's own miss is hidden by the write buffer.
void Core::store(const Decoded &d, uint64_t address, uint64_t issued) {
    const uint64_t last = address + d.bytes - 1;
    memory_.data_delay(address);
    for (uint64_t word = address / 8; word <= last / 8; word++)
        stored_[word % STORED_WORDS] = {word, issued + store_forward_,
                                        bytes_of(word, address, last)};
}
