"""The steps before and after the rules, each from tree to tree."""
