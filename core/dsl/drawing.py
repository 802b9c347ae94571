"""A pipeline as text, as a Mermaid flowchart and as a picture."""

from __future__ import annotations

from itertools import count
from xml.etree.ElementTree import Element, SubElement, tostring

from wordbind.dsl.dataflow import Dataflow
from wordbind.dsl.graph import Edge

WIDTH, HEIGHT, GAP = 104, 38, 18  # pixels of a box, and between two


def as_text(pipeline: Dataflow) -> str:
    """One line a stream: its name, what it carries, and how it is made."""
    graph = pipeline.graph
    rows = [
        (name, each.kind.__name__, "optional input" if each.optional else "input")
        for name, each in graph.inputs.items()
    ]
    for name, step in graph.steps.items():
        sources = ", ".join(" or ".join(map(_label, graph.edges(source))) for source in step.sources)
        rows.append((name, step.kind.__name__, f"{sources} | {pipeline.operators[name]!r}"))
    names, kinds = (max(len(row[column]) for row in rows) for column in (0, 1))
    return "\n".join(f"{name:<{names}}  {kind:<{kinds}}  {recipe}" for name, kind, recipe in rows)


def as_mermaid(pipeline: Dataflow) -> str:
    graph = pipeline.graph
    # Steps may be called "end" or "graph", which are Mermaid's own words.
    ids = {name: f"n{index}" for index, name in enumerate([*graph.inputs, *graph.steps])}
    lines = [f'{ids[name]}(["{name}"])' for name in graph.inputs]
    for name, step in graph.steps.items():
        lines.append(f'{ids[name]}["{name}<br>{type(step.operator).__name__}"]')
        lines += [
            f"{ids[edge.source]} {'-.->' if edge.feedback else '-->'}|{source.kind.__name__}| {ids[name]}"
            for source in step.sources
            for edge in graph.edges(source)
        ]
    return "\n    ".join(["flowchart TD", *lines])


def as_svg(pipeline: Dataflow) -> str:
    """Data flows to the right, and feedback is dashed. Steps that learn are tinted."""
    graph = pipeline.graph
    edges = {name: [e for source in step.sources for e in graph.edges(source)] for name, step in graph.steps.items()}
    places = _places(edges, list(graph.inputs))
    corners = {name: (column * (WIDTH + GAP), row * (HEIGHT + GAP)) for name, (column, row) in places.items()}
    width, height = (max(corner[axis] for corner in corners.values()) for axis in (0, 1))
    svg = Element(
        "svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"-1 -16 {width + WIDTH + 2} {height + HEIGHT + 18}"
    )
    svg.set("style", f"width: 100%; max-width: {width + WIDTH}px; font-family: sans-serif; text-anchor: middle")
    for name, incoming in edges.items():
        for edge in incoming:
            route = _route(corners[edge.source], corners[name], edge.feedback)
            dashes = "4 3" if edge.feedback else "none"
            SubElement(svg, "path", {"stroke-dasharray": dashes}, d=route, fill="none", stroke="#889")
    for name, (x, y) in corners.items():
        operator = pipeline.operators.get(name)
        fill = "#fff" if operator is None else "#d6e6f7" if operator.state_names("learned") else "#f1f2f4"
        box = SubElement(svg, "g", transform=f"translate({x} {y})")
        SubElement(box, "title").text = f"{name}: {operator or 'input'}"
        SubElement(box, "rect", width=str(WIDTH), height=str(HEIGHT), rx="6", fill=fill, stroke="#889")
        for text, line, size in [(name, "16", 11), (type(operator).__name__ if operator else "input", "30", 9)]:
            style = f"font-size: {min(size, 1.6 * WIDTH / len(text)):.1f}px"
            SubElement(box, "text", x=str(WIDTH / 2), y=line, fill="#223", style=style).text = text
    return tostring(svg, "unicode")


def _places(edges: dict[str, list[Edge]], inputs: list[str]) -> dict[str, tuple[int, int]]:
    """The column and row of each box. A step follows its sources, in the first free row from its first source's on."""
    places = {name: (0, row) for row, name in enumerate(inputs)}
    for name, incoming in edges.items():
        columns, rows = zip(*(places[edge.source] for edge in incoming if not edge.feedback), strict=True)
        candidates = ((max(columns) + 1, row) for row in count(rows[0]))
        places[name] = next(place for place in candidates if place not in places.values())
    return places


def _route(source: tuple[int, int], target: tuple[int, int], feedback: bool) -> str:
    (x, y), (to_x, to_y) = source, target
    if feedback:
        return f"M{x + WIDTH / 2} {y} V{to_y - GAP / 2} H{to_x + WIDTH / 2} V{to_y}"
    y, to_y, bend = y + HEIGHT // 2, to_y + HEIGHT // 2, to_x - GAP / 2
    return f"M{x + WIDTH} {y} H{to_x - GAP} C{bend} {y} {bend} {to_y} {to_x} {to_y}"


def _label(edge: Edge) -> str:
    return f"{edge.source} (fed back)" if edge.feedback else edge.source
