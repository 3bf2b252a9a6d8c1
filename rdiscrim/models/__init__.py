"""The family contract, the pipeline that fits any family, and a folder for each family."""
