library(ggplot2)
d <- read.csv("loans.csv")
# Formats
a <- format(d$income, width = 9)
a <- format(d$income / 1e9, scientific = FALSE, trim = TRUE)
a <- format(d$region, width = 8, justify = "right")
a <- formatC(d$age, width = 4, flag = "0")
a <- formatC(d$age * 1000, format = "d", big.mark = ",")
a <- formatC(d$debt, digits = 1, width = 8, format = "f")
a <- prettyNum(d$income * 1000, big.mark = ",")
a <- strftime(as.Date("2024-02-27") + d$age, "%Y/%m")
a <- nzchar(d$region)
a <- isFALSE(d$age[1] > 30)
a <- plyr::revalue(factor(d$region), c(north = "upper"))
a <- plyr::mapvalues(d$region, c("north", "south"), c("n", "s"))
# Numbers
a <- quantile(d$income, c(0.1, 0.9), type = 6, na.rm = TRUE)
a <- choose(nrow(d), 2) / factorial(3)
a <- chol2inv(chol(cov(iris[1:4])))
fit <- glm(I(status == "bad") ~ income + debt, binomial, d)
a <- c(deviance(fit), df.residual(fit), nobs(fit), BIC(fit))
a <- vcov(fit)
a <- vcov(lm(income ~ age + I(2 * age), d))
a <- summary(aov(income ~ region, d))[[1]]
# Tables
a <- reshape2::dcast(d, region ~ status, mean, value.var = "income")
a <- reshape2::dcast(dplyr::count(d, region, status), status ~ region, value.var = "n", fill = 0)
a <- tidyr::complete(dplyr::count(d, age, status), age, status, fill = list(n = 0))
a <- tidyr::complete(d[c("region", "age", "debt")], region, age)
a <- stack(d[c("income", "debt")])
write.csv2(d, "semicolons.csv", row.names = FALSE)
readr::write_tsv(d, "tabs.tsv")
readr::write_rds(iris, "iris.rds")
a <- readr::read_rds("iris.rds")
# Figures
ggplot(iris, aes(Species, Sepal.Width, fill = Species)) +
  stat_summary(fun = mean, geom = "bar") +
  stat_summary(fun.data = mean_se, geom = "errorbar", width = 0.2) +
  scale_fill_grey(start = 0.4)
ggplot(iris, aes(Species, Sepal.Width)) + stat_summary() + expand_limits(y = 0)
ggplot(iris, aes(Sepal.Length, Sepal.Width)) +
  geom_point(aes(colour = Petal.Length)) +
  stat_smooth(method = "lm") +
  scale_colour_viridis_c(option = "magma") +
  scale_x_reverse() +
  lims(y = c(0, 5))
ggplot(iris, aes(Sepal.Length, Sepal.Width)) + geom_point() + scale_y_sqrt()
# Columns by position, and of a frame that only the data know
medians <- aggregate(income ~ region, d, median)
names(medians)[2] <- "usual"
a <- subset(merge(d, medians), income > usual, select = c(id, usual))
a <- subset(reshape2::dcast(d, region ~ status, mean, value.var = "age"), select = c(region, bad))
# A group of NA comes last
gaps <- transform(d, status = ifelse(age > 55, NA, status))
ggplot(gaps, aes(region, fill = status)) + geom_bar()
ggplot(gaps, aes(region, income, fill = status)) + geom_boxplot()
ggplot(gaps, aes(region, income, colour = status)) + stat_summary(fun = median, geom = "point", position = position_dodge(0.5))
ggplot(gaps, aes(age, income)) + geom_point() + facet_grid(status ~ region)
a <- reorder(d$region, ifelse(d$region == "north", NA, d$income))
# Two factors
boxplot(income ~ region * status, d)
barplot(table(d$status, d$region), legend.text = TRUE)
barplot(table(d$status, d$region), beside = TRUE, legend = c("b", "g", "l"), col = 2:4)
ggplot(transform(d, decade = age %/% 10), aes(debt, income)) + geom_point() + facet_wrap(~decade)
png("panels.png", 900, 300)
par(mfrow = c(1, 2))
plot(d$age, d$debt)
hist(d$age)
dev.off()
# A fit's picture in a file
fit <- MASS::lda(Species ~ ., iris)
pdf("pictures.pdf", width = 6, height = 5)
plot(fit, dimen = 1, type = "both")
MASS::ldahist(predict(fit)$x[, 2], iris$Species)
biplot(prcomp(iris[1:4]), main = "Components")
dev.off()
# Columns that a variable names, and groups of one row
for (name in c("income", "debt")) print(ggplot(d, aes(region, .data[[name]])) + geom_boxplot())
a <- BIC(glm(I(status == "bad") ~ income, binomial, d, weights = age %% 3))
a <- BIC(lm(debt ~ income, d, weights = age %% 3))
a <- reshape2::dcast(transform(d, status = sub("bad", "", status)), region ~ status, sum, value.var = "age")
