"""The rules, by topic. Importing a module declares its rules."""

from rdiscrim.migration.translate.rules import (
    applying,
    arithmetic,
    coercion,
    draws,
    factors,
    files,
    frames,
    indexing,
    jobs,
    language,
    logic,
    matrices,
    model_results,
    models,
    naming,
    ordering,
    replacement,
    sequences,
    summaries,
    text,
    vectors,
    verbs,
)

__all__ = [
    "applying", "arithmetic", "coercion", "draws", "factors", "files", "frames", "indexing",
    "language", "logic", "matrices", "model_results", "models", "naming", "ordering", "replacement",
    "sequences", "summaries", "text", "vectors", "verbs",
    "jobs",
]  # fmt: skip
