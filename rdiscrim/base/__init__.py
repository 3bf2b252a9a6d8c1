"""R's functions whose rule differs from that of pandas, for written programs."""
