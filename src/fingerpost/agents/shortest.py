"""The `shortest` reader: it follows links, pages on, and never takes a wrong turn."""

import heapq
from itertools import count, filterfalse
from math import inf
from typing import ClassVar

from fingerpost.agents.plans import Plan, Step
from fingerpost.browser.browser import Browser, BudgetExhausted
from fingerpost.browser.graph import LinkGraph, Match
from fingerpost.browser.habits import Habits
from fingerpost.core.options import Budget
from fingerpost.core.trials import Evidence, Exclusion, StopReason


class Shortest:
    """Dijkstra over windows. One pass plans every case."""

    habits: ClassVar[Habits] = Habits()

    def __init__(self, graph: LinkGraph, budget: Budget) -> None:
        self._graph, self._budget = graph, budget
        self._cheapest, self._unexplored = self._search(None)
        self._frontier = min(self._unexplored.values(), default=None)
        self._capped: dict[tuple[str, int], Step] | None = None

    def plan(self, case: str) -> Plan:
        budget = self._budget
        step, match = self._best(self._cheapest, case)
        if self._is_blocked(case, step):
            return Plan(None, None, StopReason.EXCLUDED, Exclusion.SITE_BLOCKED)
        floor = self._floor(case, step)
        if step and budget.requests is not None and step.requests > budget.requests:
            # A costlier path with fewer requests may still fit under the ceiling.
            if self._capped is None:
                self._capped, _ = self._search(budget.requests)
            capped, seen = self._best(self._capped, case)
            if capped is None:
                return Plan(step, match, StopReason.REQUEST_CEILING, floor=floor)
            step, match = capped, seen
        if step is None:
            if floor is not None:
                return Plan(None, None, StopReason.EXCLUDED, Exclusion.CRAWL_CUT, floor)
            held = self._graph.matches.get(case, ())
            opened = [cut for each in held if (cut := self._cheapest.get((each.document, 0)))]
            if opened:  # it goes as far as the text that is cut off, and fails there
                return Plan(min(opened, key=lambda cut: cut[:2]), None, StopReason.CUT_OFF)
            return Plan(None, None, StopReason.NOT_THERE)
        over = budget.tokens is not None and step.tokens > budget.tokens
        return Plan(
            step, match, StopReason.TOKEN_BUDGET if over else StopReason.REACHED, floor=floor
        )

    def walk(self, plan: Plan, browser: Browser) -> tuple[StopReason, tuple[Evidence, ...]]:
        """A request a window."""
        try:
            shown = browser.start()[-1]
            for step in plan.step.path[1:] if plan.step else ():
                shown = browser.open(step.link, step.window + 1)
        except BudgetExhausted as exhausted:
            return exhausted.reason, ()
        if plan.match is None:
            return plan.stop_reason, ()
        spanned = plan.match.last_window - plan.match.first_window
        entries = tuple(range(shown.entry - spanned, shown.entry + 1))
        return StopReason.REACHED, (
            Evidence(url=shown.url, passage=plan.match.passage, entries=entries),
        )

    def _best(
        self, steps: dict[tuple[str, int], Step], case: str
    ) -> tuple[Step, Match] | tuple[None, None]:
        found = [
            (step, match)
            for match in self._graph.matches.get(case, ())
            if (step := steps.get((match.document, match.last_window)))
        ]
        return min(found, key=lambda pair: pair[0][:2]) if found else (None, None)

    def _is_blocked(self, case: str, step: Step | None) -> bool:
        """The way round a throttled twin is not what the route costs."""
        links = self._graph.blocked.get(case, ())
        return any(step is None or self._unexplored.get(link, inf) < step.tokens for link in links)

    def _floor(self, case: str, step: Step | None) -> int | None:
        if self._frontier is None:
            return None
        own = min(map(self._cost_on_its_page, self._graph.matches.get(case, ())), default=0)
        floor = self._frontier + (0 if case in self._graph.twin_unseen else own)
        return floor if step is None or floor < step.tokens else None

    def _cost_on_its_page(self, match: Match) -> int:
        return sum(self._graph.nodes[match.document].tokens[: match.last_window + 1])

    def _search(self, ceiling: int | None) -> tuple[dict[tuple[str, int], Step], dict[str, int]]:
        """The cheapest step to each window, and the cost of first seeing each unexplored link.

        Under a ceiling a window is visited again whenever that takes fewer requests.
        """
        graph, order = self._graph, count()
        best: dict[tuple[str, int], Step] = {}
        fewest: dict[tuple[str, int], int] = {}
        offered: dict[str, int] = {}
        frontier: dict[str, int] = {}
        heap: list[tuple[int, int, int, Step]] = []

        def push(
            before: Step | None, link: str, document: str, window: int, extra: tuple[int, int]
        ) -> None:
            tokens = (
                (before.tokens if before else 0) + extra[0] + graph.nodes[document].tokens[window]
            )
            requests = (before.requests if before else 0) + extra[1] + 1
            if ceiling is None or requests <= ceiling:
                step = Step(tokens, requests, link, document, window, before)
                heapq.heappush(heap, (tokens, requests, next(order), step))

        if start := graph.start:
            push(None, start.document, start.document, 0, (start.tokens, start.requests))
        while heap:
            step = heapq.heappop(heap)[-1]
            place, rank = (step.document, step.window), 0 if ceiling is None else step.requests
            if fewest.get(place, inf) <= rank:
                continue
            fewest[place] = rank
            best.setdefault(place, step)
            node = graph.nodes[step.document]
            if step.window + 1 < len(node.tokens):
                push(step, step.document, step.document, step.window + 1, (0, 0))
            links = node.links[step.window]
            for link in filterfalse(offered.__contains__, links) if ceiling is None else links:
                # Steps come cheapest first, so the first sight of a link is the best.
                if offered.get(link, inf) > rank:
                    offered[link] = rank
                    if edge := graph.edges.get(link):
                        push(step, link, edge.document, 0, (edge.tokens, edge.requests))
                    elif link in graph.unexplored:
                        frontier.setdefault(link, step.tokens)
        return best, frontier
