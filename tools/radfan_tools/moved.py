"""Where the modules and names of release 0.1 are now. Programs that import them go on working."""

from functools import partial
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType

# Under radfan_tools. A module's row covers each of its names that has no row of its own.
MOVED: dict[str, str] = {
    "bundle": "host.bundle",
    "bundle:SLOTS": "config.pack",
    "bundle:config_files": "config.pack",
    "bundle:identity": "config.pack",
    "bundle:packed_config": "config.pack",
    "can.bus": "config.can_bus",
    "can.capture": "sim.capture",
    "can.dbc": "config.dbc",
    "can.dbc:add_signals": "config.can_edit",
    "can.dbc:choose_spi_pins": "config.can_edit",
    "can.registers": "schema.can.registers",
    "can.settings": "schema.can.settings",
    "can.signals": "schema.can.signals",
    "commands.common:Overrides": "commands.common:SetOption",
    "commands.configure:build": "commands.build",
    "commands.install:flash": "commands.flash",
    "commands.running:Take": "sim.jobs",
    "config.boards:Board": "schema.board",
    "config.channels": "schema.channels",
    "config.chips": "schema.chips",
    "config.column_units": "schema.column_units",
    "config.fan_profiles": "schema.fan_profiles",
    "config.installation": "presets.installation",
    "config.schema": "schema.settings",
    "config.signals": "schema.inputs",
    "config.signals:Signal": "schema.input_record",
    "config.source": "schema.source",
    "config.thermistors": "schema.thermistors",
    "config.units": "schema.units",
    "config.wiring": "schema.wires",
    "device.commissioning": "protocol.commissioning",
    "device.console": "protocol.console",
    "device.console:Console": "host.serial_board:SerialConsole",
    "device.console:connect": "host.serial_board",
    "device.console:reconnect": "host.serial_board",
    "device.install": "protocol.install",
    "device.install:await_control": "host.serial_board",
    "device.install:install": "host.serial_board",
    "device.overrides": "protocol.bench_session",
    "device.overrides:Overrides": "protocol.bench_session:BenchSession",
    "device.overrides:overriding": "host.serial_board",
    "device.polarity": "protocol.polarity",
    "device.port": "host.port",
    "device.port:Disconnected": "protocol.stream",
    "device.port:INSTALL_MICROPYTHON": "schema.chips",
    "device.port:NoBoard": "protocol.stream",
    "device.record_csv": "protocol.record_csv",
    "device.repl": "protocol.board_files",
    "device.repl:BoardFiles": "host.serial_board:TransportFiles",
    "device.repl:NoMicroPython": "protocol.raw_repl",
    "device.repl:enter_repl": "host.serial_board",
    "device.repl:paused_board": "host.serial_board",
    "device.repl:restart": "host.serial_board",
    "device.status": "protocol.status",
    "device.status:render_status": "commands.status_view",
    "device.sweep": "protocol.sweep",
    "fake.loom": "fake.signal_wires",
    "fake.loom:Loom": "fake.signal_wires:SignalWires",
    "fault_codes": "schema.fault_codes",
    "micropython": "host.micropython",
    "micropython:cache_dir": "host.conda",
    "model.battery": "sim.car.battery",
    "model.closed_loop": "sim.simulate",
    "model.fan_module": "sim.car.fan_module",
    "model.meter": "sim.car.meter",
    "model.motors": "sim.car.motors",
    "model.network": "sim.car.network",
    "model.parameters": "sim.car.parameters",
    "model.scenario": "sim.scenario",
    "model.thermal": "sim.car.thermal",
    "model.vehicle": "sim.car.vehicle",
    "presets.base:OutputSlot": "schema.outputs",
    "presets.base:spare_output": "schema.outputs",
    "presets.extras:Compressor": "schema.outputs",
    "presets.extras:IdleUp": "schema.outputs",
    "presets.extras:Oil": "schema.extra_inputs",
    "presets.extras:PressureWindow": "schema.outputs",
    "presets.extras:RoadSpeed": "schema.extra_inputs",
    "sim.cells": "logs.cells",
    "sim.drive": "logs.drive",
    "sim.drive:stimuli": "sim.electrics",
    "sim.electrics:Stimulus": "logs.drive",
    "sim.electrics:Value": "schema.input_record",
    "sim.electrics:fan_names": "presets.fans",
    "sim.electrics:wired_outputs": "presets.fans",
    "sim.replay": "host.runtimes",
    "sim.speeds": "presets.fans",
    "sim.timeline:clock": "schema.units",
    "uf2": "host.uf2",
    "virtual.board": "host.virtual.board",
    "virtual.server": "host.virtual.server",
    "wiring.circuits": "diagram.ladder",
    "wiring.circuits:COIL_FEED": "diagram.plan",
    "wiring.circuits:Circuit": "diagram.netlist",
    "wiring.circuits:KEY_OUT_WARNING": "diagram.words",
    "wiring.circuits:circuits": "diagram.circuits",
    "wiring.circuits:parts_to_buy": "diagram.lists",
    "wiring.diagram": "diagram.poster",
    "wiring.diagram:elm": "diagram.drawing",
}
_PACKAGE = "radfan_tools."


def find(module: str, name: str) -> object:
    """What `module.name` was. Raises AttributeError if it never existed."""
    old = module.removeprefix(_PACKAGE)
    if place := MOVED.get(f"{old}:{name}") or MOVED.get(old):
        new_module, _, new_name = place.partition(":")
        return getattr(import_module(_PACKAGE + new_module), new_name or name)
    raise AttributeError(f"module {module!r} has no attribute {name!r}")


class _OldModule(Loader):
    def exec_module(self, module: ModuleType) -> None:
        old = module.__name__.removeprefix(_PACKAGE)
        names = [key.partition(":")[2] for key in MOVED if key.startswith(f"{old}:")]
        if old in MOVED:
            names += vars(import_module(_PACKAGE + MOVED[old]))
        vars(module)["__all__"] = [name for name in names if not name.startswith("_")]
        vars(module)["__getattr__"] = partial(find, module.__name__)


def old_module(name: str) -> ModuleSpec | None:
    """A stand-in for a module or package that has gone, or None if there never was one."""
    old = name.removeprefix(_PACKAGE)
    modules = {key.partition(":")[0] for key in MOVED}
    is_package = any(module.startswith(f"{old}.") for module in modules)
    if is_package or old in modules:
        return ModuleSpec(name, _OldModule(), is_package=is_package)
    return None
