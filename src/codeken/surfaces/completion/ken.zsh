_ken() {
  local line value meaning
  local -a whole folders
  for line in ${(f)"$(ken completion -- "${(@)words[2,CURRENT]}" 2>/dev/null)"}; do
    value=${line%%$'\t'*} meaning=${line#*$'\t'}
    if [[ $value == */ ]]; then
      folders+=("${value#\~/}")
    else
      whole+=("${${value#\~/}//:/\\:}${meaning:+:$meaning}")
    fi
  done
  compset -P '\~/'
  compadd -S '' -a folders
  _describe ken whole
}
compdef _ken ken
