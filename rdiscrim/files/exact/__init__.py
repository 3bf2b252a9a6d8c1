"""Tables exactly as R's own readers make them, with none of our inference."""
