# Completion for apishelf in fish. Where it has nothing to offer, fish completes file names.
function __apishelf_offered
    set -l current (commandline -ct)
    apishelf "--complete=$current" (commandline -opc)[2..] 2>/dev/null | string match -r '.+'
end
complete -c apishelf -e
complete -c apishelf -n '__apishelf_offered >/dev/null' -f -a '(__apishelf_offered)'
