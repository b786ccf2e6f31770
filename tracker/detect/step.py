"""The one function that turns observations into changes, for crawls, replays and backfills of every kind."""

from msgspec.structs import replace

from tracker.detect import confirmation, price_tests
from tracker.detect.check.elsewhere import in_its_context
from tracker.detect.compare import compare
from tracker.detect.corrections import corrected, is_asked_anew
from tracker.detect.given import Given, Past
from tracker.detect.review import all_held
from tracker.detect.verdicts import decide, outlasting
from tracker.model.changes import Event, Sighting
from tracker.model.runs import Observation, Source
from tracker.model.state import Memory
from tracker.model.value import Value

# Facts held for these reasons stay so until the page changes, however long that takes.
RESTING = ("small", "unseen", "review", "rejected")


class Step(Value, frozen=True):
    """All that a run records of one source."""

    observation: (
        Observation  # with the outcome `doubted`, where the page was not believed; a `reason` alone: not compared
    )
    memory: Memory
    events: tuple[Event, ...] = ()


def step(source: Source, memory: Memory, observation: Observation, past: Past) -> Step:
    """Take one observation into a source's memory. It changes none of its arguments, and reads only through `past`."""
    if observation.sighting is None:
        return Step(observation, memory)
    given = Given(source, memory, observation, observation.sighting, past)
    if observation.outcome == "refused" and is_asked_anew(given) and given.reported().items:
        return Step(observation, memory)  # a mistyped URL must not end a history
    given, corrections = corrected(given)
    if given.memory.last is None and observation.outcome == "gone":
        return Step(observation, memory)  # a page that is not there is no baseline
    given, unlike, notes = in_its_context(given)
    observation = given.observation
    if unlike:
        result = Step(replace(observation, reason=observation.reason or unlike.reason), given.memory)
    elif given.memory.last is None:
        result = Step(
            observation, Memory(given.sighting, partial=not observation.complete, open_row=observation.open_row)
        )
    elif is_unchanged(given):
        trails = price_tests.unexpired(given.memory.trails, given.time)
        result = Step(observation, replace(believed(given, given.memory), doubted=None, trails=trails))
    else:
        result = differences(given)
    # A new URL counts as read only once its page is believed, so that its differences are held whenever that is.
    url = memory.url if result.observation.outcome == "doubted" else source.url
    events = corrections + notes + (all_held(result.events) if source.policy.review_all else result.events)
    return Step(result.observation, replace(result.memory.under(observation, source), url=url), events)


def is_unchanged(given: Given) -> bool:
    """Say whether comparing can give nothing, so that no snapshot need be loaded."""
    memory = given.memory
    same = memory.last is not None and memory.last.snapshot == given.sighting.snapshot
    waiting = given.observation.dissent or memory.unsettled or (memory.partial and given.observation.complete)
    return same and not waiting and all(held.why in RESTING for held in memory.held.values())


def differences(given: Given) -> Step:
    """Compare the page with what was reported, and decide what becomes of each finding."""
    kind, dissent, reported = given.source.kind, given.observation.dissent, given.reported()
    comparison = compare(kind, given.sides(reported, given.sighting))

    doubt = given.observation.reason if given.observation.outcome == "gone" else comparison.doubt
    if doubt and dissent and not compare(kind, given.sides(reported, dissent)).doubt:
        return disbelieved(given, doubt, since=None)  # another fetch got the whole page, so the doubt has not lasted
    since = (given.memory.doubted or given.sighting) if doubt else None
    if doubt and since and given.time - since.time < confirmation.DOUBT_LASTS:
        return disbelieved(given, doubt, since)
    given = replace(given, memory=replace(given.memory, doubted=since))

    tests = price_tests.follow(given, reported, comparison)
    given = replace(given, memory=tests.memory)
    given, confirmed = outlasting(given, reported)
    if tests.reverted or confirmed:  # either changes what counts as reported
        reported = given.reported()
        comparison = compare(kind, given.sides(reported, given.sighting))

    second = compare(kind, given.sides(reported, dissent)) if dissent else None
    memory, events = decide(given, comparison, second)
    return Step(given.observation, believed(given, replace(memory, open_row="")), (*tests.events, *confirmed, *events))


def believed(given: Given, memory: Memory) -> Memory:
    """Return the memory with this sighting as its last."""
    if given.observation.complete:
        return replace(memory, last=given.sighting, whole=None, partial=False)
    return replace(memory, last=given.sighting, whole=memory.whole or memory.last)


def disbelieved(given: Given, doubt: str, since: Sighting | None) -> Step:
    """The page looks broken rather than changed. `since` is the first of the sightings in a row that did."""
    observation = given.observation
    if observation.outcome == "read":
        observation = replace(observation, outcome="doubted", reason=doubt)
    return Step(observation, replace(given.memory, doubted=since))
