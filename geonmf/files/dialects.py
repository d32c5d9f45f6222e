"""Other programs' ways of writing a format, rewritten in the form that our parser knows."""

import re


def standard_form(kind: str, data: bytes) -> bytes:
    """The same graph, in the plain form of its format."""
    rewrite = {"text": _text, "GML": _gml, "Pajek": _pajek, "Matrix Market": _matrix_market}
    return rewrite[kind](data) if kind in rewrite else data


def _text(data: bytes) -> bytes:
    if re.match(rb"\d+::\d+", data):  # MovieLens
        return data.replace(b"::", b"\t")
    if re.match(rb"\s*\[,1\] ", data):  # as R prints a matrix, with [,1] and [1,] for names
        return re.sub(rb"\[,?(\d+),?\]", rb"\1", data)
    if re.match(rb"(?:#.*\n)*[^\r\n{]+[ \t,]\{(?:'|\})", data[:1000]):
        # networkx.write_edgelist ends each line with a dict, of which only the weight matters.
        weight = rb"\{(?:'weight': (?:np\.\w+\()?([^,})\n]+)|[^\n])*+"
        default = b"1" if b"'weight': " in data else b""
        return re.sub(weight, lambda found: found[1] or default, data)
    line = rb"(?:[^:,\t\n]+:(?: [^:\n]*)?\r?(?:\n|$))"
    listing = re.match(line + rb"{2}(?:\Z|" + line + rb")", data[:100_000])
    if listing and data.count(b":") > data.strip().count(b"\n"):  # each line is "node: neighbors"
        return data.replace(b":", b"," if b"," in data else b" ")
    return data


def _gml(data: bytes) -> bytes:
    data = re.sub(rb"(?<= )NP\.\w+\(([^\"()\s]+)\)(?=\s*[\n\]])", rb"\1", data)  # by networkx
    # igraph decodes &amp; but not &#233;. Once escaped, both are left to our parser.
    return data.replace(b"&", b"&amp;")


def _pajek(data: bytes) -> bytes:
    """Leave out comments, empty sections, and all of an edge but its ends and its weight."""
    data = data.replace(b"\r", b"\n")
    sections = re.split(rb"(?m)^[ \t]*(?=\*)", re.sub(rb"(?m)^[ \t]*[#%].*\n", b"", data))
    kept = []
    for section in sections:
        if found := re.match(rb"(?i)(\*(?:(arcs|edges)\b|\w+list|matrix)).*", section):
            lines = section[found.end() :]
            if found[2]:
                edge = rb"(?m)^[ \t]*(?:\d+:\s*)?(\d+\s+\d+(?:[ \t]+[-+.\d]\S*)?).*"
                lines = re.sub(edge, rb"\1", lines)
            section = found[1].lower() + lines if lines.strip() else b""
        if not section.lower().startswith(b"*description"):
            kept.append(section)
    two_mode = re.search(rb"(?i)\*vertices[ \t]+\d+[ \t]+\d", data)
    if not two_mode and any(section.startswith(b"*arcs") for section in kept):
        kept = [_as_arcs(x) if x.startswith(b"*edges") else x for x in kept]
    return re.sub(rb"\n\s*\n", b"\n", b"".join(kept).lstrip())


def _as_arcs(section: bytes) -> bytes:
    """Pajek's edges as arcs in both directions, since igraph's graphs can't mix the two."""
    (title,), *rows = filter(None, map(bytes.split, section.splitlines()))
    if title == b"*edgeslist":
        rows = [[node, other] for node, *others in rows for other in others]
    rows += [[*row[1::-1], *row[2:]] for row in rows]
    return b"\n".join([b"*arcs", *map(b" ".join, rows), b""])


def _matrix_market(data: bytes) -> bytes:
    """Network Repository's banner has one %, and its line of sizes may be a comment."""
    data = b"%%" + data.strip().lstrip(b"%") + b"\n"
    sizes = re.match(rb"(?:%.*\n)*?(%)\s*\d+\s+\d+\s+(\d+)\s*\n(?!%)", data)
    if sizes and int(sizes[2]) == data.count(b"\n", sizes.end()):
        return data[: sizes.start(1)] + data[sizes.end(1) :]
    return data
