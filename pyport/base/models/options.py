"""The options of R's `lm` and `glm` that are offered only at their defaults."""

from pyport.validation.options import refuse_options

_SHARED = {"na_action": "na.omit", "model": True, "x": False, "singular_ok": True}
_DEFAULTS: dict[str, dict[str, object]] = {
    "lm": {**_SHARED, "method": "qr", "y": False, "qr": True},
    "glm": {
        **_SHARED, "method": "glm.fit", "y": True, "etastart": None, "mustart": None,
        "control": None, "trace": False,
    },
}  # fmt: skip


def check_options(function: str, options: dict[str, object]) -> None:
    refuse_options(function, options, _DEFAULTS[function])
