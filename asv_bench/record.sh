#!/usr/bin/env bash
# Add commits to the history in results/, and draw its graphs: ./record.sh MACHINE COMMIT...
set -euo pipefail
cd "$(dirname "$0")"

asv machine --yes > /dev/null
asv machine --machine "$1" > /dev/null  # the same description, under this name
for commit in "${@:2}"; do
    asv run "$commit^!" --machine "$1" --skip-existing-successful --bench '^(views|cat|feed|models|startup|instructions)\.'
done
asv publish
