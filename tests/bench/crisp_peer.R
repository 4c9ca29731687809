# Prints the CPU seconds of RoughSets' greedy entropy reduct, and its size. Arguments: R library, table.
arguments <- commandArgs(trailingOnly = TRUE)
suppressMessages(library(RoughSets, lib.loc = c(arguments[1], .libPaths())))
cells <- read.csv(arguments[2], colClasses = "factor")
table <- SF.asDecisionTable(cells, decision.attr = ncol(cells), indx.nominal = seq_along(cells))
spent <- system.time(found <- FS.greedy.heuristic.reduct.RST(table, qualityF = X.entropy))
cat(spent[["user.self"]] + spent[["sys.self"]], length(found$reduct), "\n")
