library(MASS)
d = read.csv("loans.csv", stringsAsFactors = TRUE)
attach(d)
train = (age < 55)
later = d[!train, ]
fit = qda(status ~ income + debt, subset = train)
guess = predict(fit, later)$class
table(guess, status[!train])
mean(guess == status[!train])
detach(d)
