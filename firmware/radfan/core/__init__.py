"""What every other layer shares: readings, faults, reasons, timers and the state of the car."""
