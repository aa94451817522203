install(FILES clvet.bash DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions"
        RENAME clvet)
install(FILES _clvet DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions")
install(FILES clvet.fish DESTINATION "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d")
