# No cases: what those of cuBLAS and cuDNN share.
clvet_library(clvet_operands LINKS clvet_cuda clvet_tensor_reference)
