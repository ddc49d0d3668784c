"""The one judgement of what the car is doing. Only `supervisor` writes it; anything may read it."""


class CarState:
    def __init__(self) -> None:
        # Ignition reads on; or its signal is silent, and the evidence says that it is on.
        self.key_on = False
        # That, or `engine_running` shows a broken ignition wire.
        self.in_use = False
        # That, or the battery charges with the key off: a broken ignition wire, or a charger.
        self.engine_may_run = False
        self.sensors_due = False  # A sensor that sleeps with the key has failed if it is silent.
        self.ecu_may_be_on = False  # A sensor that an ECU powers is worth reading.
        self.engine_stopped = False  # `engine_running` is wired, and reads off.
        self.cranking = False  # The starter turns. A stuck or loose wire does not count.
        self.parked = False  # The key is on, but nothing has charged the battery for a long time.
        self.overheating = False  # For a fan module: in a thermal stop.
        self.honoured = 0  # The kinds of demand that may run a fan now, ORed together.

        # What follows from the decision.
        self.cooling = False  # A fan runs.
        self.cooling_without_key = False  # Fans run for an engine whose ignition reads off.
        self.fans_powered = False  # The fans' own modules need their supply.
        self.board_needed = False  # A fan could need to run before ignition is next on.
        self.idle_up = False  # A fan runs, or is about to.
        self.feedback = False  # A fan module is to report its thermal stop.
