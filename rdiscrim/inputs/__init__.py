"""From the user's frames, arrays and lists to numbers, names and levels."""
