"""A CAN input: its settings, its signal as integers, and the receiver's registers."""
