"""What lets the pipeline open the configs and verdicts that earlier releases stored."""

from collections.abc import Mapping
from typing import Any

from rfdual.pipeline.errors import notify

# The keys of each claim whose experiment is gone.
RETIRED_KEYS: dict[str, tuple[str, ...]] = {
    "corollary_24": ("design_dims", "design_size", "design_repetitions"),
    "lemma_09": ("dims", "sizes", "widths", "noise"),
    "theorem_18": ("grid_dim", "grid_size", "grid_widths", "grid_exponent", "norms"),
    "theorem_19": ("activations", "dims", "sizes", "widths", "noises"),
    "remark_23": ("dims", "model_dims", "sizes", "repetitions"),
    "corollary_26": ("dims", "sizes", "decades", "noise", "accuracies"),
}
_FIELDS_WITHOUT_CHECKSUM = {"format", "config_hash", "pending", "claims", "other_configs"}


def without_retired_keys(raw: Mapping[str, Any]) -> dict[str, Any]:
    """The config without the keys that have no effect any more, which are named in a notice."""
    config, retired = dict(raw), []
    for claim, keys in RETIRED_KEYS.items():
        if isinstance(section := raw.get(claim), Mapping):
            config[claim] = {key: value for key, value in section.items() if key not in keys}
            retired += [f"{claim}.{key}" for key in section if key in keys]
    if retired:
        notify(f"These config keys are no longer used, and can be deleted: {', '.join(retired)}")
    return config


def old_verdicts_are_unedited(content: Mapping[str, Any], cached_items: list[Any]) -> bool:
    """Releases before 0.3.0 wrote no checksum, so only the cache can vouch for their verdicts."""
    items = [*content["claims"], *content.get("other_configs", ())]
    return content.keys() <= _FIELDS_WITHOUT_CHECKSUM and all(i in cached_items for i in items)
