"""The one judgement of what the car is doing. Only `supervisor` writes it; anything may read it."""


class CarState:
    def __init__(self) -> None:
        self.key_on = False
        self.keyless = False  # The key reads off, but the engine is taken to be running.
        self.in_use = False  # The key is on, or `engine_running` shows a broken ignition wire.
        self.engine_shows = False  # By `engine_running`, or by a battery that is charging.
        self.engine_runs = False  # `engine_running` is wired, and is on.
        self.engine_stopped = False  # It is wired, and is off.
        self.sensors_due = False  # A sensor that sleeps with the key has failed if it is silent.
        self.cranking = False  # Its wire is on, and is believed.
        self.start_shows = False  # That, or the battery is as low as a starter pulls it.
        self.sparing = False  # The key is on, and the battery is flat.
        self.overheating = False  # For a fan module: in a thermal stop.
        self.guard_counts = False  # Fans have not yet made up for a boot or a wait.
        self.wading = False  # The fans-off switch is obeyed.
        self.honoured = 0  # The kinds of demand that may run a fan now, ORed together.

        # What follows from the decision.
        self.cooling = False  # A fan runs.
        self.cooling_without_key = False  # Fans run for an engine whose ignition reads off.
        self.fans_powered = False  # The fans' own modules need their supply.
        self.board_needed = False  # A fan could need to run before ignition is next on.
        self.idle_up = False  # A fan runs, or is about to.
        self.feedback = False  # A fan module is to report its thermal stop.
