"""lda, qda, predict and mahalanobis on Dask collections. No row ever comes to the client."""
