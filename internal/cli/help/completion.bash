# Completion for apishelf in bash. Where it has nothing to offer, bash completes file names.
_apishelf() {
  local current=${COMP_WORDS[COMP_CWORD]} words=("${COMP_WORDS[@]:1:COMP_CWORD-1}")
  if [[ $current == -* ]]; then
    words+=("$current")
  elif [[ ${COMP_WORDS[COMP_CWORD-1]} == -* ]]; then
    return
  fi
  local offered=$(apishelf "${words[@]}" --generate-shell-completion 2>/dev/null | cut -d: -f1)
  COMPREPLY=($(compgen -W "$offered" -- "$current"))
}
complete -o bashdefault -o default -F _apishelf apishelf
