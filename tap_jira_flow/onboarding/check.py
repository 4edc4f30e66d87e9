"""`jira-flow check`: what Jira shows to these settings, and what the definitions would make of it."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tap_jira_flow.jira.batches import groups
from tap_jira_flow.jira.fields import find_fields
from tap_jira_flow.jira.site import Lookups, Site
from tap_jira_flow.onboarding import meltano_yml
from tap_jira_flow.onboarding.advice import advise, beyond_settings
from tap_jira_flow.onboarding.survey import REFUSALS, Survey, Workflow
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.settings.tap import Settings
from tap_jira_flow.sync.sample import Sample, read_sample

_MOST_SUGGESTED_PROJECTS = 50
_SAMPLE_SIZE = 1000  # What one bulk changelog covers.
_MOST_SEARCHES = 8
_CATEGORIES = {"new": "To Do", "indeterminate": "In Progress", "done": "Done"}


def greeting(site: Site) -> list[str]:
    kind = "Cloud" if site.is_cloud else f"Server or Data Center {site.version}"
    name = site.user.display_name or site.user.name if site.user else "anonymous"
    return [f"Site:    {site.url} ({kind})", f"Account: {name}"]


def describe(settings: Settings, definitions: Definitions) -> Iterator[str]:
    with Site(settings) as site:
        yield from greeting(site)
        keys = settings.project_keys
        if not keys:
            site.look_up(()).result()  # Fails, with the reason, if there are none.
            keys = tuple(project.key for project in site.visible_projects(_MOST_SUGGESTED_PROJECTS))
            yield f"\nproject_keys is not set. These are the first {len(keys)} that the account can see."
        # Many projects share searches, so that the time does not grow with their number.
        searches = [tuple(group) for group in groups(keys, math.ceil(len(keys) / _MOST_SEARCHES))]
        sample = read_sample(site, searches, _SAMPLE_SIZE // len(searches))
    yield from _fields(sample.lookups, settings)
    survey = Survey(sample)
    yield from _statuses(sample)
    in_force = definitions if definitions.started else replace(definitions, started=survey.plain_definitions().started)
    workflows = survey.workflows(in_force)
    yield from _projects(sample, workflows)
    yield from (f"\nWarning: {warning}" for warning in beyond_settings(workflows))
    if definitions.started:
        yield from _verdict(survey, definitions)
    yield "\nWhere work begins in the sample. `jira-flow init .` gives all the definitions, with reasons:"
    yield f"  {meltano_yml.line('started', list(advise(survey, workflows).lists['started']))}"


def _fields(lookups: Lookups, settings: Settings) -> Iterator[str]:
    yield "\nOptional fields:"
    names = {field.id: field.name for field in lookups.fields}
    for column, ids in find_fields(lookups.fields, settings).items():
        yield f"  {column:<14}{', '.join(f'{names[id_]} ({id_})' for id_ in ids) or 'not found'}"


def _statuses(sample: Sample) -> Iterator[str]:
    by_category: dict[str, set[str]] = {name: set() for name in _CATEGORIES.values()}
    for status in sample.streams["statuses"]:
        category = _CATEGORIES.get(status["category"], "No category")
        by_category.setdefault(category, set()).add(status["name"] or status["id"])
    yield "\nStatuses:"
    for category, names in by_category.items():
        yield f"  {category:<14}{', '.join(sorted(names))}"


def _projects(sample: Sample, workflows: Mapping[str, Workflow]) -> Iterator[str]:
    yield f"\nA first sync reads {sample.total:,} issues. This is from a sample of {sample.size:,}:"
    unseen = []
    for typed, project in sample.lookups.projects.items():
        workflow = workflows.get(project.key)
        total = sample.totals.get((typed,))
        if not workflow and total is None:
            unseen.append(project.key)
            continue
        counts = [] if total is None else [f"{total:,} issues"]
        counts.append(f"{workflow.issue_types.total() if workflow else 0:,} sampled")
        yield f"\n{project.key:<15} {', '.join(counts)}"
        if workflow:
            yield f"  {'Workflow':<14}{' > '.join(workflow.categories) or 'no issue that counts'}"
            yield f"  {'Issue types':<14}{_counted(workflow.issue_types)}"
            yield f"  {'Resolutions':<14}{_counted(workflow.resolutions) or 'none'}"
    if unseen:
        yield f"\nNot in the sample: {', '.join(unseen)}. To look closer: jira-flow check --project {unseen[0]}"


def _counted(counts: Counter[str]) -> str:
    return ", ".join(f"{name} ({count:,})" for name, count in sorted(counts.items(), key=lambda e: (-e[1], e[0])))


def _verdict(survey: Survey, definitions: Definitions) -> Iterator[str]:
    notes = survey.messages(definitions, ("check_missed_statuses", "check_doubtful_issues"))
    refusals = survey.messages(definitions, REFUSALS)
    yield "\nWith your definitions, in the sample:"
    yield from _indented(notes or ["Started misses no work, and no finish is doubtful."])
    if refusals:
        yield "\nThe transform would refuse them:"
        yield from _indented(refusals)


def _indented(messages: Sequence[str]) -> Iterator[str]:
    for message in messages:
        yield from (f"  {line}" for line in message.removesuffix(" See flow_data_quality.").splitlines())
