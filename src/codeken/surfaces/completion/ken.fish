function __ken_choices
    set -l before (commandline --tokenize --current-process --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor)
    ken completion -- $before[2..] "$typed" 2>/dev/null
end
complete --command ken --no-files --arguments '(__ken_choices)'
