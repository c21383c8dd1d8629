"""Checks a webhook's signature. PyPI's `standardwebhooks` does the same, if you can install it."""

import base64
import hmac
import time
from email.message import Message

TOLERANCE_SECONDS = 300


def is_authentic(secret: str, headers: Message, body: bytes) -> bool:
    """Whether the holder of the secret has signed this body, and lately."""
    sent = headers.get("webhook-timestamp", "")
    if not sent.isdecimal() or len(sent) > 12 or abs(time.time() - int(sent)) > TOLERANCE_SECONDS:
        return False
    key = base64.b64decode(secret.removeprefix("whsec_"))
    signed = f"{headers.get('webhook-id', '')}.{sent}.".encode() + body
    expected = b"v1," + base64.b64encode(hmac.digest(key, signed, "sha256"))
    # There are several signatures while the secret is being rotated.
    signatures = headers.get("webhook-signature", "").encode().split()
    return any(hmac.compare_digest(signature, expected) for signature in signatures)
