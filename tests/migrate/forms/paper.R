library(ggplot2)
d <- read.csv("loans.csv")
# Summaries and scales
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
# A group of NA comes last
gaps <- transform(d, status = ifelse(age > 55, NA, status))
ggplot(gaps, aes(region, fill = status)) + geom_bar()
ggplot(gaps, aes(region, income, fill = status)) + geom_boxplot()
ggplot(gaps, aes(region, income, colour = status)) + stat_summary(fun = median, geom = "point", position = position_dodge(0.5))
ggplot(gaps, aes(age, income)) + geom_point() + facet_grid(status ~ region)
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
# Columns that a variable names
for (name in c("income", "debt")) print(ggplot(d, aes(region, .data[[name]])) + geom_boxplot())
