# For GDB: at each stop, write every number that it can see in every frame to seen.json.
python
import json

def leaves(path, value):
    kind = value.type.strip_typedefs()
    try:
        if kind.code == gdb.TYPE_CODE_ARRAY:
            for n in range(min(kind.range()[1] + 1, 6)):
                yield from leaves(f"{path}[{n}]", value[n])
        elif kind.code in (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION):
            for field in kind.fields():
                yield from leaves(f"{path}.{field.name}" if field.name else path, value[field])
        elif "synthetic" not in value.format_string(max_elements=1):
            yield path, float(value) if kind.code == gdb.TYPE_CODE_FLT else int(value)
    except gdb.error:
        pass

def own(frame):
    block, known = frame.function() and frame.block(), set()
    while block:
        for symbol in block:
            if (symbol.is_variable or symbol.is_argument) and symbol.name not in known:
                known.add(symbol.name)
                try:
                    yield from leaves(f"{frame.name()}::{symbol.name}", symbol.value(frame))
                except gdb.error:
                    pass
        block = None if block.function else block.superblock

stops, addresses = [], json.load(open("stops.json"))
for address in addresses:
    gdb.Breakpoint(f"*{address}", temporary=True, internal=True).silent = True
    gdb.execute("continue", to_string=True)
    frame, level, values = gdb.newest_frame(), 0, []
    while frame:
        if frame.type() != gdb.TAILCALL_FRAME:
            values += [(level, *leaf) for leaf in own(frame)]
            level += frame.type() != gdb.INLINE_FRAME
        frame = None if frame.name() == "on_timer" else frame.older()
    stops.append((gdb.newest_frame().pc(), values))
json.dump(stops, open("seen.json", "w"))
end
kill
