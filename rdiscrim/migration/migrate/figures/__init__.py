"""Whether Python drew what R drew."""
