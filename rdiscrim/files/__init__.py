"""Users' files: tables in, models and classified rows out."""
