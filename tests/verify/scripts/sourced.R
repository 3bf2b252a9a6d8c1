source("../../../r_reference/discriminiant.R")
source("../../../r_reference/distinguish.R")
数据 <- read.csv("../../../data/bankruptcy.csv")[1:38, ]
names(数据) <- c("总负债率", "收益性指标", "短期支付能力", "生产效率指标", "类别")
甲 <- subset(数据, 类别 == 1, 1:4)
乙 <- subset(数据, 类别 == 2, 1:4)
for (equal in c(TRUE, FALSE)) print(discriminiant.bayes(甲, 乙, 21/17, var.equal = equal))
print(distinguish.bayes(数据[1:4], factor(数据$类别), p = c(17, 21) / 38, TstX = c(0.1, 0, 2, 0.5)))
print(MASS::lda(类别 ~ ., 数据))
