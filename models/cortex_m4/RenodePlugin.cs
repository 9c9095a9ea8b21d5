// Renode's side of the Cortex-M4 model: forwards executed blocks and bus accesses to
// simulation.cpp.
using System;
using System.Reflection;
using System.Runtime.InteropServices;
using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals.Bus;
using Antmicro.Renode.Peripherals.CPU;
using Antmicro.Renode.Peripherals.Memory;

namespace Antmicro.Renode.Peripherals.Pufbench {

static class Model {
    public const string Library = "libcortex_m4.so"; // found beside this assembly

    [DllImport(Library)]
    public static extern void m4_open(string folder);
    [DllImport(Library)]
    public static extern uint m4_begin_block(ulong address, uint instructions);
    [DllImport(Library)]
    public static extern void m4_load_from_flash(uint pc, uint address);
    [DllImport(Library)]
    public static extern int m4_is_divide(ushort first, ushort second);
    [DllImport(Library)]
    public static extern void m4_before_divide(uint pc, uint dividend, uint divisor);
    [DllImport(Library)]
    public static extern uint m4_read_control(uint offset);
    [DllImport(Library)]
    public static extern void m4_write_control(uint pc, uint offset, uint value, ulong executed);
    [DllImport(Library)]
    public static extern uint m4_access_puf(uint pc, uint offset, uint value, int isWrite);
    [DllImport(Library)]
    public static extern void m4_fail(string problem);
}

// Renode's block hook costs several times as much as running and timing the block, so its
// translation library is given our model's function to call instead. This uses internals of the
// pinned Renode.
class BlockHook {
    public BlockHook(CortexM cpu) {
        const BindingFlags Private = BindingFlags.NonPublic | BindingFlags.Instance;
        const string Attacher = "renode_external_attach__FuncUInt32UInt64UInt32__OnBlockBegin";
        var type = typeof(TranslationCPU);
        var translator =
            NativeLibrary.Load((string)type.GetField("libraryFile", Private).GetValue(cpu));
        var model = NativeLibrary.Load(Model.Library, typeof(Model).Assembly, null);
        var rearm = type.GetMethod("ReactivateHooks", Private).CreateDelegate<Action>(cpu);
        attach = Marshal.GetDelegateForFunctionPointer<Attach>(
            NativeLibrary.GetExport(translator, Attacher));
        var direct = NativeLibrary.GetExport(model, nameof(Model.m4_begin_block));
        rearming = (address, instructions) => {
            rearm();
            attach(direct);
            return Model.m4_begin_block(address, instructions);
        };
        cpu.SetHookAtBlockBegin((_, _) => Model.m4_fail("Renode bypassed the timing model"));
        attach(direct);
    }

    // To step over an address hook Renode disarms it, and leaves rearming it to the next block.
    public void RearmAtNextBlock() => attach(Marshal.GetFunctionPointerForDelegate(rearming));

    delegate void Attach(IntPtr function);
    delegate uint Callback(ulong address, uint instructions);
    readonly Attach attach;
    readonly Callback rearming;
}

public class Control : IDoubleWordPeripheral, IKnownSize {
    public Control(IMachine machine, CortexM cpu) {
        bus = machine.SystemBus;
        this.cpu = cpu;
    }

    // Starts the timing model, once the firmware is in the flash.
    public void Attach(MappedMemory flash, uint origin, uint length, bool watchLoads) {
        Model.m4_open(".");
        blocks = new BlockHook(cpu);
        // A match inside data or another instruction is never reached, so it does no harm.
        for (uint offset = 0; offset + 4 <= length; offset += 2) {
            ushort first = flash.ReadWord(offset), second = flash.ReadWord(offset + 2);
            if (Model.m4_is_divide(first, second) != 0)
                HookDivide(origin + offset, first, second);
        }
        if (watchLoads)
            WatchLoads(flash, origin, length);
    }

    public uint ReadDoubleWord(long offset) => Model.m4_read_control((uint)offset);

    public void WriteDoubleWord(long offset,
                                uint value) => Model.m4_write_control((uint)cpu.PC.RawValue,
                                                                      (uint)offset, value,
                                                                      cpu.ExecutedInstructions);

    public void Reset() {}

    public long Size => 0x400;

    void HookDivide(uint address, ushort first, ushort second) {
        bool signed = (first & 0x20) == 0;
        uint Magnitude(int register) {
            uint value = (uint)cpu.GetRegister(register).RawValue;
            return signed && (int)value < 0 ? 0 - value : value;
        }
        cpu.AddHook(address, (_, _) => {
            Model.m4_before_divide(address, Magnitude(first & 15), Magnitude(second & 15));
            blocks.RearmAtNextBlock();
        });
    }

    // Data accesses to these pages then go over the bus, where a hook sees them. Fetches do not.
    void WatchLoads(MappedMemory flash, uint origin, uint length) {
        for (uint offset = 0; offset < length; offset += cpu.PageSize)
            cpu.SetPageAccessViaIo(origin + offset);
        T Note<T>(T value, long offset) {
            Model.m4_load_from_flash((uint)cpu.PC.RawValue, origin + (uint)offset);
            return value;
        }
        bus.SetHookAfterPeripheralRead<byte>(flash, Note);
        bus.SetHookAfterPeripheralRead<ushort>(flash, Note);
        bus.SetHookAfterPeripheralRead<uint>(flash, Note);
        bus.SetHookAfterPeripheralRead<ulong>(flash, Note);
    }

    BlockHook blocks;
    readonly IBusController bus;
    readonly CortexM cpu;
}

// Fills the gaps in the memory map, where Renode would only log a warning and read zeros.
public class Unmapped : IBytePeripheral, IWordPeripheral, IDoubleWordPeripheral {
    public Unmapped(CortexM cpu) { this.cpu = cpu; }

    public byte ReadByte(long offset) => Fault();
    public ushort ReadWord(long offset) => Fault();
    public uint ReadDoubleWord(long offset) => Fault();
    public void WriteByte(long offset, byte value) => Fault();
    public void WriteWord(long offset, ushort value) => Fault();
    public void WriteDoubleWord(long offset, uint value) => Fault();
    public void Reset() {}

    byte Fault() {
        Model.m4_fail($"the firmware crashed with a bus fault at 0x{cpu.PC.RawValue:x}");
        return 0;
    }

    readonly CortexM cpu;
}

// Renode's own SystemC peripheral cuts delays to whole microseconds and cannot be told the time.
public class PufBridge : IDoubleWordPeripheral, IKnownSize {
    public PufBridge(CortexM cpu) { this.cpu = cpu; }

    public uint ReadDoubleWord(long offset) => Model.m4_access_puf((uint)cpu.PC.RawValue,
                                                                   (uint)offset, 0, 0);

    public void WriteDoubleWord(long offset,
                                uint value) => Model.m4_access_puf((uint)cpu.PC.RawValue,
                                                                   (uint)offset, value, 1);

    public void Reset() {}

    public long Size => 0x400;

    readonly CortexM cpu;
}
}
