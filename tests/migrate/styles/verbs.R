library(MASS)
suppressMessages(library(dplyr))
d <- read.csv("loans.csv") %>%
  filter(age > 22, region != "west") %>%
  mutate(ratio = debt / income, status = factor(status)) %>%
  dplyr::select(-id)
fit <- lda(status ~ ratio + income, d)
result <- d %>% mutate(right = predict(fit)$class == status) %>%
  group_by(status) %>% summarise(rows = n(), share = mean(right)) %>% arrange(desc(share))
regions <- d %>% filter(predict(fit)$class == status) %>% count(region)
sorted <- d %>% arrange(region, desc(income))
