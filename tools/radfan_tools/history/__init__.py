"""What a board has recorded: its drives, their rows, and the trends through them."""
