"""The base of a claim's config section, and the value types that claims share."""

from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    model_validator,
)

from rfdual.kernels.parameters import ACTIVATION_NAMES, FAMILIES

MAX_GRID = 250


class Settings(BaseModel):
    """One claim's section of the config."""

    model_config = ConfigDict(extra="forbid", frozen=True, validate_default=True)


def _number(value: Any) -> Any:
    """YAML reads ``1e-3`` as text, and so does a nested ``--config`` value."""
    if isinstance(value, bool):
        raise ValueError("Input should be a number")
    if not isinstance(value, str):
        return value
    try:
        return int(value)
    except ValueError:
        pass
    try:
        return float(value.lower().replace(".inf", "inf"))
    except ValueError:
        raise ValueError("Input should be a number") from None


def _as_list(value: Any) -> Any:
    return [] if value is None else value if isinstance(value, list | tuple) else [value]


def _as_nonempty_list(value: Any) -> Any:
    if not (values := _as_list(value)):
        raise ValueError("Input should be a list of at least one value")
    return values


def _canonical(values: list[Any]) -> list[Any]:
    """Order and repeats must not change a cache key."""
    if len(values) > MAX_GRID:
        raise ValueError(f"Input should have at most {MAX_GRID} values")
    return sorted(set(values), key=lambda value: (isinstance(value, str), value))


def _known_activation(name: str, info: ValidationInfo) -> str:
    allowed = [*ACTIVATION_NAMES, *(info.context or {}).get("activations", ())]
    if name not in allowed:
        raise ValueError(f"Unknown activation; allowed: {', '.join(allowed)}")
    return name


def _known_kernel(name: str, info: ValidationInfo) -> str:
    own = [
        n for section in ("activations", "kernels") for n in (info.context or {}).get(section, ())
    ]
    allowed = [*FAMILIES, *ACTIVATION_NAMES, *own]
    if name not in allowed:
        raise ValueError(f"Unknown kernel; allowed: {', '.join(allowed)}")
    return name


T = TypeVar("T")
Grid = Annotated[list[T], BeforeValidator(_as_nonempty_list), AfterValidator(_canonical)]
OptionalGrid = Annotated[list[T], BeforeValidator(_as_list), AfterValidator(_canonical)]

Integer = Annotated[int, BeforeValidator(_number)]
Number = Annotated[float, BeforeValidator(_number)]
Finite = Annotated[Number, Field(allow_inf_nan=False)]
Size = Annotated[Integer, Field(ge=1, le=10**12)]
Repetitions = Annotated[Integer, Field(ge=2, le=10**7)]
Dim = Annotated[Integer, Field(ge=2, le=1000)]
Positive = Annotated[Finite, Field(gt=0)]
NonNegative = Annotated[Finite, Field(ge=0)]
Probability = Annotated[Number, Field(gt=0, lt=1)]
Exponent = Annotated[Number, Field(ge=1)]
ActivationName = Annotated[str, AfterValidator(_known_activation)]
KernelName = Annotated[str, AfterValidator(_known_kernel)]


class KernelSettings(Settings):
    """The section of a claim that runs on any kernels on the sphere."""

    activations: OptionalGrid[ActivationName] = Field(
        description="Activations whose random-feature kernels are tested"
    )
    kernels: OptionalGrid[KernelName] = Field([], description="Other kernels on the sphere to test")

    @model_validator(mode="after")
    def _has_a_kernel(self) -> Self:
        if not self.all_kernels:
            raise ValueError("activations and kernels are both empty; fill one of them")
        return self

    @property
    def all_kernels(self) -> list[str]:
        return sorted({*self.activations, *self.kernels})
