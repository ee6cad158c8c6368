#!/usr/bin/env bats
# The public surface against its committed list.

load ../support/common

surface() {
    /usr/bin/python3 -B "$ROOT/scripts/surface" "$BUILD" "$@"
}

@test "nothing public is gone, changed or unlisted" {
    /usr/bin/python3 -c 'import h5py' 2>/dev/null || skip "no h5py"
    surface "$BATS_TEST_DIRNAME/surface.txt"
}

@test "a list is added to, but a loss or a change in it is refused" {
    PYTHONPATH=$ROOT/scripts/surface /usr/bin/python3 -B - <<'PYTHON'
from pathlib import Path
from listing import hold

path = Path("list")
old = {"flag": "", "a range": "0 1", "b requires": "x y", "default": "2"}
assert hold(path, old, "--replace") == ""
written = path.read_text()
assert hold(path, old, None) == ""

for change in {"flag": None}, {"a range": "0.5 9"}, {"b requires": "x z"}, {"default": "3"}:
    now = {name: value for name, value in (old | change).items() if value is not None}
    for mode in None, "--add":
        assert "Put them back" in hold(path, now, mode) and path.read_text() == written

for change in {"more": ""}, {"a range": "-1 1"}, {"b requires": "y"}:
    complaint = hold(path, old | change, None)
    assert "scripts/freeze" in complaint and "Put them back" not in complaint
    assert hold(path, old | change, "--add") == "" == hold(path, old | change, None)
    path.write_text(written)
PYTHON
}

@test "the manual names each kind of event" {
    mapfile -t kinds < <(sed -n 's/^event //p' "$BATS_TEST_DIRNAME/surface.txt")
    ((${#kinds[@]} > 50))
    for kind in "${kinds[@]}"; do
        echo "$kind"
        grep -qF "\`$kind\`" "$ROOT"/man/*.md
    done
}
