"""What outlasts a reset or a power cut: backup words, and files in flash."""
