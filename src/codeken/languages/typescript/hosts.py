"""What browsers, Node and test runners supply without an import or an install."""

from __future__ import annotations

import re

NODE_MODULES = frozenset(
    """
    assert async_hooks buffer child_process cluster console constants crypto dgram dns domain events fs http
    http2 https module net os path perf_hooks process punycode querystring readline stream string_decoder
    timers tls tty url util v8 vm worker_threads zlib
    """.split()  # noqa: SIM905
)
_GLOBALS = frozenset(
    """
    $ _ addEventListener after alert assert assertType before bigint browser caches cancelAnimationFrame
    cancelIdleCallback chai chrome clearImmediate close confirm context createImageBitmap customElements cy
    decodeURI define devicePixelRatio dispatchEvent encodeURI escape eval event expectTypeOf exports fail
    fdescribe fit focus frames gc getComputedStyle getSelection history import importScripts indexedDB
    innerHeight innerWidth jasmine jQuery localStorage location matchMedia name onmessage onTestFailed
    onTestFinished open origin parent postMessage print prompt removeEventListener reportError
    requestAnimationFrame requestIdleCallback screen scrollTo scrollX scrollY self sessionStorage specify
    spyOn structuredClone suite top undefined unescape vi vitest xdescribe xit xtest
    Animation Attr Audio BigInt BroadcastChannel Bun Cache Comment Crypto CryptoKey DataView Deno Document
    Element FileList FileReader Image Infinity JSX Location MessageChannel MessagePort NaN Navigator Node
    NodeJS NodeList Notification Option Performance Range React Selection Storage Temporal Text WeakRef Window
    Awaited Exclude Extract InstanceType NoInfer NonNullable Omit Parameters Partial Pick Readonly Record
    Required ReturnType
    """.split()  # noqa: SIM905
)
_FAMILIES = re.compile(r"^(?:HTML|SVG|CSS|DOM|IDB|RTC|WebGL|XML|__)|.(?:Event|Observer|Stream|Array|Init)$")


def defines(name: str) -> bool | None:
    """Hosts have too many classes and types to list, so a name with a capital is never ruled out."""
    if name in _GLOBALS or _FAMILIES.search(name):
        return True
    return None if name[:1].isupper() else False
