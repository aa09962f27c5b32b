"""The server's OpenAPI document."""

from importlib.metadata import version
from typing import Any

from .access import OPEN_PATH
from .refusals import REASONS

_TEXT = {"type": "string"}
_COUNT = {"type": "integer", "minimum": 0}
_DECIMAL = {"type": "string", "pattern": "^(0|[1-9][0-9]*)$"}


def _array(items: dict[str, Any], length: int | None = None) -> dict[str, Any]:
    bounds = {"minItems": length, "maxItems": length} if length else {}
    return {"type": "array", "items": items, **bounds}


def _object(**properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties)}


def _one_of(*names: str) -> dict[str, Any]:
    return {"type": "string", "enum": list(names)}


_PROOF = _object(
    proof=_object(
        pi_a=_array(_DECIMAL, 3),
        pi_b=_array(_array(_DECIMAL, 2), 3),
        pi_c=_array(_DECIMAL, 3),
        protocol=_one_of("groth16"),
        curve=_one_of("bn128", "bls12381"),
    ),
    public=_array(_DECIMAL),
)
_KEY = _object(
    name=_TEXT,
    curve=_one_of("bn254", "bls12-381"),
    variables=_COUNT,
    public=_COUNT,
    domain=_COUNT,
    backend=_TEXT,
    witness_bytes=_COUNT,
    devices=_COUNT,
    failures=_array(_TEXT),
)
_OF_PROOFS = [name for name, (status, _) in REASONS.items() if status in (404, 408, 413, 422, 503)]


def _refusals(names: list[str]) -> dict[str, Any]:
    """The replies of these refusals, by status."""
    replies = {}
    for status in sorted({REASONS[name].status for name in names}):
        alike = [name for name in names if REASONS[name].status == status]
        schema = _object(error=_one_of(*alike), cause=_TEXT)
        replies[str(status)] = {
            "description": " ".join(f"`{name}`: {REASONS[name].meaning}" for name in alike),
            "content": {"application/json": {"schema": schema}},
        }
    if "503" in replies:
        replies["503"]["headers"] = {"Retry-After": {"required": True, "schema": _COUNT}}
    return replies


def specification(keys: list[str], needs_token: bool) -> dict[str, Any]:
    """The document of a server with the keys of these names."""

    def operation(
        name: str,
        gives: str,
        schema: dict[str, Any],
        refusals: list[str] | None = None,
        media_type: str = "application/json",
        is_open: bool = False,
    ) -> dict[str, Any]:
        is_guarded = needs_token and not is_open
        guards = ["foreign_host", "foreign_origin", *["unauthorized"] * is_guarded]
        success = {"description": gives, "content": {media_type: {"schema": schema}}}
        return {
            "operationId": name,
            "responses": {"200": success, **_refusals(guards + (refusals or []))},
            **({"security": [{"token": []}]} if is_guarded else {}),
        }

    prove = operation("prove", "A verified proof, as snarkjs writes it.", _PROOF, _OF_PROOFS) | {
        "parameters": [{"name": "name", "in": "path", "required": True, "schema": _one_of(*keys)}],
        "requestBody": {
            "description": "The bytes of a wtns file.",
            "required": True,
            "content": {"application/octet-stream": {"schema": _TEXT | {"format": "binary"}}},
        },
    }
    status = _object(status=_one_of("ok", "degraded"))
    gets = {
        "/keys": operation("keys", "The resident keys.", _object(keys=_array(_KEY))),
        OPEN_PATH: operation("health", "Every key can prove.", status, ["no_device"], is_open=True),
        "/metrics": operation("metrics", "Prometheus's text.", _TEXT, media_type="text/plain"),
        "/openapi.json": operation("specification", "This document.", {"type": "object"}),
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "optimsm", "version": version("optimsm")},
        "paths": {"/keys/{name}/proofs": {"post": prove}}
        | {path: {"get": each} for path, each in gets.items()},
        "components": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }
