"""The rules, by topic. Importing a module declares its rules."""

from rdiscrim.migration.translate.rules import (
    applying,
    arithmetic,
    draws,
    factors,
    files,
    frames,
    indexing,
    language,
    logic,
    matrices,
    model_results,
    models,
    replacement,
    summaries,
    text,
    vectors,
    verbs,
)

__all__ = [
    "applying", "arithmetic", "draws", "factors", "files", "frames", "indexing", "language",
    "logic", "matrices", "model_results", "models", "replacement", "summaries", "text", "vectors",
    "verbs",
]  # fmt: skip
