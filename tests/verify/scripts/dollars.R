crabs <- MASS::crabs
fit <- MASS::lda(crabs$sp ~ crabs$FL + crabs$RW + crabs$sex)
print(mean(predict(fit)$class == crabs$sp))
gappy <- MASS::biopsy[-1]
print(head(predict(MASS::qda(class ~ ., gappy, method = "mle"), gappy)$posterior))
