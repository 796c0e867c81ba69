#compdef apishelf
_apishelf() {
  local -a offered=(${(f)"$(apishelf "--complete=$PREFIX" "${(@)words[2,CURRENT-1]}" 2>/dev/null)"})
  if (($#offered)); then
    offered=("${(@)offered/$'\t'/:}")
    _describe apishelf offered
  else
    _files
  fi
}

# zsh runs this file as the function itself when it is saved on fpath as _apishelf.
if [[ $funcstack[1] == _apishelf ]]; then
  _apishelf
else
  compdef _apishelf apishelf
fi
