library(MASS)
数据 <- read.csv("loans.csv")
names(数据)[c(2, 3, 6)] <- c("收入", "负债", "类别")
模型 <- lda(类别 ~ 收入 + 负债, data = 数据)  # 线性判别
结果 <- data.frame(类别 = 数据$类别, 判别 = predict(模型)$class, round(predict(模型)$x, 3))
addmargins(table(结果$类别, 结果$判别))
write.csv(结果, "结果.csv", row.names = FALSE)
