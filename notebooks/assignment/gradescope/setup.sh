#!/usr/bin/env bash
# Gradescope runs this once, as root. Python goes beside its folder, because students' code may not enter that.
set -euo pipefail
root=${AUTOGRADER:-/autograder}
umask 022

export DEBIAN_FRONTEND=noninteractive
apt-get update -qq
apt-get install -y -qq python3-venv libseccomp2
python=/usr/bin/python3
if ! $python -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then  # as on Ubuntu 22.04
    apt-get install -y -qq python3.11-venv
    python=/usr/bin/python3.11
fi

$python -m venv "$root-python"
"$root-python/bin/pip" install -q "$root"/source/*.whl 'landlock>=1.0.0.dev5' pyseccomp
"$root-python/bin/python" -I -c 'import distbias.classroom.preload'  # which compiles the learners
