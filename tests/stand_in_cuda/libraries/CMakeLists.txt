# These do real arithmetic, which would be slow unoptimized.
add_compile_options(-O1)

if(CLVET_HAVE_CUBLAS)
  clvet_stand_in(stand_in_cublas libcublas.so.13 cublas.cpp)
endif()
if(CLVET_HAVE_CUDNN)
  clvet_stand_in(stand_in_cudnn libcudnn.so.${cudnn_major} cudnn_descriptors.cpp cudnn_layers.cpp
                 cudnn_convolution.cpp)
endif()
