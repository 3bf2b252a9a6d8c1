# What each statement draws: the entries of base graphics' display list, and ggplot2's layer data.

MOST_DRAWN <- 5000 # steps that are kept of what one statement draws
recording <- integer()  # the devices whose display list is on
PLAIN_SURFACE <- list(files = 0L, layout = c(1L, 1L))
last_surface <- PLAIN_SURFACE
USUAL_PAR <- list(
  adj = 0.5, ann = TRUE, bty = "o", cex.axis = 1, cex.lab = 1, cex.main = 1.2, col.axis = "black", col.lab = "black",
  col.main = "black", family = "", fg = "black", font = 1, font.axis = 1, font.lab = 1, font.main = 2, new = FALSE,
  pty = "m", srt = 0, xaxt = "s", yaxt = "s"
)
# The names of an entry's arguments, in their order. Those with a name of their own follow.
ENTRIES <- list(
  C_plot_window = "xlim ylim log asp", C_plotXY = "xy type pch lty col bg cex lwd", C_title = "title sub xlabel ylabel",
  C_abline = "a b h v untf col lty lwd", C_text = "xy labels adj pos offset vfont cex col font", C_axis = "side at labels tick line pos outer font lty lwd lwd.ticks col.line col.ticks",
  C_rect = "x0 y0 x1 y1", C_segments = "x0 y0 x1 y1", C_arrows = "x0 y0 x1 y1", C_polygon = "x y col border lty",
  C_mtext = "text side line outer at adj padj cex col font", C_dend = "steps merge height x hang labels",
  C_contour = "x y z levels labels labcex drawlabels method vfont col lty lwd", C_strWidth = "text", C_strHeight = "text"
)
UNSEEN <- c("C_plot_new", "palette", "palette2", "C_par", "C_box", "C_layout", "C_dendwindow")
BUILT_STATS <- paste0("Stat", c("Identity", "Count", "Bin", "Boxplot", "Density", "Ydensity", "Ellipse", "Smooth", "Summary"))

note_drawn <- function(kind, ...) {
  count <- length(current$drawn)
  step <- list(kind = if (count < MOST_DRAWN) kind else "so much", device = as.integer(grDevices::dev.cur()), ...)
  if (count <= MOST_DRAWN) current$drawn[[count + 1]] <- step
}

hex_colours <- function(x) {
  distinct <- unique(x)
  parts <- grDevices::col2rgb(distinct, alpha = TRUE)
  ifelse(parts[4, ] == 0, "none", sprintf("#%02x%02x%02x%02x", parts[1, ], parts[2, ], parts[3, ], parts[4, ]))[match(x, distinct)]
}

is_file_device <- function(number) {
  device <- get(".Devices", baseenv())[[number]]
  device != "pdf" || !is.null(attr(device, "filepath"))
}

# Mathematical labels go as code, of which run_log.py makes text.
label_texts <- function(labels) {
  if (!is.language(labels) && !any(vapply(labels, is.language, NA))) return(as.character(unlist(labels)))
  each <- lapply(if (is.call(labels) || is.name(labels)) list(labels) else labels, function(one) if (is.expression(one)) one[[1]] else one)
  list(mathematics = lapply(unname(each), syntax_tree))
}

note_entry <- function(entry) {
  name <- if (is.list(entry[[1]])) entry[[1]]$name else "grid"
  if (name %in% UNSEEN) return()
  if (!name %in% names(ENTRIES)) return(note_drawn(name))
  parts <- entry[-1]
  placed <- strsplit(ENTRIES[[name]], " ")[[1]]
  further <- names(parts)[-seq_along(placed)]
  names(parts) <- c(placed, if (is.null(further)) rep("", length(parts) - length(placed)) else further)
  parts <- c(parts[["xy"]][c("x", "y")], parts[!names(parts) %in% c("", "xy")])
  if (name == "C_axis" && !is.logical(parts$labels) && is.atomic(parts$labels)) parts$labels <- as.character(parts$labels)
  if (name == "C_axis" && is.null(parts[["las"]])) parts$las <- graphics::par("las")
  if (name == "C_abline" && !any(unlist(graphics::par("xlog", "ylog")))) parts$extent <- min(abs(diff(graphics::par("usr"))[-2]))
  is_math <- vapply(parts, is.language, NA)
  mathematics <- lapply(parts[is_math], label_texts)
  parts <- lapply(Filter(length, parts[!is_math]), function(part) as.vector(unclass(part)))
  for (at in which(names(parts) %in% c("col", "bg", "border", "col.ticks"))) parts[[at]] <- hex_colours(parts[[at]])
  for (at in which(names(parts) %in% c("title", "xlabel", "ylabel", if (name == "C_text") "labels"))) parts[[at]] <- as.character(parts[[at]])
  parts[names(mathematics)] <- mathematics
  note_drawn(name, parts = parts)
}

