"""The distance, Bayes and Fisher rules of Xue Yi and Chen Liping's textbook."""
