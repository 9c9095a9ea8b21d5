// One firmware run: follows the executed blocks through the pipeline model, and serves the control
// registers and the PUF's. RenodePlugin.cs forwards Renode's events to the functions at the end.
#include "bridge_protocol.h"
#include "cortex_m/control.h"
#include "pipeline.h"

#include <cstdio>
#include <memory>
#include <sstream>
#include <sys/socket.h>
#include <unistd.h>
#include <utility>

namespace {

std::vector<uint16_t> read_image(const std::string &path) {
    std::ifstream in(path, std::ios::binary);
    std::vector<uint16_t> image;
    for (uint16_t half; in.read(reinterpret_cast<char *>(&half), sizeof half);)
        image.push_back(half);
    return image;
}

std::string hex(uint32_t value) {
    std::ostringstream text;
    text << "0x" << std::hex << value;
    return text.str();
}

class Simulation {
public:
    explicit Simulation(const std::string &folder)
        : settings_(folder), recorder_(folder), transcript_(folder + "/transcript.txt"),
          pipeline_(settings_, uint32_t(settings_["flash_origin"]),
                    read_image(folder + "/flash.bin"), recorder_),
          puf_socket_(int(settings_["puf_socket"])),
          longest_untimed_(uint64_t(settings_["longest_untimed"])) {}

    // Renode announces a block before it runs, so a block is costed when the next is announced,
    // or up to the instruction that needs to know the time.
    void begin_block(uint32_t address, uint32_t instructions) {
        catch_up(UINT32_MAX);
        completed_ += std::exchange(block_length_, instructions);
        next_ = address;
        remaining_ = instructions;
        if (recorder_.kind() == MARK_COUNT && recorder_.instructions > longest_untimed_)
            fail("too long");
    }

    void load_from_flash(uint32_t pc, uint32_t address) {
        catch_up(pc);
        pipeline_.load_from_flash(address);
    }

    void before_divide(uint32_t pc, uint32_t dividend, uint32_t divisor) {
        catch_up(UINT32_MAX);
        pipeline_.set_divide_operands(dividend, divisor);
        if (recorder_.timing())
            recorder_.note_divide(recorder_.function_at(pc), uint64_t(dividend) << 32 | divisor);
    }

    // The most runs that fit the budget, as pufbench/measure/request.py decides for other runners.
    uint32_t read_control(uint32_t offset) {
        const uint32_t operation = (offset - CONTROL_RUNS) / 4;
        const int64_t length = std::max<int64_t>(lengths_[operation], 1);
        return uint32_t(std::min(settings_["runs." + std::to_string(operation)],
                                 settings_["instruction_budget"] / length));
    }

    void write_control(uint32_t pc, uint32_t offset, uint32_t value, uint64_t executed) {
        catch_up(pc);
        if (offset == CONTROL_OUTPUT) {
            transcript_.put(char(value));
        } else if (offset == CONTROL_MARK && value != MARK_END) {
            operation_ = value >> 8;
            recorder_.begin(mark(value & 0xff));
        } else if (offset == CONTROL_MARK) {
            lengths_[operation_] = recorder_.instructions;
            recorder_.end();
        } else if (offset == CONTROL_EXIT) {
            if (value == 0 && executed != completed_)
                fail("the timing model saw " + std::to_string(completed_) +
                     " instructions where Renode executed " + std::to_string(executed));
            finish();
        }
    }

    uint32_t access_puf(uint32_t pc, uint32_t offset, uint32_t value, bool is_write) {
        catch_up(pc);
        const BridgeRequest request{pipeline_.now(), offset, value, is_write, 0};
        BridgeReply reply;
        if (send(puf_socket_, &request, sizeof request, MSG_NOSIGNAL) != sizeof request ||
            recv(puf_socket_, &reply, sizeof reply, MSG_WAITALL) != sizeof reply)
            fail("the SystemC model stopped answering");
        if (reply.error)
            fail("the PUF peripheral signalled a bus error at offset " + hex(offset));
        pipeline_.stall(reply.stall_cycles);
        return reply.value;
    }

    [[noreturn]] void fail(const std::string &problem) {
        transcript_ << "\nerror " << problem << '\n';
        finish();
    }

private:
    void catch_up(uint32_t through) {
        for (; remaining_ && next_ <= through; remaining_--) {
            const Instruction *instruction = pipeline_.instruction_at(next_);
            if (!instruction)
                fail("the firmware crashed: it jumped to " + hex(next_) + ", outside its code");
            pipeline_.execute(next_);
            recorder_.instructions++;
            next_ += instruction->size;
        }
    }

    // Renode would idle on, and has nothing to save.
    [[noreturn]] void finish() {
        transcript_.flush();
        _exit(0);
    }

    const Settings settings_;
    Recorder recorder_;
    std::ofstream transcript_;
    Pipeline pipeline_;
    const int puf_socket_;
    const uint64_t longest_untimed_; // instructions of one operation in the known-answer test
    uint32_t next_ = 0, remaining_ = 0, operation_ = 0;
    uint64_t completed_ = 0, block_length_ = 0; // instructions before this block, and in it
    std::map<uint32_t, uint64_t> lengths_;      // each operation's, in instructions
};

std::unique_ptr<Simulation> simulation;

} // namespace

extern "C" {

void m4_open(const char *folder) {
    simulation = std::make_unique<Simulation>(folder);
}

// Renode's translation library calls this itself, and runs the block if the answer is not zero.
uint32_t m4_begin_block(uint64_t address, uint32_t instructions) {
    simulation->begin_block(uint32_t(address), instructions);
    return 1;
}

void m4_load_from_flash(uint32_t pc, uint32_t address) {
    simulation->load_from_flash(pc, address);
}

int m4_is_divide(uint16_t first, uint16_t second) {
    return decode(first, second).kind == Kind::Divide;
}

void m4_before_divide(uint32_t pc, uint32_t dividend, uint32_t divisor) {
    simulation->before_divide(pc, dividend, divisor);
}

uint32_t m4_read_control(uint32_t offset) {
    return simulation->read_control(offset);
}

void m4_write_control(uint32_t pc, uint32_t offset, uint32_t value, uint64_t executed) {
    simulation->write_control(pc, offset, value, executed);
}

uint32_t m4_access_puf(uint32_t pc, uint32_t offset, uint32_t value, int is_write) {
    return simulation->access_puf(pc, offset, value, is_write);
}

void m4_fail(const char *problem) {
    simulation->fail(problem);
}
}