# Takes the entries out of the display lists, so that the script finds them empty as it would without us.
collect_drawn <- function() {
  if (!length(recording <<- intersect(recording, grDevices::dev.list()))) return()
  active <- grDevices::dev.cur()
  on.exit(grDevices::dev.set(active))
  for (device in recording) {
    grDevices::dev.set(device)
    entries <- grDevices::recordPlot()[[1]]
    for (entry in entries) tryCatch(note_entry(as.list(entry[[2]])), error = function(e) note_drawn("something unknown"))
    if (length(entries)) grDevices::dev.control("enable")
  }
}

stop_recording <- function() {
  collect_drawn()
  if (grDevices::dev.cur() %in% recording) grDevices::dev.control("inhibit")
  recording <<- setdiff(recording, grDevices::dev.cur())
}

before_panel <- function() {
  collect_drawn()
  now <- graphics::par(c("page", "bg", names(USUAL_PAR)))
  unusual <- c(names(USUAL_PAR)[!mapply(`==`, USUAL_PAR, now[names(USUAL_PAR)])], if (!now$bg %in% c("white", "transparent")) "bg")
  current$coming <- list(page = now$page, unusual = unusual)
  grDevices::dev.control("enable")
  recording <<- union(recording, grDevices::dev.cur())
}

surface <- function() list(file = is_file_device(grDevices::dev.cur()), inches = grDevices::dev.size("in"))

after_panel <- function() note_drawn("panel", parts = c(current$coming, surface(), list(place = graphics::par("mfg"))))

# --- ggplot2

plain_columns <- function(rows) {
  if (is.factor(rows[["label"]])) rows[["label"]] <- as.character(rows[["label"]])
  rows <- lapply(rows, function(column) if (is.list(column)) lapply(column, as.double) else as.vector(unclass(column)))
  for (name in intersect(c("colour", "fill"), names(rows))) if (!is.numeric(rows[[name]])) rows[[name]] <- hex_colours(rows[[name]])
  rows
}

label_text <- function(label) if (is.language(label)) label_texts(label) else paste(label, collapse = "")

scale_title <- function(scale, built) {
  label_text(if (inherits(scale$name, "waiver")) built$plot$labels[[scale$aesthetics[1]]] else scale$name)
}

described_scale <- function(scale, built, plot) {
  name <- scale$aesthetics[1]
  keys <- if (scale$is_discrete()) scale$get_breaks() else scale$get_limits()
  values <- plain_columns(stats::setNames(list(scale$map(keys)), name))[[1]]
  list(name = name, title = scale_title(scale, built), discrete = scale$is_discrete(), values = values, own = plot$scales$has_scale(name),
       keys = if (scale$is_discrete()) label_texts(scale$get_labels()) else keys)
}

described_axis <- function(scale, built) {
  keys <- if (scale$is_discrete()) label_texts(scale$get_labels()) else if (!scale$is_empty()) as.double(scale$get_limits())
  list(title = scale_title(scale, built), keys = keys, breaks = if (is.numeric(scale$breaks)) scale$breaks,
       labels = if (!scale$is_discrete() && !inherits(scale$labels, "waiver") && !is.function(scale$labels)) label_texts(scale$labels))
}

