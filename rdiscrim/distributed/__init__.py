"""Dask collections: their moments, and work mapped over their rows. No row comes to the client."""
