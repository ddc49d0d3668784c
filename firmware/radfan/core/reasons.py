"""Why a fan is doing what it does. These words appear in traces, so they do not change."""

NORMAL = "normal"  # A mode, as MINIMAL_MODE and NO_CONFIGURATION are.
STARTING = "starting up"
NO_DEMAND = "no demand"
IGNITION_OFF = "ignition off"
CRANKING = "cranking"
ENGINE_STOPPED = "engine not running"
COOLANT = "coolant hot"
COOLANT_SWITCH = "coolant switch closed"
OVERHEAT = "overheat"
COOLANT_SENSOR_FAILED = "coolant sensor failed"
AC = "A/C on"
AC_PRESSURE = "A/C pressure high"
AC_PRESSURE_CUT = "A/C pressure out of range"
PRESSURE_SENSOR_FAILED = "pressure sensor failed"
OTHER_FAN_FAILED = "other fan failed"
AFTER_RUN = "after-run"
AFTER_RUN_OVER = "after-run over"
AFTER_RUN_REFUSED = "after-run refused after power cuts"
LOW_BATTERY = "battery low"
MINIMUM_RUN = "minimum run time"
RESTING = "resting"
STAGGER = "waiting for the other fan"
COMMANDED = "commanded"
COMMAND_LOST = "no valid command"
LOGIC_HOT = "logic too hot"
POWER_HOT = "power stage too hot"
DERATED = "power stage hot: derated"
MODULE_SENSOR_FAILED = "internal sensor failed"
RETRY = "fan not turning: trying at full"
RETRY_WAIT = "fan not turning: waiting to retry"
PARKED = "parked with ignition on"  # Only in older recordings.
MINIMAL_MODE = "minimal mode"
NO_CONFIGURATION = "no valid configuration"
OIL = "oil hot"
OIL_SENSOR_FAILED = "oil sensor failed"
DASHBOARD = "dashboard switch"
ROAD_SPEED = "road speed"
BONNET_OPEN = "bonnet open"
IDLE_UP = "raising the idle"
WAITING_FOR_ENGINE = "waiting for the engine"
BENCH = "bench override"
CURRENT_LIMIT = "over the current limit"
FANS_OFF = "fans-off switch"
BUTTON = "button test"

# A recording names a reason by its place here, so a new one goes last.
# fmt: off
RECORDED = (
    "other", STARTING, NO_DEMAND, IGNITION_OFF, CRANKING, ENGINE_STOPPED, COOLANT, COOLANT_SWITCH,
    OVERHEAT, COOLANT_SENSOR_FAILED, AC, AC_PRESSURE, AC_PRESSURE_CUT, PRESSURE_SENSOR_FAILED,
    OTHER_FAN_FAILED, AFTER_RUN, AFTER_RUN_OVER, AFTER_RUN_REFUSED, LOW_BATTERY, MINIMUM_RUN,
    RESTING, STAGGER, COMMANDED, COMMAND_LOST, LOGIC_HOT, POWER_HOT, DERATED, MODULE_SENSOR_FAILED,
    RETRY, RETRY_WAIT, PARKED, MINIMAL_MODE, NO_CONFIGURATION, OIL, OIL_SENSOR_FAILED, DASHBOARD,
    ROAD_SPEED, BONNET_OPEN, IDLE_UP, WAITING_FOR_ENGINE, BENCH, CURRENT_LIMIT, FANS_OFF, BUTTON,
)
# fmt: on
