# to be merged into local.mk
