"""The limit on what is held of one site."""

import random

import pytest

from fingerpost.core import limits
from fingerpost.core.errors import CouldNotMeasure
from fingerpost.site.origin import done, make_response
from fingerpost.site.scope import Scope
from fingerpost.site.snapshot import Snapshot
from tests.sites import BASE


class Noise:
    has_real_headers = True
    asked = 0

    def request(self, url, accept):
        self.asked += 1
        return done(make_response(url, 200, body=random.Random(0).randbytes(1000), accept=accept))


def test_no_more_is_asked_for_once_the_answers_in_hand_pass_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "SNAPSHOT_BYTES", 9500)
    origin = Noise()

    with pytest.raises(CouldNotMeasure, match="over the limit"):
        Snapshot(origin, Scope(BASE)).visit_all(f"{BASE}{n}.pdf" for n in range(200))

    assert origin.asked == 10
