# shellcheck shell=bash
# clvet itself says what may come next.
_clvet() {
  local word=${COMP_WORDS[COMP_CWORD]} before=("${COMP_WORDS[@]:1:COMP_CWORD-1}") index next
  for index in "${!before[@]}"; do
    if [ "${before[index]}" = -- ]; then
      declare -F _command_offset >/dev/null && _command_offset $((index + 2))
      return
    fi
  done
  COMPREPLY=()
  while read -r next; do
    if [ "$next" = FILE ]; then
      compopt -o filenames 2>/dev/null
      mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -f -- "$word")
    elif [[ $next == "$word"* ]]; then
      COMPREPLY+=("$next")
    fi
  done < <("${COMP_WORDS[0]}" --complete "${before[@]}" 2>/dev/null)
}
complete -F _clvet clvet
