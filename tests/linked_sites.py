"""Issues that block each other."""

import random
from datetime import timedelta

from builders import at, issue, transform
from extracts import store

START, WINDOW_START, SYNCED_AT = at("02-20 00:00"), at("03-10 00:00"), at("04-20 15:00")
ZONES = {"A": "Europe/Berlin", "B": "America/Los_Angeles", "C": "Europe/Berlin"}


def link(other, made=None, **columns):
    ends = {"other_issue_id": other, "other_issue_key": other, "other_status_category": "new"}
    return {"link_type": "Blocks", "direction": "inward", **ends, "linked_at": at(made), **columns}


def random_work(rng):
    def after(moment):
        return moment + (SYNCED_AT - moment) * rng.random() ** 2 // timedelta(seconds=1) * timedelta(seconds=1)

    work = {}
    for number in range(90):
        created = after(START)
        closed = rng.choice([None, after(created), after(created)])
        work[f"{rng.choice('ABC')}-{number}"] = created, closed, rng.choice(["Red", "Blue", None])
    links = {
        (key, other): rng.choice([None, after(max(work[key][0], work[other][0]))])
        for key in work
        for other in rng.sample(sorted(work.keys() - {key}), rng.randrange(6))
    }
    return work, links


def random_site(seed):
    work, links = random_work(random.Random(seed))
    records = []
    for key, (created, closed, team) in work.items():
        own = [link(other, made) for (waiter, other), made in links.items() if waiter == key]
        moves = (created, "Doing", closed, "Done") if closed else ()
        records.append(issue(key, created, *moves, closed=closed, team=team, links=own))
    store(*records, covered=(WINDOW_START, SYNCED_AT))
    transform(timezone=ZONES["A"], overrides=[{"projects": ["B"], "timezone": ZONES["B"]}])
    return work, links
