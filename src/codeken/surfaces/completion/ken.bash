_ken() {
  local value meaning
  COMPREPLY=()
  while IFS=$'\t' read -r value meaning; do
    # A folder may go on, so no space follows it.
    [[ $value == */ ]] && compopt -o nospace 2>/dev/null
    if [[ $value == '~/'* ]]; then
      printf -v value '~%q' "${value:1}"
    else
      printf -v value %q "$value"
    fi
    COMPREPLY+=("$value")
  done < <(ken completion -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -F _ken ken
