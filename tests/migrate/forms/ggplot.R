library(ggplot2)
library(magrittr)
d <- read.csv("iris.csv")
p <- ggplot(d, aes(Sepal.Length, Petal.Length, colour = Species)) +
  geom_point(aes(shape = Sepal.Width > 3), alpha = 0.7, size = 2) +
  stat_ellipse(level = 0.9, linetype = 2) +
  labs(x = sprintf("Sepal (n = %d)", nrow(d)), title = "Lengths", shape = "Wide") +
  scale_colour_manual(values = c(setosa = "red3", versicolor = "gold", virginica = "grey40")) +
  theme_classic()
ggsave("lengths.png", p, width = 15, height = 10, units = "cm", dpi = 72)
means <- aggregate(cbind(Sepal.Length, Petal.Length) ~ Species, d, mean)
p + geom_text(data = means, aes(label = round(Petal.Length, 1)), colour = "black", size = 5, hjust = 0) +
  geom_smooth(method = lm, formula = y ~ x, se = FALSE) +
  geom_hline(yintercept = c(2.5, 5)) +
  theme(legend.position = "bottom", axis.title.y = element_blank(), axis.text.x = element_text(angle = 90))
d %>% ggplot(aes(Sepal.Width, fill = Species)) + geom_density(alpha = 0.5) + xlim(1, 5) + theme_minimal()
ggsave("densities.png", device = "png", dpi = 50)
ggplot(d, aes(Petal.Length)) + geom_histogram(aes(y = after_stat(density)), bins = 12, fill = NA, colour = "black") +
  facet_wrap(~Species, ncol = 2) + ggtitle("Petals")
ggplot(d, aes(Species, Sepal.Width, fill = Species)) + geom_boxplot(show.legend = FALSE) + coord_flip() + xlab(NULL)
pdf("counts.pdf", 5, 4)
print(ggplot(na.omit(d), aes(Species, fill = Sepal.Length > 6)) + geom_bar(position = position_dodge(0.9)) +
  scale_fill_manual(values = c("tomato", "steelblue"), name = "Long"))
dev.off()
ggplot() + geom_point(aes(Sepal.Length, Sepal.Width, colour = Petal.Width), na.omit(d)) + facet_grid(. ~ Species) +
  scale_colour_gradient(low = "yellow", high = "red") + scale_x_continuous("Length", breaks = c(5, 7))
theme_set(theme_bw())
ggplot(d, aes(Sepal.Length, fill = Species, colour = NULL), alpha = 0.5) + geom_density(kernel = "gaussian") + geom_rug() +
  scale_fill_brewer(palette = "Set1") + scale_y_continuous(expand = c(0, 0)) + guides(fill = "none")
ggplot(na.omit(d), aes(Sepal.Length, Sepal.Width)) + geom_polygon() + geom_linerange(aes(ymin = 2, ymax = Sepal.Width))
ggplot(expand.grid(a = 1:3, b = 1:2), aes(a, b)) + geom_raster() + geom_step()
named <- setNames(rainbow(3), c("virginica", "setosa", "versicolor"))
ggplot(d, aes(Sepal.Length, Sepal.Width, colour = Species)) + geom_point() + scale_colour_manual(values = named) +
  theme_minimal(base_family = "serif")
ggplot(d, aes(Sepal.Length, Sepal.Width, colour = Petal.Width)) + geom_point() + scale_colour_gradientn(colours = rev(rainbow(4)))
plain <- theme_bw() + theme(legend.position = c(0.8, 0.2), plot.margin = margin(1, 1, 1, 1))
sized <- function(size = 12) theme_classic(base_size = size)
ggplot(d, aes(Sepal.Length, Sepal.Width, colour = Species)) + geom_point(shape = 1) + plain
ggplot(d, aes(Sepal.Length, Sepal.Width, fill = Species, shape = Species)) + geom_point() + sized(9) +
  scale_shape_manual(values = c(21, 22, 24), guide = "none")
ggplot(iris, aes(reorder(Species, -Sepal.Width), Sepal.Width)) + geom_boxplot(outlier.shape = NA)
qplot(Sepal.Length, Sepal.Width, data = d, colour = Species, main = "Sepals") + theme_dark()
qplot(iris$Petal.Length)
marks <- data.frame(at = c(5, 6))
ggplot(d, aes(Sepal.Length, Sepal.Width, colour = Species)) + geom_point() + geom_vline(aes(xintercept = at), marks) +
  geom_segment(aes(x = at, y = 2, xend = at + 1, yend = 3), marks, colour = "black")
plain <- function(size = 12) theme_classic(base_size = size) %+replace% theme(legend.position = "none")
ggplot(d, aes(Sepal.Length, Petal.Length)) + geom_point() + plain() +
  geom_segment(aes(xend = Sepal.Length + 0.2, yend = Petal.Length), arrow = arrow(length = unit(0.2, "cm")))
ggplot(d[1:3, ]) + geom_segment(aes(x = 0, y = 0, xend = Sepal.Length, yend = Petal.Length), arrow = arrow()) +
  (theme_bw() %+replace% theme(legend.position = "none"))
