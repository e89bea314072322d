#!/bin/sh
# Fails a build if any answer is not supported by the documents.
# Usage: sh examples/ci_gate.sh DOCUMENTS ANSWER_FILE...
documents=$1
shift
failed=0
for answer; do
    echo "== $answer"
    factwise check --response-file "$answer" --source "$documents"
    status=$?
    case $status in
        0) ;;
        3) failed=3 ;;       # Not supported. Go on, so that the log names every such answer.
        *) exit "$status" ;; # The check itself could not run.
    esac
done
exit "$failed"
