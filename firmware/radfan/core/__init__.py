"""What every other layer shares: readings, faults, reasons, timers, jobs and the car's state."""
