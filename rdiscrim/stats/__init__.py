"""R's descriptive statistics: covariances, scaling, distances and tables."""
