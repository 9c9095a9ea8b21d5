"""What to compile, and with which flags, for one implementation on one platform."""

from pathlib import Path
from typing import Literal

from pufbench import host, processes, toolchain
from pufbench.build import dependencies
from pufbench.config.model import Model
from pufbench.config.platforms import (
    FEATURE_FLAGS,
    SIMULATED_MEMORY,
    NativePlatform,
    Platform,
    RenodePlatform,
)
from pufbench.config.schemes import Implementation, Scheme, sources_in
from pufbench.files import digest
from pufbench.paths import data_path

BENCH = data_path("pqc_src/bench")
SYMMETRIC = data_path("pqc_src/symmetric")
SHARED = data_path("pqc_src/common")
PUF_DRIVER = data_path("puf_models/driver")

Role = Literal["scheme", "symmetric", "driver"]


class Unit(Model):
    """Sources that are compiled alike. Builds that have the same unit share its objects."""

    role: Role
    sources: tuple[Path, ...]
    includes: tuple[Path, ...]
    flags: tuple[str, ...]
    content: str
    """A hash of the sources and of everything that they can include."""


class Recipe(Model):
    compiler: str
    compiler_version: str
    environment: str
    """A hash of the assembler, linker and libraries, and of what `flags` stand for."""
    flags: tuple[str, ...]
    units: tuple[Unit, ...]
    link_flags: tuple[str, ...]
    link_content: str = ""
    """A hash of the linker script."""
    libraries: tuple[str, ...] = ()


def make_unit(role: Role, sources: list[Path], includes: list[Path], flags: list[str]) -> Unit:
    content = dependencies.content_hash((*sources,), (*includes,))
    return Unit(
        role=role, sources=(*sources,), includes=(*includes,), flags=(*flags,), content=content
    )


def make_recipe(scheme: Scheme, implementation: Implementation, platform: Platform) -> Recipe:
    bare_metal = isinstance(platform, RenodePlatform)
    libraries = [scheme.common, *([BENCH / "cortex_m", SYMMETRIC, SHARED] if bare_metal else [])]
    own_hashing = [*dict.fromkeys(source.parent for source in implementation.hashing)]
    includes = [*implementation.includes, *own_hashing, *libraries]
    extensions = [flag for name in implementation.features if (flag := FEATURE_FLAGS[name])]
    flags = [*extensions, *implementation.defines]
    units = [
        make_unit("scheme", [*implementation.sources], includes, flags),
        *_symmetric_units(implementation, libraries, bare_metal and scheme.family.our_keccak),
    ]
    if implementation.hashing:
        units.append(make_unit("symmetric", [*implementation.hashing], includes, flags))
    units += _driver_units(scheme, platform, libraries)

    flags = list(dict.fromkeys([*flags, f"-DNAMESPACE={implementation.namespace}"]))
    adapter = [BENCH / f"{scheme.kind}.c"]
    adapter_flags = ["-DCPA_OPERATIONS"] if scheme.family.cpa_operations else []
    adapter_flags += ["-DCPA_ONLY"] if scheme.cpa_only else []
    if overlay := scheme.family.overlay:
        includes += [*overlay.includes, PUF_DRIVER]
        glue = overlay.glue.get(implementation.name)
        units.append(
            make_unit("scheme", [*overlay.sources, *filter(None, [glue])], includes, flags)
        )
        adapter.append(overlay.adapter)
        adapter_flags.append("-DOVERLAY")
    units.append(make_unit("driver", adapter, [*includes, BENCH], [*flags, *adapter_flags]))
    return _with_toolchain(units, implementation.libraries, platform)


