stridelab_library(base)
