# Writes pinyin_order.txt: the Chinese characters that have a reading, in ICU's order for zh_CN.
# Run it in this folder, in a UTF-8 locale.
points <- c(0x3007, 0x3400:0x4DBF, 0x4E00:0x9FFF, 0x20000:0x2EE5F, 0x30000:0x323AF)
icuSetCollate(locale = "zh_CN")
chinese <- sort(c(intToUtf8(points, multiple = TRUE), "a"))
chinese <- chinese[seq_len(match("a", chinese) - 1)]  # unassigned code points follow the letters

# Characters without a reading come last, in the order that every locale has.
icuSetCollate(locale = "en_US")
read <- chinese[seq_len(max(which(diff(match(chinese, sort(chinese))) < 0)))]

lines <- tapply(read, (seq_along(read) - 1) %/% 50, paste, collapse = "")
writeLines(c(paste("ICU", extSoftVersion()[["ICU"]]), lines), "pinyin_order.txt")
