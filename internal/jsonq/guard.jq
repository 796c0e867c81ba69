# Stand-ins for the operations that can take any amount of memory in one step. See guard.go.

def _times(l; r): r as $r | l as $l | _repeats($l; $r) | $l * $r;
def _times_by(l; r): r as $r | l |= _times(.; $r);

def _target(f): path(f) as $p | getpath($p) | if . == null then _reaches($p) end;
def _setpath(p; v): setpath(p; v);
def setpath(p; v): _setpath(p as $p | _reaches($p) | $p; v);

def _tojson: tojson;
def tojson: _expands | _tojson;
def _tostring: tostring;
def tostring: _expands | _tostring;
def _sum: add;
def add: _expands | _sum;
def _flatten: flatten;
def flatten: _expands | _flatten;
def _join(s): join(s);
def join($s): _expands | _repeats($s; length) | _join($s);
