# Writes public tables of R's data packages as CSV, with the target last: Rscript r_tables.R FOLDER
# On Debian: r-cran-{mlbench,kernlab,pls,modeldata,th.data,caret} and r-bioc-multtest.
folder <- commandArgs(TRUE)[1]
dir.create(folder, showWarnings = FALSE, recursive = TRUE)

# `make` is evaluated among the data set's objects. Identifiers and twins of the target are left `without`.
save_table <- function(package, set, target, make = as.name(set), without = c()) {
  objects <- new.env()
  data(list = set, package = package, envir = objects)
  table <- as.data.frame(eval(make, objects))
  table <- table[!is.na(table[[target]]), c(setdiff(names(table), c(target, without)), target)]
  write.csv(table, file.path(folder, paste0(tolower(set), ".csv")), row.names = FALSE, na = "")
}

save_table("mlbench", "BostonHousing", "medv")
save_table("mlbench", "DNA", "Class")
save_table("mlbench", "LetterRecognition", "lettr")
save_table("mlbench", "Ozone", "V4")
save_table("mlbench", "Satellite", "classes")
save_table("mlbench", "Vehicle", "Class")
save_table("kernlab", "musk", "Class")
save_table("kernlab", "promotergene", "Class")
save_table("kernlab", "spam", "type")
save_table("pls", "gasoline", "octane", quote(data.frame(unclass(gasoline$NIR), octane = gasoline$octane)))
save_table("modeldata", "ad_data", "Class")
save_table("modeldata", "ames", "Sale_Price")
save_table("modeldata", "attrition", "Attrition")
save_table("modeldata", "cells", "class", without = "case")
save_table("modeldata", "check_times", "check_time", without = "package")
save_table("modeldata", "credit_data", "Status")
save_table("modeldata", "grants", "class", quote(grants_other))
save_table("modeldata", "lending_club", "Class")
save_table("modeldata", "meats", "fat", without = c("water", "protein"))
save_table("modeldata", "mlc_churn", "churn")
save_table("modeldata", "pd_speech", "class")
save_table("modeldata", "stackoverflow", "Salary")
save_table("TH.data", "GlaucomaM", "Class")
save_table("caret", "BloodBrain", "logBBB", quote(cbind(bbbDescr, logBBB)))
save_table("caret", "cox2", "activity", quote(cbind(cox2Descr, activity = log10(cox2IC50))))
save_table("caret", "dhfr", "Y")
save_table("caret", "GermanCredit", "Class")
save_table("caret", "mdrr", "class", quote(cbind(mdrrDescr, class = mdrrClass)))
save_table("multtest", "golub", "class", quote(data.frame(t(golub), class = golub.cl)))
