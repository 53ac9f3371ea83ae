#!/usr/bin/env bash
# Add commits to the history in results/, and draw its graphs: ./record.sh MACHINE COMMIT...
set -euo pipefail
cd "$(dirname "$0")"
tracked='^(views|cat|feed|models|startup|instructions)\.'

asv machine --yes > /dev/null
asv machine --machine "$1" > /dev/null  # the same description, under this name
for commit in "${@:2}"; do
    asv run "$commit^!" --machine "$1" --skip-existing-successful --bench "$tracked"
done

# asv lists every benchmark that it found, and would draw an empty graph for each of the others.
python3 - "$tracked" <<'PYTHON'
import json, pathlib, re, sys
path = pathlib.Path("results/benchmarks.json")
found = json.loads(path.read_text())
path.write_text(json.dumps({k: v for k, v in found.items() if k == "version" or re.match(sys.argv[1], k)}, indent=4))
PYTHON
asv publish
