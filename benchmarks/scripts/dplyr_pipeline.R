library(MASS)
library(dplyr)
loans <- read.csv("loans.csv")
kept <- loans %>%
  filter(age > 25, region != "north") %>%
  mutate(
    burden = debt / income,
    log_income = log(income),
    risk = factor(ifelse(grade == "C", "high", "low"))
  ) %>%
  select(risk, region, burden, log_income, score, rate)
set.seed(1)  # predict breaks near ties at random
fit <- lda(risk ~ burden + log_income + score + rate, kept)
regions <- kept %>%
  mutate(predicted = predict(fit)$class) %>%
  group_by(region, risk) %>%
  summarise(n = n(), burden = mean(burden), right = mean(predicted == risk), .groups = "drop") %>%
  arrange(desc(right))
print(regions)
result <- mean(regions$right)
print(result)