def _with_toolchain(units: list[Unit], libraries: tuple[str, ...], platform: Platform) -> Recipe:
    bare_metal = isinstance(platform, RenodePlatform)
    compiler, target = platform.toolchain.compiler, platform.toolchain.target_flags
    version = processes.version_of(compiler)
    borrows = bare_metal and "clang" in version
    compiling, linking = toolchain.newlib_for_clang(target) if borrows else ((), ())
    libraries_of = (
        (toolchain.ARM_GCC, toolchain.processor_flags(target)) if borrows else (compiler, target)
    )
    own_flags = dependencies.with_absolute_paths(platform.flags)
    target = dependencies.with_absolute_paths(target)
    chosen = (*target, *own_flags)
    brought_in = {
        path
        for unit in units
        for path in dependencies.brought_in_by(chosen, unit.sources, unit.includes)
    }
    return Recipe(
        compiler=compiler,
        compiler_version=version,
        environment=digest(
            toolchain.version_behind(*libraries_of, libraries),
            *sorted(brought_in),
            host.processor() if any(flag.endswith("=native") for flag in chosen) else "",
        ),
        flags=(*target, *compiling, *own_flags),
        units=(*units,),
        link_flags=(*linking, *_link_flags(platform)),
        link_content=digest(_linker_script(platform)) if bare_metal else "",
        libraries=libraries,
    )


def _symmetric_units(
    implementation: Implementation, includes: list[Path], our_keccak: bool
) -> list[Unit]:
    """Hashes and ciphers from the scheme's own snapshot. On Cortex-M, SHA-3 and SHAKE are ours."""
    common = includes[0]
    keccak = [*sources_in(SYMMETRIC)] if our_keccak else [common / "fips202.c"]
    others = [common / name for name in ("sha2.c", "aes.c", "sp800-185.c")]
    units = [make_unit("symmetric", [*keccak, *others], includes, [])]
    if "avx2" in implementation.features:
        units.append(
            make_unit("symmetric", sorted(common.glob("keccak4x/*.c")), includes, ["-mavx2"])
        )
    if "asimd" in implementation.features and (common / "keccak2x").is_dir():
        units.append(make_unit("symmetric", sorted(common.glob("keccak2x/*.[cS]")), includes, []))
    return units


def _driver_units(scheme: Scheme, platform: Platform, libraries: list[Path]) -> list[Unit]:
    names = ["bench.c", "heap.c", "output.c", "random.c", f"generator_{scheme.family.generator}.c"]
    includes, flags = [BENCH, *libraries], []
    if isinstance(platform, RenodePlatform):
        names.append("cortex_m/port.c")
        flags.append(f"-DCONTROL_BASE={platform.memory.control_base:#x}u")
        device = (PUF_DRIVER / "puf_mmio.c", [f"-DPUF_BASE={platform.memory.puf_base:#x}u"])
    else:
        native = isinstance(platform, NativePlatform)
        counter = ["counter_native.c", "sampler.c"] if native else ["counter_simulated.c"]
        names += [f"linux/{name}" for name in ("port.c", *counter)]
        device = (PUF_DRIVER / "puf_tape.c", [])
    units = []
    if scheme.draws:
        includes.append(PUF_DRIVER)
        flags.append("-DUSES_PUF")
        units.append(make_unit("scheme", [device[0]], [PUF_DRIVER], device[1]))
    return [*units, make_unit("driver", [BENCH / name for name in names], includes, flags)]


def _linker_script(platform: Platform) -> Path:
    own = platform.linker_script if isinstance(platform, RenodePlatform) else None
    return own or BENCH / "cortex_m/link.ld"


def _link_flags(platform: Platform) -> list[str]:
    heap = "-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free"
    if not isinstance(platform, RenodePlatform):
        return [heap, "-static", "-no-pie", "-Wl,-z,noexecstack"]
    symbols = {
        "FLASH_ORIGIN": platform.memory.flash.origin,
        "RAM_ORIGIN": platform.memory.ram.origin,
        "MEMORY_SIZE": SIMULATED_MEMORY,
    }
    definitions = [f"-Wl,--defsym={name}={value:#x}" for name, value in symbols.items()]
    return [heap, "-nostartfiles", *definitions, "-T", str(_linker_script(platform))]
