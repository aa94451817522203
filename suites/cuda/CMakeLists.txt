clvet_api(cuda)
