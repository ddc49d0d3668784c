"""What needs an operating system: serial ports, threads and other programs."""