# Building it once more must leave the random stream where it is.
built_aside <- function(plot) {
  seed <- globalenv()$.Random.seed
  on.exit(if (!is.null(seed)) assign(".Random.seed", seed, globalenv()))
  ggplot2::ggplot_build(plot)
}

described_ggplot <- function(plot) {
  for (layer in plot$layers) stopifnot(class(layer$stat)[1] %in% BUILT_STATS)
  built <- built_aside(plot)
  scales <- lapply(built$plot$scales$non_position_scales()$scales, described_scale, built, plot)
  # Colours and sizes are interpolated otherwise in Python, so the numbers behind them are compared.
  numeric <- vapply(Filter(function(scale) !scale$discrete, scales), `[[`, "", "name")
  rows <- if (length(numeric)) built_aside(plot + lapply(numeric, ggplot2::scale_continuous_identity))$data else built$data
  layers <- Map(function(layer, rows) list(
    geom = class(layer$geom)[1], rows = plain_columns(rows), mapped = as.character(names(layer$computed_mapping)),
    given = plain_columns(layer$aes_params[names(layer$aes_params) != "width"]), legend = !isFALSE(layer$show.legend)
  ), unname(built$plot$layers), rows)
  panels <- built$layout$layout
  strips <- do.call(paste, c(list(character(nrow(panels))), unname(lapply(panels[built$layout$facet$vars()], as.character))))
  list(
    layers = layers, scales = scales, titles = lapply(c(title = "title", subtitle = "subtitle", caption = "caption"), function(name) label_text(built$plot$labels[[name]])),
    panels = c(plain_columns(panels[c("PANEL", "ROW", "COL", "SCALE_X", "SCALE_Y")]), list(strip = trimws(strips))),
    x = lapply(built$layout$panel_scales_x, described_axis, built), y = lapply(built$layout$panel_scales_y, described_axis, built),
    flipped = inherits(plot$coordinates, "CoordFlip"), ratio = plot$coordinates$ratio, zoom = unlist(plot$coordinates$limits),
    legend = plot$theme[["legend.position"]], blank = as.character(names(Filter(function(each) inherits(each, "element_blank"), as.list(plot$theme))))
  )
}

# Describing it must neither speak, nor make it the last plot.
note_ggplot <- function(plot, ...) {
  last <- ggplot2::last_plot()
  parts <- tryCatch(suppressMessages(suppressWarnings(described_ggplot(plot))), error = function(e) NULL)
  ggplot2::set_last_plot(last)
  note_drawn("ggplot", parts = c(list(...), list(plot = parts)))
}

before_grid_page <- function() {
  stop_recording()
  calls <- vapply(sys.calls(), called_name, "")
  caller <- sys.frame(sys.parents()[max(which(calls == "grid.newpage"))])
  if (environmentName(topenv(caller)) != "ggplot2") return(note_drawn("grid", parts = list(page = TRUE)))
  note_ggplot(ggplot2::last_plot(), page = TRUE, saved = "ggsave" %in% calls, surface = surface())
}

# --- For the statement that has just ended

drawn_by_statement <- function(assigned) {
  collect_drawn()
  for (name in assigned) if (inherits(globals[[name]], "ggplot")) note_ggplot(globals[[name]], variable = name)
  open <- grDevices::dev.list()
  now <- list(files = sum(vapply(open, is_file_device, NA)), layout = if (length(open)) graphics::par("mfrow") else c(1L, 1L))
  if (!identical(now, last_surface)) note_drawn("surface", parts = last_surface <<- now)
  if (length(current$drawn)) value_number(current$drawn)
}

watch_figures <- function() {
  setHook("before.plot.new", before_panel)
  setHook("plot.new", after_panel)
  setHook("grid.newpage", function() tryCatch(before_grid_page(), error = function(e) note_drawn("something unknown")))
  for (name in c("dev.off", "dev.copy")) {
    f <- with_first(get(name, asNamespace("grDevices")), as.call(list(stop_recording)))
    replace_binding(name, f, asNamespace("grDevices"), as.environment("package:grDevices"))
  }
}
