"""What a config file's text shows that its parsed value no longer does."""

from pathlib import Path

import yaml

from rfdual.pipeline.errors import refusal

MAX_DEPTH = 20
MAX_BYTES = 2**20


def check_config_file(path: Path) -> None:
    """Refuse a file that is absurdly large or deep, is no YAML, or gives a key twice.

    YAML readers keep only the last of two equal keys, which would drop settings unseen.
    """
    if path.stat().st_size > MAX_BYTES:
        raise refusal([f"{path} is larger than the limit of {MAX_BYTES // 2**20} MB"])
    text = path.read_bytes()
    if text.lstrip().startswith(b"{"):
        text = text.replace(b"\t", b" ")  # JSON may be indented with tabs
    # One item for each open collection: the keys and values of a mapping so far, or None.
    open_nodes: list[list[str | None] | None] = []
    try:
        for event in yaml.parse(text):
            line = event.start_mark.line + 1 if event.start_mark else 0
            if isinstance(event, yaml.CollectionEndEvent):
                open_nodes.pop()
            elif isinstance(event, yaml.NodeEvent) and open_nodes:
                items, value = open_nodes[-1], getattr(event, "value", None)
                if items is not None:
                    if len(items) % 2 == 0 and value is not None and value in items[::2]:
                        raise refusal([f"{value}: given twice in {path}, again on line {line}"])
                    items.append(value)
            if isinstance(event, yaml.CollectionStartEvent):
                open_nodes.append([] if isinstance(event, yaml.MappingStartEvent) else None)
                if len(open_nodes) > MAX_DEPTH:
                    raise refusal(
                        [f"{path}, line {line}: nested more than {MAX_DEPTH} levels deep"]
                    )
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 0
        raise refusal([f"{path}, line {line}: this is not YAML ({error.problem})"]) from None
    except yaml.YAMLError:
        raise refusal([f"{path} is not text in UTF-8; save it in that encoding"]) from None
