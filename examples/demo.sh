#!/bin/sh
set -e

show() {
    printf '\n$'
    for word; do case $word in *" "*) printf ' "%s"' "$word" ;; *) printf ' %s' "$word" ;; esac; done
    echo
    "$@" || [ $? -eq 3 ] # With 3, `check` says that an answer is not supported.
}

show factwise check --response-file examples/answer.txt --source examples/policy.md

show factwise entail "Hermes crashed last night." "The billing service crashed."
show factwise entail "Hermes crashed last night." "The billing service crashed." \
    --fact "Hermes is our name for the billing service." --explain
show factwise answer "When did she start the anticoagulant?" --file examples/ward.txt \
    --fact "Zorvex is a kind of anticoagulant."

# The lite models need no download, and read the shipped WordNet background.
show factwise entail "A poodle runs across the lawn." "An animal is outside." --model nli-lite
show factwise entail "The soup is hot." "The soup is cold." --model nli-lite
show factwise answer "Who repaired the boat?" --model qa-lite \
    --context "The ferry broke down in May. Its engine was fixed by a mechanic from the island."