ggplot(d[1:3, ], aes(Sepal.Length, Petal.Length, label = Species)) + geom_text(vjust = -0.5, hjust = 1.2)
set.seed(3)
ggplot(d, aes(Species, Sepal.Width)) + geom_boxplot() + geom_jitter(width = 0.2, alpha = 0.5) + ylab(expression(R^2))
spread <- ggplot(d, aes(Sepal.Length, Sepal.Width, colour = Petal.Length)) + geom_point(position = position_jitter(0.1, 0), shape = 21, stroke = 1)
spread
ggplot(d, aes(Sepal.Length, Sepal.Width)) + geom_point() + facet_wrap(vars(Species))
ggplot(d, aes(Sepal.Length, Sepal.Width, colour = Species)) + geom_point(position = "jitter") + theme_void() +
  annotate("text", x = c(5, 7), y = 4, label = c("short", "long"), size = 4, hjust = 0) +
  annotate("rect", xmin = 5, xmax = 6, ymin = 2, ymax = 3, alpha = 0.2, fill = "gold") +
  annotate("segment", x = 5, y = 2, xend = mean(d$Sepal.Length), yend = 3, colour = "red") +
  guides(colour = guide_legend(title = "Kind", ncol = 2))
ggplot(iris[1:3, ], aes(Sepal.Length, Petal.Length, label = Species)) + geom_label(size = 3) +
  geom_rect(aes(xmin = Sepal.Length, xmax = 6, ymin = 1, ymax = Petal.Length), alpha = 0.1)
long <- reshape2::melt(as.matrix(iris[1:3, 1:4]))
ggplot(long, aes(Var1, Var2, fill = value)) + geom_tile()
ggplot(d, aes_string("Sepal.Length", "Sepal.Width", colour = "Species", size = "Petal.Width")) + geom_point() +
  scale_x_continuous(breaks = c(5, 7), labels = c("short", "long")) + scale_size(range = c(1, 4)) +
  scale_colour_manual(values = RColorBrewer::brewer.pal(3, "Dark2"), breaks = c("virginica", "setosa", "versicolor")) +
  guides(colour = guide_legend(override.aes = list(size = 4))) +
  theme(legend.justification = c(1, 1), plot.title = element_text(face = "bold.italic"))
ggplot(d[1:3, ]) + aes(Sepal.Length, Sepal.Width, label = Species) + geom_text(fontface = "italic", angle = 45) +
  annotate("text", x = 5, y = 3, label = scales::percent(mean(d$Sepal.Width > 3), 0.1), fontface = 2)
marks <- c(setosa = 16, versicolor = 17, virginica = 15)
ggplot(d, aes(Sepal.Length, Petal.Length, shape = Species)) + geom_point() + scale_shape_manual(values = marks)
ggplot(d, aes(Sepal.Length, Petal.Length, shape = Species, linetype = Species)) + geom_point() + stat_ellipse() +
  scale_shape_manual(values = c(1, 8, 17)) + scale_linetype_manual(values = c("solid", "dashed", "dotted")) + theme_test()
ggplot(d, aes(Species, Sepal.Width, fill = Species)) + geom_boxplot() + scale_fill_discrete(labels = c(setosa = "small"))
ggplot(d, aes(Sepal.Length, fill = Species)) + geom_histogram(binwidth = 0.2)
ggplot(d, aes(Sepal.Length)) + geom_histogram() + geom_vline(xintercept = 3)
ggplot(d, aes(Species, Sepal.Length)) + geom_violin(trim = FALSE, scale = "count", bw = 0.2) + geom_boxplot(width = 0.1, fatten = 3)
sepals <- ggplot(d, aes(Sepal.Length, Sepal.Width)) + geom_rug() + annotate("text", x = 5, y = 3, label = "short", family = "serif")
sepals + geom_point(aes(shape = Species))
cells <- expand.grid(x = 1:4 / 10, y = c(0.5, 1))
ggplot(cells, aes(x, y, fill = x > 0.15)) + geom_tile() + xlim(0.08, 0.33)
show(sepals + geom_point(aes(colour = Species)) + scale_colour_viridis_d(name = "Kind", labels = c("a", "b", "c")))
ggplot(d, aes(Sepal.Length, fill = Species)) + geom_density(n = 600, linetype = "longdash") +
  scale_fill_viridis_d(option = "B", begin = 0.2, end = 0.8, direction = -1)
ggplot(d, aes(Species, Sepal.Length)) + geom_boxplot(aes(colour = "all", alpha = 0.5))
d %>% ggplot(data = ., aes(Sepal.Length)) + geom_histogram(bins = 5) + facet_wrap("Species", scales = "free")
spans <- data.frame(at = c(1, 2, 4), low = 1:3, high = 4:6, kind = c("a", "b", "a"))
ggplot(spans, aes(at)) + geom_errorbar(aes(ymin = low, ymax = high, width = 0.2)) + facet_wrap(c("kind", "at"))
ggplot(iris, aes(Sepal.Length, Sepal.Width, ymin = 2, ymax = Sepal.Width, alpha = Species)) + geom_pointrange() + scale_alpha_manual(values = c(0.2, 0.5, 1))
ggplot(BOD, aes(Time, demand)) + geom_ribbon(aes(ymin = demand - 1, ymax = demand + 1)) + geom_point(aes(colour = demand)) + scale_colour_gradient2(midpoint = 10, limits = c(0, 20))
