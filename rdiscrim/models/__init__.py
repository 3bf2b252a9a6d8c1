"""The textbook rules, lda and qda, and their results."""
